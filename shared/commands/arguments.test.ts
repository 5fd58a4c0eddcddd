import { expect, test } from 'vitest';
import { parseArguments } from './arguments.ts';

const on = { tab: 'laptop/1', target: 'e1' };

test.each([
  ['browser_select_option', { values: 'Oslo' }, { values: ['Oslo'] }],
  ['browser_select_option', { values: '2' }, { values: ['2'] }],
  ['browser_select_option', { values: [2027] }, { values: ['2027'] }],
  ['browser_select_option', { values: '["a", "b"]' }, { values: ['a', 'b'] }],
  ['browser_type', { text: 42, submit: 'false' }, { text: '42', submit: false }],
  ['browser_type', { text: '"true"' }, { text: '"true"' }],
  ['browser_scroll', { pixels: '300' }, { pixels: 300 }],
  ['browser_take_screenshot', { type: 'png' }, {}],
] as const)('%s takes %j', (name, given, meant) => {
  expect(parseArguments(name, { ...on, ...given })).toEqual({ ...on, ...meant });
});

test('fields may come as a string, with other spellings', () => {
  const fields = '[{"selector": "#city", "name": "City", "value": "Oslo"}]';
  expect(parseArguments('browser_fill_form', { tab: on.tab, fields }).fields).toEqual([
    { target: '#city', value: 'Oslo' },
  ]);
});

test.each([{ text: 12.5 }, { text: 2 ** 60 }, { text: true }, { text: 'a', submit: 'no' }])(
  'what could be meant in two ways is refused: %j',
  (given) => expect(() => parseArguments('browser_type', { ...on, ...given })).toThrow('browser_type takes'),
);
