// Searches 10,000 saved pages through MCP: node e2e/bench/archive-search.ts
import { globSync, readFileSync, rmSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { writeText } from '../../app/hub/archive/store/folders.ts';
import { ArchiveIndex } from '../../app/hub/archive/store/index-db.ts';
import { startPillion } from '../../app/start.ts';
import { connectAgent } from '../harness/agent.ts';
import { PYTHON_MANUAL } from '../harness/site.ts';
import { ROOT, scratchFolder } from '../harness/util.ts';
import { medianMs, round } from './measure.ts';

const [ARCHIVES, PAGES, CHARACTERS] = [20, 500, 10_000];
const QUERIES = [
  'marmalade',
  'asyncio',
  'lightweight data interchange format',
  'how to read a file line by line',
  'function returns',
  'python',
  'the',
  'it is the',
  'dictio',
];

const manual = globSync(join(PYTHON_MANUAL, '{library,reference,howto,tutorial,c-api}/*.html'))
  .map((path) =>
    readFileSync(path, 'utf8')
      .replace(/<[^>]*>/g, '')
      .replace(/\s+/g, ' '),
  )
  .join('\n');
const home = scratchFolder('search');
const index = new ArchiveIndex(home);
for (let archive = 0; archive < ARCHIVES; archive++) {
  const id = `archive-${archive}`;
  const pages = Array.from({ length: PAGES }, (_, page) => ({
    url: `https://s${page}.test/${id}`,
    title: id,
    files: ['text.txt'],
  }));
  index.add({ id, ticket: id, shared: true, createdAt: 0 } as never, pages as never);
  for (const page of index.pages(id)) {
    const start = (page.id * 104_729) % (manual.length - CHARACTERS);
    const text = manual.slice(start, start + CHARACTERS);
    writeText(join(index.folderOf(page), 'text.txt'), text);
    index.updatePages([page.id], {}, { text, origins: [] });
  }
}
index.store.close();

const pillion = await startPillion({ home, port: 0, packageRoot: ROOT, attendant: 'none' });
const agent = await connectAgent(await pillion.call('agent_add', { name: 'reader' }));
for (const query of QUERIES) {
  let hits = 0;
  const ms = await medianMs(
    async () => (hits = (await agent.ok('archive_search', { query })).split('\npage ').length - 1),
  );
  console.log({ query, hits, ms });
}
console.log({ pages: ARCHIVES * PAGES, load: round(loadavg()[0]!) });
await agent.close();
await pillion.close();
rmSync(home, { recursive: true });
