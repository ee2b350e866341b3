#!/usr/bin/env node
process.getBuiltinModule('node:module').enableCompileCache();

// Libraries print arguments and traffic under DEBUG, passwords included.
delete process.env.DEBUG;

// Once all is done and written, skip the orderly teardown of a large heap.
process.once('beforeExit', () => process.exit());

const { main } = await import('../dist/cli/main.js');
await main(import.meta.dirname);
