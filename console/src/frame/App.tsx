import type { JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { isConnected } from "../api/client";
import { useEvents } from "../api/events";
import type { User } from "../api/types";
import { pageOf, useLocation, useNumber } from "../navigation/location";
import { LoginPage } from "../pages/account/LoginPage";
import { useCell } from "../state/Cell";
import { user } from "../state/session";
import { Alert } from "../widgets/Loaded";
import { Bar } from "./Bar";
import { Notices } from "./Notices";
import { pageAt } from "./routes";
import { useShortcuts } from "./shortcuts";

export function App(): JSX.Element {
  const person = useCell(user);
  return (
    <>
      {!useCell(isConnected) && (
        <div class="outage" role="alert">
          The connection to the server is lost, so this page may be out of date. Trying again…
        </div>
      )}
      {person === "unknown" ? (
        <p class="loading">Loading…</p>
      ) : person === "nobody" ? (
        <LoginPage />
      ) : (
        <Frame person={person} />
      )}
      <Notices />
    </>
  );
}

function Frame({ person }: { person: User }): JSX.Element {
  const url = useLocation();
  const [fault, recover] = useErrorBoundary((thrown) => reportError(thrown));
  useEffect(recover, [url]);
  useEvents(useNumber("execid"));
  useShortcuts();
  return (
    <>
      <a class="skip" href="#content">
        Skip to the content
      </a>
      <Bar person={person} />
      <main id="content" key={pageOf(url)}>
        {fault ? <Alert>This view could not be drawn: {String(fault)}</Alert> : pageAt(url, person)}
      </main>
    </>
  );
}
