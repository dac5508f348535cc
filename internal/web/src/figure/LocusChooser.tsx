import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Job, Method, MethodTable } from "../api/types";
import { useResource } from "../state/resource";
import { loadRows, type Row } from "../table/rows";
import { tablesOf } from "../table/Tables";
import { type Choice, SearchInput, Select } from "../ui/Field";
import { count, label } from "../ui/format";
import { Problem } from "../ui/Notice";

interface Props {
  job: Job;
  method: Method;
  /** The column that names what is chosen: probe or island. */
  column: string;
  value: string;
  onChange: (name: string) => void;
}

const mostChoices = 100;

function hasRowPerLocus(table: MethodTable, column: string): boolean {
  const names = (table.columns ?? []).map(({ name }) => name);
  return names.includes(column) && !names.includes("sample");
}

function choicesOf(rows: Row[], column: string): Choice[] {
  const genes = new Map(rows.map((row) => [String(row.get(column)), row.get("gene")]));
  return [...genes].map(([name, gene]) => ({ value: name, label: gene ? `${name} (${gene})` : name }));
}

/** Offers the job's best loci, and searches its longest table for any other. */
export function LocusChooser({ job, method, column, value, onChange }: Props): VNode {
  const [search, setSearch] = useState("");
  const links = tablesOf(job, method)
    .filter((table) => hasRowPerLocus(table, column))
    .flatMap((table) => job.tables[table.name] ?? [])
    .filter((link) => link.rows > 0);
  const longest = links.toSorted((a, b) => b.rows - a.rows)[0];
  const link = search.trim() === "" ? links[0] : longest;

  const query = new URLSearchParams({ limit: String(mostChoices) });
  if (search.trim() !== "") query.set("search", search.trim());
  return (
    <>
      <SearchInput
        aria-label={`Find by ${column} or gene`}
        placeholder={`Find by ${column} or gene`}
        value={search}
        onChange={setSearch}
      />
      {link && (
        <Matches
          path={`${link.url}?${query}`}
          isSearch={query.has("search")}
          column={column}
          value={value}
          onChange={onChange}
        />
      )}
    </>
  );
}

interface MatchesProps extends Pick<Props, "column" | "value" | "onChange"> {
  path: string;
  isSearch: boolean;
}

function Matches({ path, isSearch, column, value, onChange }: MatchesProps): VNode {
  const { value: found, error } = useResource(path, { load: loadRows });
  const choices = choicesOf(found?.rows ?? [], column);
  const hasMore = found !== undefined && found.total > found.rows.length;
  return (
    <>
      <Select
        aria-label={label(column)}
        blank={`The best ${column}`}
        choices={choices}
        value={value}
        onChange={onChange}
      />
      <span class="quiet" role="status">
        {isSearch && `${hasMore ? "The first " : ""}${count(choices.length, "match", "matches")} in the menu`}
      </span>
      <Problem error={error} />
    </>
  );
}
