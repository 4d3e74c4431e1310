import { inPlainWords } from "../format/errors";
import { Observable } from "../state/Observable";
import type { paths } from "./schema";
import type { Finding, Problem } from "./types";

type Method = "get" | "post" | "put" | "patch" | "delete";
type OrUnknown<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;
type JsonOf<T> = T extends { content: { "application/json": infer Json } } ? Json : undefined;

export type PathOf<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}[keyof paths];

/** The path parameters and query parameters of an operation. */
export type Values<Operation> = Operation extends { parameters: { path?: infer Path; query?: infer Query } }
  ? OrUnknown<Path> & OrUnknown<Query>
  : never;

export type ResponseBody<Operation> = Operation extends { responses: infer All }
  ? JsonOf<All[Exclude<keyof All, "default">]>
  : never;

type Body<Operation> = Operation extends { requestBody?: { content: infer Content } }
  ? Content extends { "application/json": infer Json }
    ? Json
    : Blob
  : never;

/** A request that failed. Its status is 0 if there was no answer at all. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly findings: Finding[] = [],
    readonly code?: string,
  ) {
    super(message);
  }
}

export const isConnected = new Observable(true);
export const sessionExpiries = new Observable(0);

/** Where single sign-on starts, if the server has it. A logout says so, and so does each reply that asks for a login. */
export const signOnUrl = new Observable<string | null>(null);

/** Counts the changes that this page has made on the server. */
export const changes = new Observable(0);

/** The statuses with which a proxy or a standby says that no leader is available. */
const UNAVAILABLE_STATUSES = [502, 503, 504];

export function urlOf<P extends PathOf<"get">>(path: P, values: Values<paths[P]["get"]>): string {
  return fill(path, values);
}

function fill(path: string, values: unknown): string {
  const rest = new Map(Object.entries(values ?? {}).filter(([, value]) => value !== undefined));
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = encodeURIComponent(String(rest.get(name)));
    if (/^\.\.?$/.test(value)) {
      throw new ApiError(400, `A browser cannot ask for a ${name} that is named ${value}`);
    }
    rest.delete(name);
    return value;
  });
  const query = new URLSearchParams([...rest].map(([name, value]) => [name, String(value)]));
  return `/api/v1${filled}${query.size > 0 ? "?" : ""}${query}`;
}

export async function fetchJson<T>(url: string, request: RequestInit = {}): Promise<T> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, request);
    text = await response.text();
  } catch {
    isConnected.set(false);
    throw new ApiError(0, "The server cannot be reached.");
  }
  isConnected.set(!UNAVAILABLE_STATUSES.includes(response.status));
  signOnUrl.set(response.headers.get("Headway-Single-Sign-On") ?? signOnUrl.value);
  const answer = response.headers.get("Content-Type")?.includes("json") && text ? JSON.parse(text) : undefined;
  if (response.ok) {
    return answer;
  }
  if (response.status === 401) {
    sessionExpiries.set(sessionExpiries.value + 1);
  }
  const problem: Problem | undefined = answer;
  throw new ApiError(
    response.status,
    problem?.error ?? `The server answered ${response.status}.`,
    problem?.findings,
    problem?.code,
  );
}

export function get<P extends PathOf<"get">>(
  path: P,
  values: Values<paths[P]["get"]>,
): Promise<ResponseBody<paths[P]["get"]>> {
  return fetchJson(fill(path, values));
}

/** Sends a request with a body, and does not reload what the page shows. */
export async function request<M extends Method, P extends PathOf<M>>(
  method: M,
  path: P,
  values: Values<paths[P][M]>,
  body?: Body<paths[P][M]>,
): Promise<ResponseBody<paths[P][M]>> {
  const isFile = body instanceof Blob;
  if (body instanceof File) {
    await checkUnchanged(body);
  }
  return fetchJson(fill(path, values), {
    method: method.toUpperCase(),
    headers: { "Content-Type": isFile ? "application/zip" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
}

/** A browser does not read a file that has changed since it was chosen, and fetch reports that as a network error. */
async function checkUnchanged(file: File): Promise<void> {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
  }
}

/** Sends a change, and then reloads everything that the page shows. */
export const send: typeof request = async (method, path, values, body) => {
  const answer = await request(method, path, values, body);
  changes.set(changes.value + 1);
  return answer;
};

export function messageOf(error: unknown): string {
  return error instanceof ApiError
    ? inPlainWords(error.message)
    : error instanceof Error
      ? error.message
      : String(error);
}
