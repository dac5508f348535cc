import type { VNode } from "preact";
import { goTo } from "../state/address";
import { Button } from "../ui/Button";
import { Field, Form, TextInput } from "../ui/Field";
import { Section } from "../ui/Layout";
import { Problem } from "../ui/Notice";
import { obstacle } from "./draft";
import { optionLabels } from "./options";
import { ReadingView } from "./ReadingView";
import type { Uploader, UploadState } from "./uploader";

export function CheckAndStore({ state, uploader }: { state: UploadState; uploader: Uploader }): VNode {
  const { checked, transfer } = state;
  const hindrance = obstacle(state.draft);
  const store = async () => {
    const experiment = await uploader.store();
    if (experiment) goTo(`/experiments/${experiment.id}`);
  };
  return (
    <Section title="Check and store">
      <div class="row">
        <Button
          look={checked ? undefined : "primary"}
          isOff={Boolean(hindrance || transfer)}
          onClick={() => uploader.check()}
        >
          Check
        </Button>
        <span class="quiet">{hindrance ?? "Shows how the files are read, and stores nothing."}</span>
      </div>
      {checked && (
        <Form onSubmit={store}>
          <ReadingView reading={checked.reading} />
          <div class="fields">
            <Field label="Name" help="You can change it later.">
              {(ids) => (
                <TextInput
                  {...ids}
                  placeholder={checked.reading.name}
                  disabled={Boolean(transfer) || state.mayBeStored}
                  value={state.name}
                  onChange={(name) => uploader.setName(name)}
                />
              )}
            </Field>
          </div>
          <div class="row">
            <Button look="primary" isOff={Boolean(transfer)}>
              Store
            </Button>
          </div>
        </Form>
      )}
      {transfer && <Progress {...transfer} />}
      <Problem error={state.error} labels={optionLabels} />
    </Section>
  );
}

function Progress({ purpose, share }: NonNullable<UploadState["transfer"]>): VNode {
  const atServer = purpose === "check" ? "Reading…" : "Storing…";
  return (
    <div class="progress">
      {share < 1 ? <progress aria-label="Sent" value={share} /> : <progress key="waiting" aria-label={atServer} />}
      <span>{share < 1 ? `Sending… ${Math.floor(100 * share)}%` : atServer}</span>
    </div>
  );
}
