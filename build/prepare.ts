// npm's `prepare` step, which builds after `npm install` and for an install from git.
import { existsSync } from 'node:fs';
import { keepSqlitePrebuilt } from './lockfile.ts';
import { keepNodeLicence } from './node-licence.ts';
import { inRoot } from './paths.ts';

keepSqlitePrebuilt(inRoot('package-lock.json'));
keepNodeLicence();

// In a checkout, every `npx pillion` runs this step too. A build then would be slow, and pull files from under a hub.
const isOnlyRunning = process.env.npm_command === 'exec' && existsSync(inRoot('out/cli/pillion.js'));
if (!isOnlyRunning) await import('./build.ts');
