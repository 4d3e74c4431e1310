import { Moon, Search, Sun } from "lucide-preact";
import type { JSX } from "preact";
import type { User } from "../api/types";
import { VIEWER_ZONE } from "../format/time";
import { useLocation } from "../navigation/location";
import { useObservable } from "../state/Observable";
import { switchTheme, theme } from "../state/theme";
import { areaOf } from "./routes";
import { DESTINATIONS, isSearchOpen } from "./shortcuts";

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
      <button
        type="button"
        class="go-to"
        title="Go to a project, flow or run"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => isSearchOpen.set(true)}
      >
        <Search /> <span>Go to…</span> <kbd>Ctrl K</kbd>
      </button>
      <span class="zone" title="Times are in this zone. A logical time is in its schedule's.">
        {VIEWER_ZONE}
      </span>
      <button
        type="button"
        class="plain"
        aria-label={`Switch to ${other}`}
        title={`Switch to ${other}`}
        onClick={switchTheme}
      >
        {other === "dark" ? <Moon /> : <Sun />}
      </button>
      <a href="/account" aria-current={area === "Account" ? "page" : undefined}>
        {person.name}
      </a>
    </header>
  );
}
