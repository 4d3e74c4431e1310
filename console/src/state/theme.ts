import { Observable } from "./Observable";

const KEY = "headway.theme";

/** The colour theme. It follows the system until the viewer chooses one. */
export const theme = new Observable(
  localStorage.getItem(KEY) ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
);
document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";

export function switchTheme(): void {
  theme.set(theme.value === "dark" ? "light" : "dark");
  localStorage.setItem(KEY, theme.value);
  document.documentElement.dataset.theme = theme.value;
}
