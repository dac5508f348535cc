import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Button } from "../ui/Button";
import type { Rows } from "./rows";
import { pageRows, showPage } from "./view";

interface Props {
  /** The page that is wanted. The rows may still be another's. */
  page: number;
  rows: Rows;
  isLoading: boolean;
}

export function Pager({ page, rows, isLoading }: Props): VNode {
  const lastPage = Math.max(1, Math.ceil(rows.total / pageRows));

  // An address that was typed or kept may ask for a page past the end.
  useLayoutEffect(() => {
    if (!isLoading && page > lastPage) showPage(lastPage);
  }, [isLoading, page, lastPage]);

  const [first, last, total] = [rows.offset + 1, rows.offset + rows.rows.length, rows.total].map((n) =>
    n.toLocaleString("en"),
  );
  return (
    <div class="row">
      <Button isOff={page <= 1} onClick={() => showPage(page - 1)}>
        Previous
      </Button>
      <Button isOff={page >= lastPage} onClick={() => showPage(page + 1)}>
        Next
      </Button>
      <span class="quiet" role="status">
        {rows.rows.length > 0 ? `${first}–${last} of ${total}` : "No rows"}
      </span>
    </div>
  );
}
