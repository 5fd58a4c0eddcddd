import type { Readback } from './act.ts';

const NUMBER = /^[-−]?\d[\d.,]*$/;

function spaced(text: string): string {
  return text.replaceAll(/[\s\u200b\ufeff]+/g, ' ').trim();
}

function bare(text: string): string {
  return text.replaceAll(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

/** What an amount may mean, with a point or a comma for its decimals. None, for a text that is no amount. */
function amountsIn(text: string): number[] {
  const digits = text.replaceAll(/[\p{Sc}\s'’%]/gu, '');
  if (!NUMBER.test(digits)) return [];
  const readings = [
    digits.replaceAll(/,(?=\d{2,3}[.,]|\d{3}$)/g, ''),
    digits.replaceAll(/\.(?=\d{3}(?:[.,]|$))/g, '').replace(',', '.'),
  ];
  return readings.map((reading) => Number(reading.replace('−', '-'))).filter((amount) => !Number.isNaN(amount));
}

/** Whether a field that held `before` has kept the `typed` text, if it now holds `held`. */
export function howKept(typed: string, held: string, before: string): Readback['state'] {
  if (spaced(held) === spaced(typed)) return 'exact';
  // Punctuation is no ornament in a number: 12.50 is not 1250.
  const [wanted, got] = [amountsIn(typed), amountsIn(held)];
  if (wanted.length > 0 && got.length > 0) return wanted.some((one) => got.includes(one)) ? 'reformatted' : 'refused';
  if (bare(held) === bare(typed)) return 'reformatted';
  // Masks add to the start, and completion to the end. Text that was doubled, cut or put back is another matter.
  const isExtended = bare(typed) !== '' && bare(held).split(bare(typed)).length === 2;
  return isExtended && held !== before ? 'reformatted' : 'refused';
}
