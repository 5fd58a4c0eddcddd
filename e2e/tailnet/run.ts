// `npm run test:tailnet [-- VITEST ARGUMENTS]` runs this folder's tests in a network namespace with no route out.
import { inRoot } from '../../build/paths.ts';
import { runIsolated } from './isolation.ts';

runIsolated([
  inRoot('node_modules/vitest/vitest.mjs'),
  'run',
  '-c',
  inRoot('e2e/tailnet/vitest.config.ts'),
  ...process.argv.slice(2),
]);
