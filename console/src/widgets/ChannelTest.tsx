import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { ChannelTestReport } from "../api/types";
import { Dialog } from "../forms/Dialog";
import { Form } from "../forms/Form";
import type { FormValues } from "../forms/FormValues";
import { Badge } from "./Badge";
import { Table } from "./Table";

interface Props {
  title: string;
  perform: (formValues: FormValues) => Promise<ChannelTestReport>;
  children: ComponentChildren;
}

/** A dialog that sends a test notification, and shows what each channel answered. */
export function ChannelTest({ title, perform, children }: Props): JSX.Element {
  const [report, setReport] = useState<ChannelTestReport>();
  const answers = report && (
    <div role="status">
      <Table
        rows={report.channels}
        keyOf={({ channel, receiver }) => `${channel} ${receiver}`}
        columns={[
          {
            title: "To",
            cell: ({ channel, receiver }) => (
              <>
                {receiver} <small>{channel}</small>
              </>
            ),
          },
          {
            title: "Outcome",
            cell: ({ isDelivered }) => (
              <Badge tone={isDelivered ? "good" : "bad"}>{isDelivered ? "Delivered" : "Not delivered"}</Badge>
            ),
          },
          { title: "Answer", cell: ({ answer }) => answer },
        ]}
        empty="No mail and no channel is set up, so nothing was sent."
      />
    </div>
  );
  return (
    <Dialog title={title}>
      <Form submitLabel="Send" onSubmit={(formValues) => perform(formValues).then(setReport)} report={answers}>
        {children}
      </Form>
    </Dialog>
  );
}
