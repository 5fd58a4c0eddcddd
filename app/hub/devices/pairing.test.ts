import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LIMITS, TIMES } from '../../../shared/limits.ts';
import { PairingCodes } from './pairing.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const phone = () => ({ name: 'phone' });

test('an expired code pairs only after it is renewed, and only once', () => {
  const codes = new PairingCodes();
  const { code } = codes.start();
  vi.advanceTimersByTime(TIMES.pairingCode);
  expect(codes.peek(code)).toEqual({ state: 'expired' });
  expect(() => codes.redeem(code, phone)).toThrow('expired');

  expect(codes.renew(code).code).toBe(code);
  codes.redeem(code, phone);
  expect(codes.peek(code)).toEqual({ state: 'paired', device: 'phone' });
  expect(codes.renew(code).code).not.toBe(code);
  expect(() => codes.redeem(code, phone)).toThrow('was used');
});

test('renewal never adopts a code that the hub did not make', () => {
  const codes = new PairingCodes();
  codes.renew('chosen');
  expect(codes.status('chosen')).toEqual({ state: 'unknown' });
});

test('the status page is no way round the limit on guesses, and cannot hold up a pairing', () => {
  const codes = new PairingCodes();
  const { code } = codes.start();
  for (let guess = 0; guess < LIMITS.pairingGuessesPerMinute; guess++) codes.peek(`guess-${guess}`);
  expect(codes.peek(code)).toBeUndefined();
  expect(codes.redeem(code, phone).name).toBe('phone');
});
