import type { VNode } from "preact";
import type { Experiment } from "../api/types";
import { useResource } from "../state/resource";

/** A job holds only its experiment's id, so the name is looked up. */
export function ExperimentLink({ id }: { id: string }): VNode {
  const experiment = useResource<Experiment>(`/v1/experiments/${id}`);
  return <a href={`#/experiments/${id}`}>{experiment.value?.name ?? "its experiment"}</a>;
}
