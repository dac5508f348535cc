import type { Method } from "../api/types";
import { label } from "./format";

/** The labels of a form's controls, by the names that the API has for them. */
export type Labels = ReadonlyMap<string, string>;

export function labelsOf(method: Method): Labels {
  return new Map(method.params.map((param) => [param.name, label(param.name)]));
}

/** Quoted text, which is the user's own; or a word that stands alone, with what may introduce a field. */
const token = /"[^"\n]*"|(?<![^\s(])(state |(?:the )?(?:field|parameter) )?([a-z][a-z\d_]*)(=true)?(?=[\s,;)]|$)/g;

/**
 * Rewords a message from the server, so that it names a form's controls and not the API's fields. A name that
 * is also an ordinary word, such as `case`, counts only where it is introduced as a field or starts a line.
 */
export function inScreenWords(message: string, labels: Labels): string {
  return message.replace(token, (whole, introduction: string | undefined, name: string, isTrue, offset: number) => {
    const shown = labels.get(name);
    const startsLine = offset === 0 || message[offset - 1] === "\n";
    if (shown === undefined || !(introduction || startsLine || name.includes("_"))) return whole;
    if (introduction !== "state ") return `“${shown}”`;
    return isTrue ? `tick “${shown}”` : `set “${shown}”`;
  });
}
