import type { SnapshotValidation } from '../../catalog/check.ts';
import type { SnapshotFinding } from '../../catalog/types.ts';
import { counted, visible } from '../../common/text.ts';
import type { Fetched } from '../../remote/catalog/fetch.ts';
import { color } from './color.ts';

function renderFinding(file: string, { code, path, message, position }: SnapshotFinding): string {
  const place = position ? `${file}:${position.line}:${position.column}` : file;
  return `${place}: ${color.red(code)}${path && color.dim(` at ${path}`)}\n  ${message}\n`;
}

export function renderSnapshotValidation({ file, valid, findings }: SnapshotValidation): string {
  const name = visible(file);
  const verdict = valid ? color.green('valid') : `${color.red('invalid')}: ${counted(findings.length, 'finding')}`;
  return `${findings.map((finding) => renderFinding(name, finding)).join('')}${name}: ${verdict}\n`;
}

export function renderFetched({ snapshot, route }: Fetched): string {
  const [tables, columns, relationships] = (['table', 'column', 'relationship'] as const).map((noun) =>
    snapshot.capabilities[`${noun}s`] === 'available'
      ? counted(snapshot[`${noun}s`].length, noun)
      : `${noun}s unavailable`,
  );
  return `Fetched through ${route}${route === '/rpc/run_query' ? ', the fallback' : ''}: ${tables}, ${columns}, ${relationships}.`;
}
