import type { VNode } from "preact";
import type { MethodParam, Sample } from "../api/types";
import { classesOf, metadataColumns } from "../experiment/sheet";
import { Checkbox, type ControlIDs, Field, Select, TextInput } from "../ui/Field";
import { count, exact, label } from "../ui/format";
import { type Entry, splitList } from "./entries";
import { ColumnPicker, SamplePicker } from "./pickers";

export interface ParamProps {
  param: MethodParam;
  samples: Sample[];
  entry: Entry | undefined;
  onChange: (entry: Entry | undefined) => void;
}

/** The control that suits a parameter, with its label and its description. */
export function ParamField(props: ParamProps): VNode {
  const { param, entry, onChange } = props;
  if (param.picks === "samples") return <SamplePicker {...props} />;
  if (param.picks === "columns") return <ColumnPicker {...props} />;
  if (typeof param.default === "boolean") {
    return (
      <div class="field">
        <Checkbox
          checked={(entry ?? param.default) === true}
          onChange={(checked) => onChange(checked === param.default ? undefined : checked)}
        >
          {label(param.name)}
        </Checkbox>
        <small>{param.description}</small>
      </div>
    );
  }
  return (
    <Field label={label(param.name)} help={param.description}>
      {(ids) => <TextControl {...props} ids={ids} />}
    </Field>
  );
}

function choicesOf(param: MethodParam, samples: Sample[]): string[] | undefined {
  if (param.picks === "class") return classesOf(samples);
  if (param.picks === "column") return ["class", ...metadataColumns(samples)];
  if (param.type === "boolean") return ["yes", "no"];
  return param.choices;
}

/** A control whose entry is text: a menu, a box for a list of names, or a line. */
function TextControl({ param, samples, entry, onChange, ids }: ParamProps & { ids: ControlIDs }): VNode {
  const text = typeof entry === "string" ? entry : "";
  const choices = choicesOf(param, samples);
  const usual = param.default === null ? "" : exact(param.default);
  if (choices) {
    const blank = param.picks ? "" : `default${usual && ` (${usual})`}`;
    return <Select {...ids} blank={blank} choices={choices} value={text} onChange={onChange} />;
  }
  if (param.picks !== "names") return <TextInput {...ids} placeholder={usual} value={text} onChange={onChange} />;
  return (
    <>
      <textarea
        {...ids}
        rows={5}
        placeholder="Paste a column, or type one name a line"
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <small>{count(splitList(text).length, "name")}</small>
    </>
  );
}
