import type { JSX } from "preact";
import { send, urlOf } from "../../api/client";
import { useList } from "../../api/resource";
import { projectLink } from "../../navigation/links";
import { currentUrlWith, replaceQuery, useNumber } from "../../navigation/location";
import { showToast } from "../../state/toasts";
import { Action } from "../../widgets/Action";
import { Badge } from "../../widgets/Badge";
import { CommitLabel } from "../../widgets/CommitLabel";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Choice } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";
import { Changes } from "./Changes";

export function Versions({ project, latest }: { project: string; latest: number }): JSX.Element {
  const versions = useList("/projects/{project}/versions", { project });
  const numbers = versions.value?.map(({ version }) => version) ?? [];
  const before = (version: number): number | undefined => numbers.find((other) => other < version);
  const to = useNumber("to") ?? latest;
  const from = useNumber("from") ?? before(to);
  const choices = numbers.map((version): [string, string] => [String(version), `Version ${version}`]);

  async function rollBack(version: number): Promise<void> {
    const upload = await send("post", "/projects/{project}/versions/{version}/restore", { project, version });
    replaceQuery({ from: undefined, to: undefined });
    showToast(`Version ${upload.version} has the files of version ${version}.`);
  }

  return (
    <Loaded resource={versions}>
      {(all) => (
        <div class="columns">
          <Section title="Versions" count={all.length}>
            <Table
              rows={all}
              keyOf={({ version }) => version}
              columns={[
                {
                  title: "Version",
                  cell: ({ version, environment }) => (
                    <>
                      <a href={projectLink(project, { tab: "files", version })}>Version {version}</a>{" "}
                      {version === latest && <Badge tone="busy">Latest</Badge>}
                      {environment && <small class="summary">Environment {environment}</small>}
                    </>
                  ),
                },
                {
                  title: "Uploaded",
                  cell: ({ uploadTime, uploadedBy, commit }) => (
                    <>
                      <Time value={uploadTime} /> by {uploadedBy}
                      {commit && (
                        <div>
                          <CommitLabel commit={commit} />
                        </div>
                      )}
                    </>
                  ),
                },
                {
                  title: "Actions",
                  kind: "actions",
                  cell: ({ version }) => (
                    <>
                      {version !== latest && (
                        <Action
                          needs="UPLOADPROJECTS"
                          warning={`Version ${version} is uploaded again, as the latest. Runs that have started keep their own.`}
                          perform={() => rollBack(version)}
                        >
                          Roll back
                        </Action>
                      )}
                      {before(version) && (
                        <a class="button" href={currentUrlWith({ from: before(version), to: version })}>
                          Changes
                        </a>
                      )}
                      <a
                        class="button"
                        download
                        href={urlOf("/projects/{project}/versions/{version}/archive", { project, version })}
                      >
                        Zip
                      </a>
                    </>
                  ),
                },
              ]}
              empty="Nothing has been uploaded."
            />
          </Section>
          {from !== undefined && (
            <Section
              title="Changes"
              actions={
                <>
                  <Choice label="From" parameter="from" choices={choices} fallback={String(from)} /> to{" "}
                  <Choice label="To" parameter="to" choices={choices} fallback={String(to)} />
                </>
              }
            >
              <Changes key={`${from} ${to}`} project={project} from={from} to={to} />
            </Section>
          )}
        </div>
      )}
    </Loaded>
  );
}
