import { PERSON, type Agent } from '../agents.ts';
import type { Services } from '../services.ts';
import { Converter } from './converter.ts';
import type { ArchiveCalls } from './store/archive.worker.ts';
import type { Viewer } from './store/viewer.ts';
import { WorkerCalls } from './worker-calls.ts';

/** The hub's handle on the archives. Their files, index and conversions are all worked on off its thread. */
export class Archives implements AsyncDisposable {
  readonly store: WorkerCalls<ArchiveCalls>;
  readonly converter: Converter;
  readonly #services: Services;

  constructor(services: Services) {
    const { packageRoot, home, tickets } = services;
    this.#services = services;
    this.store = new WorkerCalls(packageRoot, 'archive', { workerData: { home } });
    this.converter = new Converter(packageRoot);
    // A job can also end without running, as when it expires while the hub is down.
    tickets.on('ended', ({ record: { id, name, result } }) => {
      if (name === 'archive_create' && result && 'failure' in result)
        this.#abandon(id, result.failure.message).catch(() => undefined);
    });
  }

  viewerOf(agent: Agent): Viewer {
    const { addresses, denylist } = this.#services;
    const { devices, readSites, groupsOff } = agent.scope;
    const agentId = agent === PERSON ? undefined : agent.id;
    const withoutData = groupsOff.includes('data');
    return { agentId, devices, readSites, withoutData, hubAddresses: addresses.all, denied: denylist.sites };
  }

  /** A call that changes something which the console shows. */
  readonly change: WorkerCalls<ArchiveCalls>['call'] = (name, ...input) =>
    this.store.call(name, ...input).finally(() => this.#services.changes.announce('archives'));

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.store.close(), this.converter.close()]);
  }

  async #abandon(ticket: string, why: string): Promise<void> {
    const archive = await this.store.call('madeBy', ticket);
    if (archive?.state === 'running') await this.change('end', archive.id, why);
  }
}
