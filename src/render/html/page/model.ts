// What the command hands to the page, as JSON. Every string is plain text.

type Kind = 'initial' | 'unchanged' | 'compatible' | 'breaking';
/** How a table, column or link changed. `''` is not at all. */
export type Status = '' | 'added' | 'removed' | 'compatible' | 'breaking';
export type Fact = [label: string, value: string];

/** A tuple, since names for its parts would double the size of a large report. */
export type ColumnView = [
  name: string,
  type: string,
  marks: string,
  status: Status,
  ordinal: number,
  nullability: string,
  sourceName: string,
  sourceType: string,
  notes: string,
];

export interface TableView {
  name: string;
  sourceName: string;
  kind: string;
  status: Status;
  columnCount: number;
  /** In a diff, these include the columns that are gone. */
  columns: ColumnView[];
  /** How many are left out of `columns`, where only a diagram needs the table. */
  omittedRows?: number;
  facts: Fact[];
}

/** A foreign key of the table `from`. */
export interface Link {
  name: string;
  from: string;
  columns: string[];
  to: string;
  referencedColumns: string[];
  isOneToOne: boolean;
  status: Status;
}

export interface ChangeView {
  kind: Kind;
  rule: string;
  table?: string;
  column?: string;
  message: string;
}

export interface Graph {
  tables: TableView[];
  links: Link[];
}

export interface SchemaView extends Graph {
  changes: ChangeView[];
}

export interface ShapeView {
  hash: string;
  kind: Kind;
  label: string;
  tally: string;
  installations: string[][];
  changes: ChangeView[];
  /** The changed tables and their neighbours. */
  graph: Graph;
}

export interface ReleaseView {
  name: string;
  summary: string;
  shapes: ShapeView[];
}

export interface FleetView {
  installationHeadings: string[];
  releases: ReleaseView[];
}

export interface Page {
  report: string;
  title: string;
  verdict?: { kind: Kind; label: string };
  summary: string;
  facts: Fact[];
  notes: Fact[];
  content: SchemaView | FleetView;
}
