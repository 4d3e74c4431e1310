/** What the layout needs of a node. A folded flow has no nodes. */
export interface Outline {
  name: string;
  nestedId: string;
  dependsOn: string[];
  nodes?: Outline[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** By its top left corner. */
export interface Box extends Point, Size {
  nestedId: string;
  isOpen: boolean;
}

export interface Arrow {
  from: string;
  to: string;
  points: Point[];
}

/** An open flow's box comes before those in it. */
export interface Layout extends Size {
  boxes: Box[];
  arrows: Arrow[];
}

export const NODE_HEIGHT = 44;
const LONGEST_LABEL = 32;

/** Names often differ only in their endings, so a long one loses its middle. */
export function labelOf(name: string): string {
  const letters = [...name];
  return letters.length <= LONGEST_LABEL ? name : `${letters.slice(0, 16).join("")}…${letters.slice(-15).join("")}`;
}
