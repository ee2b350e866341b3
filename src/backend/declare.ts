// What a valid declaration does to a restaurant's versions, devices and mirror (§7 to §9).
import { diff } from '../diff/diff.ts';
import { areIncompatible } from './conflict.ts';
import type { Device, Registry } from './devices/registry.ts';
import type { Submission } from './examine/examiner.ts';
import { extendMirror } from './mirror/build.ts';
import { mirrorSchema } from './mirror/plan.ts';
import { readMirrorStamp } from './mirror/read.ts';
import type { Transaction } from './storage/database.ts';
import * as records from './storage/records.ts';
import type { Acknowledgement } from './types.ts';

/** Restores what the mirror lost, and gives its stamp if it had lost nothing. */
async function repairMirror(
  transaction: Transaction,
  schema: string,
  submission: Submission,
  lastStamp: string | null,
): Promise<string | null> {
  // Taken first, the stamp can't vouch for a change that is made while the mirror is being read.
  const stamp = await readMirrorStamp(transaction, schema);
  return stamp !== lastStamp && (await extendMirror(transaction, schema, submission.declaration())) ? null : stamp;
}

/** A conflict is returned and not thrown, since its record must be committed. */
export async function declare(
  transaction: Transaction,
  registry: Registry,
  device: Device,
  submission: Submission,
): Promise<Acknowledgement | 'conflict'> {
  const { restaurant_id: id } = device;
  const { hash } = submission;
  const schema = mirrorSchema(id);
  const restaurant = await records.lockRestaurant(transaction, id);
  const { current_hash: currentHash } = restaurant;
  const standing = await records.readStanding(transaction, device, hash);

  // Only a device that held the current shape may replace it at will, for as long as any device holds it.
  const isChallenge =
    currentHash !== null &&
    currentHash !== hash &&
    currentHash !== standing.device_hash &&
    (await records.readHolders(transaction, id, currentHash)).some((holder) => registry.isActive(id, holder));

  let version = standing.schema_version;
  let changeKind: Acknowledgement['change_kind'] = 'unchanged';
  // A till that lags and repeats an old version must not undo the others' upgrade.
  const becomesCurrent = currentHash !== hash && (version === null || !isChallenge);
  if (becomesCurrent) {
    const next = submission.declaration();
    const current = currentHash === null ? null : await records.readShape(transaction, id, currentHash);
    const change = diff(current, next);
    if (version === null) {
      await records.storeShape(transaction, device, next);
      if (isChallenge && areIncompatible(current!, next, change)) {
        await records.recordSighting(transaction, device, submission, { dissents: true, mirrorStamp: null });
        return 'conflict';
      }
      await extendMirror(transaction, schema, next);
      // Under some layouts, a new hash is only a new spelling.
      changeKind = change.change_kind === 'unchanged' ? 'compatible' : change.change_kind;
      version = await records.acceptShape(transaction, id, hash, changeKind);
    }
    if (change.change_kind === 'breaking') restaurant.semantic_status = 'stale';
    await records.saveRestaurant(transaction, id, { ...restaurant, current_hash: hash });
  }

  const isNew = standing.schema_version === null;
  await records.recordSighting(transaction, device, submission, {
    dissents: currentHash !== hash && !becomesCurrent,
    mirrorStamp: isNew ? null : await repairMirror(transaction, schema, submission, standing.mirror_stamp),
  });
  return {
    status: isNew ? 'accepted' : 'unchanged',
    schema_hash: hash,
    schema_version: version!,
    change_kind: changeKind,
    semantic_status: restaurant.semantic_status,
  };
}
