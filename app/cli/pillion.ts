#!/usr/bin/env node
import { runOnNode24 } from './node-version.ts';

// SQLite's binding crashes Node 20 as it loads, so nothing else is imported until the version is known.
if (Number.parseInt(process.versions.node) < 24) runOnNode24();
else await (await import('./program.ts')).runCli();
