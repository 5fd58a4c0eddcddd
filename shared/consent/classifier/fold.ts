import letters from './letters.json' with { type: 'json' };

const STANDS_FOR = new Map(
  Object.values(letters).flatMap(({ from, to }) => Array.from(from, (letter, index) => [letter, to.charAt(index)])),
);
const DIGIT_LETTERS: Record<string, string> = { 0: 'o', 1: 'l', 3: 'e' };
/** One decision reads the same dialog several times. */
const recent = new Map<string, string>();
const ASCII = /^[ -~]*$/;

/** One spelling for each letter: no accents, invisible characters or look-alikes. Case and punctuation stay. */
export function plainLetters(text: string): string {
  if (ASCII.test(text)) return text;
  return (
    text
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, '')
      // Japanese voicing marks are part of the letter.
      .normalize('NFC')
      .replace(/[^ -~]/g, (letter) => STANDS_FOR.get(letter) ?? letter)
      .replace(/ß|ẞ/g, 'ss')
  );
}

/** Lower-case words with single spaces between them. */
export function fold(text: string): string {
  if (recent.size > 32) recent.clear();
  const folded = recent.get(text) ?? foldAfresh(text);
  recent.set(text, folded);
  return folded;
}

function foldAfresh(text: string): string {
  return plainLetters(text)
    .replace(/(?<=[a-z])I(?=[a-z])/g, 'l')
    .toLowerCase()
    .replace(/(?<=[a-z])[013](?=[a-z])/g, (digit) => DIGIT_LETTERS[digit] ?? digit)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .replace(/^\p{L}(?: \p{L})+$/u, (spaced) => spaced.replaceAll(' ', ''));
}

/** The words in an identifier, a class list or a path. */
export function foldMarkup(text: string): string {
  return fold(text.replace(/([a-z])([A-Z\d])/g, '$1 $2'));
}
