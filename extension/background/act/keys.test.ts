import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKey } from './keys.ts';

test.each([
  ['enter', { key: 'Enter', keyCode: 13, text: '\r', modifiers: [] }],
  ['\n', { key: 'Enter' }],
  ['Page_Down', { key: 'PageDown' }],
  ['Arrow Up', { key: 'ArrowUp' }],
  ['_', { key: '_' }],
  ['Space', { key: ' ', code: 'Space', text: ' ' }],
  ['shift + ctrl + V', { key: 'V', code: 'KeyV', text: undefined, modifiers: ['Control', 'Shift'] }],
  ['Control+A', { key: 'a', modifiers: ['Control'] }],
  ['Control++', { key: '+', code: 'Equal', modifiers: ['Control'] }],
  ['Shift+Digit3', { key: '#', text: '#' }],
  [' ', { code: 'Space' }],
  ['é', { key: 'é', code: '', text: 'é' }],
])('reads %j', (chord, stroke) => expect(parseKey(chord)).toMatchObject(stroke));

test.each(['hello', 'Hyper+a', 'Control+', 'constructor', 'Paste'])('refuses %j by name', (chord) => {
  expect(() => parseKey(chord)).toThrow(/is no key/);
});

test('a chord has one spelling, whatever the order and case of its modifiers', async () => {
  const modifiers = fc.shuffledSubarray(['ctrl', 'META', 'Alt', 'shift']);
  await fc.assert(
    fc.property(modifiers, fc.constantFrom('v', 'KeyV', 'Insert', 'Enter'), (names, key) => {
      const sorted = names.map((name) => name.toUpperCase()).toSorted();
      expect(parseKey([...names, key].join('+'))).toEqual(parseKey([...sorted, key.toLowerCase()].join('+')));
    }),
    { seed: 1 },
  );
});
