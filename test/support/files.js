import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const root = mkdtempSync(join(tmpdir(), 'schemasnap-test-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new folder holding `files`: text, bytes, or a value to save as JSON. It goes when the process ends. */
export function tempFolder(files = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  }
  return folder;
}

export const tempFile = (name, content) => join(tempFolder({ [name]: content }), name);
