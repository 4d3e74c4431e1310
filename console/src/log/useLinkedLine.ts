import { amend, useLocation } from "../navigation/location";
import type { LogSource } from "./source";

/**
 * The offset of the line that the address points to, and a way to point to another. It is in the fragment, which no
 * link to another view carries along.
 */
export function useLinkedLine({ link }: LogSource): [number | undefined, (offset: number) => void] {
  const offset = new RegExp(`^#${link.anchor}-(\\d+)$`).exec(useLocation().hash)?.[1];
  return [offset === undefined ? undefined : Number(offset), (next) => amend(link.query, `#${link.anchor}-${next}`)];
}
