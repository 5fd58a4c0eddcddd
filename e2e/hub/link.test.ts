import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRide, type Ride } from '../harness/ride.ts';

let ride: Ride;
beforeAll(async () => {
  ride = await startRide();
});
afterAll(() => ride.close());

test('a browser pairs itself, and its tabs are listed', async () => {
  const tab = await ride.openAsPerson(ride.site.page('<title>Tea</title>'));
  expect(await ride.agent.ok('browser_devices')).toMatch(/^laptop live/);
  await expect.poll(() => ride.agent.ok('browser_tabs')).toContain(`${tab} "Tea"`);
});
