import type { JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { isConnected } from "../api/client";
import { useEvents } from "../api/events";
import type { User } from "../api/types";
import { Stripes } from "../charts/fills";
import { pageOf, useLocation, useNumber } from "../navigation/location";
import { LoginPage } from "../pages/account/LoginPage";
import { useObservable } from "../state/Observable";
import { user } from "../state/session";
import { Alert } from "../widgets/Loaded";
import { GlobalSearch } from "./GlobalSearch";
import { NavigationBar } from "./NavigationBar";
import { pageAt } from "./routes";
import { isSearchOpen, useShortcuts } from "./shortcuts";
import { Toasts } from "./Toasts";

export function App(): JSX.Element {
  const person = useObservable(user);
  return (
    <>
      {!useObservable(isConnected) && (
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
      <Toasts />
    </>
  );
}

function Frame({ person }: { person: User }): JSX.Element {
  const url = useLocation();
  const [error, recover] = useErrorBoundary((thrown) => reportError(thrown));
  useEffect(recover, [url]);
  useEvents(useNumber("execid"));
  useShortcuts();
  return (
    <>
      <a class="skip" href="#content">
        Skip to the content
      </a>
      <NavigationBar person={person} />
      {useObservable(isSearchOpen) && <GlobalSearch onClose={() => isSearchOpen.set(false)} />}
      <Stripes />
      <main id="content" key={pageOf(url)}>
        {error ? <Alert>This view could not be drawn: {String(error)}</Alert> : pageAt(url, person)}
      </main>
    </>
  );
}
