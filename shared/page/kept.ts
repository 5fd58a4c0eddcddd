import type { Readback } from './act.ts';

const POINT_AMOUNT = /^-?(\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?$/;
const COMMA_AMOUNT = /^-?(\d+|\d{1,3}(\.\d{3})+)(,\d*)?$/;
/** An editor that draws only the lines in view still draws this many. */
const DRAWN_LINES = 10;

function spaced(text: string): string {
  return text.replaceAll(/[\s\u200b\ufeff]+/g, ' ').trim();
}

function bare(text: string): string {
  return text
    .normalize('NFKD')
    .replaceAll(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

/** The parts of a date or a time, without the zeros that pad them. */
function unpadded(text: string): string {
  return text
    .replaceAll(/[^\p{L}\p{N}]+/gu, ' ')
    .replaceAll(/\b0(?=\d\b)/g, '')
    .trim();
}

/** What an amount may mean, with a point or a comma for its decimals. None, for a text that is no amount. */
function amountsIn(text: string): number[] {
  const digits = text.replaceAll(/[\p{Sc}\s'’%]/gu, '').replace('−', '-');
  return [
    ...(POINT_AMOUNT.test(digits) ? [digits.replaceAll(',', '')] : []),
    ...(COMMA_AMOUNT.test(digits) ? [digits.replaceAll('.', '').replace(',', '.')] : []),
  ].map(Number);
}

/** Whether `held` is `typed` but for spaces, or a mask's way of writing the same number. */
export function isSameValue(typed: string, held: string): boolean {
  if (typed.replaceAll(/\s/g, '') === held.replaceAll(/\s/g, '')) return true;
  const [amount, ...others] = amountsIn(typed);
  // 1.200 may be read in two ways, so no other spelling is sure to mean what it did.
  if (amount === undefined || others.some((one) => one !== amount)) return false;
  const signs = typed.match(/[\p{Sc}%]/gu) ?? [];
  const got = amountsIn(held);
  if (got.length > 0) return got.includes(amount) && signs.every((sign) => held.includes(sign));
  return /^\d{7,}$/.test(typed) && held.replaceAll(/[\s()./-]/g, '') === typed;
}

/** Whether a field that held `before` has kept the `typed` text, if it now holds `held`. */
export function howKept(typed: string, held: string, before: string): Readback['state'] {
  if (spaced(held) === spaced(typed)) return 'exact';
  // A code editor draws only the lines around its caret. A text that was cut would have lost its end.
  if (held.trim().split('\n').length >= DRAWN_LINES && spaced(typed).endsWith(spaced(held))) return 'exact';
  // Punctuation is no ornament in a number: 12.50 is not 1250.
  const [wanted, got] = [amountsIn(typed), amountsIn(held)];
  if (wanted.length > 0 && got.length > 0) return wanted.some((one) => got.includes(one)) ? 'reformatted' : 'refused';
  if (bare(held) === bare(typed) || unpadded(held) === unpadded(typed)) return 'reformatted';
  // Masks add to the start, and completion to the end. Text that was doubled, cut or put back is another matter.
  const [start = '', end, doubled] = bare(typed) === '' ? [] : bare(held).split(bare(typed));
  if (end === undefined || doubled !== undefined) return 'refused';
  const addsCountryCode = held.startsWith('+') && /^\d{1,3}$/.test(start) && end === '';
  return held !== before || addsCountryCode ? 'reformatted' : 'refused';
}
