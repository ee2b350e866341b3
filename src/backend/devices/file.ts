import { about, SchemasnapError } from '../../common/errors.ts';
import { explainSchemaError, schemaErrors, type SchemaError } from '../../common/json-schema.ts';
import { atPointer } from '../../common/json-text.ts';
import { parseJson } from '../../common/json.ts';
import { exceedsBytes, visible } from '../../common/text.ts';
import { LIMITS } from '../../declaration/limits.ts';
import { readText } from '../../files/read.ts';
import { validate as matchesSchema } from '../../generated/devices.js';
import { mirrorSchema } from '../mirror/plan.ts';
import type { Provisioning } from './registry.ts';

/** No advice quotes the file: any part of it may be a token. */
type Fault = [pointer: string, advice: string];

// PostgreSQL would cut a longer schema name, and two restaurants could then share a mirror.
const ID_BYTES = {
  restaurant_id: LIMITS.nameBytes - mirrorSchema('').length,
  venue_id: LIMITS.textBytes,
  device_id: LIMITS.textBytes,
};

function explain(error: SchemaError): Fault {
  if (error.keyword !== 'pattern') return explainSchemaError(error, () => 'This');
  return [error.instancePath, 'A token is printable ASCII, with no spaces, and is not empty.'];
}

function* deviceFaults({ admin_token, devices }: Provisioning): Generator<Fault> {
  const tokens = new Set([admin_token]);
  for (const [index, device] of devices.entries()) {
    const path = `/devices/${index}`;
    if (tokens.has(device.token)) yield [`${path}/token`, 'This token is used twice. Give each device its own.'];
    tokens.add(device.token);
    if (typeof device.restaurant_id === 'number' && !Number.isSafeInteger(device.restaurant_id))
      yield [`${path}/restaurant_id`, 'This number is too large to read exactly. Put it in quotes.'];
    for (const [field, limit] of Object.entries(ID_BYTES)) {
      const id = String(device[field as keyof typeof ID_BYTES]);
      if (id === '' || exceedsBytes(id, limit) || visible(id).trim() !== id)
        yield [`${path}/${field}`, `${field} must be 1 to ${limit} bytes, with no control character or outer space.`];
    }
  }
}

export async function readDevices(path: string): Promise<Provisioning> {
  const text = await readText(path);
  return about(path, () => {
    const value = parseJson(text) as Provisioning;
    const [error] = schemaErrors(matchesSchema, value);
    const [fault] = error ? [explain(error)] : deviceFaults(value);
    if (fault) throw new SchemasnapError('input', 'invalid-devices', atPointer(text, fault[0]) + fault[1]);
    return {
      admin_token: value.admin_token,
      devices: value.devices.map((device) => ({ ...device, restaurant_id: String(device.restaurant_id) })),
    };
  });
}
