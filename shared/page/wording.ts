/** A closing quote or one of its look-alikes, then something shaped like a ref. */
const REF_AFTER_QUOTE = /(["'`´ʺ˝ˮ״‘-‟′-‷«»〃〝-〟＂＇]\s*)(?=(?:f\d+)?e\d)/g;
const CURSOR = /cursor=(?=\S+$)/gm;
/** Control characters, direction overrides, and the invisible ones that can carry a message or split a word. */
const UNPRINTABLE =
  // oxlint-disable-next-line no-control-regex, no-misleading-character-class
  /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ue000-\uf8ff\ufeff]|\udb40[\udc00-\uddef]/g;

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '');
}

export function singleSpaced(text: string): string {
  return text.replace(/\s\s+|[^\S ]/g, ' ');
}

export function oneLine(text: string): string {
  return singleSpaced(printable(text)).trim();
}

/** Puts a backslash into page text that would pass for a control or a cursor. */
export function defused(text: string): string {
  return text.replace(REF_AFTER_QUOTE, '$1\\').replace(CURSOR, 'cursor\\=');
}

/** Our own remarks start a line with a square bracket and a capital, so page text may not. */
export function defusedLine(line: string): string {
  return line.replace(/^\s*(?=\[\s*[A-Z])/, '$&\\');
}

export function quoted(text: string): string {
  return `"${defused(text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')).replace(/^(?=\s*(?:f\d+)?e\d)/, '\\')}"`;
}

export function shortened(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** For comparing what an agent typed with what a page shows. */
export function folded(text: string): string {
  return oneLine(text.normalize('NFKD').replace(/[\u0300-\u036f]/g, ''))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .toLowerCase();
}
