import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Refusal, send } from "../../api/client";
import type { Upload as Accepted, Finding } from "../../api/types";
import { counted, inWords } from "../../format/words";
import { closeForm, Dialog, useOpenForm } from "../../forms/Dialog";
import type { Entries } from "../../forms/Entries";
import { FileChoice, useDroppedFile } from "../../forms/FileChoice";
import { Form } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { projectLink } from "../../navigation/links";
import { amend } from "../../navigation/location";
import { Badge } from "../../widgets/Badge";

interface Props {
  /** Without it, the viewer names one, which is created if it is not known. */
  project?: string;
  known: string[];
}

const openForm = (): void => amend({ form: "upload" });

/** It opens when a file is dropped on the page. */
export function Upload({ project, known }: Props): JSX.Element | null {
  const [file, setFile] = useDroppedFile(openForm);
  const [outcome, setOutcome] = useState<{ file: File; findings: Finding[]; accepted?: Accepted }>();
  const shown = outcome?.file === file ? outcome : undefined;

  async function upload(entries: Entries): Promise<void> {
    if (!file) {
      throw new Error("Choose a zip first.");
    }
    const name = project ?? entries.text("project");
    const createAs = project ? undefined : entries.text("description") || name;
    try {
      const accepted = await send("post", "/projects/{project}/versions", { project: name, createAs }, file);
      setOutcome({ file, findings: accepted.findings, accepted });
    } catch (fault) {
      setOutcome({ file, findings: fault instanceof Refusal ? fault.findings : [] });
      throw fault;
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
            {counted(shown.accepted.flows.length, "flow")}.
          </p>
          <Findings findings={shown.findings} />
          <footer>
            <a class="button primary" href={projectLink(shown.accepted.project)} onClick={() => setFile(undefined)}>
              Open the project
            </a>
          </footer>
        </>
      ) : (
        <Form verb="Upload" onSubmit={upload}>
          <FileChoice label="Zip" accept=".zip" file={file} onFile={setFile} />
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
          <Badge tone={finding.severity === "ERROR" ? "bad" : "wary"}>{inWords(finding.severity)}</Badge>{" "}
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
