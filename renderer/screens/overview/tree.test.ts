import { expect, test } from 'vitest';
import { flatten, openAtFirst } from './tree.ts';

const tab = (handle, windowId, title, more = {}) => ({ handle, windowId, title, url: 'https://a.test/', ...more });
const branches: any = [
  {
    device: { id: 'laptop' },
    tabs: [
      tab('laptop/1', 7, 'Café menu'),
      tab('laptop/2', 7, 'Mail'),
      tab('laptop/3', 9, 'Docs', { holder: 'Codex' }),
    ],
  },
  { device: { id: 'phone' }, tabs: [tab('phone/1', 7, 'Lunch menu')] },
];
const keys = (search, isOpen = (_key) => true) =>
  flatten(branches, search, isOpen)
    .map(({ key }) => key)
    .join(' ');

test('lists devices, windows and tabs in order, without what is folded', () => {
  expect(keys('')).toBe('laptop laptop:7 laptop/1 laptop/2 laptop:9 laptop/3 phone phone:7 phone/1');
  expect(keys('', (key) => key !== 'laptop:7' && key !== 'phone')).toBe('laptop laptop:7 laptop:9 laptop/3 phone');
});

test('a search ignores case, accents, word order and folding', () => {
  expect(keys('MENU  cafe', () => false)).toBe('laptop laptop:7 laptop/1');
  expect(keys('nothing')).toBe('');
});

test('a window keeps its number in a search', () => {
  expect(flatten(branches, 'codex', () => true)[1]).toMatchObject({ kind: 'window', number: 2, tabs: 1 });
});

test('a large fleet starts mostly folded', () => {
  const devices: any = [5000, 1000, 3].map((tabs, id) => ({ id: `d${id}`, tabs }));
  expect([...openAtFirst(devices)]).toEqual(['d0']);
  expect([...openAtFirst(devices.toReversed())]).toEqual(['d2', 'd1']);
});
