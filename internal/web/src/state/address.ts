import { Store } from "./store";

/** The part of the address after #. Its path names the screen, and its query the view of that screen. */
export interface Address {
  path: string;
  query: URLSearchParams;
}

function currentAddress(): Address {
  const [, path, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { path: path || "/", query: new URLSearchParams(query) };
}

export const address = new Store(currentAddress());
addEventListener("hashchange", () => address.set(currentAddress()));

/** Goes to another screen. */
export function goTo(path: string): void {
  location.hash = path;
}

/** Changes the view without adding to the history, so that Back leaves the screen. "" removes an entry. */
export function changeView(entries: Record<string, string | string[]>): void {
  const { path } = address.value;
  const query = new URLSearchParams(address.value.query);
  for (const [name, values] of Object.entries(entries)) {
    query.delete(name);
    for (const value of [values].flat()) {
      if (value !== "") query.append(name, value);
    }
  }
  const suffix = query.toString();
  history.replaceState(null, "", suffix === "" ? `#${path}` : `#${path}?${suffix}`);
  address.set({ path, query });
}
