import { Store } from "../state/store";

const storageItem = "dmh-key";

interface Session {
  key: string | null;
  /** Whether the last session ended because the server refused its key. */
  wasRefused: boolean;
}

/** The key that every request carries. It lasts as long as the tab. */
export const session = new Store<Session>({ key: sessionStorage.getItem(storageItem), wasRefused: false });

export function signIn(key: string): void {
  sessionStorage.setItem(storageItem, key);
  session.set({ key, wasRefused: false });
}

export function signOut(): void {
  sessionStorage.removeItem(storageItem);
  session.set({ key: null, wasRefused: false });
}

/** Ends the session, unless the refusal is a late answer to an earlier one. */
export function keyRefused(key: string | null): void {
  if (key !== session.value.key) return;
  sessionStorage.removeItem(storageItem);
  session.set({ key: null, wasRefused: true });
}
