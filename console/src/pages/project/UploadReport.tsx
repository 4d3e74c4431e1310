import type { JSX } from "preact";
import type { Finding, UploadPlan } from "../../api/types";
import { enumLabel } from "../../format/text";
import { Badge } from "../../widgets/Badge";
import { Facts } from "../../widgets/Page";

const MAX_LISTED_CHANGES = 20;

export function Findings({ findings }: { findings: Finding[] }): JSX.Element | null {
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

/** Shows what an upload would change. */
export function PlannedChanges({ plan: { latest, flows, files, schedules } }: { plan: UploadPlan }): JSX.Element {
  const isSame = flows.length + files.length + schedules.length === 0;
  return (
    <div class="callout busy" role="status">
      Nothing has been uploaded.{" "}
      {!latest
        ? "This would be the first version."
        : `Against version ${latest.version}, ${isSame ? "no file differs." : "this would change:"}`}
      <Facts facts={{ Flows: describe(flows), Schedules: describe(schedules), Files: describe(files) }} />
    </div>
  );
}

function describe(all: UploadPlan["files"]): string {
  const more =
    all.length > MAX_LISTED_CHANGES ? `, and ${(all.length - MAX_LISTED_CHANGES).toLocaleString()} more` : "";
  return (
    all
      .slice(0, MAX_LISTED_CHANGES)
      .map(({ kind, name }) => `${name} (${kind.toLowerCase()})`)
      .join(", ") + more
  );
}
