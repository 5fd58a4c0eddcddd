import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plain } from './plain.ts';

test('shows the characters that would reorder or hide text', () => {
  expect(plain('Pay \u202e00.01$\u202c')).toBe('Pay \ufffd00.01$\ufffd');
  expect(plain('a\u2066b\u001b[2Jc\u{e0041}')).toBe('a\ufffdb\ufffd[2Jc\ufffd');
});

test('blank lines cannot push text out of sight', () => {
  expect(plain(`Total $1${' \r\n\u200b\u2028'.repeat(200)}plus $900`)).toBe('Total $1\n\nplus $900');
});

test.each(['שלום עולם', 'می\u200cخواهم', '👩\u200d💻 café', '注文を確定する', '<b>a</b>\n\tb'])(
  'leaves %j alone',
  (text) => {
    expect(plain(text)).toBe(text);
  },
);

test('no direction control survives, and a second pass changes nothing', async () => {
  const unit = fc.oneof(
    fc.constantFrom(...'\u202a\u202e\u2067\u200f\r\n \0'.split('')),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(plain(text)).not.toMatch(/\p{Bidi_Control}/u);
      expect(plain(plain(text))).toBe(plain(text));
    }),
    { seed: 1 },
  );
});
