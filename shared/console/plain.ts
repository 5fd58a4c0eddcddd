/** Joiners stay: Persian, Indic scripts and emoji are spelled with them, and they reorder nothing. */
const UNSEEN = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu;
const LINE_BREAK = /\r\n?|[\u0085\u2028\u2029]/g;
const SOFT_MARKS = /[\u00ad\u061c\u200b\u200e\u200f\ufeff]/g;

/**
 * Makes a page's or an agent's text safe to show to the person. Characters that reorder or hide text become visible,
 * and blank lines cannot push the rest out of sight.
 */
export function plain(text: string): string {
  return text
    .replace(LINE_BREAK, '\n')
    .replace(SOFT_MARKS, '')
    .replace(UNSEEN, '\ufffd')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
