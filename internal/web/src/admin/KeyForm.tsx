import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { requestJSON } from "../api/http";
import type { Key } from "../api/types";
import { useAction } from "../state/action";
import { Button } from "../ui/Button";
import { Field, Form, Select, TextInput } from "../ui/Field";
import { Problem } from "../ui/Notice";

const labels = new Map([["expires_at", "Last day"]]);

export function KeyForm({ path, onIssue }: { path: string; onIssue: (key: Key) => void }): VNode {
  const [name, setName] = useState("");
  const [role, setRole] = useState("writer");
  const [lastDay, setLastDay] = useState("");
  const issuing = useAction();

  const issue = async () => {
    const expiry = lastDay ? new Date(`${lastDay}T23:59:59`).toISOString() : undefined;
    const body = { role, name: name.trim() || undefined, expires_at: expiry };
    onIssue(await requestJSON<Key>(path, { method: "POST", body }));
    setName("");
  };
  return (
    <Form onSubmit={() => issuing.run(issue)}>
      <div class="fields">
        <Field label="Name of the key" help="Who or what will use it.">
          {(ids) => <TextInput {...ids} value={name} onChange={setName} />}
        </Field>
        <Field label="Role" help="A reader looks and downloads. A writer also uploads, analyses and deletes.">
          {(ids) => <Select {...ids} choices={["writer", "reader"]} value={role} onChange={setRole} />}
        </Field>
        <Field label="Last day" help="Without one, the key works until it is revoked.">
          {(ids) => (
            <input {...ids} type="date" value={lastDay} onInput={(event) => setLastDay(event.currentTarget.value)} />
          )}
        </Field>
      </div>
      <div class="row">
        <Button look="primary" isOff={issuing.isBusy}>
          Issue a key
        </Button>
      </div>
      <Problem error={issuing.error} labels={labels} />
    </Form>
  );
}
