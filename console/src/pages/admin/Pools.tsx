import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import type { Pool } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { Action } from "../../widgets/Action";
import { Loaded } from "../../widgets/Loaded";
import { Meter, Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";

export function Pools(): JSX.Element {
  const pools = useList("/pools", {}, "live");
  const form = useOpenForm("pool");
  return (
    <Section
      title="Pools"
      actions={
        <FormLink needs="ADMIN" form="pool">
          Add a pool
        </FormLink>
      }
    >
      <Loaded resource={pools}>
        {(all) => (
          <>
            <Table
              rows={all}
              keyOf={({ name }) => name}
              columns={[
                { title: "Pool", cell: ({ name }) => <strong>{name}</strong> },
                {
                  title: "Running",
                  cell: ({ runningJobs, size }) => (
                    <Meter value={runningJobs} of={size} label={`${runningJobs} of ${size}`} />
                  ),
                },
                { title: "Waiting", kind: "minor", cell: ({ waitingJobs }) => waitingJobs },
                {
                  title: "Actions",
                  kind: "actions",
                  cell: ({ name }) => (
                    <>
                      <FormLink needs="ADMIN" form="pool" item={name}>
                        Resize
                      </FormLink>
                      <Action
                        needs="ADMIN"
                        warning={`Jobs that name ${name} will wait until it is back.`}
                        perform={() => send("delete", "/pools/{name}", { name })}
                      >
                        Delete
                      </Action>
                    </>
                  ),
                },
              ]}
              empty="No pools. Add one to limit how many jobs use something, such as a database, at once."
            />
            {form && <PoolForm pool={all.find(({ name }) => name === form.item)} all={all} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function PoolForm({ pool, all }: { pool: Pool | undefined; all: Pool[] }): JSX.Element {
  return (
    <FormDialog
      title={pool ? `Resize ${pool.name}` : "Add a pool"}
      submitLabel="Save"
      onSubmit={(formValues) =>
        send(
          "put",
          "/pools/{name}",
          { name: pool?.name ?? formValues.newName(all) },
          { size: Number(formValues.text("size")) },
        )
      }
    >
      <Field
        label="Name"
        name="name"
        initial={pool?.name}
        readOnly={!!pool}
        required
        hint="A job joins it by its headway.pool."
      />
      <Field label="Jobs at once" name="size" type="number" min={0} initial={pool?.size ?? 1} required />
    </FormDialog>
  );
}
