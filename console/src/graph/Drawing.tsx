import { Minus, Plus, Square, Workflow } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { FlowNode } from "../model/nodes";
import { STATUS_STYLES } from "../model/status";
import { currentUrlWith } from "../navigation/location";
import { type Box, type Layout, labelOf, NODE_HEIGHT, type Point } from "./layout";
import { Viewport } from "./Viewport";

interface Props {
  layout: Layout;
  nodes: Map<string, FlowNode>;
  selected: string | undefined;
  /** The nested id of the node to keep in view. */
  focus: string | undefined;
  found: Set<string>;
  onFold: (nestedId: string, isOpen: boolean) => void;
}

export function Drawing({ layout, nodes, selected, focus, found, onFold }: Props): JSX.Element {
  const frame = useRef<SVGSVGElement>(null);
  const drawing = useRef<SVGGElement>(null);
  const viewport = useRef<Viewport>();
  const opened = useRef<Layout>();

  useLayoutEffect(() => {
    if (frame.current && drawing.current) {
      viewport.current ??= new Viewport(frame.current, drawing.current);
      const box = layout.boxes.find(({ nestedId }) => nestedId === focus);
      if (opened.current !== layout) {
        viewport.current.open(layout, box ?? layout.boxes.toSorted((one, other) => one.x - other.x)[0]);
      } else if (box) {
        viewport.current.reveal(box, layout);
      }
      opened.current = layout;
    }
  }, [layout, focus]);

  const arrows = useMemo(
    () =>
      layout.arrows.map(({ from, to, points }) => (
        <path
          key={`${from}\n${to}`}
          class={from === selected || to === selected ? "arrow near" : "arrow"}
          d={curveThrough(points)}
        />
      )),
    [layout, selected],
  );

  function draw(box: Box): JSX.Element | undefined {
    const node = nodes.get(box.nestedId);
    const mark = box.nestedId === selected ? "selected" : found.has(box.nestedId) ? "found" : "";
    return (
      node && (
        <g key={box.nestedId} transform={`translate(${box.x} ${box.y})`}>
          <NodeBox box={box} node={node} mark={mark} onFocus={() => viewport.current?.reveal(box, layout)} />
          {node.nodes && (
            <foreignObject x={box.width - 32} y={8} width={28} height={28}>
              <button
                type="button"
                class="plain"
                aria-label={`${box.isOpen ? "Fold" : "Unfold"} ${node.name}`}
                onClick={() => onFold(box.nestedId, !box.isOpen)}
              >
                {box.isOpen ? <Minus /> : <Plus />}
              </button>
            </foreignObject>
          )}
        </g>
      )
    );
  }

  return (
    <>
      <svg ref={frame} aria-label="The graph of the flow">
        <marker
          id="arrowhead"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        <g ref={drawing}>
          <g>{layout.boxes.filter((box) => box.isOpen).map(draw)}</g>
          <g>{arrows}</g>
          <g>{layout.boxes.filter((box) => !box.isOpen).map(draw)}</g>
        </g>
      </svg>
      <div class="tools zoom">
        <button type="button" aria-label="Zoom out" onClick={() => viewport.current?.zoomBy(1 / 1.5)}>
          <Minus />
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => viewport.current?.zoomBy(1.5)}>
          <Plus />
        </button>
        <button type="button" onClick={() => viewport.current?.fit(layout)}>
          Fit
        </button>
      </div>
    </>
  );
}

function NodeBox({
  box,
  node,
  mark,
  onFocus,
}: {
  box: Box;
  node: FlowNode;
  mark: string;
  onFocus: () => void;
}): JSX.Element {
  const statusStyle = node.status && STATUS_STYLES[node.status];
  const Icon = statusStyle?.Icon ?? (node.nodes ? Workflow : Square);
  const caption = statusStyle?.word ?? node.type;
  return (
    <a
      class={`node ${statusStyle?.tone ?? "plain"} ${mark} ${box.isOpen ? "open" : ""}`}
      href={currentUrlWith({ job: node.nestedId, search: undefined })}
      aria-label={`${node.nestedId}: ${caption}`}
      onFocus={(event) => event.currentTarget.matches(":focus-visible") && onFocus()}
    >
      <title>
        {[node.condition ? `${node.nestedId}, if ${node.condition}` : node.nestedId, node.description]
          .filter(Boolean)
          .join("\n")}
      </title>
      <rect width={box.width} height={box.height} rx={8} />
      <Icon class="sign" x={9} y={NODE_HEIGHT / 2 - 7} size={14} />
      <text class="name" x={30} y={19}>
        {labelOf(node.name)}
      </text>{" "}
      <text class="caption" x={30} y={34}>
        {node.condition ? `${caption} · if…` : caption}
      </text>
    </a>
  );
}

/** Returns an SVG path that is horizontal at each of the points. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, position) => {
      const before = points[position - 1];
      return before ? `C${(before.x + x) / 2} ${before.y} ${(before.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join("");
}
