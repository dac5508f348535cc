import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Experiment, Job, Method, MethodParam } from "../api/types";
import type { ExperimentEditor } from "../experiment/editor";
import { withEdits } from "../experiment/sheet";
import { useAction } from "../state/action";
import { useStore } from "../state/store";
import { methodNamed, titleOf, useWorkspace } from "../state/workspace";
import { Button } from "../ui/Button";
import { type Choice, Field, Form, Select } from "../ui/Field";
import { label, when } from "../ui/format";
import { labelsOf } from "../ui/messages";
import { Problem } from "../ui/Notice";
import { carriedOver, type Entries, entriesOf, paramsOf, unmetNeeds } from "./entries";
import { ParamField } from "./ParamField";
import { useJobStarter } from "./start";

interface Setup {
  method: Method;
  entries: Entries;
}

function firstSetup(methods: Method[], experiment: Experiment, earlier: Job | undefined): Setup {
  const suited = methods.find((method) => !method.first_look && unmetNeeds(method, experiment).length === 0);
  const method = methodNamed(methods, earlier?.method ?? suited?.name ?? "");
  return { method, entries: earlier ? entriesOf(method, earlier) : {} };
}

function methodChoice(method: Method, experiment: Experiment): Choice {
  const unmet = unmetNeeds(method, experiment);
  const reason = unmet.length > 0 ? ` (needs ${unmet.join(" and ")})` : "";
  return { value: method.name, label: titleOf(method) + reason, isOff: unmet.length > 0 };
}

/** A form for any method, built from its description. */
export function MethodForm({ editor, earlier }: { editor: ExperimentEditor; earlier?: Job }): VNode {
  const { methods } = useWorkspace();
  const { saved, edits } = useStore(editor);
  const [{ method, entries }, setSetup] = useState(() => firstSetup(methods, saved, earlier));
  const start = useJobStarter(editor);
  const starting = useAction();

  const controls = useRef<HTMLFieldSetElement>(null);
  useLayoutEffect(() => {
    if (!earlier) return;
    controls.current?.scrollIntoView({ block: "center" });
    controls.current?.querySelector("select")?.focus();
  }, [earlier]);

  const chooseMethod = (name: string) => {
    setSetup({ method: methodNamed(methods, name), entries: carriedOver(entries, methods) });
  };
  const samples = withEdits(saved.samples, edits);
  const field = (param: MethodParam) => (
    <ParamField
      key={param.name}
      param={param}
      samples={samples}
      entry={entries[param.name]}
      onChange={(entry) => setSetup({ method, entries: { ...entries, [param.name]: entry } })}
    />
  );
  const usual = method.params.filter((param) => !param.advanced);
  const advanced = method.params.filter((param) => param.advanced);
  const changed = advanced.filter((param) => (entries[param.name] ?? "") !== "");
  const submit = () =>
    starting.run((signal) => start({ method: method.name, params: paramsOf(method, entries) }, signal));

  return (
    <Form onSubmit={submit}>
      <fieldset ref={controls} disabled={starting.isBusy}>
        {earlier && (
          <p class="notice">
            The form holds the settings of <a href={`#/jobs/${earlier.id}`}>the job of {when(earlier.created_at)}</a>.
            The new job takes the samples as they are above.
          </p>
        )}
        <Field label="Method" help={method.description}>
          {(ids) => (
            <Select
              {...ids}
              choices={methods.map((m) => methodChoice(m, saved))}
              value={method.name}
              onChange={chooseMethod}
            />
          )}
        </Field>
        <div class="fields">{usual.filter((param) => param.picks).map(field)}</div>
        <div class="fields">{usual.filter((param) => !param.picks).map(field)}</div>
        {advanced.length > 0 && (
          <details>
            <summary>
              More settings{changed.length > 0 && ` (set: ${changed.map((param) => label(param.name)).join(", ")})`}
            </summary>
            <div class="fields">{advanced.map(field)}</div>
          </details>
        )}
      </fieldset>
      <div class="row">
        <Button look="primary" isOff={starting.isBusy}>
          Start
        </Button>
        <span class="quiet" role="status">
          {starting.isBusy && edits.length > 0 && "The job starts once the changes to the samples are saved."}
        </span>
      </div>
      <Problem error={starting.error} labels={labelsOf(method)} />
    </Form>
  );
}
