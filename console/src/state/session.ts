import { ApiError, fetchJson, get, request, sessionExpiries } from "../api/client";
import { clearResponseCache } from "../api/resource";
import type { User } from "../api/types";
import { Observable } from "./Observable";

const RETRY_MILLIS = 2000;

export const user = new Observable<User | "nobody" | "unknown">("unknown");

sessionExpiries.listen(() => user.set("nobody"));
// The next person at this browser may have other rights.
user.listen(() => user.value === "nobody" && clearResponseCache());

export async function findUser(): Promise<void> {
  try {
    user.set(await get("/me", {}));
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) {
      setTimeout(findUser, RETRY_MILLIS);
    }
  }
}

export async function logIn(name: string, password: string): Promise<void> {
  const credentials = btoa(String.fromCharCode(...new TextEncoder().encode(`${name}:${password}`)));
  await fetchJson("/api/v1/login", { method: "POST", headers: { Authorization: `Basic ${credentials}` } });
  user.set(await get("/me", {}));
}

export async function logOut(): Promise<void> {
  const person = user.value;
  await request("delete", "/login", {});
  if (typeof person === "object" && person.origin === "PROVIDER") {
    // Otherwise the next person at this browser would get in without a password.
    location.assign("/sso/logout");
  } else {
    user.set("nobody");
  }
}

export function isAdmin(person: User): boolean {
  return person.rights.includes("ADMIN");
}
