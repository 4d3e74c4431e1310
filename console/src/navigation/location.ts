import { Cell, useCell } from "../state/Cell";
import { fromAzkaban } from "./azkaban";

/** Azkaban's addresses, where it has such a page. */
const PAGES = ["/index", "/manager", "/executor", "/history", "/schedule", "/admin", "/account"];

export type Query = Record<string, string | number | undefined>;

history.replaceState(null, "", fromAzkaban(new URL(location.href)));

const current = new Cell(new URL(location.href));

export function useLocation(): URL {
  return useCell(current);
}

export function useParameter(name: string): string | undefined {
  return useLocation().searchParams.get(name) || undefined;
}

export function useNumber(name: string): number | undefined {
  const text = useParameter(name);
  return text !== undefined && /^\d+$/.test(text) ? Number(text) : undefined;
}

export function addressOf(path: string, query: Query): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) {
      search.set(name, String(value));
    }
  }
  return search.size > 0 ? `${path}?${search}` : path;
}

/** The present address, with parameters changed or, by undefined, taken out. */
export function here(query: Query): string {
  return addressOf(current.value.pathname, { ...Object.fromEntries(current.value.searchParams), ...query });
}

export function go(address: string): void {
  const before = pageOf(current.value);
  // A form is no place to come back to.
  const target = new URL(address, location.href);
  if (target.searchParams.has("form") && pageOf(target) === before) {
    history.replaceState(null, "", target);
  } else {
    history.pushState(null, "", target);
  }
  current.set(new URL(location.href));
  if (pageOf(current.value) !== before) {
    scrollTo(0, 0);
  }
}

/** For a change that the Back button should not stop at. */
export function amend(query: Query, fragment = ""): void {
  history.replaceState(null, "", here(query) + fragment);
  current.set(new URL(location.href));
}

/** The same for all the views of one page. */
export function pageOf(url: URL): string {
  return JSON.stringify([url.pathname, ...["project", "flow", "execid"].map((name) => url.searchParams.get(name))]);
}

/** Makes plain links change the view with no reload. */
export function followLinks(): void {
  addEventListener("popstate", () => current.set(new URL(location.href)));
  addEventListener("click", (event) => {
    const address = event.target instanceof Element ? event.target.closest("a")?.getAttribute("href") : undefined;
    const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (address && isPlain && PAGES.includes(address.split("?")[0] ?? "")) {
      event.preventDefault();
      go(address);
    }
  });
}
