import { Cell } from "../state/Cell";
import type { paths } from "./schema";
import type { Finding, Problem } from "./types";

type Method = "get" | "post" | "put" | "patch" | "delete";
type Given<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;
type JsonOf<T> = T extends { content: { "application/json": infer Json } } ? Json : undefined;

export type PathOf<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}[keyof paths];

/** The parameters of the path and of the query, together. */
export type Values<Operation> = Operation extends { parameters: { path?: infer Path; query?: infer Query } }
  ? Given<Path> & Given<Query>
  : never;

export type Answer<Operation> = Operation extends { responses: infer All }
  ? JsonOf<All[Exclude<keyof All, "default">]>
  : never;

type Body<Operation> = Operation extends { requestBody?: { content: infer Content } }
  ? Content extends { "application/json": infer Json }
    ? Json
    : Blob
  : never;

/** A request that failed. Its status is 0 if there was no answer at all. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly findings: Finding[] = [],
    readonly code?: string,
  ) {
    super(message);
  }
}

export const isConnected = new Cell(true);
export const loginLosses = new Cell(0);

/** Counts what this page has changed on the server. */
export const changes = new Cell(0);

/** What a proxy answers for a server that is away, and what a standby answers. */
const AWAY = [502, 503, 504];

export function urlOf<P extends PathOf<"get">>(path: P, values: Values<paths[P]["get"]>): string {
  return fill(path, values);
}

function fill(path: string, values: unknown): string {
  const rest = new Map(Object.entries(values ?? {}).filter(([, value]) => value !== undefined));
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = encodeURIComponent(String(rest.get(name)));
    if (/^\.\.?$/.test(value)) {
      throw new Refusal(400, `A browser cannot ask for a ${name} that is named ${value}`);
    }
    rest.delete(name);
    return value;
  });
  const query = new URLSearchParams([...rest].map(([name, value]) => [name, String(value)]));
  return `/api/v1${filled}${query.size > 0 ? "?" : ""}${query}`;
}

export async function fetchAnswer<T>(url: string, request: RequestInit = {}): Promise<T> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, request);
    text = await response.text();
  } catch {
    isConnected.set(false);
    throw new Refusal(0, "The server cannot be reached.");
  }
  isConnected.set(!AWAY.includes(response.status));
  const answer = response.headers.get("Content-Type")?.includes("json") && text ? JSON.parse(text) : undefined;
  if (response.ok) {
    return answer;
  }
  if (response.status === 401) {
    loginLosses.set(loginLosses.value + 1);
  }
  const problem: Problem | undefined = answer;
  throw new Refusal(
    response.status,
    problem?.error ?? `The server answered ${response.status}.`,
    problem?.findings,
    problem?.code,
  );
}

export function get<P extends PathOf<"get">>(
  path: P,
  values: Values<paths[P]["get"]>,
): Promise<Answer<paths[P]["get"]>> {
  return fetchAnswer(fill(path, values));
}

/** For a request that has a body and changes nothing. */
export function ask<M extends Method, P extends PathOf<M>>(
  method: M,
  path: P,
  values: Values<paths[P][M]>,
  body?: Body<paths[P][M]>,
): Promise<Answer<paths[P][M]>> {
  const isFile = body instanceof Blob;
  return fetchAnswer(fill(path, values), {
    method: method.toUpperCase(),
    headers: { "Content-Type": isFile ? "application/zip" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
}

/** All that the page shows is read again afterwards. */
export const send: typeof ask = async (method, path, values, body) => {
  const answer = await ask(method, path, values, body);
  changes.set(changes.value + 1);
  return answer;
};

export function messageOf(fault: unknown): string {
  return fault instanceof Error ? fault.message : String(fault);
}
