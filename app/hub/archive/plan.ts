import { kindsAt } from '../../../shared/archive/records.ts';
import type { InputOf } from '../../../shared/commands/catalogue.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Device } from '../devices/device.ts';
import type { MirroredTab } from '../devices/mirror.ts';
import type { HubJob } from '../dispatch/hub-jobs.ts';
import type { Services } from '../services.ts';
import type { NewArchive, NewPage } from './store/index-db.ts';

type Request = InputOf<'archive_create'>;

/** Local time, as the person remembers it. */
function stampOf(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
  return `${local.slice(0, 10)}-${local.slice(11, 19).replaceAll(':', '')}`;
}

/** A tab that the agent may not see is as missing as one that has closed. */
function chooseTabs(
  { devices, policy }: Services,
  { agent }: HubJob,
  device: Device,
  handles: string[] | undefined,
): { tabs: MirroredTab[]; missing: string[] } {
  const visible = policy.tabsOf(agent, device);
  if (!handles) return { tabs: visible, missing: [] };
  const asked = new Map<number, string>();
  for (const handle of handles) {
    const [, name = '', number] = /^\s*([^/]+)\/(\d{1,12})\s*$/.exec(handle) ?? [];
    if (devices.named(name) !== device) {
      const problem = `${JSON.stringify(handle)} is no tab of ${device.name}`;
      throw new Failure('invalid_tab', `${problem}. Give handles from browser_tabs, one device to an archive.`);
    }
    asked.set(Number(number), device.handleOf(Number(number)));
  }
  const tabs = visible.filter(({ number }) => asked.delete(number));
  return { tabs, missing: [...asked.values()] };
}

/** What an archive will hold, from the mirror alone. */
export function plan(services: Services, input: Request, job: HubJob, device: Device): [NewArchive, NewPage[]] {
  const { agent } = job;
  const kinds = [...new Set(input.only ?? kindsAt(input.depth ?? 0))];
  if ((kinds.includes('profile') || input.cookies) && agent.scope.groupsOff.includes('data'))
    throw new Failure('out_of_scope', 'Your scope does not include browser data. Use depth 4, without cookies.');
  if (input.close && agent.scope.readOnly)
    throw new Failure('out_of_scope', 'Your scope is read-only, so you cannot close tabs. Leave out close.');
  const { tabs, missing } = chooseTabs(services, job, device, input.tabs);
  const windows = [...new Set(tabs.map(({ state }) => state.windowId))];
  const touchesPages = kinds.some((kind) => kind !== 'profile');
  const pages = tabs.map(({ number, state }): NewPage => {
    const { url, title, group, pinned, asleep, lastAccessedAt } = state;
    const tab = device.handleOf(number);
    const listed = { tab, url, title, group, pinned, asleep, lastAccessedAt, files: [] };
    const window = windows.indexOf(state.windowId) + 1;
    if (!touchesPages) return { ...listed, window, status: 'ok' };
    if (url === 'about:blank') return { ...listed, window, status: 'skipped', reason: 'The tab is blank.' };
    return { ...listed, window, status: 'pending' };
  });
  const now = new Date();
  const archive: NewArchive = {
    id: `${stampOf(now)}-${device.name}`,
    ownerId: agent.id,
    owner: agent.name,
    shared: false,
    ticket: job.ticket,
    deviceId: device.id,
    device: device.name,
    createdAt: now.getTime(),
    kinds,
    state: 'running',
    missing,
    files: [],
    notes: device.isLive ? [] : [`${device.name} was offline, so the list of tabs is from when it was last seen.`],
  };
  return [archive, pages];
}
