import type { JSX } from "preact";
import { urlOf } from "../../api/client";
import { useGet } from "../../api/resource";
import { containsText, formatSize } from "../../format/text";
import { currentUrlWith, useNumber, useParameter } from "../../navigation/location";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";

export function Files({ project, latest }: { project: string; latest: number }): JSX.Element {
  const version = useNumber("version") ?? latest;
  const listing = useGet("/projects/{project}/versions/{version}/files", { project, version });
  const search = useParameter("search");
  const path =
    useParameter("file") ??
    (listing.value?.files.find((file) => /\.(flow|job)$/.test(file.path)) ?? listing.value?.files[0])?.path;
  return (
    <div class="columns aside-first">
      <Section title={`Version ${version}`} actions={<Search label="Search files" />}>
        <Loaded resource={listing}>
          {({ files }) => (
            <Table
              rows={files.filter((file) => containsText(file.path, search))}
              keyOf={(file) => file.path}
              columns={[
                {
                  title: "File",
                  cell: (file) => (
                    <a href={currentUrlWith({ file: file.path })} aria-current={file.path === path || undefined}>
                      {file.path}
                    </a>
                  ),
                },
                { title: "Size", cell: (file) => <span class="figure">{formatSize(file.size)}</span> },
              ]}
              empty="No file matches the search."
            />
          )}
        </Loaded>
      </Section>
      {path && <FileText project={project} version={version} path={path} />}
    </div>
  );
}

function FileText({ project, version, path }: { project: string; version: number; path: string }): JSX.Element {
  const file = useGet("/projects/{project}/versions/{version}/file", { project, version, path });
  return (
    <Section
      title={path}
      actions={
        <a class="button" download href={urlOf("/projects/{project}/versions/{version}/archive", { project, version })}>
          Download the zip
        </a>
      }
    >
      <Loaded resource={file}>
        {({ text }) =>
          text === undefined ? (
            <Empty>It is not text, or is over 1 MB. Download the zip to see it.</Empty>
          ) : (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by the keyboard.
            <div class="source" tabIndex={0}>
              <pre class="numbers" aria-hidden="true">
                {text
                  .trimEnd()
                  .split("\n")
                  .map((_, line) => line + 1)
                  .join("\n")}
              </pre>
              <pre>{text}</pre>
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}
