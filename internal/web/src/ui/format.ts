const abbreviations = ["fdr", "roc", "auc"];

/** Turns a name such as p_value into words. */
export function words(name: string): string {
  return name.replaceAll("_", " ");
}

/** Turns a name into a label. A symbol of one letter, such as the p of p_value, keeps its case. */
export function label(name: string): string {
  if (abbreviations.includes(name)) return name.toUpperCase();
  return words(name).replace(/^[a-z](?=[a-z])/, (letter) => letter.toUpperCase());
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? singular : plural}`;
}

/** Writes a setting in full. */
export function exact(value: unknown): string {
  if (value === null || value === undefined || value === "") return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.length === 0 ? "none" : value.map(exact).join(", ");
  if (typeof value === "object") {
    return Object.entries(value)
      .map(([name, inner]) => `${words(name)}: ${rounded(inner)}`)
      .join("; ");
  }
  return String(value);
}

/** Writes a result, with four significant digits if it is a fraction. Downloads hold every digit. */
export function rounded(value: unknown): string {
  if (typeof value !== "number" || Number.isInteger(value)) return exact(value);
  if (Math.abs(value) < 0.001) return value.toExponential(2);
  if (Math.abs(value) >= 1000) return value.toFixed(0);
  return String(Number(value.toPrecision(4)));
}

export function fileSize(bytes: number): string {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

export function when(timestamp: string): string {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
