import type { VNode } from "preact";
import { inScreenWords, type Labels } from "./messages";

export function Problem({ error, labels }: { error: Error | undefined; labels?: Labels }): VNode | null {
  if (!error) return null;
  return (
    <p class="notice problem" role="alert">
      {labels ? inScreenWords(error.message, labels) : error.message}
    </p>
  );
}

export function Warnings({ warnings, labels }: { warnings: string[]; labels?: Labels }): VNode | null {
  if (warnings.length === 0) return null;
  return (
    <ul class="notice warning" aria-label="Warnings">
      {[...new Set(warnings)].map((warning) => (
        <li key={warning}>{labels ? inScreenWords(warning, labels) : warning}</li>
      ))}
    </ul>
  );
}
