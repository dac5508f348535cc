import type { Job, Method, MethodFigure } from "../api/types";
import { metadataColumns } from "../experiment/sheet";

/** Describes the figures that apply to a job. */
export function figuresOf(job: Job, method: Method): MethodFigure[] {
  return method.figures.filter((figure) => job.figures.includes(figure.name));
}

/** Lists what a figure can show. It returns nothing for probes and islands, which are too many and are searched for. */
export function subjectsOf(job: Job, figure: MethodFigure): string[] | undefined {
  const { samples } = job.provenance;
  switch (figure.subject) {
    case "sample":
      return samples.map((sample) => sample.name);
    case "array":
      return samples.flatMap((sample) => sample.arrays.map((array) => `${sample.name}.${array}`));
    case "column":
      return [...(samples.some((sample) => sample.class) ? ["class"] : []), ...metadataColumns(samples)];
    default:
      return undefined;
  }
}
