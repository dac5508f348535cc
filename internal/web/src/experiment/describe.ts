import type { Experiment, Reading } from "../api/types";
import { count } from "../ui/format";

export const kindNames: Record<Experiment["kind"], string> = {
  digested_undigested: "digested and undigested intensities",
  test_reference: "test and reference intensities",
  log_ratio: "log ratios",
};

/** Says in a sentence what an experiment holds. */
export function describeData(data: Experiment | Reading): string {
  const arrays = data.samples.flatMap((sample) => sample.arrays);
  const samples = `${count(data.samples.length, "sample")} on ${count(arrays.length, "array")}`;
  const annotation = `${count(data.control_count, "control")} and ${count(data.island_count, "island")}`;
  const values = data.kind === "log_ratio" ? kindNames.log_ratio : `${data.scale} ${kindNames[data.kind]}`;
  return `${samples}; ${count(data.probe_count, "probe")}, with ${annotation}; ${values}.`;
}
