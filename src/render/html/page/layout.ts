// Turns an arrangement into frames for the boxes, and lines that run from row to row.
import { arrange, MARGIN, type End, type Line, type Point, type Size } from './arrange.ts';

const LOOP = 30;
const FOOT = 9;

interface Placement extends Size {
  frames: (Point & Size)[];
  /** An SVG path for each line, from the parent to the child. */
  paths: string[];
}

function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2;
  return ` C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
}

/** A crow's foot that opens towards the box, or a bar for "at most one". */
function ending({ x, y }: Point, side: number, isOneToOne: boolean): string {
  const heel = x + side * FOOT;
  return isOneToOne ? ` M${heel},${y - 5} v10` : ` M${x},${y - 5} L${heel},${y} L${x},${y + 5}`;
}

export function place(boxes: readonly Size[], lines: readonly Line[]): Placement {
  const graph = arrange(boxes, lines);

  // Boxes stand in columns. Giving a column one width leaves the space between two of them free for lines.
  const centres = boxes.map((_, box) => graph.node(String(box)) as Point);
  const widthAt = (x: number): number =>
    Math.max(0, ...boxes.flatMap(({ width }, box) => (Math.abs(centres[box]!.x - x) < 1 ? width : [])));
  const frames = boxes.map(({ height }, box) => {
    const { x, y } = centres[box]!;
    return { x: x - widthAt(x) / 2, y: y - height / 2, width: widthAt(x), height };
  });
  const port = ({ box, offset }: End, side: number): Point => {
    const { x, y, width } = frames[box]!;
    return { x: side > 0 ? x + width : x, y: y + offset };
  };

  const paths = lines.map(({ parent, child, isOneToOne }) => {
    if (parent.box === child.box) {
      const [from, to] = [port(parent, 1), port(child, 1)];
      return `M${from.x},${from.y} C${from.x + LOOP},${from.y} ${to.x + LOOP},${to.y} ${to.x},${to.y}${ending(to, 1, isOneToOne)}`;
    }
    const side = Math.sign(frames[child.box]!.x - frames[parent.box]!.x);
    let at = port(parent, side);
    let path = `M${at.x},${at.y}`;
    // Dagre leaves a lane wherever the line must cross a column.
    const points = graph.edge(String(parent.box), String(child.box)).points ?? [];
    for (const { x, y } of points.slice(1, -1).filter((point) => widthAt(point.x) > 0)) {
      const reach = (side * widthAt(x)) / 2;
      path += `${curve(at, { x: x - reach, y })} H${x + reach}`;
      at = { x: x + reach, y };
    }
    const end = port(child, -side);
    return `${path}${curve(at, { x: end.x - side * FOOT, y: end.y })} H${end.x}${ending(end, -side, isOneToOne)}`;
  });

  const { width = 0, height = 0 } = graph.graph();
  const hasLoop = lines.some(({ parent, child }) => parent.box === child.box);
  return { width: width + (hasLoop ? LOOP - MARGIN : 0), height, frames, paths };
}
