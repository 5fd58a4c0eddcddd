import * as fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { LEAST_COST, costOf } from './cost.ts';

const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => String.fromCodePoint(from + index));
const ALPHABETS = {
  letters: range(97, 122),
  capitals: range(65, 90),
  words: [...range(97, 122), ' ', ' ', ' ', ' ', ' '],
  syllables: 'bdklmnprst'.split('').flatMap((consonant) => 'aeiou'.split('').map((vowel) => consonant + vowel)),
  hex: '0123456789abcdef'.split(''),
  numbers: '0123456789 ,.'.split(''),
  ascii: range(32, 126),
  accented: range(0xa1, 0x24f),
  greek: range(0x391, 0x3c9),
  cyrillic: range(0x410, 0x44f),
  arabic: range(0x621, 0x64a),
  indic: range(0x905, 0xe5b),
  kana: range(0x3041, 0x30ff),
  ideographs: range(0x4e00, 0x9fff),
  hangul: range(0xac00, 0xd7a3),
  emoji: range(0x1f300, 0x1f64f),
};

test.each(Object.entries(ALPHABETS))('random %s cost no more than the estimate', async (_, alphabet) => {
  const texts = fc.array(fc.noBias(fc.nat(alphabet.length - 1)), { minLength: 1000, maxLength: 1000 });
  await fc.assert(
    fc.property(texts, (picks) => {
      const text = picks.map((pick) => alphabet[pick]).join('');
      expect(countTokens(text) / costOf(text)).toBeLessThanOrEqual(1);
      expect(costOf(text)).toBeGreaterThanOrEqual(text.length * LEAST_COST);
    }),
    { seed: 1, numRuns: 5, endOnFailure: true },
  );
});
