#!/usr/bin/env node
process.getBuiltinModule('node:module').enableCompileCache();

// Libraries print arguments and traffic under DEBUG, passwords included.
delete process.env.DEBUG;

const { main } = await import('../dist/cli/main.js');
await main(import.meta.dirname);
