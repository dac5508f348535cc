import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Checkbox, Field, Select, TextInput } from "../ui/Field";
import { Section } from "../ui/Layout";
import { inScreenWords } from "../ui/messages";
import { optionLabels, type UploadOption, uploadOptions } from "./options";
import type { Uploader, UploadState } from "./uploader";

export function OptionFields({ state, uploader }: { state: UploadState; uploader: Uploader }): VNode {
  // A message that names an option unfolds them all.
  const folded = useRef<HTMLDetailsElement>(null);
  const message = state.error?.message ?? "";
  useLayoutEffect(() => {
    if (folded.current && inScreenWords(message, optionLabels) !== message) folded.current.open = true;
  }, [message]);

  const field = (option: UploadOption) => (
    <OptionField
      key={option.name}
      option={option}
      value={state.draft.options[option.name] ?? ""}
      onChange={(value) => uploader.setOption(option.name, value)}
    />
  );
  return (
    <Section title="Options">
      <div class="fields">{uploadOptions.filter((option) => option.isCommon).map(field)}</div>
      <details ref={folded}>
        <summary>More options</summary>
        <div class="fields">{uploadOptions.filter((option) => !option.isCommon).map(field)}</div>
      </details>
    </Section>
  );
}

interface OptionFieldProps {
  option: UploadOption;
  value: string;
  onChange: (value: string) => void;
}

function OptionField({ option, value, onChange }: OptionFieldProps): VNode {
  const { label, help, choices } = option;
  if (option.isSwitch) {
    return (
      <div class="field">
        <Checkbox checked={value !== ""} onChange={(checked) => onChange(checked ? "true" : "")}>
          {label}
        </Checkbox>
        <small>{help}</small>
      </div>
    );
  }
  return (
    <Field label={label} help={help}>
      {(ids) =>
        choices ? (
          <Select {...ids} blank="" choices={choices} value={value} onChange={onChange} />
        ) : (
          <TextInput {...ids} value={value} onChange={onChange} />
        )
      }
    </Field>
  );
}
