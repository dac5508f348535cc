import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

/** The attributes that tie a control to its label and its help. */
export interface ControlIDs {
  id: string;
  "aria-describedby": string;
}

interface FieldProps {
  label: string;
  help?: ComponentChildren;
  children: (ids: ControlIDs) => ComponentChildren;
}

export function Field({ label, help, children }: FieldProps): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-help` })}
      <small id={`${id}-help`}>{help}</small>
    </div>
  );
}

interface ControlProps extends Partial<ControlIDs> {
  value: string;
  onChange: (value: string) => void;
  "aria-label"?: string;
}

interface TextInputProps extends ControlProps {
  placeholder?: string;
  required?: boolean;
  disabled?: boolean;
}

export function TextInput({ onChange, ...input }: TextInputProps): VNode {
  return <input type="text" autocomplete="off" {...input} onInput={(event) => onChange(event.currentTarget.value)} />;
}

export function SearchInput({ onChange, ...input }: TextInputProps): VNode {
  return <input type="search" autocomplete="off" {...input} onInput={(event) => onChange(event.currentTarget.value)} />;
}

export interface Choice {
  value: string;
  label: string;
  isOff?: boolean;
}

interface SelectProps extends ControlProps {
  choices: readonly (string | Choice)[];
  /** The label of a first choice, whose value is "". */
  blank?: string;
}

/** A menu. A value that is not among its choices is added, so that it never shows another than it holds. */
export function Select({ choices, blank, onChange, ...select }: SelectProps): VNode {
  const all: Choice[] = choices.map((choice) =>
    typeof choice === "string" ? { value: choice, label: choice } : choice,
  );
  if (blank !== undefined) all.unshift({ value: "", label: blank });
  if (!all.some((choice) => choice.value === select.value)) all.push({ value: select.value, label: select.value });
  return (
    <select {...select} onChange={(event) => onChange(event.currentTarget.value)}>
      {all.map((choice) => (
        <option key={choice.value} value={choice.value} disabled={choice.isOff}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

interface CheckboxProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
  /** A fuller name, for screen readers. */
  label?: string;
}

export function Checkbox({ checked, onChange, children, label }: CheckboxProps): VNode {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        aria-label={label}
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

interface FormProps {
  onSubmit: () => void;
  children: ComponentChildren;
  class?: string;
}

export function Form({ onSubmit, ...form }: FormProps): VNode {
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit();
  };
  return <form {...form} onSubmit={submit} />;
}
