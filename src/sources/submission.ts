// Any source, made ready for `post`.
import { about, SchemasnapError } from '../common/errors.ts';
import { findNonIntegerSpellings } from '../common/json-text.ts';
import type { Note } from '../common/notes.ts';
import { seal } from '../declaration/canonical.ts';
import { validate, validateJson } from '../declaration/validate.ts';
import type { Finding } from '../declaration/validation/findings.ts';
import { toFinding } from '../declaration/validation/findings.ts';
import { sizeFaults } from '../declaration/validation/sizes.ts';
import { isLoopback, routeUrl } from '../remote/connection.ts';
import { refuseTerminal, type Submission } from '../remote/post/prepare.ts';
import { loadOpenSource, type OpenSource } from './load.ts';
import type { SourceOptions } from './types.ts';

type Loaded = Submission & { notes: Note[] };

const IDENTITY = [
  { option: 'product', flag: '--product', path: '/source/product' },
  { option: 'productVersion', flag: '--product-version', path: '/source/product_version' },
  { option: 'venueId', flag: '--venue-id', path: '/venue_id' },
  { option: 'deviceId', flag: '--device-id', path: '/device_id' },
  { option: 'agentVersion', path: '/agent_version' },
] as const;

/** A declaration changes a real mirror for good, so off this machine it never goes with a default identity. */
export function requireIdentity({ origin }: OpenSource, options: SourceOptions, url: string): void {
  const missing = IDENTITY.flatMap((field) => ('flag' in field && !options[field.option]?.trim() ? field.flag : []));
  if (origin === 'declaration' || missing.length === 0 || isLoopback(routeUrl(url, ''))) return;
  throw new SchemasnapError(
    'input',
    'identity-required',
    `Nothing was sent: a declaration changes the backend's mirror for good, so it must say whose it is. Add ${missing.join(', ')}. --dry-run shows what would be sent.`,
  );
}

/** The findings of a file as it is written, but for the fields that flags replace and the sizes that they may cut. */
function fileFindings({ text, value }: NonNullable<OpenSource['json']>, options: SourceOptions): Finding[] {
  const isValid = findNonIntegerSpellings(text).length === 0 && validate(value, options.layout).length === 0;
  // Only a faulty file is parsed again, for the lines.
  const findings = isValid ? [] : validateJson(text, options.layout).findings;
  const replaced = IDENTITY.flatMap(({ option, path }): string[] => (options[option] ? [path] : []));
  return findings.filter(({ code, path }) => !replaced.includes(path) && !/^(too-many-|body-too-large)/.test(code));
}

async function loadFile(source: OpenSource, options: SourceOptions): Promise<Loaded> {
  const all = about(source.label, () => fileFindings(source.json!, options));
  refuseTerminal(all);
  const { declaration, notes } = await loadOpenSource(source, options);
  const kept = new Set(declaration.tables.map(({ name }) => name));
  const findings = [
    ...all.filter(({ table }) => kept.has(table!)),
    ...sizeFaults(declaration.tables).map((fault) => toFinding(fault, declaration)),
  ];
  const isReshaped = [options.product, options.productVersion, options.include, options.exclude].some(
    (given) => given !== undefined,
  );
  // Withholding reseals, and until then a repeat may leave the digest undefined.
  const needsSeal = isReshaped && findings.length === 0;
  return { declaration: needsSeal ? seal(declaration, options.layout) : declaration, findings, notes };
}

/** A file keeps its own digest, which must be right. Any other source is discovered and sealed. */
export async function loadSubmission(source: OpenSource, options: SourceOptions = {}): Promise<Loaded> {
  if (source.origin === 'declaration') return loadFile(source, options);
  const { declaration, ...rest } = await loadOpenSource(source, options);
  return { ...rest, declaration: seal(declaration, options.layout) };
}

/** Whether reading it again may give another shape. */
export const isLive = ({ kind }: OpenSource): boolean => kind !== 'json' && kind !== 'script';
