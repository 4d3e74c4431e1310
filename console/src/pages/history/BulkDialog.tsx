import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { changes, messageOf, request } from "../../api/client";
import type { Run } from "../../api/types";
import { pluralize } from "../../format/text";
import { Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, SelectField } from "../../forms/fields";
import { runLink } from "../../navigation/links";
import { showToast } from "../../state/toasts";
import { Alert } from "../../widgets/Loaded";
import { Meter } from "../../widgets/Page";
import type { MissingFiles } from "../run/RetryAction";
import { MISSING_FILES } from "../run/RetryAction";

export type Verb = "Retry" | "Kill";

const PAST_TENSE: Record<Verb, string> = { Retry: "Retried", Kill: "Killed" };

interface Props {
  verb: Verb;
  runs: Run[];
  onClose: (isDone: boolean) => void;
}

/** Retries or kills runs one after another, and lists those that were refused. */
export function BulkDialog({ verb, runs, onClose }: Props): JSX.Element {
  const [done, setDone] = useState<ReadonlySet<number>>(new Set());
  const [refusals, setRefusals] = useState<{ run: number; reason: string }[]>([]);
  const isOpen = useRef(true);
  useEffect(
    () => () => {
      isOpen.current = false;
    },
    [],
  );

  // A retry goes oldest first, as the runs did. A kill goes newest first, so that no queued run starts in its course.
  const left = runs
    .filter(({ id }) => !done.has(id))
    .sort((one, other) => (one.id - other.id) * (verb === "Retry" ? 1 : -1));

  async function perform(formValues: FormValues): Promise<void> {
    const retry = {
      latest: formValues.isChecked("latest"),
      missingFiles: formValues.optional<MissingFiles>("missingFiles"),
    };
    const refused: typeof refusals = [];
    for (const { id: run } of left) {
      if (!isOpen.current) {
        break;
      }
      await (verb === "Retry"
        ? request("post", "/runs/{run}/retry", { run }, retry)
        : request("post", "/runs/{run}/kill", { run })
      ).then(
        () => setDone((before) => new Set(before).add(run)),
        (error: unknown) => refused.push({ run, reason: messageOf(error) }),
      );
    }
    changes.set(changes.value + 1);
    setRefusals(refused);
    if (refused.length === 0 && isOpen.current) {
      showToast(`${PAST_TENSE[verb]} ${pluralize(runs.length, "run")}.`);
      onClose(true);
    }
  }

  const report = refusals.length > 0 && (
    <Alert>
      {PAST_TENSE[verb]} {done.size} of {pluralize(runs.length, "run")}. These were refused:
      <ul>
        {refusals.map(({ run, reason }) => (
          <li key={run}>
            <a href={runLink(run)}>Run {run}</a>: {reason}
          </li>
        ))}
      </ul>
    </Alert>
  );
  return (
    <Dialog title={`${verb} ${pluralize(runs.length, "run")}?`} onClose={() => onClose(false)}>
      <Form
        submitLabel={verb}
        isDangerous={verb === "Kill"}
        onSubmit={perform}
        report={report}
        actions={done.size > 0 && <Meter value={done.size} of={runs.length} label={`${done.size} of ${runs.length}`} />}
      >
        <p>{describeFlows(runs)}.</p>
        {verb === "Kill" ? (
          <p>What runs is killed, and the rest is cancelled.</p>
        ) : (
          <>
            <p>Their failed jobs run again, and so does all that comes after them.</p>
            <CheckboxField label="On the latest version of each project" name="latest" />
            <SelectField
              label="If a run's files are gone"
              name="missingFiles"
              choices={{ "": "Leave that run as it is", ...MISSING_FILES }}
            />
          </>
        )}
      </Form>
    </Dialog>
  );
}

function describeFlows(runs: Run[]): string {
  const names = runs.map(({ project, flow }) => `${project}/${flow}`);
  return [...new Set(names)].map((name) => `${names.filter((other) => other === name).length} of ${name}`).join(", ");
}
