// Where boxes and lines go. Dagre orders and places the boxes, and each line then runs from row to row.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';

const GAP = 64;
const MARGIN = 16;
const LOOP = 30;

export interface Point {
  x: number;
  y: number;
}

/** A box, and how far below its top a line meets it. */
export interface End {
  box: number;
  offset: number;
}

export interface Line {
  parent: End;
  child: End;
}

export interface Placement {
  width: number;
  height: number;
  /** The top left corner of each box. */
  corners: Point[];
  /** An SVG path for each line, from the parent to the child. */
  paths: string[];
}

function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2;
  return ` C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
}

/** A crow's foot, which opens towards the box. */
const foot = ({ x, y }: Point, side: number): string => ` M${x},${y - 5} L${x + side * 9},${y} L${x},${y + 5}`;

/** Boxes have one width, so they stand in columns, and the space between two columns is free for lines. */
export function place(boxWidth: number, heights: readonly number[], lines: readonly Line[]): Placement {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', ranksep: GAP, nodesep: 20, edgesep: 10, marginx: MARGIN, marginy: MARGIN });
  heights.forEach((height, box) => graph.setNode(String(box), { width: boxWidth, height }));
  for (const { parent, child } of lines) {
    if (parent.box !== child.box) graph.setEdge(String(parent.box), String(child.box), {});
  }
  layout(graph);

  const corners = heights.map((height, box) => {
    const { x = 0, y = 0 } = graph.node(String(box));
    return { x: x - boxWidth / 2, y: y - height / 2 };
  });
  const port = ({ box, offset }: End, side: number): Point => ({
    x: corners[box]!.x + (side > 0 ? boxWidth : 0),
    y: corners[box]!.y + offset,
  });

  const paths = lines.map(({ parent, child }) => {
    if (parent.box === child.box) {
      const [from, to] = [port(parent, 1), port(child, 1)];
      return `M${from.x},${from.y} C${from.x + LOOP},${from.y} ${to.x + LOOP},${to.y} ${to.x},${to.y}${foot(to, 1)}`;
    }
    const side = Math.sign(corners[child.box]!.x - corners[parent.box]!.x);
    let at = port(parent, side);
    let path = `M${at.x},${at.y}`;
    // Between its two ends, Dagre's points alternate between a gap and a column that the line must cross.
    const points = graph.edge(String(parent.box), String(child.box)).points ?? [];
    for (const { x, y } of points.slice(1, -1).filter((_, index) => index % 2 === 1)) {
      path += `${curve(at, { x: x - (side * boxWidth) / 2, y })} h${side * boxWidth}`;
      at = { x: x + (side * boxWidth) / 2, y };
    }
    const end = port(child, -side);
    return `${path}${curve(at, { x: end.x - side * 9, y: end.y })} H${end.x}${foot(end, -side)}`;
  });

  const { width = 0, height = 0 } = graph.graph();
  const hasLoop = lines.some(({ parent, child }) => parent.box === child.box);
  return { width: width + (hasLoop ? LOOP - MARGIN : 0), height, corners, paths };
}
