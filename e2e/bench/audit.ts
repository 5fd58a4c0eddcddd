// Searches a log of a million rows, written through the real code.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { verifyChain } from '../../app/hub/audit/chain.ts';
import { AuditLog } from '../../app/hub/audit/log.ts';
import { queryAudit, queryChoices } from '../../app/hub/audit/query.ts';
import { Changes } from '../../app/hub/changes.ts';
import { openDatabase } from '../../app/hub/store/database.ts';
import { MIGRATIONS } from '../../app/hub/store/migrations.ts';
import { Store } from '../../app/hub/store/store.ts';
import type { AuditFilter } from '../../shared/console/audit.ts';
import { scratchFolder } from '../harness/util.ts';
import { medianMs, timed } from './measure.ts';

const ROWS = Number(process.argv[2] ?? 1_000_000);
const TOOLS = ['click', 'snapshot', 'type', 'navigate', 'read', 'find', 'tabs'];

const home = process.argv[3] ?? scratchFolder('audit');
const store = new Store(openDatabase(join(home, 'pillion.db'), MIGRATIONS));
const log = new AuditLog(store, new Changes());
for (let first = 0; first < ROWS; first += 5000) {
  store.commitNow(() => {
    for (let row = first; row < first + 5000; row++) {
      const call = row >> 1;
      const outcome = row % 2 === 0 ? 'allowed' : call % 400 === 0 ? 'stale_ref' : 'ok';
      const about = {
        agent: `agent-${call % 7}`,
        device: `laptop-${call % 3}`,
        tab: `laptop-${call % 3}/${call % 5000}`,
        site: `site${call % 300}.test`,
      };
      const summary = `Click a button: "Item ${((call * 7919) % 50_000).toString(36)}"`;
      log.append({
        kind: row % 2 ? 'result' : 'request',
        outcome,
        summary,
        ticket: `t_${(call * 104_729).toString(36)}`,
        tool: `browser_${TOOLS[call % 7]}`,
        ...about,
      });
    }
  });
}

const FILTERS: AuditFilter[] = [
  {},
  { search: 'c' },
  { search: 'cli' },
  { search: 'click' },
  { search: 'click button item' },
  { search: 'site217.test stale' },
  { search: 'nowhere' },
  { search: 'browser', agent: 'agent-3', problems: true },
  { agent: 'agent-1', tool: 'browser_click' },
  { site: 'site217.test', tool: 'browser_click' },
];
const rows = [];
for (const filter of FILTERS) {
  const query = () => queryAudit(store, { ...filter, limit: 200 });
  rows.push({ filter: JSON.stringify(filter), rows: query().length, ms: await medianMs(query, 5) });
}
const sites = () => queryChoices(store, 'site', '');
rows.push({ filter: 'the site filter’s choices', rows: sites().length, ms: await medianMs(sites, 5) });
console.table(rows);
console.log(`Verified in ${Math.round(await timed(() => verifyChain(store)))} ms.`);
store.close();
console.log(`${Math.round(statSync(join(home, 'pillion.db')).size / 2 ** 20)} MB on disk.`);
if (!process.argv[3]) rmSync(home, { recursive: true });
