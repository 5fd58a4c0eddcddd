import { expect, test } from 'vitest';
import { isSnapshotDue, retained, stillOffered } from './retention.ts';

const MINUTE = 60_000;
const every = (minutes: number, length: number) =>
  Array.from({ length }, (_, n) => ({
    at: -n * minutes * MINUTE,
    reason: '',
    bookmarks: 0,
    url: '',
    title: '',
    folder: '',
  }));

test('snapshots are due every three hours, and kept for seven days, eighty at most', () => {
  expect([179, 180].map((minutes) => isSnapshotDue(every(1, 1), minutes * MINUTE))).toEqual([false, true]);
  expect(retained(every(24 * 60, 20), 1)).toHaveLength(7);
  expect(retained(every(1, 100), 0)).toHaveLength(80);
});

test('five closed tabs are offered, for ten minutes', () => {
  expect(stillOffered(every(1, 9), 0)).toHaveLength(5);
  expect(stillOffered(every(4, 9), 0)).toHaveLength(3);
});
