import type { CanonicalType } from './types.ts';

const CREDENTIAL_WORDS = [
  '(?:use?r|admin|db|smtp|hashed|encrypted)?(?:passwords?|passwd|pwd)(?:hash|salt)?',
  '(?:use?r|admin|db|smtp)_?pass',
  'pass_?(?:word|phrase|code|hash)',
  'contrase(?:ñ|ni?)as?',
  'senha',
  'secret[os]?',
  'credentials?',
  // The singular is an identity card in Mexico.
  'credenciales',
  '(?:api|secret|private|access|encryption|signing)_?keys?',
  '(?:api|access|auth|refresh|bearer|session|reset|oauth)_?tokens?',
  '(?:clave|token|llave)_?(?:de_)?(?:acceso|secreta|privada|api)',
  'connection_?string',
  'cadena_?(?:de_)?conexi[oó]n',
].join('|');

const CREDENTIAL_NAME = new RegExp(`(?:^|[_$0-9])(?:${CREDENTIAL_WORDS})(?:$|[_$0-9])|^token$`);

const SECRET_LABEL = String.raw`(?:password|passwd|pwd|contrase(?:ñ|ni?)a|secret|api[_ -]?key|access[_ -]?key|token)`;
const SERVER_SETTING = String.raw`(?:server|data source|host|dsn)\s{0,9}=`;
const LOGIN_SETTING = String.raw`(?:database|initial catalog|dbname|user|user id|uid|provider|driver)\s{0,9}=`;
const CREDENTIAL_TEXT = new RegExp(
  [
    String.raw`${SECRET_LABEL}["']?\s{0,9}=\s{0,9}[^\s=;]`,
    // After a colon, prose is as likely as a secret, so the value must not look like a word in a sentence.
    String.raw`${SECRET_LABEL}["']?\s{0,9}:\s{0,9}(?:["'][^"'\s]|[^\s:]{0,64}[\d!@#$%^&*_]|[^\s:]{4,64}\s{0,9}$)`,
    String.raw`://[^\s/:@]{0,256}:[^\s@]{1,256}@`,
    String.raw`\b(?:postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|mongodb(?:\+srv)?)://`,
    // A connection string's settings come in any order, with others between them.
    String.raw`\b${SERVER_SETTING}.{1,256}[;\s]${LOGIN_SETTING}|\b${LOGIN_SETTING}.{1,256}[;\s]${SERVER_SETTING}`,
    String.raw`\bbearer\s(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{12}`,
    String.raw`\beyJ[\w-]{8,512}\.eyJ`,
    String.raw`\b(?:[sr]k_(?:live|test)_|ghp_)\w{8}|\bAKIA[0-9A-Z]{16}`,
    '-----BEGIN [A-Z ]{0,24}PRIVATE KEY',
  ].join('|'),
  'is',
);

export const canHoldCredential = (type: CanonicalType): boolean => type === 'string' || type === 'bytes';

/** Whether a lowercase NFC name has a credential among its whole words. */
export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

/** Whether a comment, default or other metadata holds a credential or a connection string. */
export function holdsCredential(text: string): boolean {
  return CREDENTIAL_TEXT.test(text);
}
