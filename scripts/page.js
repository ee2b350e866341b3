// Bundles the script and styles of the HTML reports into a module of two strings, which each report embeds.
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';

const PAGE = 'src/render/html/page';

// A browser reads CRLF as LF before it checks a hash in the content security policy.
const read = (path) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');

export async function generatePage() {
  const { output } = await build({
    input: `${PAGE}/main.ts`,
    platform: 'browser',
    transform: { target: 'es2022' },
    output: { format: 'iife', minify: true, comments: false },
    write: false,
  });
  const licence = read('node_modules/@dagrejs/dagre/LICENSE');
  const script = `/* Includes dagre and graphlib.\n${licence}*/\n${output[0].code}`;
  if (/<\/script|<!--/i.test(script)) throw new Error("The page's script would end its own element.");
  const styles = ['theme', 'page', 'diagram'].map((name) => read(`${PAGE}/styles/${name}.css`)).join('');

  writeFileSync(
    'src/generated/page.js',
    `export const script = ${JSON.stringify(script)};\nexport const styles = ${JSON.stringify(styles)};\n`,
  );
  writeFileSync('src/generated/page.d.ts', 'export const script: string;\nexport const styles: string;\n');
}
