import { randomUUID } from 'node:crypto';
import packageJson from '../../package.json' with { type: 'json' };
import { SchemasnapError } from '../common/errors.ts';
import type { Declaration, Source } from '../declaration/types.ts';
import { checkEnvelope } from '../declaration/validation/envelope.ts';
import type { SourceOptions } from './types.ts';

/** A declaration with no tables, no digest and the default identity. */
export function blankDeclaration(source: Source): Declaration {
  return {
    format_version: 1,
    snapshot_id: `sch_${randomUUID().replaceAll('-', '')}`,
    schema_hash: '',
    captured_at: new Date().toISOString().replace(/\.\d+/, ''),
    venue_id: 'unknown',
    device_id: 'unknown',
    agent_version: `schemasnap/${packageJson.version}`,
    source,
    tables: [],
  };
}

const IDENTITY_OPTIONS = {
  '/venue_id': 'venueId',
  '/device_id': 'deviceId',
  '/agent_version': 'agentVersion',
  '/source/product': 'product',
  '/source/product_version': 'productVersion',
} as const;

/** Puts the identity that `options` give into a declaration. The digest is left as it was. */
export function withIdentity(declaration: Declaration, options: SourceOptions): Declaration {
  const { source } = declaration;
  const identified = {
    ...declaration,
    venue_id: options.venueId || declaration.venue_id,
    device_id: options.deviceId || declaration.device_id,
    agent_version: options.agentVersion || declaration.agent_version,
    source: {
      ...source,
      product: options.product ?? source.product,
      product_version: options.productVersion ?? source.product_version,
    },
  };
  const given = Object.entries(IDENTITY_OPTIONS).flatMap(([path, option]) => (options[option] ? path : []));
  if (given.length > 0) {
    checkEnvelope(identified, (code, path, message) => {
      if (given.includes(path)) throw new SchemasnapError('input', code, message);
    });
  }
  return identified;
}
