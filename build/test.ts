// `npm test`: every check, quickest first. Its `npm install` has built the project already.
import { run } from './shell.ts';
import { prepareTestMachine } from './test-machine.ts';

const STEPS = ['check', 'check:go', 'check:docs', 'test:unit', 'test:e2e', 'test:tailnet'];

prepareTestMachine();
for (const step of STEPS) {
  const startedAt = Date.now();
  run('npm', ['run', step]);
  console.log(`${step} took ${Math.round((Date.now() - startedAt) / 1000)} s`);
}
