import type { VNode } from "preact";
import type { Choice } from "./Field";

interface Props {
  label: string;
  choices: Choice[];
  value: string;
  onChange: (value: string) => void;
}

export function Tabs({ label, choices, value, onChange }: Props): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {choices.map((choice) => (
        <button
          key={choice.value}
          type="button"
          aria-current={choice.value === value}
          onClick={() => onChange(choice.value)}
        >
          {choice.label}
        </button>
      ))}
    </nav>
  );
}
