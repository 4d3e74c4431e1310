import { Observable } from "./Observable";

export interface Toast {
  id: number;
  text: string;
  kind: "temporary" | "persistent" | "error";
}

const TOAST_MILLIS = 4000;
let lastId = 0;

export const toasts = new Observable<Toast[]>([]);

export function showToast(text: string, kind: Toast["kind"] = "temporary"): void {
  const id = ++lastId;
  toasts.set([...toasts.value.filter((notice) => notice.text !== text), { id, text, kind }]);
  if (kind === "temporary") {
    setTimeout(() => dismiss(id), TOAST_MILLIS);
  }
}

export function dismiss(id: number): void {
  toasts.set(toasts.value.filter((notice) => notice.id !== id));
}
