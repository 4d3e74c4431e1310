import type { JSX } from "preact";
import { request } from "../../api/client";
import { useGet } from "../../api/resource";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { Field } from "../../forms/fields";
import { useParameter } from "../../navigation/location";
import { ChannelTest } from "../../widgets/ChannelTest";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";

export function Notifications(): JSX.Element {
  const outbox = useGet("/outbox", { after: useParameter("after") }, "live");
  return (
    <Section title="Notifications not yet delivered" actions={<FormLink form="test">Send a test</FormLink>}>
      <Loaded resource={outbox}>
        {({ items, next }) => (
          <>
            <Table
              rows={items}
              keyOf={({ id }) => id}
              columns={[
                { title: "To", cell: ({ receiver }) => receiver },
                { title: "Failed tries", cell: ({ failedTries }) => failedTries },
                { title: "Next try", cell: ({ nextTry }) => <Time value={nextTry} /> },
                { title: "Last error", cell: ({ lastError }) => lastError },
              ]}
              empty="None is waiting."
            />
            <Pager next={next} words={["Oldest", "Newer"]} />
          </>
        )}
      </Loaded>
      {useOpenForm("test") && (
        <ChannelTest
          title="Send a test notification"
          perform={(formValues) =>
            request(
              "post",
              "/notices/test",
              {},
              { mailTo: formValues.optional("mailTo") ? formValues.list("mailTo") : undefined },
            )
          }
        >
          <p>It goes through the server's mail and each of its own channels.</p>
          <Field label="Mail to" name="mailTo" hint="Addresses with commas between. Empty for your own." />
        </ChannelTest>
      )}
    </Section>
  );
}
