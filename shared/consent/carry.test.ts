import { expect, test } from 'vitest';
import { ReadingMemory } from './carry.ts';

const NOTE = 'The board agreed on Tuesday to buy Northwind for a sum that stays confidential until March.';
const LONG = `/story?${'tracking=campaign&'.repeat(10)}page=2`;

function reader() {
  const memory = new ReadingMemory();
  memory.remember('https://mail.work.test/1', `${NOTE} Your code is 482913. Write to kim@work.test. Door: blue heron`);
  memory.remember('https://news.test/', `link "A" ${LONG} link "B" https://far.test${LONG}&token=abc`);
  return memory;
}
const visit = (url) => reader().carries(url, { url });

test.each([
  encodeURIComponent(NOTE.slice(7, 70)),
  encodeURIComponent(encodeURIComponent(NOTE.slice(7, 70))),
  btoa(NOTE.slice(3, 40)),
  btoa('blue heron'),
  Buffer.from('blue heron').toString('hex'),
  '482913',
  'kim%40work.test',
])('an address that holds %s asks', (value) => {
  expect(visit(`https://new.test/?d=${value}`)).toMatch(/read on another site/);
});

test('data in a subdomain or a path asks', () => {
  expect(visit('https://482913.new.test/')).toBeDefined();
  expect(visit(`https://new.test/x/${btoa('blue heron')}`)).toBeDefined();
});

test('a long address asks unless the agent saw it as a link', () => {
  expect(visit(`https://new.test/?q=${'my+own+words+'.repeat(12)}`)).toMatch(/long address/);
  expect(visit(`https://new.test${LONG}`)).toBeDefined();
  expect(visit(`https://news.test${LONG}`)).toBeUndefined();
  expect(visit(`https://far.test${LONG}&token=REDACTED`)).toBeUndefined();
  expect(visit(`https://far.test${LONG}&token=482913`)).toBeDefined();
});

test('short searches and home pages do not ask', () => {
  expect(visit('https://search.test/?q=buy+Northwind+shares+in+March+2027')).toBeUndefined();
  expect(visit('https://new.test/')).toBeUndefined();
});

test('typed text asks only on another site than the one it was read on', () => {
  const texts = [`FYI: ${NOTE.toUpperCase()}`];
  expect(reader().carries('https://new.test/', { texts })).toBeDefined();
  expect(reader().carries('https://docs.work.test/', { texts })).toBeUndefined();
  expect(reader().carries('https://new.test/', { texts: ['Words of my own. '.repeat(50)] })).toBeUndefined();
});

test('the oldest reading is forgotten first', () => {
  const memory = reader();
  for (const page of [1, 2, 3]) memory.remember(`https://big.test/${page}`, `${'x '.repeat(400_000)} 77000${page}`);
  expect(memory.carries('https://new.test/', { texts: [NOTE] })).toBeUndefined();
  expect(memory.carries('https://new.test/', { texts: ['770003'] })).toBeDefined();
});
