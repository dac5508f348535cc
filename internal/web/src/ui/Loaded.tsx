import type { ComponentChildren, VNode } from "preact";
import type { Resource } from "../state/resource";
import { Button } from "./Button";
import { Problem } from "./Notice";

interface Props<Value> {
  resource: Resource<Value>;
  children: (value: Value) => ComponentChildren;
  waiting?: string;
}

/** Draws a resource once it has come, or says why it has not. */
export function Loaded<Value>({ resource, children, waiting = "Loading…" }: Props<Value>): VNode {
  if (resource.error) {
    return (
      <div>
        <Problem error={resource.error} />
        <Button onClick={resource.reload}>Try again</Button>
      </div>
    );
  }
  if (resource.value === undefined) {
    return (
      <p class="quiet" aria-busy="true">
        {waiting}
      </p>
    );
  }
  return <div aria-busy={resource.isLoading}>{children(resource.value)}</div>;
}
