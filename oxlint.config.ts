import { defineConfig } from 'oxlint';

// A layer may import only those after it.
const layers = [
  'commands',
  'cli',
  'render',
  'backend',
  'fleet',
  'vectors',
  'sources',
  'remote',
  'files',
  'diff',
  'catalog',
  'declaration',
  'common',
];
const pureLayers = layers.slice(layers.indexOf('diff'));

function forbiddenImports(layer: string): { regex: string; message: string }[] {
  const above = layers.slice(0, layers.indexOf(layer));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${[...above.map((name) => `${name}/`), 'index\\.ts'].join('|')})`,
      message: 'Imports point down the layers only.',
    },
  ];
  if (layers.indexOf(layer) > layers.indexOf('cli')) {
    patterns.push({ regex: '^@oclif/', message: 'Only commands/ and cli/ know oclif.' });
  }
  if (pureLayers.includes(layer)) {
    patterns.push({
      regex: '^(node:(fs|net|tls|https?|child_process)|pg$|mssql|mysql2|@electric-sql)',
      message: 'This layer does no I/O.',
    });
  }
  return patterns;
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'promise'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: ['error', 'always', { null: 'ignore' }],
    'import/no-cycle': 'error',
    'no-shadow': 'error',
    'prefer-const': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-misused-promises': 'error',
    'typescript/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    'unicorn/prefer-node-protocol': 'error',
    // Escaping control characters is part of the product.
    'no-control-regex': 'off',
  },
  overrides: [
    {
      files: ['src/**'],
      rules: {
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
        'typescript/no-unnecessary-type-assertion': 'error',
        'typescript/no-unsafe-argument': 'error',
        'typescript/no-unsafe-member-access': 'error',
        'typescript/no-unsafe-return': 'error',
      },
    },
    {
      files: ['test/**'],
      rules: {
        'typescript/no-floating-promises': [
          'error',
          {
            allowForKnownSafeCalls: [
              { from: 'package', package: 'node:test', name: ['test', 'describe', 'it', 'suite'] },
            ],
          },
        ],
        // Tests have no annotations, so their tables of cases infer as unions that these rules misjudge.
        'typescript/require-array-sort-compare': 'off',
        'typescript/restrict-template-expressions': 'off',
        'typescript/no-base-to-string': 'off',
      },
    },
    ...layers.map((layer) => ({
      files: [`src/${layer}/**`],
      rules: { 'no-restricted-imports': ['error', { patterns: forbiddenImports(layer) }] as ['error', object] },
    })),
  ],
});
