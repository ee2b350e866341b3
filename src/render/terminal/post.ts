import { counted, visible } from '../../common/text.ts';
import type { PostResult } from '../../remote/post/result.ts';
import { color } from './color.ts';

function outcome({ status, schema_version, change_kind }: PostResult): string {
  if (status === 'skipped')
    return `${color.green('Skipped')}: the state file shows this shape as version ${schema_version}, so nothing was sent`;
  if (status === 'unchanged')
    return `${color.green('Unchanged')}: the backend has this shape as version ${schema_version}`;
  const change = change_kind === 'breaking' ? color.red(change_kind) : change_kind;
  return `${color.green('Accepted')} as version ${schema_version}${change === null ? '' : ` (${change})`}`;
}

/** A post that went through. */
export function renderPost(result: PostResult): string {
  const tables = result.withheld.filter(({ column }) => column === '').length;
  const columns = result.withheld.length - tables;
  const withheld = [tables > 0 && counted(tables, 'table'), columns > 0 && counted(columns, 'column')].filter(Boolean);
  const caveat = withheld.length > 0 ? `, with ${color.yellow(`${withheld.join(' and ')} withheld`)}` : '';
  return `${outcome(result)}${caveat}.\nschema_hash ${visible(result.schema_hash ?? '')}\n`;
}
