import type { JSX } from "preact";
import type { User } from "../api/types";
import { VIEWER_ZONE } from "../format/time";
import { useLocation } from "../navigation/location";
import { useObservable } from "../state/Observable";
import { switchTheme, theme } from "../state/theme";
import { areaOf } from "./routes";
import { DESTINATIONS } from "./shortcuts";

export function NavigationBar({ person }: { person: User }): JSX.Element {
  const area = areaOf(useLocation());
  const other = useObservable(theme) === "dark" ? "light" : "dark";
  return (
    <header class="bar">
      <a class="brand" href="/index">
        Headway
      </a>
      <nav aria-label="Main">
        {DESTINATIONS.map(({ title, address, key }) => (
          <a
            key={title}
            href={address}
            title={`Keys: g, then ${key}`}
            aria-current={title === area ? "page" : undefined}
          >
            {title}
          </a>
        ))}
      </nav>
      <span class="zone" title="All times are in this zone">
        {VIEWER_ZONE}
      </span>
      <button
        type="button"
        class="plain"
        aria-label={`Switch to ${other}`}
        title={`Switch to ${other}`}
        onClick={switchTheme}
      >
        ◐
      </button>
      <a href="/account" aria-current={area === "Account" ? "page" : undefined}>
        {person.name}
      </a>
    </header>
  );
}
