import type { VNode } from "preact";
import { waitingRequests } from "../api/retry";
import { signOut } from "../api/session";
import type { Caller } from "../api/types";
import { address } from "../state/address";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";

export function Header({ caller }: { caller?: Caller | undefined }): VNode {
  const { path } = useStore(address);
  const isWaiting = useStore(waitingRequests) > 0;
  const link = (to: string, text: string) => (
    <a href={`#${to}`} aria-current={path === to ? "page" : undefined}>
      {text}
    </a>
  );
  return (
    <>
      <header>
        <a href="#/" class="brand">
          <img src="/app/icon.svg" alt="" /> dmh
        </a>
        <nav aria-label="Main">
          {caller && link("/", "Experiments")}
          {caller && link("/jobs", "Jobs")}
          {caller?.role === "admin" && link("/admin", "Admin")}
          <a href="/docs">API</a>
        </nav>
        {caller && (
          <div class="row">
            <span class="quiet">
              {caller.project.name} ({caller.role})
            </span>
            <Button onClick={signOut}>Sign out</Button>
          </div>
        )}
      </header>
      <div class="banner" role="status">
        {isWaiting && <p>The server is away or busy. The page carries on as soon as it answers.</p>}
      </div>
    </>
  );
}
