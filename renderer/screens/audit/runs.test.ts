import { expect, test } from 'vitest';
import { runsOf } from './runs.ts';

const log = (...rows) =>
  rows
    .map(([minute, agent, ticket, kind, outcome], id) => ({
      id,
      at: minute * 60_000,
      agent,
      ticket,
      kind,
      outcome,
      summary: '',
      hash: '',
    }))
    .toReversed();

test('tells each command once, with its approval and its end', () => {
  const [run, ...others] = runsOf(
    log(
      [0, 'a', 't1', 'request', 'allowed'],
      [0, 'a', 't1', 'approval', 'asked'],
      [1, 'a', undefined, 'settings'],
      [2, 'a', 't1', 'approval', 'approved'],
      [2, 'a', 't1', 'result', 'ok'],
      [3, 'a', 't1', 'effect'],
    ),
  );
  expect(others).toEqual([]);
  expect(run.steps).toMatchObject([{ first: { kind: 'request' }, last: { outcome: 'ok' }, approval: 'approved' }]);
});

test('keeps agents apart, and starts a new run after five quiet minutes', () => {
  const runs = runsOf(
    log([0, 'a', 't1', 'request'], [1, 'b', 't2', 'request'], [4, 'a', 't3', 'request'], [10, 'a', 't4', 'request']),
  );
  expect(runs.map(({ steps }) => steps.map(({ first }) => first.ticket))).toEqual([['t4'], ['t2'], ['t1', 't3']]);
});
