import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Caller, Method } from "../api/types";

/** What is read once at sign-in, and is the same on every screen. */
export interface Workspace {
  caller: Caller;
  methods: Method[];
  mayWrite: boolean;
}

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error("A screen was drawn before sign-in.");
  return workspace;
}

/** Returns an empty description for a method that this server no longer has. */
export function methodNamed(methods: Method[], name: string): Method {
  const found = methods.find((method) => method.name === name);
  return found ?? { name, description: "", params: [], tables: [], figures: [] };
}

export function titleOf(method: Method): string {
  return method.title ?? method.name;
}
