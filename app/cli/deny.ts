import { Argument, type Command } from 'commander';
import { DEFAULT_DENYLIST } from '../../shared/consent/denylist.ts';
import { parseSiteList } from '../../shared/consent/sites.ts';
import { Failure } from '../../shared/failure.ts';
import { callHub } from '../control/client.ts';
import { printLines } from './output.ts';

// No verb lists the sites: agents have shells, and must not learn which are hidden from them.

const categoryArgument = (): Argument =>
  new Argument('<category>', 'one of the lists').choices(Object.keys(DEFAULT_DENYLIST));

function sitesIn(text: string): string {
  const sites = parseSiteList(text);
  if (sites.length === 0) throw new Failure('invalid_site', 'That names no site. Give one, such as example.com.');
  return sites.join(', ');
}

async function add(typed: string[]): Promise<void> {
  const sites = sitesIn(typed.join('\n'));
  // Sites that are added to a list which is off would stay visible.
  await callHub('denylist_update', { category: 'own', enabled: true, add: sites });
  printLines([`Hidden from all agents, with their subdomains: ${sites}`]);
}

async function remove(category: string, typed: string): Promise<void> {
  const sites = sitesIn(typed);
  await callHub('denylist_update', { category, remove: sites });
  printLines([`The ${category} list does not hold ${sites} now. Another list, or a parent domain, may still hide it.`]);
}

export function addDenyVerbs(program: Command): void {
  const deny = program.command('deny').description('Edit the sites that agents cannot see');
  deny.command('add <sites...>').description('Hide sites from all agents, in your own list').action(add);
  deny
    .command('remove')
    .description('Take a site off one list')
    .addArgument(categoryArgument())
    .argument('<site>')
    .action(remove);
  for (const state of ['on', 'off']) {
    deny
      .command(state)
      .description(`Switch a list ${state}: ${Object.keys(DEFAULT_DENYLIST).join(', ')}`)
      .addArgument(categoryArgument())
      .action(async (category: string) => {
        await callHub('denylist_update', { category, enabled: state === 'on' });
        printLines([`The ${category} list is ${state}.`]);
      });
  }
}
