import type { VNode } from "preact";
import type { Job, Method } from "../api/types";
import { address, changeView } from "../state/address";
import { useStore } from "../state/store";
import { Select } from "../ui/Field";
import { label } from "../ui/format";
import { Section } from "../ui/Layout";
import { Tabs } from "../ui/Tabs";
import { FigureView } from "./FigureView";
import { LocusChooser } from "./LocusChooser";
import { figuresOf, subjectsOf } from "./subjects";

/** One of a job's figures at a time. The address says which, and of what. */
export function Figures({ job, method }: { job: Job; method: Method }): VNode | null {
  const { query } = useStore(address);
  const figures = figuresOf(job, method);
  const figure = figures.find(({ name }) => name === query.get("figure")) ?? figures[0];
  if (!figure) return null;

  const subject = query.get("of") ?? "";
  const chooser = { value: subject, onChange: (of: string) => changeView({ of }) };
  const subjects = subjectsOf(job, figure);
  return (
    <Section title="Figures">
      <Tabs
        label="Figures"
        choices={figures.map(({ name, title }) => ({ value: name, label: title }))}
        value={figure.name}
        onChange={(name) => changeView({ figure: name, of: "" })}
      />
      {figure.subject !== null && (
        <div class="row" key={figure.subject}>
          {subjects ? (
            <Select
              aria-label={label(figure.subject)}
              blank={`Choose the ${figure.subject}…`}
              choices={subjects}
              {...chooser}
            />
          ) : (
            <LocusChooser job={job} method={method} column={figure.subject} {...chooser} />
          )}
        </div>
      )}
      <FigureView key={figure.name} job={job} figure={figure} subject={subject} />
    </Section>
  );
}
