import { expect, test } from 'vitest';
import { CLEAN, soak } from './soak.ts';

test('a short soak loses nothing and repeats nothing', { timeout: 300_000 }, async () => {
  const report = await soak({ actions: 240, faultEvery: 20, timeScale: 1 / 50 });
  expect(report).toMatchObject({ ...CLEAN, actions: 240 });
  expect(report.endings.done).toBeGreaterThan(200);
  expect(report.faults.hubKilled).toBeGreaterThan(0);
});
