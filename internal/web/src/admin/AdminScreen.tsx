import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { requestJSON } from "../api/http";
import type { Project } from "../api/types";
import { Button } from "../ui/Button";
import { fileSize } from "../ui/format";
import { Screen, Section } from "../ui/Layout";
import { PagedList } from "../ui/PagedList";
import { Prompt } from "../ui/Prompt";
import { type Column, Table } from "../ui/Table";
import { Keys } from "./Keys";
import { ProjectJobs } from "./ProjectJobs";

export function AdminScreen(): VNode {
  const [chosen, setChosen] = useState<Project>();
  const [newest, setNewest] = useState<Project>();

  const create = async (name: string) => {
    const project = await requestJSON<Project>("/v1/projects", { method: "POST", body: { name } });
    setNewest(project);
    setChosen(project);
  };
  const columns: Column<Project>[] = [
    { name: "Project", kind: "prose", cell: (project) => project.name },
    { name: "Experiments", kind: "number", cell: ({ usage }) => usage.experiments },
    { name: "Jobs", kind: "number", cell: ({ usage }) => usage.jobs },
    { name: "Unfinished", kind: "number", cell: ({ usage }) => usage.unfinished_jobs },
    { name: "Stored", kind: "number", cell: ({ usage }) => fileSize(usage.stored_bytes) },
    {
      name: "Keys and jobs",
      cell: (project) => (
        <Button look="link" label={`Show ${project.name}`} onClick={() => setChosen(project)}>
          Show
        </Button>
      ),
    },
  ];
  const prompt = <Prompt title="New project" label="Name of the project" verb="Create" onSubmit={create} />;
  return (
    <Screen title="Admin" subtitle="A project is one lab's experiments and jobs. A key sees only its own project.">
      <Section title="Projects" actions={prompt}>
        <PagedList<Project> key={newest?.id} path="/v1/projects?limit=20" empty="There are no projects.">
          {(projects) => <Table label="Projects" columns={columns} rows={projects} />}
        </PagedList>
      </Section>
      {chosen && (
        <div key={chosen.id}>
          <Keys project={chosen} />
          <ProjectJobs project={chosen} />
        </div>
      )}
    </Screen>
  );
}
