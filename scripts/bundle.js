// Start-up is most of a small run, so the code is bundled: see docs/contributing.md.
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'rolldown';

// What nearly every command loads goes in two files, since each file costs a third of a millisecond. The library uses only the first.
const GROUPS = [
  {
    name: 'core',
    // A group takes in its dependencies. What the library shares with oclif goes here, so that it never loads oclif.
    test: /^\0node:(os|tty|url|util)\b|node_modules[\\/]debug[\\/]|src[\\/](common|files|declaration[\\/](?!explain|verify)|sources[\\/](load|pair)\.ts|generated[\\/]declaration)/,
    priority: 1,
  },
  { name: 'cli', test: /src[\\/]cli[\\/](?!main|remote|catalog)|@oclif[\\/]core/ },
];

/** Importing a built-in as an ES module loads every one of its lazy parts, such as WebCrypto and the file watchers. */
const leanBuiltins = {
  name: 'lean-builtins',
  resolveId: {
    filter: { id: /^node:(?!module)/ },
    handler: (id, _importer, { kind }) => (kind === 'require-call' ? null : `\0${id}.cjs`),
  },
  load: {
    filter: { id: /^\0node:/ },
    handler: (id) => `module.exports = process.getBuiltinModule('${id.slice(1, -'.cjs'.length)}');`,
  },
};

/** oclif loads three built-ins that it seldom calls, and sorts its commands with a collator, which loads ICU's tables. */
const leanOclif = {
  name: 'lean-oclif',
  transform: {
    filter: { id: /@oclif[\\/]core[\\/]lib[\\/]/ },
    handler: (code) =>
      code
        .replaceAll(
          /require\(("node:(?:child_process|readline|perf_hooks)")\)/g,
          'new Proxy({}, { get: (_, name) => process.getBuiltinModule($1)[name] })',
        )
        .replace('a.id.localeCompare(b.id)', '(a.id < b.id ? -1 : 1)'),
  },
};

/**
 * Slow to load, and never used: Azure logins, which we refuse, are half of mssql's load time. oclif wants the other
 * two to name WSL in its version line, and to look for commands when it has no manifest.
 */
const withoutUnused = {
  name: 'without-unused',
  load: { filter: { id: /node_modules[\\/](@azure|wsl-utils|tinyglobby)[\\/]/ }, handler: () => '' },
};

/** The bundle holds other people's code, so it carries their licences. */
const licences = {
  name: 'licences',
  generateBundle() {
    const packages = new Set(
      [...this.getModuleIds()].flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []),
    );
    const notices = [...packages]
      .toSorted((a, b) => (a < b ? -1 : 1))
      .map((folder) => {
        const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
        const texts = globSync('[Ll][Ii][Cc][Ee][Nn]*', { cwd: folder }).map((file) =>
          readFileSync(join(folder, file), 'utf8'),
        );
        return [`# ${name} ${version} (${license})`, ...texts].join('\n\n');
      });
    this.emitFile({ type: 'asset', fileName: 'third-party-licences.txt', source: notices.join('\n\n') });
  },
};

export async function bundle() {
  const entries = globSync(['index.ts', 'cli/main.ts', 'commands/**/*.ts'], { cwd: 'src' }).map((path) => [
    path.replaceAll('\\', '/').replace(/\.ts$/, ''),
    `src/${path}`,
  ]);
  // A worker is an entry of its own, beside the chunks that start it.
  const workers = globSync('src/**/*worker.ts').map((path) => [basename(path, '.ts'), path]);
  await build({
    input: Object.fromEntries([...entries, ...workers]),
    platform: 'node',
    // PGlite finds its WebAssembly beside its own files. The other two are optional, and never loaded.
    external: [/^@electric-sql\//, 'pg-native', 'typescript'],
    resolve: { mainFields: ['module', 'main'] },
    plugins: [leanBuiltins, leanOclif, withoutUnused, licences],
    preserveEntrySignatures: 'allow-extension',
    output: {
      dir: 'dist',
      chunkFileNames: '[name]-[hash].js',
      // Node.js prints the line of an uncaught error, so the library's users need short lines and real names.
      minify: { compress: true, mangle: { keepNames: true }, codegen: { removeWhitespace: false } },
      codeSplitting: { groups: GROUPS },
      comments: { legal: true, jsdoc: false },
    },
  });
}
