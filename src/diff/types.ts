export const RULES = {
  'source-changed': 'breaking',
  'table-removed': 'breaking',
  'table-kind-changed': 'breaking',
  'column-removed': 'breaking',
  'column-type-changed': 'breaking',
  'column-narrowed': 'breaking',
  'column-became-nullable': 'breaking',
  'primary-key-changed': 'breaking',
  'unique-key-removed': 'breaking',
  'foreign-key-removed': 'breaking',
  'replication-changed': 'breaking',
  'product-version-changed': 'compatible',
  'table-added': 'compatible',
  'column-added': 'compatible',
  'column-withheld': 'compatible',
  'column-widened': 'compatible',
  'column-became-required': 'compatible',
  'column-generated-changed': 'compatible',
  'column-source-type-changed': 'compatible',
  'columns-reordered': 'compatible',
  'primary-key-added': 'compatible',
  'unique-key-added': 'compatible',
  'foreign-key-added': 'compatible',
  'key-redefined': 'compatible',
  'index-added': 'compatible',
  'index-removed': 'compatible',
  'index-changed': 'compatible',
  'collection-changed': 'compatible',
  'spelling-changed': 'compatible',
} as const;

export type Rule = keyof typeof RULES;
export type ChangeKind = 'initial' | 'unchanged' | 'compatible' | 'breaking';

export interface Change {
  rule: Rule;
  kind: 'compatible' | 'breaking';
  table?: string;
  column?: string;
  before?: unknown;
  after?: unknown;
  /** What changed and, for a breaking change, why it breaks. */
  message: string;
}

/** A rule's verdict. Its kind follows from the rule, and its table from where it was found. */
export type Verdict = Omit<Change, 'kind' | 'table'>;

export interface Diff {
  change_kind: ChangeKind;
  from_hash: string | null;
  to_hash: string;
  changes: Change[];
  /** How many changes `ignore` took out, if any. */
  ignored?: number;
}
