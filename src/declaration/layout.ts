import { SchemasnapError } from '../common/errors.ts';
import { didYouMean } from '../common/suggest.ts';
import { quoted } from '../common/text.ts';

/** Ways of writing the bytes that the contract allows, each with what the producer does. */
export const CHOICES = {
  'contract-order': "writes members in the order of the contract's example, as a Go struct gives",
  'null-optionals': 'writes a missing max_length, precision or scale as null',
  'omit-zero': 'leaves out a max_length, precision or scale of 0',
  'always-generated': 'writes generated when it is false too',
  'omit-false': 'leaves out nullable and unique when they are false',
  'omit-generated': 'never writes generated',
  'omit-empty': 'leaves out empty and null key lists',
  'empty-as-null': 'writes empty key lists as null',
  'full-replication': 'always writes key_columns and replace_key',
  'hash-withheld': 'hashes withheld_columns',
  'trailing-newline': "ends with a newline, as Go's json.Encoder does",
} as const;

/** Ways that break the contract, each with what the producer does and what it should do. */
export const MISTAKES = {
  'html-escape': ['escapes <, > and &', '§5.1 requires HTML escaping to be off'],
  'ascii-escape': ['escapes everything outside ASCII', '§5.1 requires raw UTF-8'],
  'dotnet-escape': [
    "escapes strings as System.Text.Json's default encoder does",
    "§5.1 requires Go's escapes and raw UTF-8",
  ],
  'raw-separators': ['leaves U+2028 and U+2029 unescaped', '§5.1 requires both to be escaped'],
  'utf16-sort': ['sorts names by UTF-16 code unit', '§5.1 requires UTF-8 byte order'],
  'culture-sort': ["sorts names by a locale's collation", '§5.1 requires UTF-8 byte order'],
  unsorted: ['leaves tables, columns and keys in input order', '§5 requires sorting by name, and columns by ordinal'],
  'no-nfc': ['leaves names unnormalized', '§5 requires NFC'],
  'no-fold': ['hashes dialect, product and product_version as typed', '§5 requires them trimmed and lowercased'],
  'hash-source-names': ['hashes source_name', "§5 keeps the source's own names out of the hash"],
} as const;

export type Switch = keyof typeof CHOICES | keyof typeof MISTAKES;

/** The switches that are on. The default layout has none. */
export type Layout = readonly Switch[];

export const SWITCHES = [...Object.keys(CHOICES), ...Object.keys(MISTAKES)] as Switch[];

const EXCLUSIVE: Switch[][] = [
  ['always-generated', 'omit-generated'],
  ['omit-empty', 'empty-as-null'],
  ['utf16-sort', 'culture-sort', 'unsorted'],
  ['dotnet-escape', 'html-escape'],
  ['dotnet-escape', 'ascii-escape', 'raw-separators'],
];

/** Switches of `layout` that contradict each other, if any do. */
export function contradiction(layout: Layout): Switch[] | undefined {
  return EXCLUSIVE.map((group) => group.filter((name) => layout.includes(name))).find((both) => both.length > 1);
}

/** Reads `a,b`. PowerShell passes that on as `a b`. */
export function parseLayout(text: string): Layout {
  const names = text.split(/[\s,]+/).filter((name) => name !== '' && name !== 'default');
  const unknown = names.find((name) => !SWITCHES.includes(name as Switch));
  if (unknown !== undefined) {
    const advice = didYouMean(unknown, SWITCHES) || ` The switches are ${SWITCHES.join(', ')}.`;
    throw new SchemasnapError('input', 'unknown-layout', `${quoted(unknown)} is not a layout switch.${advice}`);
  }
  const layout = SWITCHES.filter((name) => names.includes(name));
  const both = contradiction(layout);
  if (both)
    throw new SchemasnapError(
      'input',
      'unknown-layout',
      `The layout switches ${both.join(' and ')} contradict each other. Keep one.`,
    );
  return layout;
}
