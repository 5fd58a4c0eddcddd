import * as fc from 'fast-check';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { AuditEvent, AuditFilter } from '../../../shared/console/audit.ts';
import { Changes } from '../changes.ts';
import { openDatabase } from '../store/database.ts';
import { MIGRATIONS } from '../store/migrations.ts';
import { Store } from '../store/store.ts';
import { verifyChain } from './chain.ts';
import { exportAudit } from './export.ts';
import { indexRows } from './indexing.ts';
import { AuditLog } from './log.ts';
import { queryActivity, queryAudit, queryChoices } from './query.ts';

let folder: string;
let store: Store;
let log: AuditLog;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2027, 0, 2, 12) });
  folder = mkdtempSync(join(tmpdir(), 'pillion-audit-'));
  store = new Store(openDatabase(join(folder, 'pillion.db'), MIGRATIONS));
  log = new AuditLog(store, new Changes());
});
afterEach(() => {
  vi.useRealTimers();
  store.close();
  rmSync(folder, { recursive: true });
});

const write = (...events: Partial<AuditEvent>[]) =>
  store.commitNow(() => events.forEach((event) => log.append({ kind: 'request', summary: 'Click', ...event })));
const many = (count: number) => write(...Array.from({ length: count }, () => ({})));
const found = (filter: AuditFilter) => queryAudit(store, { ...filter, limit: 10 }).map(({ id }) => id);

test('the log refuses edits', () => {
  many(3);
  expect(() => store.run("UPDATE audit SET event = '{}'")).toThrow('append-only');
  expect(() => store.run('DELETE FROM audit WHERE id = 2')).toThrow('append-only');
});

test.each([
  ["UPDATE audit SET event = replace(event, 'Click', 'Look') WHERE id = 700", 700],
  ['UPDATE audit SET at = at + 1 WHERE id = 3', 3],
  ['DELETE FROM audit WHERE id = 1', 1],
  ['DELETE FROM audit WHERE id = 501', 501],
  ['DELETE FROM audit WHERE id > 1100', 1101],
])('%s is found, also after more rows are added', async (tampering, brokenAt) => {
  many(1200);
  expect(await verifyChain(store)).toMatchObject({ intact: true, rows: 1200 });
  store.db.exec(`DROP TRIGGER audit_no_update; DROP TRIGGER audit_no_delete; ${tampering}`);
  expect(await verifyChain(store)).toMatchObject({ intact: false, brokenAt });
  many(2);
  expect(await verifyChain(store)).toMatchObject({ intact: false, brokenAt });
});

test('retention keeps the chain verifiable, and says what it removed', async () => {
  many(1100);
  vi.setSystemTime(Date.now() + 1000);
  write({ summary: 'Kept' });
  await log.prune(Date.now());
  await store.commit(() => undefined);
  expect(queryAudit(store, { limit: 9 }).map(({ summary }) => summary)).toEqual([
    'Retention removed the 1100 oldest rows',
    'Kept',
  ]);
  expect(found({ search: 'click' })).toEqual([]);
  expect(await verifyChain(store)).toMatchObject({ intact: true, rows: 2 });
});

test.each([0, 100])('search and filters combine, with %i later rows to bring the index up', (later) => {
  write(
    { summary: 'Click "Löschen"', agent: 'ann', site: 'shop.test', outcome: 'allowed' },
    { summary: 'Click "注文を確定する"', agent: 'ann 2', site: 'my.shop.test', outcome: 'denied' },
  );
  vi.setSystemTime(Date.now() + 1000);
  write({ kind: 'result', summary: 'Type', agent: 'ann', detail: { effects: ['POST shop.test/orders'] } });
  write(...Array.from({ length: later }, () => ({ kind: 'stop' as const, summary: 'Stop' })));
  expect(found({ search: 'LOSCH' })).toEqual([1]);
  expect(found({ search: '確定' })).toEqual([2]);
  expect(found({ search: 'shop.test/ord' })).toEqual([3]);
  expect(found({ agent: 'ann' })).toEqual([3, 1]);
  expect(found({ site: 'shop.test', search: 'click' })).toEqual([2, 1]);
  expect(found({ site: 'https://My.shop.test/basket' })).toEqual([2]);
  expect(found({ problems: true })).toEqual([2]);
  expect([found({ since: Date.now(), kind: 'result' }), found({ until: Date.now() - 1, agent: 'ann' })]).toEqual([
    [3],
    [1],
  ]);
  expect(queryActivity(store, 2)).toMatchObject([{ calls: 0 }, { calls: 2, problems: 1 }]);
});

test.each([0, 100])('filters offer what the log holds, with %i later rows to bring the index up', async (later) => {
  write({ site: 'gone.example', tool: 'browser_drag' });
  vi.setSystemTime(Date.now() + 1000);
  await log.prune(Date.now());
  write(
    { site: 'www.shop.co.uk', tool: 'browser_click', agent: 'Zoë' },
    { site: 'docs.python.org', tool: 'browser_read' },
    { site: '10.0.0.1', tool: 'browser_click' },
    { site: 'hosted:notes' },
  );
  many(later);
  const sites = queryChoices(store, 'site', '');
  expect(sites).toEqual(['10.0.0.1', 'docs.python.org', 'hosted:notes', 'python.org', 'shop.co.uk']);
  for (const site of sites) expect(found({ site })).toHaveLength(1);
  expect(
    ['Py', '10.', 'www.sh', 'https://shop.co.uk/x'].flatMap((start) => queryChoices(store, 'site', start)),
  ).toEqual(['python.org', '10.0.0.1', 'shop.co.uk', 'shop.co.uk']);
  expect(queryChoices(store, 'tool', '')).toEqual(['browser_click', 'browser_read']);
  expect(queryChoices(store, 'agent', '')).toEqual(['Zoë']);
});

test('any text is a valid search, and finds the row that holds it', () => {
  const property = fc.property(
    fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"', 'a OR', 'NEAR(', '*', 'x:y')),
    (summary) => {
      write({ summary });
      const [id] = found({});
      expect(found({ search: summary })[0]).toBe(id);
      store.commitNow(() => indexRows(store));
      expect(found({ search: summary })[0]).toBe(id);
    },
  );
  return fc.assert(property, { seed: 7, numRuns: 300 });
});

test('tokens and card numbers stay out', () => {
  write({
    summary: 'Type 4111 1111 1111 1111',
    detail: { url: 'https://al:hunter2@site.test/?access_token=s3cr3tT0kenValue' },
  });
  expect(JSON.stringify(queryAudit(store, { limit: 1 }))).not.toMatch(/4111 1111|hunter2|s3cr3t/);
  expect(found({ search: 'hunter2' })).toEqual([]);
});

test('exports hold every row, and cells stay text in a spreadsheet', async () => {
  write({ summary: '=HYPERLINK("x")' }, { summary: '@a,\nb' });
  many(1000);
  const exported = async (format: 'csv' | 'jsonl') => {
    const stream = new PassThrough();
    return (await Promise.all([text(stream), exportAudit(store, {}, format, stream)]))[0];
  };
  expect(
    (await exported('jsonl'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual(Array.from({ length: 1002 }, (_, index) => index + 1));
  const csv = await exported('csv');
  expect(csv).toContain(`"'=HYPERLINK(""x"")"`);
  expect(csv).toContain(`"'@a,\nb"`);
  expect(csv.split('\r\n')).toHaveLength(1004);
});
