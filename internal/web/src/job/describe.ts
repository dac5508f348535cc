import { isDefault } from "../analysis/entries";
import type { Job, List, Method } from "../api/types";
import { count, exact, label } from "../ui/format";

/** A longer list is given by its length. */
const longestList = 4;

export function isUnfinished(job: Job): boolean {
  return job.finished_at === null;
}

export function hasUnfinished(jobs: List<Job>): boolean {
  return jobs.items.some(isUnfinished);
}

/**
 * Lists what sets a job apart: its settings that are not the default. Where the default depends on the
 * experiment, a setting counts if it was picked from the experiment, or if another job has it otherwise.
 */
export function distinctSettings(job: Job, method: Method, others: Job[]): string[] {
  const siblings = others.filter((other) => other.method === job.method && other.experiment_id === job.experiment_id);
  return method.params.flatMap((param) => {
    const value = job.params[param.name];
    if (value === undefined || isDefault(param, value)) return [];
    const varies = siblings.some((other) => exact(other.params[param.name]) !== exact(value));
    const wasPicked = param.picks !== undefined && !(Array.isArray(value) && value.length === 0);
    if (param.default === null && !wasPicked && !varies) return [];
    const isLong = Array.isArray(value) && value.length > longestList;
    return `${label(param.name)}: ${isLong ? count(value.length, "item") : exact(value)}`;
  });
}
