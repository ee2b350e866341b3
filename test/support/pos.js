// Two releases of a small schema, for tests of reports.
import { column, declaration, table } from './declarations.js';

const refersTo = (parent) => ({
  foreign_keys: [
    { name: `fk_${parent}`, columns: ['parent_id'], referenced_table: parent, referenced_columns: ['id'] },
  ],
});
const keyed = (name, columns, overrides) => table(name, ['id', ...columns], { primary_key: ['id'], ...overrides });

export const stockTables = () => [
  keyed('staff', ['año'], { withheld_columns: 2, indexes: null }),
  keyed('checks', ['parent_id', 'guests', 'note'], refersTo('staff')),
  keyed('payments', [column('parent_id', { nullable: true })], refersTo('checks')),
  keyed('coupons', []),
];

/** Breaking: coupons, checks.note and the foreign key of payments go, and checks.guests has another type. */
export const changedTables = () => [
  stockTables()[0],
  keyed('checks', ['parent_id', column('guests', { type: 'int64' })], refersTo('staff')),
  keyed('payments', [column('parent_id', { nullable: true }), 'tip']),
  keyed('bookings', ['parent_id'], refersTo('checks')),
];

export const extendedTables = () => [...stockTables(), keyed('loyalty', [])];

export const installation = (venue, tables = stockTables(), overrides = {}) =>
  declaration(tables, { venue_id: `ven_${venue}`, ...overrides });
