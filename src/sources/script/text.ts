import { decodeText, hasByteOrderMark } from '../../common/decode.ts';
import { about, SchemasnapError } from '../../common/errors.ts';
import { readBytes } from '../../files/read.ts';

const HEAD_BYTES = 4096;
const DECLARED_ENCODING = /^SET client_encoding = '(\w+)';/m;

/** PostgreSQL's names of code pages, where iconv-lite's differ. */
const CODE_PAGES: Record<string, string> = { WIN866: 'cp866', WIN874: 'cp874', UHC: 'cp949' };

const refuse = (message: string): SchemasnapError => new SchemasnapError('input', 'invalid-script', message);

/** The text of a script, with LF line ends. pg_dump writes in the database's encoding, and says which. */
export async function readScript(path: string): Promise<string> {
  const bytes = await readBytes(path).catch((error: SchemasnapError) => {
    if (error.code === 'too-large') error.message += ' Dump it with --schema-only.';
    throw error;
  });
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  if (/^(PGDMP|toc\.dat\0)/.test(head))
    throw refuse(`${path}: It is a pg_dump archive. Make a script of it with pg_restore --schema-only -f FILE.sql.`);

  const declared = hasByteOrderMark(bytes) ? undefined : DECLARED_ENCODING.exec(head)?.[1]?.toUpperCase();
  let text: string;
  if (declared === undefined || /^(UTF8|UNICODE|SQL_ASCII)$/.test(declared)) {
    text = about(path, () => decodeText(bytes));
  } else {
    const { default: iconv } = await import('iconv-lite');
    const encoding = CODE_PAGES[declared] ?? declared;
    if (!iconv.encodingExists(encoding))
      throw refuse(`${path}: Its encoding, ${declared}, is not supported. Dump it again with --encoding=UTF8.`);
    text = iconv.decode(bytes, encoding);
  }
  text = text.replace(/\r\n?/g, '\n');

  // pg_dump writes keys and indexes last, so a dump that was cut short would load, and mislead.
  if (
    text.startsWith('--\n-- PostgreSQL database dump\n') &&
    !text.includes('\n-- PostgreSQL database dump complete')
  ) {
    throw refuse(
      `${path}: The dump is cut short: it lacks pg_dump's last comment, "-- PostgreSQL database dump complete". Dump it again, or add that line if you removed it.`,
    );
  }
  return text;
}
