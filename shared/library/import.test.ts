import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportHtml, exportJson, type Backup, type BackupNode } from './backup.ts';
import { readBackup } from './import.ts';

const read = (text: string) => readBackup(new TextEncoder().encode(text));
const outline = ({ title, url, note, children }: BackupNode): unknown =>
  url ? [title, url] : { [note ? `${title}: ${note}` : title]: children!.map(outline) };

const CHROMIUM = `<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
    <DT><H3 ADD_DATE="1700000000" PERSONAL_TOOLBAR_FOLDER="true">Bar</H3>
    <DL><p>
        <DT><A HREF="https://a.example/?x=1&amp;y=2&copy=3" ADD_DATE="1700000000" ICON="data:image/png;base64,AAAA">Caf&eacute; &amp; Tom&#39;s</A>
        <DT><H3>Empty</H3>
        <DL><p>
        </DL><p>
        <DT><A HREF="javascript:alert(1)">Bookmarklet</A>
    </DL><p>
    <DT><A HREF="https://b.example">Zoë</A>
</DL><p>`;
const EXPECTED = {
  '': [{ Bar: [["Café & Tom's", 'https://a.example/?x=1&y=2&copy=3'], { Empty: [] }] }, ['Zoë', 'https://b.example/']],
};

test.each([
  ['as Chromium writes it', new TextEncoder().encode(CHROMIUM)],
  ['with CRLF and a byte order mark', new TextEncoder().encode(`\ufeff${CHROMIUM.replaceAll('\n', '\r\n')}`)],
  ['on one line', new TextEncoder().encode(CHROMIUM.replace(/\n\s*/g, ''))],
  ['in UTF-16', Buffer.from(`\ufeff${CHROMIUM}`, 'utf16le')],
  ['in the code page that it declares', Buffer.from(CHROMIUM.replace('UTF-8', 'windows-1252'), 'latin1')],
])('bookmarks HTML %s', (_, bytes) => {
  const { backup, leftOut } = readBackup(bytes);
  expect(outline(backup.tree)).toEqual(EXPECTED);
  expect(leftOut).toBe(1);
  expect(backup.tree.children![0]!.children![0]!.dateAdded).toBe(1_700_000_000_000);
});

test('Firefox’s descriptions, separators and queries, and Safari’s missing outer list', () => {
  const firefox = `<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><A HREF="place:sort=8">Most visited</A><HR>
    <DT><H3>Menu</H3>\n<DD>A note\n<DL><p><DT><A HREF="https://a.example/" TAGS="x">A</A>\n<DD>Not a title\n</DL><p></DL>`;
  expect(outline(read(firefox).backup.tree)).toEqual({ '': [{ 'Menu: A note': [['A', 'https://a.example/']] }] });
  const safari = `<!DOCTYPE NETSCAPE-Bookmark-file-1><HTML><H1>Bookmarks</H1><DT><H3 FOLDED>Favourites</H3><DL><p>
    <DT><A HREF="https://a.example/">A</A></DL><p><DT><A HREF="https://b.example/">B</A></HTML>`;
  expect(outline(read(safari).backup.tree)).toEqual({
    '': [{ Favourites: [['A', 'https://a.example/']] }, ['B', 'https://b.example/']],
  });
});

test('a backup under the older name keeps its sources', () => {
  const tree = { id: '7', title: 'Tab Librarian', children: [{ id: '8', title: 'A', url: 'https://a.example/' }] };
  const placements = {
    'https://a.example': { bookmarkId: '8', folderId: '7', source: 'llm', placedAt: 1_700_000_000_000 },
    broken: 1,
  };
  const { backup } = read(JSON.stringify({ format: 'ai-smart-tab-manager-backup', version: 1, tree, placements }));
  expect(backup.placements).toEqual({ 'https://a.example': { source: 'llm', placedAt: 1_700_000_000_000 } });
});

const json = (rest: object) => JSON.stringify({ format: 'tab-librarian-backup', version: 1, ...rest });
test.each([
  ['', 'empty'],
  ['title,url', 'neither'],
  ['<html><a href="https://a.example">A page</a>', 'neither'],
  ['PK\u0003\u0004', 'zip archive'],
  ['{"format": "tab-lib', 'not valid JSON'],
  ['{"roots": {}}', 'not a Tab Librarian backup'],
  [json({ version: 2 }), 'version 2'],
  [json({}), 'Its tree is damaged'],
  [
    json({ tree: { title: 'Root', children: [{ title: 'Work', children: [{ title: 'Lost' }] }] } }),
    'An entry in "Root/Work"',
  ],
  [CHROMIUM.slice(0, 420), 'cut short'],
  [`<DT><H3>x</H3><DL>`.repeat(40), 'nested'],
])('refuses %j, naming the cause', (text, cause) => expect(() => read(text)).toThrow(cause));

test('both exports read back as they were', async () => {
  const title = fc
    .string({ unit: fc.constantFrom(...'a<>&"\'/;#é字 '.split(''), '&amp;', '</A>', '😀') })
    .map((text) => text.trim());
  const bookmark = fc.record({
    title,
    url: fc
      .webUrl({ withQueryParameters: true })
      .filter((url) => URL.canParse(url))
      .map((url) => new URL(url).href),
  });
  const folder = (children: fc.Arbitrary<BackupNode>) =>
    fc.record({ title, note: title, children: fc.array(children, { maxLength: 4 }) });
  await fc.assert(
    fc.property(fc.array(fc.oneof(bookmark, folder(fc.oneof(bookmark, folder(bookmark))))), (children) => {
      const backup: Backup = { tree: { title: '', children }, placements: {}, removals: {} };
      for (const write of [exportJson, exportHtml])
        expect(outline(read(write(backup)).backup.tree)).toEqual(outline(backup.tree));
    }),
    { seed: 9, numRuns: 100 },
  );
});
