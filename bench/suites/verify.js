import { naiveDigest } from '../../test/support/naive-encoder.js';
import { nastyDeclaration } from '../../test/support/nasty.js';
import { compare, schemasnap, target } from '../measure.js';
import { saveJson } from '../schemas.js';

// Every switch affects this declaration, and the second mix is the last of its size to be tried.
const MIXES = [['hash-source-names'], ['unsorted', 'no-nfc', 'no-fold', 'hash-source-names']];

export async function run() {
  const declaration = nastyDeclaration(100);
  for (const mix of MIXES) {
    const file = saveJson('mismatch.json', { ...declaration, schema_hash: naiveDigest(declaration, mix) });
    const { verify } = await compare(`Explain ${mix.join()}`, { verify: schemasnap('verify', file) }, 3);
    target(`verify finds a mix of ${mix.length} in 3,000 columns`, verify / 1000, { atMost: 5 }, ' s');
  }
}
