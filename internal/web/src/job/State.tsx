import type { VNode } from "preact";
import type { Job } from "../api/types";

export function State({ job }: { job: Job }): VNode {
  return <span class={`state ${job.state}`}>{job.state}</span>;
}
