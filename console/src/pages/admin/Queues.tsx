import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import type { Queue } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field, Suggestions } from "../../forms/fields";
import { Action } from "../../widgets/Action";
import { Badge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";

export function Queues(): JSX.Element {
  const queues = useList("/queues", {}, "live");
  const form = useOpenForm("queue");
  return (
    <Section
      title="Queues"
      actions={
        <FormLink needs="ADMIN" form="queue">
          Add a queue
        </FormLink>
      }
    >
      <Loaded resource={queues}>
        {(all) => (
          <>
            <Table
              rows={all}
              keyOf={({ name }) => name}
              columns={[
                {
                  title: "Queue",
                  cell: ({ name, isRunning }) => (
                    <>
                      <strong>{name}</strong> {!isRunning && <Badge tone="wary">Stopped</Badge>}
                    </>
                  ),
                },
                {
                  title: "Running",
                  cell: ({ runningJobs, cap }) => (cap === undefined ? runningJobs : `${runningJobs} of ${cap}`),
                },
                { title: "Waiting", cell: ({ waitingJobs }) => waitingJobs },
                { title: "Weight", kind: "minor", cell: ({ weight }) => weight },
                {
                  title: "Open to",
                  kind: "minor",
                  cell: ({ isRestricted, users, projects }) =>
                    isRestricted ? [...users, ...projects].join(", ") || "Others only" : "Anybody",
                },
                {
                  title: "Actions",
                  kind: "actions",
                  cell: ({ name }) => (
                    <>
                      <FormLink needs="ADMIN" form="queue" item={name}>
                        Edit
                      </FormLink>
                      {name !== "default" && (
                        <Action
                          needs="ADMIN"
                          warning={`The runs in ${name} go on, and new ones that name it are refused.`}
                          perform={() => send("delete", "/queues/{name}", { name })}
                        >
                          Delete
                        </Action>
                      )}
                    </>
                  ),
                },
              ]}
              empty="No queues. Add one to give a team its share of the slots."
            />
            {form && <QueueForm queue={all.find(({ name }) => name === form.item)} all={all} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function QueueForm({ queue, all }: { queue: Queue | undefined; all: Queue[] }): JSX.Element {
  const users = useList("/users", {}).value ?? [];
  const projects = useList("/projects", {}).value ?? [];
  const save = (formValues: FormValues): Promise<unknown> =>
    send(
      "put",
      "/queues/{name}",
      { name: queue?.name ?? formValues.newName(all) },
      {
        weight: formValues.number("weight"),
        cap: formValues.number("cap"),
        isUncapped: formValues.number("cap") === undefined,
        isRunning: formValues.isChecked("isRunning"),
        users: formValues.list("users"),
        projects: formValues.list("projects"),
      },
    );
  return (
    <FormDialog title={queue ? `Edit ${queue.name}` : "Add a queue"} submitLabel="Save" onSubmit={save}>
      <Field label="Name" name="name" initial={queue?.name} readOnly={!!queue} required />
      <div class="row">
        <Field
          label="Weight"
          name="weight"
          type="number"
          min={1}
          initial={queue?.weight ?? 1}
          hint="Its share, against the other queues'."
        />
        <Field
          label="Cap"
          name="cap"
          type="number"
          min={0}
          initial={queue?.cap}
          hint="Jobs at once. Empty for no limit."
        />
      </div>
      <Suggestions id="users" values={users.map(({ name }) => name)} />
      <Suggestions id="projects" values={projects.map(({ name }) => name)} />
      <Field label="Users" name="users" list="users" initial={queue?.users.join(", ")} />
      <Field
        label="Projects"
        name="projects"
        list="projects"
        initial={queue?.projects.join(", ")}
        hint="With commas between. If both are empty, it is open to anybody."
      />
      <CheckboxField label="It takes new runs" name="isRunning" initial={queue?.isRunning ?? true} />
    </FormDialog>
  );
}
