import { Cell } from "./Cell";

const KEY = "headway.theme";

/** The system's, until the viewer chooses. */
export const theme = new Cell(
  localStorage.getItem(KEY) ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
);
document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";

export function switchTheme(): void {
  theme.set(theme.value === "dark" ? "light" : "dark");
  localStorage.setItem(KEY, theme.value);
  document.documentElement.dataset.theme = theme.value;
}
