import type { ComponentProps, JSX } from "preact";
import { useState } from "preact/hooks";
import { Refusal } from "../../api/client";
import { Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import { SelectField } from "../../forms/fields";
import { Action } from "../../widgets/Action";

type MissingFiles = "RERUN" | "IGNORE";

const CHOICES: Record<MissingFiles, string> = {
  RERUN: "Run the earlier jobs again first",
  IGNORE: "Go on without their files",
};

type Props = Omit<ComponentProps<typeof Action>, "perform" | "needs"> & {
  perform: (missingFiles?: MissingFiles) => Promise<unknown>;
};

/** An action that takes a run up. If the run's directory is gone, it asks how to go on. */
export function RetryAction({ perform, ...action }: Props): JSX.Element {
  const [isAsking, setAsking] = useState(false);

  function askIfFilesAreGone(fault: unknown): void {
    if (!(fault instanceof Refusal && fault.code === "MISSING_FILES")) {
      throw fault;
    }
    setAsking(true);
  }

  return (
    <>
      <Action {...action} needs="EXECUTE" perform={() => perform().catch(askIfFilesAreGone)} />
      {isAsking && (
        <Dialog title="The run's files are gone" onClose={() => setAsking(false)}>
          <Form
            verb="Go on"
            onSubmit={(entries) => perform(entries.optional<MissingFiles>("missingFiles")).then(() => setAsking(false))}
          >
            <p>The run's directory has been deleted, with any files that its earlier jobs made.</p>
            <SelectField label="What to do" name="missingFiles" choices={CHOICES} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
