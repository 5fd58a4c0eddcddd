import { expect, test } from 'vitest';
import type { AuditEvent } from '../../../shared/console/audit.ts';
import { latestOfEach } from './live.ts';

test('a command takes one line, and its effects and other rows keep theirs', () => {
  const events: Omit<AuditEvent, 'summary'>[] = [
    { kind: 'request', outcome: 'allowed', ticket: 't_a' },
    { kind: 'approval', outcome: 'asked', ticket: 't_a' },
    { kind: 'request', outcome: 'stopped' },
    { kind: 'approval', outcome: 'approved', ticket: 't_a' },
    { kind: 'result', outcome: 'ok', ticket: 't_a' },
    { kind: 'effect', ticket: 't_a' },
    { kind: 'request', outcome: 'allowed', ticket: 't_b' },
  ];
  const rows = events.map((event, id) => ({ ...event, id, at: id, summary: '', hash: '' })).toReversed();
  expect(latestOfEach(rows).map(({ id, wasApproved }) => [id, wasApproved])).toEqual([
    [6, false],
    [5, false],
    [4, true],
    [2, false],
  ]);
});
