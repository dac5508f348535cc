// The controls for parameters that are lists of an experiment's samples or columns.

import type { ComponentChildren, VNode } from "preact";
import type { MethodParam } from "../api/types";
import { metadataColumns } from "../experiment/sheet";
import { Checkbox } from "../ui/Field";
import { label } from "../ui/format";
import type { ParamProps } from "./ParamField";

function toggled(items: string[], item: string): string[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

function Group({ param, children }: { param: MethodParam; children: ComponentChildren }): VNode {
  return (
    <fieldset class="field">
      <legend>{label(param.name)}</legend>
      {children}
      <small>{param.description}</small>
    </fieldset>
  );
}

export function SamplePicker({ param, samples, entry, onChange }: ParamProps): VNode {
  const picked = Array.isArray(entry) ? entry : [];
  const box = (name: string, text: string) => (
    <Checkbox
      key={name}
      label={`${label(param.name)} ${name}`}
      checked={picked.includes(name)}
      onChange={() => onChange(toggled(picked, name))}
    >
      {text}
    </Checkbox>
  );
  return (
    <Group param={param}>
      <details class="picker">
        <summary>{picked.join(", ") || "no sample"}</summary>
        <ul>
          {samples.map(({ name, arrays }) => (
            <li key={name}>
              {box(name, name)}
              {arrays.length > 1 && <span>{arrays.map((array) => box(`${name}.${array}`, `array ${array}`))}</span>}
            </li>
          ))}
        </ul>
      </details>
    </Group>
  );
}

/** Where the default depends on the experiment, picking no column differs from leaving the choice to dmh. */
export function ColumnPicker({ param, samples, entry, onChange }: ParamProps): VNode {
  const picked = Array.isArray(entry) ? entry : [];
  const columns = [...new Set([...metadataColumns(samples), ...picked])];
  const hasAutomatic = param.default === null && columns.length > 0;
  const name = label(param.name);
  return (
    <Group param={param}>
      <div class="choices">
        {columns.length === 0 && <span class="quiet">The samples have no column to pick.</span>}
        {hasAutomatic && (
          <Checkbox
            label={`${name}: default`}
            checked={entry === undefined}
            onChange={(checked) => onChange(checked ? undefined : [])}
          >
            <em>default</em>
          </Checkbox>
        )}
        {columns.map((column) => (
          <Checkbox
            key={column}
            label={`${name}: ${column}`}
            checked={picked.includes(column)}
            onChange={() => onChange(toggled(picked, column))}
          >
            {column}
          </Checkbox>
        ))}
      </div>
    </Group>
  );
}
