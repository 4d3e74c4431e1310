import { replaceQuery, useLocation, useParameter } from "../navigation/location";
import type { LogSource } from "./source";

/**
 * Returns the offset of the line that the URL points to, and a function that points it to another. The offset is in the
 * fragment, so links to other views do not carry it.
 */
export function useLinkedLine({ link, findParameter }: LogSource): [number | undefined, (offset: number) => void] {
  const find = useParameter(findParameter);
  const offset = new RegExp(`^#${link.anchor}-(\\d+)$`).exec(useLocation().hash)?.[1];
  return [
    offset === undefined ? undefined : Number(offset),
    (next) => replaceQuery({ ...link.query, [findParameter]: find }, `#${link.anchor}-${next}`),
  ];
}
