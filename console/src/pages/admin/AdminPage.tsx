import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { User } from "../../api/types";
import { useParameter } from "../../navigation/location";
import { isAdmin } from "../../state/session";
import { Page } from "../../widgets/Page";
import { Tabs } from "../../widgets/Tabs";
import { AuditLog } from "../project/AuditLog";
import { Connections } from "./Connections";
import { Framework } from "./Framework";
import { JobTypes } from "./JobTypes";
import { Notifications } from "./Notifications";
import { Pools } from "./Pools";
import { Queues } from "./Queues";
import { Restore } from "./Restore";
import { Users } from "./Users";
import { Workers } from "./Workers";

export function AdminPage({ person }: { person: User }): JSX.Element {
  const mayChange = isAdmin(person);
  return (
    <Page title="Admin">
      {!mayChange && <p class="remark">You can view this page. Only an admin of the server can change it.</p>}
      {mayChange && <Restore />}
      <Tabs
        tabs={{
          Workers: () => <Workers />,
          "Queues and pools": () => (
            <>
              <Queues />
              <Pools />
            </>
          ),
          "Job types": () => <JobTypes />,
          Connections: () => <Connections mayChange={mayChange} />,
          Users: mayChange && (() => <Users viewer={person.name} />),
          Notifications: mayChange && (() => <Notifications />),
          Framework: mayChange && (() => <Framework />),
          "Audit log": mayChange && (() => <SiteAudit />),
        }}
      />
    </Page>
  );
}

function SiteAudit(): JSX.Element {
  return <AuditLog page={useGet("/audit", { after: useParameter("after") })} showsProject />;
}
