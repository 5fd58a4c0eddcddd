import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { Hub } from '../../app/hub/hub.ts';
import { World, type Action } from './model-world.ts';

const SEED = Number(process.env.PILLION_MODEL_SEED ?? 20_270_102);
const RUNS = Number(process.env.PILLION_MODEL_RUNS ?? 100);

const take = <Item>(items: Item[], n: number) => items.splice(n % items.length, 1)[0];
const pick = <Item>(items: Item[], n: number) => items[n % items.length];
const when = <Item>(item: Item | undefined, then: (item: Item) => unknown) => item !== undefined && then(item);

function flow(world: World) {
  when(world.toDevice.shift(), (frame) => world.deliver(frame));
  world.writes.shift()?.();
  world.pageSteps.shift()?.();
  when(world.toHub.shift(), (frame) => world.hear(frame));
}

/** Each move, and how often it is drawn. */
const MOVES: Record<string, [number, (world: World, n: number) => unknown]> = {
  call: [
    8,
    (world, n) => {
      const action: Action = {
        target: `#a${world.actions.length}`,
        tab: 1 + (n % 2),
        gated: n % 5 === 0,
        keyed: n % 3 === 0,
        approved: false,
      };
      world.actions.push(action);
      world.ask(action);
    },
  ],
  flow: [30, flow],
  connect: [8, (world) => world.connect()],
  askAgain: [4, (world, n) => when(pick(world.actions, n), (action) => world.ask(action))],
  giveUp: [2, (world, n) => pick(world.actions, n)?.listening?.abort()],
  cancel: [1, (world, n) => when(pick(world.actions, n), (action) => world.ask(action, true))],
  approve: [4, (world, n) => world.approve(n)],
  overtakeToDevice: [3, (world, n) => when(take(world.toDevice, n), (frame) => world.deliver(frame))],
  overtakeToHub: [2, (world, n) => when(take(world.toHub, n), (frame) => world.hear(frame))],
  duplicateToDevice: [3, (world, n) => when(pick(world.toDevice, n), (frame) => world.toDevice.push(frame))],
  duplicateToHub: [2, (world, n) => when(pick(world.toHub, n), (frame) => world.toHub.push(frame))],
  dropToDevice: [2, (world, n) => take(world.toDevice, n)],
  dropToHub: [2, (world, n) => take(world.toHub, n)],
  heartbeat: [2, (world) => void world.journal.resend()],
  disconnect: [2, (world) => world.disconnect()],
  crashWorker: [2, (world) => world.crashWorker()],
  crashHub: [2, (world) => world.crashHub()],
  wait: [
    2,
    (world, n) => {
      // An agent that has lost an answer retries soon. Past ten minutes, only an idempotency key makes that safe.
      const isRetryDue = world.actions.some(({ answer, keyed }) => !answer && !keyed);
      vi.setSystemTime(Date.now() + pick(isRetryDue ? [1000, 35_000] : [1000, 35_000, 70_000, 700_000], n)!);
      world.sweep();
    },
  ],
};

const move = fc.record({
  name: fc.oneof(...Object.entries(MOVES).map(([name, [weight]]) => ({ weight, arbitrary: fc.constant(name) }))),
  n: fc.nat(29),
  // Without a breath, the next move falls between a change in memory and its commit.
  breathes: fc.nat(3).map((n) => n > 0),
});

/** The network heals, the person approves, and the agent follows every call to its end. */
async function heal(world: World) {
  world.disconnect();
  world.connect();
  for (
    let round = 0;
    round < 2000 && world.actions.some(({ answer }) => !answer || answer.status === 'pending');
    round++
  ) {
    for (const action of world.actions) world.ask(action);
    world.approve(0);
    flow(world);
    await world.breathe();
  }
  while (world.toDevice.length + world.writes.length + world.pageSteps.length > 0) {
    flow(world);
    await world.breathe();
  }
}

function staysRight(plant?: (hub: Hub) => void, onEnd?: (world: World) => void) {
  return fc.asyncProperty(fc.array(move, { minLength: 40, maxLength: 120, size: 'max' }), async (moves) => {
    const world = new World(plant);
    await world.start();
    try {
      for (const { name, n, breathes } of moves) {
        await MOVES[name]![1](world, n);
        if (breathes) await world.breathe();
      }
      await heal(world);
      for (const { target, answer } of world.actions) {
        const runs = world.executed.filter((each) => each === target).length;
        expect(runs, `${target} ran twice`).toBeLessThan(2);
        expect(answer?.status, `${target} never ended`).toMatch(/done|failed/);
        if (answer?.status === 'done') expect(runs, `${target} was reported done`).toBe(1);
        if (answer?.status === 'failed' && answer.code !== 'outcome_unknown')
          expect(runs, `${target} failed with ${answer.code}`).toBe(0);
      }
      expect(world.violations).toEqual([]);
      expect(world.hub.tickets.pending().map(({ record }) => record.name)).not.toContain('browser_click');
      expect(await world.chainIsIntact()).toBe(true);
      onEnd?.(world);
    } finally {
      await world.close();
    }
  });
}

beforeAll(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterAll(() => void vi.useRealTimers());

test(
  'no action runs twice or goes missing, whatever is dropped, delayed, duplicated or crashed',
  { timeout: 1_800_000 },
  async () => {
    const endings = new Set<string>();
    const noteEndings = ({ actions }: World) =>
      actions.forEach(({ answer }) => endings.add(answer?.status === 'failed' ? answer.code : 'done'));
    await fc.assert(staysRight(undefined, noteEndings), { seed: SEED, numRuns: RUNS, endOnFailure: true });
    expect([...endings].sort()).toEqual(expect.arrayContaining(['cancelled', 'done', 'expired', 'outcome_unknown']));
  },
);

test('the model catches a hub that sends an unanswered action again', async () => {
  const resendOnReconnect = (hub: Hub) =>
    void hub.connections.prependListener('live', () => {
      for (const { record } of hub.tickets.pending()) if (record.state === 'sent') record.state = 'queued';
    });
  const run = fc.assert(staysRight(resendOnReconnect), { seed: SEED, numRuns: RUNS, endOnFailure: true });
  await expect(run).rejects.toHaveProperty('cause.message', expect.stringContaining('ran twice'));
});
