import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, DATA, isInstalled, peakMegabytes, peer, schemasnap, skip, target } from '../measure.js';
import { makeDeclaration, saveJson, SIZES, toDdl } from '../schemas.js';

function saveDdl(name, declaration) {
  writeFileSync(join(DATA, name), toDdl(declaration).join('\n'));
  return join(DATA, name);
}

export async function run() {
  const [hasJq, hasApgdiff] = [isInstalled('jq'), isInstalled('apgdiff')];
  if (!hasJq) skip('jq, to compare with it');
  if (!hasApgdiff) skip('apgdiff, to compare with it');

  for (const [index, size] of SIZES.entries()) {
    const label = size.join(' × ');
    const [old, next] = [makeDeclaration(...size), makeDeclaration(...size, 100)];
    const files = [saveJson(`old-${size.join('x')}.json`, old), saveJson(`new-${size.join('x')}.json`, next)];
    const [file] = files;
    const isLargest = index === SIZES.length - 1;

    const hashing = await compare(
      `Hash ${label}`,
      {
        hash: schemasnap('hash', file),
        validate: schemasnap('validate', file),
        ...(hasJq && { jq: ['sh', '-c', 'jq -cS . "$0" | sha256sum', file] }),
        canonicalize: peer('canonicalize', file),
        'parse only': peer('parse', file),
        'bare node': [process.execPath, '-e', '0'],
      },
      index === 0 ? 31 : 11,
    );
    const diffing = await compare(`Diff ${label}`, {
      diff: schemasnap('diff', ...files),
      'json-diff-ts': peer('json-diff', ...files),
      ...(hasApgdiff && { apgdiff: ['apgdiff', saveDdl('old.sql', old), saveDdl('new.sql', next)] }),
      'parse only': peer('parse', ...files),
    });

    if (index === 0)
      target(`hash of ${label}, over bare Node.js`, hashing.hash / hashing['bare node'], { atMost: 3.5 });
    if (!isLargest) continue;
    if (hasJq) target(`hash of ${label}, faster than jq`, hashing.jq / hashing.hash, { atLeast: 4 });
    target(`validate of ${label}, over hash`, hashing.validate / hashing.hash, { atMost: 1.5 });
    target(`diff of ${label}, faster than json-diff-ts`, diffing['json-diff-ts'] / diffing.diff, { atLeast: 2 });
    target(`hash of ${label}, peak memory`, peakMegabytes(schemasnap('hash', file)), { atMost: 250 }, ' MB');
  }
}
