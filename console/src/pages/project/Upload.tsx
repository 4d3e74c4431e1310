import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ApiError, request, send } from "../../api/client";
import type { Upload as Accepted, Finding, UploadPlan } from "../../api/types";
import { pluralize } from "../../format/text";
import { closeForm, Dialog, useOpenForm } from "../../forms/Dialog";
import { FileInput, useDroppedFile } from "../../forms/FileInput";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field, FormSection, Suggestions } from "../../forms/fields";
import { projectLink } from "../../navigation/links";
import { replaceQuery } from "../../navigation/location";
import { Findings, PlannedChanges } from "./UploadReport";

interface Props {
  /** Without a project, the form asks for a name, and an unknown name creates a project. */
  project?: string;
  known: string[];
  /** Where to go after the upload, if not to the project. */
  returnTo?: { title: string; href: string };
}

const openForm = (): void => replaceQuery({ form: "upload" });

/** The upload dialog. It also opens when a file is dropped on the page. */
export function Upload({ project, known, returnTo }: Props): JSX.Element | null {
  const [file, setFile] = useDroppedFile(openForm);
  const [outcome, setOutcome] = useState<{ file: File; findings: Finding[]; accepted?: Accepted; plan?: UploadPlan }>();
  const [isPreview, setPreview] = useState(false);
  const shown = outcome?.file === file ? outcome : undefined;

  async function upload(formValues: FormValues): Promise<void> {
    if (!file) {
      throw new Error("Choose a zip first.");
    }
    const name = project ?? formValues.text("project");
    const query = {
      project: name,
      createAs: project ? undefined : formValues.text("description") || name,
      environment: formValues.optional("environment"),
      strict: formValues.isChecked("strict") || undefined,
      ifChanged: formValues.isChecked("ifChanged") || undefined,
      importedFromZone: formValues.optional("importedFromZone"),
      commit: formValues.optional("commit"),
      isClean: formValues.isChecked("isClean") || undefined,
    };
    try {
      if (isPreview) {
        const plan = await request("post", "/projects/{project}/versions/plan", query, file);
        setOutcome({ file, findings: plan.findings, plan });
      } else {
        const accepted = await send("post", "/projects/{project}/versions", query, file);
        setOutcome({ file, findings: accepted.findings, accepted });
      }
    } catch (error) {
      setOutcome({ file, findings: error instanceof ApiError ? error.findings : [] });
      throw error;
    }
  }

  function close(): void {
    setFile(undefined);
    setPreview(false);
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
            {!shown.accepted.isNew && "Nothing has changed. "}Version {shown.accepted.version} of{" "}
            {shown.accepted.project} is in place, with {pluralize(shown.accepted.flows.length, "flow")}
            {shown.accepted.environment && ` and the environment ${shown.accepted.environment}`}.
          </p>
          <Findings findings={shown.findings} />
          <footer>
            <a
              class="button primary"
              href={returnTo?.href ?? projectLink(shown.accepted.project)}
              onClick={() => setFile(undefined)}
            >
              {returnTo?.title ?? "Open the project"}
            </a>
          </footer>
        </>
      ) : (
        <Form
          submitLabel={isPreview ? "Preview" : "Upload"}
          subject={file}
          onSubmit={upload}
          onEdit={(formValues) => setPreview(formValues.isChecked("isPreview"))}
          report={
            <>
              {shown?.plan && <PlannedChanges plan={shown.plan} />}
              <Findings findings={shown?.findings ?? []} />
            </>
          }
        >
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
              <Suggestions id="projects" values={known} />
              <Field label="Description" name="description" hint="For a new project." />
            </>
          )}
          <Field
            label="Environment"
            name="environment"
            hint="One from the project's headway.yaml. Empty for the server's default, or else that of the latest version."
          />
          <CheckboxField label="Only show what would change" name="isPreview" initial={isPreview} />
          <FormSection title="More options" isOpen={false}>
            <CheckboxField label="Refuse it if there are warnings" name="strict" />
            <CheckboxField label="Make no version if nothing has changed" name="ifChanged" />
            <Field label="Git commit" name="commit" hint="The full hash of the commit that the zip was made from." />
            <CheckboxField label="The files had no changes since that commit" name="isClean" />
            <Field
              label="Imported from the zone"
              name="importedFromZone"
              hint="For a project from another scheduler. The triggers in its files get this zone, and new ones begin paused."
            />
          </FormSection>
        </Form>
      )}
    </Dialog>
  );
}
