import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ApiError, send } from "../../api/client";
import type { Upload as Accepted, Finding } from "../../api/types";
import { enumLabel, pluralize } from "../../format/text";
import { closeForm, Dialog, useOpenForm } from "../../forms/Dialog";
import { FileInput, useDroppedFile } from "../../forms/FileInput";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { Field } from "../../forms/fields";
import { projectLink } from "../../navigation/links";
import { replaceQuery } from "../../navigation/location";
import { Badge } from "../../widgets/Badge";

interface Props {
  /** Without a project, the form asks for a name, and an unknown name creates a project. */
  project?: string;
  known: string[];
}

const openForm = (): void => replaceQuery({ form: "upload" });

/** The upload dialog. It also opens when a file is dropped on the page. */
export function Upload({ project, known }: Props): JSX.Element | null {
  const [file, setFile] = useDroppedFile(openForm);
  const [outcome, setOutcome] = useState<{ file: File; findings: Finding[]; accepted?: Accepted }>();
  const shown = outcome?.file === file ? outcome : undefined;

  async function upload(formValues: FormValues): Promise<void> {
    if (!file) {
      throw new Error("Choose a zip first.");
    }
    const name = project ?? formValues.text("project");
    const createAs = project ? undefined : formValues.text("description") || name;
    try {
      const accepted = await send(
        "post",
        "/projects/{project}/versions",
        { project: name, createAs, environment: formValues.optional("environment") },
        file,
      );
      setOutcome({ file, findings: accepted.findings, accepted });
    } catch (error) {
      setOutcome({ file, findings: error instanceof ApiError ? error.findings : [] });
      throw error;
    }
  }

  function close(): void {
    setFile(undefined);
    closeForm();
  }

  if (!useOpenForm("upload")) {
    return null;
  }
  return (
    <Dialog title={project ? `Upload to ${project}` : "Upload a project"} onClose={close}>
      {shown?.accepted ? (
        <>
          <p class="callout good" role="status">
            Version {shown.accepted.version} of {shown.accepted.project} is in place, with{" "}
            {pluralize(shown.accepted.flows.length, "flow")}
            {shown.accepted.environment && ` and the environment ${shown.accepted.environment}`}.
          </p>
          <Findings findings={shown.findings} />
          <footer>
            <a class="button primary" href={projectLink(shown.accepted.project)} onClick={() => setFile(undefined)}>
              Open the project
            </a>
          </footer>
        </>
      ) : (
        <Form submitLabel="Upload" onSubmit={upload}>
          <FileInput label="Zip" accept=".zip" file={file} onFile={setFile} />
          {!project && (
            <>
              <Field
                label="Project"
                name="project"
                initial={file?.name.replace(/\.zip$/i, "")}
                list="projects"
                required
                hint="A new name creates a project. One that exists gets a new version."
              />
              <datalist id="projects">
                {known.map((name) => (
                  <option key={name} value={name} />
                ))}
              </datalist>
              <Field label="Description" name="description" hint="For a new project." />
            </>
          )}
          <Field
            label="Environment"
            name="environment"
            hint="One from the project's headway.yaml. Empty for the server's default, or else that of the latest version."
          />
          <Findings findings={shown?.findings ?? []} />
        </Form>
      )}
    </Dialog>
  );
}

function Findings({ findings }: { findings: Finding[] }): JSX.Element | null {
  return findings.length === 0 ? null : (
    <ul class="findings" aria-label="Validation report">
      {findings.map((finding) => (
        <li key={JSON.stringify(finding)}>
          <Badge tone={finding.severity === "ERROR" ? "bad" : "wary"}>{enumLabel(finding.severity)}</Badge>{" "}
          <code>
            {finding.file}
            {finding.line && `:${finding.line}`}
          </code>
          <div>{finding.message}</div>
        </li>
      ))}
    </ul>
  );
}
