import type { VNode } from "preact";
import { Screen } from "../ui/Layout";
import { JobList } from "./JobList";

export function JobsScreen(): VNode {
  return (
    <Screen title="Jobs" subtitle="To start one, open an experiment.">
      <div class="card">
        <JobList />
      </div>
    </Screen>
  );
}
