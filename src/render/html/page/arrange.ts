import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';

export const MARGIN = 16;
const MAX_TRIES = 24;
/** Lines laid out over all the tries, which bounds the wait. */
const BUDGET = 440;

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A box, and how far below its top a line meets it. */
export interface End {
  box: number;
  offset: number;
}

export interface Line {
  parent: End;
  child: End;
  isOneToOne: boolean;
}

type Arrangement = Graph<GraphLabel, NodeLabel, EdgeLabel>;

function runDagre(boxes: readonly Size[], lines: readonly Line[]): Arrangement {
  const graph: Arrangement = new Graph();
  graph.setGraph({ rankdir: 'LR', ranksep: 56, nodesep: 20, edgesep: 10, marginx: MARGIN, marginy: MARGIN });
  for (const box of new Set([...lines.flatMap(({ parent, child }) => [parent.box, child.box]), ...boxes.keys()]))
    graph.setNode(String(box), { width: boxes[box]!.width, height: boxes[box]!.height });
  for (const { parent, child } of lines) graph.setEdge(String(parent.box), String(child.box), {});
  layout(graph);
  return graph;
}

function totalClimb(graph: Arrangement, lines: readonly Line[]): number {
  const levelOf = ({ box, offset }: End): number => {
    const { y = 0, height } = graph.node(String(box));
    return y - height / 2 + offset;
  };
  const climbs = lines.flatMap(({ parent, child }) => {
    const between = graph.edge(String(parent.box), String(child.box)).points?.slice(1, -1) ?? [];
    const levels = [levelOf(parent), ...between.map(({ y }) => y), levelOf(child)];
    return levels.slice(1).map((level, index) => Math.abs(level - levels[index]!));
  });
  return climbs.reduce((sum, climb) => sum + climb, 0);
}

/** Dagre's result depends on the order of its input, and it knows nothing of rows. So the flattest of several wins. */
export function arrange(boxes: readonly Size[], allLines: readonly Line[]): Arrangement {
  const lines = allLines.filter(({ parent, child }) => parent.box !== child.box);
  const tries = Math.max(Math.min(MAX_TRIES, 2 * lines.length, Math.floor(BUDGET / lines.length)), 1);
  return Array.from({ length: tries }, (_, attempt) => {
    // A shuffle that is the same on every visit.
    const rank = (line: Line): number => Math.sin(attempt * (lines.indexOf(line) + 1) ** 2);
    return runDagre(
      boxes,
      [...lines].sort((a, b) => rank(a) - rank(b)),
    );
  }).reduce((best, graph) => (totalClimb(graph, lines) < totalClimb(best, lines) ? graph : best));
}
