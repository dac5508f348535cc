import type { VNode } from "preact";
import { read } from "../api/retry";
import { session } from "../api/session";
import type { Caller, List, Method } from "../api/types";
import { useResource } from "../state/resource";
import { useStore } from "../state/store";
import { type Workspace, WorkspaceContext } from "../state/workspace";
import { Loaded } from "../ui/Loaded";
import { Header } from "./Header";
import { Screens } from "./Screens";
import { SignIn } from "./SignIn";

export function App(): VNode {
  const { key, wasRefused } = useStore(session);
  if (key !== null) return <SignedIn key={key} />;
  return (
    <>
      <Header />
      <main>
        <SignIn wasRefused={wasRefused} />
      </main>
    </>
  );
}

async function loadWorkspace(callerPath: string, signal: AbortSignal): Promise<Workspace> {
  const [caller, methods] = await Promise.all([
    read<Caller>(callerPath, signal),
    read<List<Method>>("/v1/methods", signal),
  ]);
  return { caller, methods: methods.items, mayWrite: caller.role !== "reader" };
}

function SignedIn(): VNode {
  const workspace = useResource("/v1/me", { load: loadWorkspace });
  return (
    <>
      <Header caller={workspace.value?.caller} />
      <main>
        <Loaded resource={workspace}>
          {(value) => (
            <WorkspaceContext.Provider value={value}>
              <Screens />
            </WorkspaceContext.Provider>
          )}
        </Loaded>
      </main>
    </>
  );
}
