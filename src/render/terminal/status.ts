import type { Conflict, DeviceStatus, ObservedStatus, RestaurantStatus, Status } from '../../backend/types.ts';
import { counted, grouped, visible } from '../../common/text.ts';
import { color } from './color.ts';
import { renderChanges } from './diff.ts';
import { grid } from './grid.ts';

const short = (hash: string | null): string => hash?.slice(0, 12) ?? '-';
const names = (ids: readonly string[]): string => visible(ids.join(', '));
const objectName = (table: string, column?: string): string => visible(column ? `${table}.${column}` : table);
const more = (total: number, listed: readonly unknown[]): string[] =>
  total > listed.length ? [color.dim(`and ${grouped(total - listed.length)} more`)] : [];
const linesOf = (text: string): string[] => text.split('\n').slice(0, -1);
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ['', ...indented([color.bold(title), ...indented(lines)])] : [];

function aligned(header: string[], body: string[][]): string[] {
  const [first, ...rest] = linesOf(grid([header, ...body], ''));
  return rest.length > 0 ? [color.dim(first), ...rest] : [];
}

function versionLines({ versions, current_hash }: RestaurantStatus): string[] {
  return aligned(
    ['version', 'hash', 'change', 'release', 'tables', 'columns', 'received'],
    versions.map(({ schema_version, schema_hash, change_kind, source, tables, columns, received_at }) => [
      `${schema_version}${schema_hash === current_hash ? ' (current)' : ''}`,
      short(schema_hash),
      change_kind,
      `${source.product} ${source.product_version}`,
      grouped(tables),
      grouped(columns),
      received_at,
    ]),
  );
}

function deviceLines(devices: readonly DeviceStatus[]): string[] {
  return aligned(
    ['device', 'state', 'version', 'hash', 'agent', 'last seen'],
    devices.map(({ device_id, state, schema_version, schema_hash, agent_version, last_seen_at }) => [
      device_id,
      state,
      String(schema_version ?? '-'),
      short(schema_hash),
      agent_version ?? '-',
      last_seen_at ?? '-',
    ]),
  );
}

function conflictLines(conflict: Conflict): string[] {
  const { devices, schema_hash, current_devices, current_hash, changes, change_count } = conflict;
  return [
    `${names(devices)} declared ${short(schema_hash)}, but the current shape, ${short(current_hash)}, is held by ${names(current_devices)}.`,
    'Point every device at one database, or retire one by taking it out of the devices file.',
    'From the current shape to the other:',
    ...indented([...linesOf(renderChanges(changes)), ...more(change_count, changes)]),
  ];
}

/** Devices that withhold the same share their lines. */
function withheldLines(devices: readonly DeviceStatus[]): string[] {
  const withholding = devices.filter(({ withheld, state }) => withheld.length > 0 && state !== 'retired');
  return [...Map.groupBy(withholding, ({ withheld }) => JSON.stringify(withheld)).values()].flatMap((alike) => [
    `${counted(alike[0]!.withheld_columns, 'column')}, by ${names(alike.map(({ device_id }) => device_id))}`,
    ...indented(alike[0]!.withheld.map(({ table, columns }) => `${visible(table)}: ${grouped(columns)}`)),
  ]);
}

function refusalLines({ refusals }: RestaurantStatus): string[] {
  return refusals.flatMap(({ device_id, last_seen_at, schema_hash, message, refused, refused_count }) => [
    visible(`${device_id} declared ${short(schema_hash)} at ${last_seen_at}`),
    ...indented(
      refused.length === 0
        ? [visible(message)]
        : refused.map(({ table, column, reason }) => `${color.bold(objectName(table, column))}: ${visible(reason)}`),
    ),
    ...indented(more(refused_count, refused)),
  ]);
}

function mirrorLines({ schema, fingerprint, tables, columns, departures, departure_count }: ObservedStatus): string[] {
  return [
    `${visible(schema)} has ${counted(tables, 'table')} and ${counted(columns, 'column')}, with the fingerprint ${short(fingerprint)}.`,
    ...(departure_count === 0 ? ['It matches the current declaration.'] : []),
    ...departures.map(({ table, column, message }) => `${color.bold(objectName(table, column))}: ${visible(message)}`),
    ...more(departure_count, departures),
  ];
}

function restaurantLines(restaurant: RestaurantStatus): string[] {
  const { restaurant_id, current_version, semantic_status, devices, conflicts, observed } = restaurant;
  const summary =
    current_version === null ? 'nothing accepted yet' : `version ${current_version}, semantic model ${semantic_status}`;
  return [
    `${color.bold(`Restaurant ${visible(restaurant_id)}`)}: ${visible(summary)}`,
    ...section('Versions', versionLines(restaurant)),
    ...section('Devices', deviceLines(devices)),
    ...conflicts.flatMap((each) => section(color.red('Conflict: unsupported source mismatch'), conflictLines(each))),
    ...section('Withheld', withheldLines(devices)),
    ...section('Refused', refusalLines(restaurant)),
    ...section('Mirror', observed ? mirrorLines(observed) : []),
    '',
  ];
}

export function renderStatus({ restaurants }: Status): string {
  const conflicted = restaurants.filter(({ conflicts }) => conflicts.length > 0).map((each) => each.restaurant_id);
  const verdict = conflicted.length > 0 ? color.red(`a conflict in ${names(conflicted)}`) : color.green('no conflict');
  return [...restaurants.flatMap(restaurantLines), `${counted(restaurants.length, 'restaurant')}; ${verdict}\n`].join(
    '\n',
  );
}
