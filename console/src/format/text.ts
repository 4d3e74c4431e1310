const UNITS = ["B", "KB", "MB", "GB", "TB"];

export function formatSize(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${UNITS[power]}`;
}

export function pluralize(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** CATCH_UP gives "Catch up". */
export function enumLabel(constant: string): string {
  return capitalize(constant.toLowerCase().replaceAll("_", " "));
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function containsText(text: string, search: string | undefined): boolean {
  return text.toLowerCase().includes((search ?? "").trim().toLowerCase());
}

export function rightLabel(right: string): string {
  return enumLabel(right).replace("projects", " projects");
}

export function formatPairs(values: Record<string, string> = {}): string {
  return Object.entries(values)
    .map((pair) => pair.join("="))
    .join(", ");
}

/** A mean number of slots is seldom whole. */
export function formatSlots(slots: number): string {
  return slots.toLocaleString(undefined, { maximumFractionDigits: 1 });
}
