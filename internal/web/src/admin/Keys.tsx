import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { request } from "../api/http";
import type { Key, Project } from "../api/types";
import { ActionButton } from "../ui/Button";
import { exact, when } from "../ui/format";
import { Section } from "../ui/Layout";
import { PagedList } from "../ui/PagedList";
import { type Column, Table } from "../ui/Table";
import { KeyForm } from "./KeyForm";

export function Keys({ project }: { project: Project }): VNode {
  const path = `/v1/projects/${project.id}/keys`;
  const [issued, setIssued] = useState<Key>();

  const revokeButton = (key: Key, reload: () => void) => {
    const name = key.name || "this key";
    const revoke = async () => {
      await request(`${path}/${key.id}`, { method: "DELETE" });
      reload();
    };
    return (
      <ActionButton
        look="link"
        label={`Revoke ${name}`}
        work={revoke}
        confirmation={`Revoke ${name}? It stops working at once.`}
      >
        Revoke
      </ActionButton>
    );
  };
  const columns = (reload: () => void): Column<Key>[] => [
    { name: "Name", kind: "prose", cell: (key) => exact(key.name) },
    { name: "Role", cell: (key) => key.role },
    { name: "Issued", cell: (key) => when(key.created_at) },
    { name: "Expires", cell: (key) => (key.expires_at ? when(key.expires_at) : "never") },
    { name: "Revoked", cell: (key) => (key.revoked_at ? when(key.revoked_at) : revokeButton(key, reload)) },
  ];
  return (
    <Section title={`Keys of ${project.name}`}>
      <PagedList<Key> key={issued?.id} path={`${path}?limit=20`} empty="This project has no keys yet.">
        {(keys, reload) => <Table label="Keys" columns={columns(reload)} rows={keys} keyOf={(key) => key.id} />}
      </PagedList>
      <KeyForm path={path} onIssue={setIssued} />
      {issued && (
        <p class="notice" role="status">
          Copy the new key now, since it is never shown again: <code class="secret">{issued.key}</code>
        </p>
      )}
    </Section>
  );
}
