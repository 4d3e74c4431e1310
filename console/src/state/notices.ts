import { Cell } from "./Cell";

export interface Notice {
  id: number;
  text: string;
  kind: "passing" | "lasting" | "refusal";
}

const PASSING_MILLIS = 4000;
let lastId = 0;

export const notices = new Cell<Notice[]>([]);

export function notify(text: string, kind: Notice["kind"] = "passing"): void {
  const id = ++lastId;
  notices.set([...notices.value.filter((notice) => notice.text !== text), { id, text, kind }]);
  if (kind === "passing") {
    setTimeout(() => dismiss(id), PASSING_MILLIS);
  }
}

export function dismiss(id: number): void {
  notices.set(notices.value.filter((notice) => notice.id !== id));
}
