import { expect, onTestFinished, test, vi } from 'vitest';
import { firstMomentOf, lastMomentOf, localTime } from './dates.ts';

test('a day is the whole local day, and a time reads back as it was shown', () => {
  vi.stubEnv('TZ', 'America/New_York');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(firstMomentOf('2027-01-31')).toBe(Date.parse('2027-01-31T05:00Z'));
  expect(lastMomentOf('2027-01-31')).toBe(Date.parse('2027-02-01T05:00Z') - 1);
  expect(lastMomentOf('2027-01-31T14:00Z')).toBe(Date.parse('2027-01-31T14:00Z'));
  expect(localTime(firstMomentOf('2027-01-31 14:00:05'))).toBe('2027-01-31 14:00:05');
});

test.each(['2027-02-31', '01/02/2027', 'yesterday', '2027-01-31T25:00'])('%s is refused', (typed) => {
  expect(() => firstMomentOf(typed)).toThrow('is not a date');
});
