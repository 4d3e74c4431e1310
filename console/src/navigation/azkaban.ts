/** Azkaban's numbers for the statuses by which its history filters. */
const STATUSES: Record<string, string> = {
  20: "PREPARING",
  30: "RUNNING",
  40: "PAUSED",
  50: "SUCCEEDED",
  55: "KILLING",
  60: "KILLED",
  70: "FAILED",
  80: "FAILED_FINISHING",
};

const TABS: Record<string, string> = {
  permissions: "permissions",
  logs: "audit-log",
  "#executions": "grid",
  "#jobslist": "jobs",
  "#log": "run-log",
};

const FILTERS: Record<string, string> = {
  searchterm: "flow",
  projcontain: "project",
  flowcontain: "flow",
  usercontain: "user",
};

/** Translates one of Azkaban's page URLs to the console's. Any other URL is returned unchanged. */
export function fromAzkaban(address: URL): URL {
  const url = new URL(address);
  const query = url.searchParams;
  for (const [marker, tab] of Object.entries(TABS)) {
    if (query.has(marker) || url.hash === marker) {
      query.delete(marker);
      query.set("tab", tab);
      url.hash = "";
    }
  }
  if (url.pathname === "/flowtrigger") {
    url.pathname = "/schedule";
  } else if (url.pathname === "/executor" && !query.has("execid")) {
    return new URL("/index", url);
  } else if (url.pathname === "/history" && (query.has("search") || query.has("advfilter"))) {
    const filters = [...query].map(([key, value]) =>
      key === "status" ? [key, STATUSES[value]] : [FILTERS[key], value],
    );
    url.search = String(new URLSearchParams(filters.filter((pair): pair is string[] => pair.every(Boolean))));
  }
  return url;
}
