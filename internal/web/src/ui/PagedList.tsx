import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { List } from "../api/types";
import { useResource } from "../state/resource";
import { Button } from "./Button";
import { Loaded } from "./Loaded";

interface Props<Item> {
  path: string;
  /** What to say if the list is empty. */
  empty: string;
  isChanging?: (list: List<Item>) => boolean;
  children: (items: Item[], reload: () => void) => ComponentChildren;
}

/** One of the server's lists, a page at a time, newest first. */
export function PagedList<Item>({ path, empty, isChanging, children }: Props<Item>): VNode {
  const [olderPages, setOlderPages] = useState<string[]>([]);
  const list = useResource<List<Item>>(olderPages.at(-1) ?? path, { isChanging });
  return (
    <Loaded resource={list}>
      {({ items, next }) => (
        <>
          {items.length > 0 ? children(items, list.reload) : <p class="quiet">{empty}</p>}
          {(next !== null || olderPages.length > 0) && (
            <div class="row">
              <Button isOff={olderPages.length === 0} onClick={() => setOlderPages(olderPages.slice(0, -1))}>
                Newer
              </Button>
              <Button
                isOff={list.isLoading || next === null}
                onClick={() => next && setOlderPages([...olderPages, next])}
              >
                Older
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
