import type { Column, Table } from '../../declaration/types.ts';
import { describeType } from '../../diff/describe.ts';
import type { Relationship } from '../relationships.ts';
import { columnNotes, keyMarker, tableFacts } from '../words/schema.ts';
import type { ColumnView, Link, Status, TableView } from './page/model.ts';

/** A column to show and, if it changed, what it was. */
export interface ColumnRow {
  column: Column;
  status?: Status;
  was?: Column;
}

function columnView({ column, status = '', was = column }: ColumnRow, marks: readonly string[]): ColumnView {
  const shown = (describe: (each: Column) => string): string =>
    was === column || describe(was) === describe(column) ? describe(column) : `${describe(was)} → ${describe(column)}`;
  return [
    column.name,
    shown(describeType),
    marks.join(' '),
    status,
    column.ordinal,
    shown(({ nullable }) => (nullable ? 'null' : 'not null')),
    column.source_name,
    shown(({ source_type }) => source_type),
    columnNotes(column),
  ];
}

export function tableView(
  table: Table,
  incoming?: readonly Relationship[],
  status: Status = '',
  rows: readonly ColumnRow[] = table.columns.map((column) => ({ column })),
): TableView {
  const marksOf = keyMarker(table);
  return {
    name: table.name,
    sourceName: table.source_name,
    kind: table.kind,
    status,
    columnCount: table.columns.length,
    columns: rows.map((row) => columnView(row, marksOf(row.column))),
    facts: tableFacts(table, incoming),
  };
}

export function linkView(relationship: Relationship, status: Status = ''): Link {
  const { name, table: from, columns, referenced_table: to, referenced_columns, one_to_one } = relationship;
  return { name, from, columns, to, referencedColumns: referenced_columns, isOneToOne: one_to_one, status };
}
