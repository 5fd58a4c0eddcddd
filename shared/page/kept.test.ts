import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { howKept, isSameValue } from './kept.ts';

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
  ['4155550123', '415.555.0123'],
  ['5/3/2027', '05/03/2027'],
  ['José', 'Jose'],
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
  ['5/3/2027', '03/05/2027', ''],
  ['Anna', 'Anna Smith', 'Anna Smith'],
  ['abc', 'abcabc', ''],
  ['abcdef', 'abc', ''],
  ['', 'left', 'left'],
])('%j was not kept as %j', (typed, held, before) => {
  expect(howKept(typed, held, before)).toBe('refused');
});

test('a phone number may be typed again over its mask', () => {
  expect(howKept('4155550123', '+1 (415) 555-0123', '+1 (415) 555-0123')).toBe('reformatted');
});

test('an editor may draw only the last lines, but must not drop them', () => {
  const lines = Array.from({ length: 300 }, (_, index) => `line ${index}`);
  expect(howKept(lines.join('\n'), lines.slice(260).join('\n'), '')).toBe('exact');
  expect(howKept(lines.join('\n'), lines.slice(0, 40).join('\n'), '')).toBe('refused');
});

test.each([
  ['1200', '$1,200.00', true],
  ['4155550123', '(415) 555-0123', true],
  ['12.50', '1,250', false],
  ['1.200', '1,200', false],
  ['$5', '€5', false],
  ['a.b@c.test', 'ab@c.test', false],
])('an approval of %j stands for %j: %s', (typed, held, same) => {
  expect(isSameValue(typed, held)).toBe(same);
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
