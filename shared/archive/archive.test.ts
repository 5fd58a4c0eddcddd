import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { overviewOf } from './overview.ts';
import { pageOfText } from './paging.ts';
import { inParallel } from './pool.ts';
import { snippetOf, wordsOf } from './words.ts';

const DAY = 24 * 3_600_000;

test('the parts of a text add up to it, and none splits a character', async () => {
  const text = fc
    .tuple(fc.string({ unit: 'grapheme', minLength: 1 }), fc.nat(9000))
    .map(([unit, times]) => unit.repeat(times));
  const property = fc.property(text, (whole) => {
    const parts = [pageOfText(whole, undefined)];
    for (let cursor; (cursor = parts.at(-1)!.cursor);) parts.push(pageOfText(whole, cursor));
    expect(parts.map((part) => part.text).join('') === whole).toBe(true);
    expect(parts.every((part) => part.text.isWellFormed())).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a snippet shows the phrase rather than the first of its words, whatever the accents', () => {
  const text = `Creme first. ${'Filler words here. '.repeat(40)}Then CRÈME, brûlée at last. ${'More. '.repeat(80)}`;
  expect(snippetOf(text, wordsOf('creme brulee'))).toMatch(/^….*CRÈME, brûlée at last.*…$/);
});

test('the overview tells duplicates from an app’s routes, and finds what is stale', () => {
  const tab = (url: string, days: number) => ({
    url,
    window: 1,
    asleep: false,
    pinned: false,
    lastAccessedAt: -days * DAY,
  });
  const tabs = [
    tab('https://www.a.test/x', 0),
    tab('https://www.a.test/x#top', 40),
    tab('https://a.test/#/one', 400),
    tab('https://a.test/#/two', 3),
  ];
  const { sites, duplicates, stale, ages } = overviewOf(tabs, 0);
  expect(sites).toEqual([{ label: 'a.test', tabs }]);
  expect(duplicates).toEqual([{ label: 'https://www.a.test/x', tabs: tabs.slice(0, 2) }]);
  expect(stale).toEqual([tabs[2], tabs[1]]);
  expect(ages.map((age) => age.tabs.length)).toEqual([1, 1, 0, 1, 1]);
});

test('a pool keeps to its width, and starts nothing after an error', async () => {
  const started: number[] = [];
  const working = inParallel([1, 2, 3, 4, 5], 2, async (item) => {
    started.push(item);
    await (item === 1 ? Promise.reject(new Error('first')) : new Promise((resolve) => setTimeout(resolve)));
  });
  await expect(working).rejects.toThrow('first');
  expect(started).toEqual([1, 2]);
});
