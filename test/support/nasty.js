import { column, table, unsealed } from './declarations.js';

/** A declaration that every layout switch changes, each in its own way. `filler` adds tables of 30 columns. */
export function nastyDeclaration(filler = 0) {
  const awkward = [
    column('total', { type: 'decimal', precision: 9, scale: 0, generated: true, ordinal: 3 }),
    column('an\u0303o', { source_type: "enum('<ñ>\u2028')", nullable: true, ordinal: 1 }),
  ];
  const plain = Array.from({ length: 30 }, (_, index) =>
    column(
      `column_${index}`,
      index % 3 ? { nullable: true } : { type: 'decimal', precision: 9, scale: 0, generated: index === 3 },
    ),
  );
  const keys = {
    primary_key: ['column_0'],
    indexes: [{ name: 'ix', columns: ['column_1'], unique: false }],
    replication: { strategy: 'upsert', key_columns: ['column_0'] },
  };
  const tables = [
    table('ｚ', awkward, { withheld_columns: 1, indexes: null }),
    ...['a_b', '𠮷', 'a1', 'ñ', 'z'].map((name) => table(name)),
    ...Array.from({ length: filler }, (_, index) => table(`table_${index}`, plain, keys)),
  ];
  return unsealed(tables, {
    source: { dialect: 'mssql', product: ' DemoPOS', product_version: '1', database_schema: 'dbo' },
  });
}
