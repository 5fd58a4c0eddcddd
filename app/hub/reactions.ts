import { HOUR } from '../../shared/duration.ts';
import { Failure } from '../../shared/failure.ts';
import { PERSON } from './agents.ts';
import type { Ticket } from './dispatch/ticket.ts';
import { STOPPED } from './policy/policy.ts';
import { tabKey } from './policy/tab-use.ts';
import type { Services } from './services.ts';

const SWEEP_MS = 1000;
const CLEAN_MS = HOUR / 4;

function isAgentWork({ record }: Ticket): boolean {
  return record.agentId !== PERSON.id && record.name !== 'browser_poll';
}

/** The person's own long jobs, such as an archive, end too. */
export function endWorkIfStopped({ stop, queue, tabUse, approvals }: Services): void {
  if (!stop.stopped) return;
  queue.cancelWhere(({ record }) => record.name !== 'browser_poll', STOPPED);
  approvals.denyAll('Stop');
  tabUse.release(() => true);
}

/** How the queue follows devices and the stop switch. */
export function connectQueue(services: Services): void {
  const { connections, queue, tickets, aftermath, stop, tabUse, carry } = services;
  connections.on('live', (device) => queue.deviceIsLive(device));
  connections.on('offline', (device) => {
    for (const ticket of tickets.pending()) if (ticket.record.deviceId === device.id) ticket.wake();
  });
  connections.on('result', (device, { id, attempt, result }) => queue.receive(device, id, attempt, result));
  connections.on('effects', (device, { id, effects }) => aftermath.absorbLate(device, id, effects));
  connections.on('progress', (device, { id, progress }) => {
    const ticket = tickets.find(id);
    if (ticket?.record.deviceId === device.id) tickets.report(ticket, progress);
  });
  connections.on('moved', (device, tab) => {
    const lease = tabUse.lease(tabKey(device.id, tab.number));
    if (lease) carry.noteReached(tab.state.url, lease.since);
  });
  connections.on('paused', (device) => {
    if (!device.record.paused) return;
    const why = new Failure('device_paused', `The person paused ${device.name}. Ask them to unpause it.`);
    queue.cancelWhere((ticket) => isAgentWork(ticket) && ticket.record.deviceId === device.id, why);
  });
  stop.on('change', () => endWorkIfStopped(services));
}

/** Expiry and clean-up. Returns the function that ends them. */
export function startUpkeep({
  connections,
  approvals,
  queue,
  tabUse,
  tickets,
  files,
  audit,
  settings,
}: Services): () => void {
  const clean = (): void => {
    const days = settings.current.auditRetentionDays;
    tickets.forgetOld();
    // Each is tried again at the next round.
    void Promise.allSettled([files.clean(), days > 0 ? audit.prune(Date.now() - days * 24 * HOUR) : undefined]);
  };
  const sweep = (): void => {
    for (const each of [connections, approvals, queue, tabUse]) each.sweep();
  };
  clean();
  const timers = [setInterval(sweep, SWEEP_MS), setInterval(clean, CLEAN_MS)];
  return () => timers.forEach(clearInterval);
}
