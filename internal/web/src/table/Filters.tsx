import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TableColumn } from "../api/types";
import { Button } from "../ui/Button";
import { Form, SearchInput, Select, TextInput } from "../ui/Field";
import { Problem } from "../ui/Notice";
import { headerOf } from "./rows";
import { showRows, type View } from "./view";

interface Props {
  view: View;
  columns: TableColumn[];
}

const operators = [
  { value: "<=", label: "≤" },
  { value: ">=", label: "≥" },
  { value: "<", label: "<" },
  { value: ">", label: ">" },
  { value: "=", label: "=" },
  { value: "!=", label: "≠" },
];

const directionPrefix = "direction=";

/** Writes a filter with the words of the headers. */
function spelled(filter: string): string {
  const [, column = filter, operator = "", value = ""] = /^(.*?)(<=|>=|!=|<|>|=|~)(.*)$/.exec(filter) ?? [];
  return `${headerOf(column)} ${operators.find((known) => known.value === operator)?.label ?? operator} ${value}`;
}

export function Filters({ view, columns }: Props): VNode {
  const direction = view.filters.find((filter) => filter.startsWith(directionPrefix));
  const without = (filter: string | undefined) => view.filters.filter((other) => other !== filter);
  const chooseDirection = (value: string) =>
    showRows({ filter: [...without(direction), value && directionPrefix + value] });
  const numbers = columns.filter((column) => column.type === "number");
  return (
    <>
      <div class="row">
        <SearchInput
          aria-label="Search"
          placeholder="Search all names"
          value={view.search}
          onChange={(search) => showRows({ search })}
        />
        {columns.some((column) => column.name === "direction") && (
          <Select
            aria-label="Direction"
            blank="Both directions"
            choices={["hyper", "hypo"]}
            value={direction?.slice(directionPrefix.length) ?? ""}
            onChange={chooseDirection}
          />
        )}
        {numbers.length > 0 && (
          <NumberFilter columns={numbers} onAdd={(filter) => showRows({ filter: [...without(filter), filter] })} />
        )}
      </div>
      <div class="row chips">
        {view.filters.map((filter) => (
          <Button
            key={filter}
            label={`Remove the filter ${spelled(filter)}`}
            onClick={() => showRows({ filter: without(filter) })}
          >
            {spelled(filter)} ×
          </Button>
        ))}
      </div>
    </>
  );
}

function NumberFilter({ columns, onAdd }: { columns: TableColumn[]; onAdd: (filter: string) => void }): VNode {
  const [column, setColumn] = useState("");
  const [operator, setOperator] = useState("<=");
  const [text, setText] = useState("");
  const [error, setError] = useState<Error>();
  const add = () => {
    if (column === "") return setError(new Error("Choose the column to filter by."));
    if (text.trim() === "" || !Number.isFinite(Number(text))) {
      return setError(new Error("Give a number with a decimal point, such as 0.05."));
    }
    onAdd(`${column}${operator}${Number(text)}`);
    setError(undefined);
    setText("");
  };
  const choices = columns.map(({ name }) => ({ value: name, label: headerOf(name) }));
  return (
    <Form class="row number-filter" onSubmit={add}>
      <Select
        aria-label="Column to filter by"
        blank="Filter by number…"
        choices={choices}
        value={column}
        onChange={setColumn}
      />
      <Select aria-label="Comparison" choices={operators} value={operator} onChange={setOperator} />
      <TextInput aria-label="Number" value={text} onChange={setText} />
      <Button>Add filter</Button>
      <Problem error={error} />
    </Form>
  );
}
