import { ask, fetchAnswer, get, loginLosses, Refusal } from "../api/client";
import { forgetAnswers } from "../api/resource";
import type { User } from "../api/types";
import { Cell } from "./Cell";

const RETRY_MILLIS = 2000;

export const user = new Cell<User | "nobody" | "unknown">("unknown");

loginLosses.listen(() => user.set("nobody"));
// The next person at this browser may have other rights.
user.listen(() => user.value === "nobody" && forgetAnswers());

export async function findUser(): Promise<void> {
  try {
    user.set(await get("/me", {}));
  } catch (fault) {
    if (!(fault instanceof Refusal && fault.status === 401)) {
      setTimeout(findUser, RETRY_MILLIS);
    }
  }
}

export async function logIn(name: string, password: string): Promise<void> {
  const credentials = btoa(String.fromCharCode(...new TextEncoder().encode(`${name}:${password}`)));
  await fetchAnswer("/api/v1/login", { method: "POST", headers: { Authorization: `Basic ${credentials}` } });
  user.set(await get("/me", {}));
}

export async function logOut(): Promise<void> {
  await ask("delete", "/login", {});
  user.set("nobody");
}

export function isAdmin(person: User): boolean {
  return person.rights.includes("ADMIN");
}
