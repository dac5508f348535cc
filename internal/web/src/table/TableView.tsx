import type { VNode } from "preact";
import type { Job, Method, MethodTable } from "../api/types";
import { useResource } from "../state/resource";
import { Loaded } from "../ui/Loaded";
import { Filters } from "./Filters";
import { Legend } from "./Legend";
import { Pager } from "./Pager";
import { RowTable } from "./RowTable";
import { loadRows } from "./rows";
import { TableDownloads } from "./TableDownloads";
import { pageRows, rowsPath, type View } from "./view";

interface Props {
  job: Job;
  method: Method;
  table: MethodTable;
  view: View;
}

export function TableView({ job, method, table, view }: Props): VNode {
  const url = job.tables[table.name]?.url ?? "";
  const page = { limit: String(pageRows), offset: String((view.page - 1) * pageRows) };
  const resource = useResource(rowsPath(url, view, page), { load: loadRows });
  const columns = resource.value?.columns ?? [];
  return (
    <>
      <p class="quiet">{table.description}</p>
      <Filters view={view} columns={columns} />
      <Loaded resource={resource}>
        {(rows) => (
          <>
            <RowTable job={job} method={method} table={table} rows={rows} sort={view.sort} />
            <div class="heading">
              <Pager page={view.page} rows={rows} isLoading={resource.isLoading} />
              <TableDownloads job={job} url={url} view={view} rows={rows} />
            </div>
            <Legend table={table} columns={columns} />
          </>
        )}
      </Loaded>
    </>
  );
}
