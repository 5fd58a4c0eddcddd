// `npm run soak [ACTIONS]`
import assert from 'node:assert';
import { startDisplay } from '../harness/display.ts';
import { CLEAN, soak } from './soak.ts';

const display = await startDisplay();
process.env.DISPLAY = display.name;
const report = await soak({ actions: Number(process.argv[2] ?? 10_000), faultEvery: 150, timeScale: 1 }, console.log);
console.log(report);
assert.deepEqual(report, { ...report, ...CLEAN });
process.exit();
