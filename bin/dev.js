#!/usr/bin/env node
// Runs the TypeScript source as it is, once `npm run build` has generated the validators.
import { main } from '../src/cli/main.ts';

await main(import.meta.dirname, './src/commands');
