import { Failure } from '../../../shared/failure.ts';
import { MODIFIERS, type Keystroke, type Modifier } from '../../../shared/page/act.ts';

const NAMED_KEYS: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

/** A US keyboard: each key's code, its legacy key code, and its characters without and with Shift. */
const CHARACTER_KEYS: [code: string, keyCode: number, characters: string][] = [
  ['Space', 32, '  '],
  ['Semicolon', 186, ';:'],
  ['Equal', 187, '=+'],
  ['Comma', 188, ',<'],
  ['Minus', 189, '-_'],
  ['Period', 190, '.>'],
  ['Slash', 191, '/?'],
  ['Backquote', 192, '`~'],
  ['BracketLeft', 219, '[{'],
  ['Backslash', 220, '\\|'],
  ['BracketRight', 221, ']}'],
  ['Quote', 222, `'"`],
  ...Array.from(')!@#$%^&*(', (shifted, digit): [string, number, string] => [
    `Digit${digit}`,
    48 + digit,
    `${digit}${shifted}`,
  ]),
  ...Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ', (letter, index): [string, number, string] => [
    `Key${letter}`,
    65 + index,
    letter.toLowerCase() + letter,
  ]),
];

export const IS_MAC = navigator.userAgent.includes('Macintosh');

const SPELLINGS = new Map<string, string>([
  ...Object.keys(NAMED_KEYS).map((name) => [name.toLowerCase(), name] as const),
  ...CHARACTER_KEYS.map(([code, , characters]) => [code.toLowerCase(), characters.charAt(0)] as const),
  ...Object.entries({
    controlormeta: IS_MAC ? 'Meta' : 'Control',
    ctrl: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    option: 'Alt',
    esc: 'Escape',
    return: 'Enter',
    numpadenter: 'Enter',
    '\n': 'Enter',
    '\r': 'Enter',
    '\t': 'Tab',
    del: 'Delete',
    left: 'ArrowLeft',
    up: 'ArrowUp',
    right: 'ArrowRight',
    down: 'ArrowDown',
  }),
]);

function unknownKey(name: string): Failure {
  return new Failure(
    'invalid_arguments',
    `"${name}" is no key. Use a name such as Enter, ArrowDown or Control+a; for text, use browser_type.`,
  );
}

/** In one fixed order, so that a chord has one spelling however the agent wrote it. */
export function parseModifiers(names: string[]): Modifier[] {
  const spelled = names.map((name) => {
    const modifier = MODIFIERS.find((known) => known === SPELLINGS.get(name.trim().toLowerCase()));
    if (!modifier) throw unknownKey(name);
    return modifier;
  });
  return MODIFIERS.filter((modifier) => spelled.includes(modifier));
}

/** The key that types a character. One that a US keyboard lacks has no code. */
export function strokeFor(character: string): Keystroke {
  const [code = '', keyCode = 0] = CHARACTER_KEYS.find(([, , characters]) => characters.includes(character)) ?? [];
  return { key: character, code, keyCode, text: character, modifiers: [] };
}

export function parseKey(chord: string): Keystroke {
  // The last character is never a separator, so that "+" and "Control++" work.
  const parts = chord.split(/\+(?!$)/);
  const last = parts.pop() ?? '';
  const modifiers = parseModifiers(parts);
  const name =
    SPELLINGS.get(last.toLowerCase()) ??
    SPELLINGS.get(last.replaceAll(/[\s_]/g, '').toLowerCase()) ??
    (last.trim() || last);
  const isShortcut = modifiers.some((modifier) => modifier !== 'Shift');
  const keyCode = Object.hasOwn(NAMED_KEYS, name) ? NAMED_KEYS[name] : undefined;
  if (keyCode) {
    const code = MODIFIERS.some((modifier) => modifier === name) ? `${name}Left` : name;
    return { key: name, code, keyCode, text: name === 'Enter' && !isShortcut ? '\r' : undefined, modifiers };
  }
  if (!/^.$/u.test(name)) throw unknownKey(last);
  const characters = CHARACTER_KEYS.find(([, , pair]) => pair.includes(name))?.[2];
  const unshifted = isShortcut ? name.toLowerCase() : name;
  const key = modifiers.includes('Shift') ? (characters?.charAt(1) ?? name) : unshifted;
  return { ...strokeFor(key), text: isShortcut ? undefined : key, modifiers };
}
