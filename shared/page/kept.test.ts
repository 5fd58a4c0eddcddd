import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { howKept } from './kept.ts';

test.each([
  ['5551234', '(555) 123-4'],
  ['5551234', '+1 555 1234'],
  ['4242424242424242', '4242 4242 4242 4242'],
  ['1234', '$1,234.00'],
  ['1234.5', '1.234,50 €'],
  ['1234567', '12,34,567'],
  ['7', '07'],
  ['15032027', '15.03.2027'],
  ['ab12cd', 'AB12 CD'],
  ['Ber', 'Berlin'],
  ['', '(___) ___'],
])('%j has only been reformatted as %j', (typed, held) => {
  expect(howKept(typed, held, '')).toBe('reformatted');
});

test.each([
  ['12.50', '1250', ''],
  ['12.50', '1,250', ''],
  ['1250', '12.50', ''],
  ['-5', '5', ''],
  ['1', '10', ''],
  ['Anna', 'Anna Smith', 'Anna Smith'],
  ['abc', 'abcabc', ''],
  ['abcdef', 'abc', ''],
  ['', 'left', 'left'],
])('%j was not kept as %j', (typed, held, before) => {
  expect(howKept(typed, held, before)).toBe('refused');
});

test('an amount is kept in any local form, and no other amount passes for it', async () => {
  const cents = fc.integer({ min: -1e9, max: 1e9 }).filter(Boolean);
  const property = fc.property(cents, cents, fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'en-IN'), (a, b, locale) => {
    const shown = (amount: number) => (amount / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
    expect(howKept((a / 100).toFixed(2), shown(a), '')).not.toBe('refused');
    if (a !== b) expect(howKept((a / 100).toFixed(2), shown(b), '')).toBe('refused');
  });
  await fc.assert(property, { seed: 11 });
});
