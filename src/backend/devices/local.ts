// The device and the admin that `serve` makes for itself when it is given no devices file.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../common/errors.ts';
import { fileFailure } from '../../files/errors.ts';
import { writeFileAtomically } from '../../files/write.ts';
import { makeDataFolder } from '../storage/folder.ts';
import { readDevices } from './file.ts';
import type { Provisioning } from './registry.ts';

const OWNER_ONLY = 0o600;

export interface LocalAccess {
  devices_file: string;
  admin_token_file: string;
  /** Of the first device. Both are absent when the file has none left. */
  token_file?: string;
  venue_id?: string;
}

const newToken = (): string => randomBytes(32).toString('hex');

function createDevicesFile(path: string): void {
  const provisioning: Provisioning = {
    admin_token: newToken(),
    // The venue of a declaration that was discovered without --venue-id.
    devices: [{ token: newToken(), restaurant_id: 'local', venue_id: 'unknown', device_id: 'local' }],
  };
  try {
    writeFileSync(path, `${JSON.stringify(provisioning, null, 2)}\n`, { flag: 'wx', mode: OWNER_ONLY, flush: true });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw fileFailure(error, path, 'write');
  }
}

/** Each token also gets a file of its own, for `--token-file`, so that none is ever printed. */
export async function provisionLocally(folder: string): Promise<{ provisioning: Provisioning; local: LocalAccess }> {
  makeDataFolder(folder);
  const devicesFile = join(folder, 'devices.json');
  createDevicesFile(devicesFile);
  const provisioning = await readDevices(devicesFile);

  const keep = async (name: string, token: string): Promise<string> => {
    await writeFileAtomically(join(folder, name), `${token}\n`, OWNER_ONLY);
    return join(folder, name);
  };
  const [device] = provisioning.devices;
  const local = {
    devices_file: devicesFile,
    admin_token_file: await keep('admin.token', provisioning.admin_token),
    ...(device && { token_file: await keep('device.token', device.token), venue_id: device.venue_id }),
  };
  return { provisioning, local };
}
