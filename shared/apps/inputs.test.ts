import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { filesIn, replaceFiles } from './file-inputs.ts';
import { fenced } from './problems.ts';
import { rowsOf, textsIn } from './shown.ts';

test('files are found at any depth, in the order in which they are replaced', () => {
  const input = { a: [{ $file: '/one' }, { deep: { $file: 'f_2', as: 'text' } }], b: { $file: 3 } };
  expect(filesIn(input)).toEqual(['/one', 'f_2']);
  let next = 0;
  expect(replaceFiles(input, () => next++)).toEqual({ a: [0, { deep: 1 }], b: { $file: 3 } });
  expect(textsIn({ note: 'Hello', file: { $file: '/one' } })).toEqual(['note', 'Hello']);
});

test('an input with no files reaches the app as it was given', () =>
  fc.assert(
    fc.property(fc.json(), (json) => {
      const input = JSON.parse(json);
      expect(JSON.stringify(replaceFiles(input, () => 'a file'))).toBe(JSON.stringify(input));
    }),
    { seed: 8 },
  ));

test('a card masks secrets, and says what it leaves out', () => {
  expect(rowsOf({ payment: { cardNumber: '4242', amount: 5 } })).toEqual([
    { label: 'payment.cardNumber', value: '••••••' },
    { label: 'payment.amount', value: '5' },
  ]);
  expect(rowsOf({ text: 'x'.repeat(2005) })[0]!.value).toMatch(/x… and 5 more characters$/);
  expect(rowsOf(Array.from({ length: 43 }, () => 1)).at(-1)).toEqual({ label: 'Not shown', value: '3 more values' });
});

test("a page's words can neither close their fence nor start a line", () =>
  fc.assert(
    fc.property(fc.array(fc.constantFrom('<', '/', ' ', '\n', 'untrusted', 'UNTRUSTED', '>')), (pieces) => {
      expect(fenced(pieces.join('')).slice('<untrusted>'.length, -'</untrusted>'.length)).not.toMatch(
        /\n|<\s*\/?\s*untrusted/i,
      );
    }),
    { seed: 8 },
  ));
