import { rmSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { Agent } from '../../app/hub/agents.ts';
import { verifyChain } from '../../app/hub/audit/chain.ts';
import { queryAudit } from '../../app/hub/audit/query.ts';
import type { Link } from '../../app/hub/devices/device.ts';
import { startHub, type Hub } from '../../app/hub/hub.ts';
import { Journal } from '../../extension/background/journal.ts';
import type { Outcome } from '../../shared/commands/outcome.ts';
import type { CommandFrame, DeviceFrame, DeviceResult, HubFrame } from '../../shared/protocol/frames.ts';
import { simulatedProfile, simulatedTab } from '../harness/simulated-device.ts';
import { ROOT, scratchFolder } from '../harness/util.ts';

// The real hub and the real journal, joined by a network, a disk and a page that move only when the test says so.

export interface Action {
  target: string;
  tab: number;
  gated: boolean;
  keyed: boolean;
  approved: boolean;
  /** The agent has an answer in hand: a ticket, or the end. */
  answer?: Outcome;
  listening?: AbortController;
}

const DEVICE_ID = 'device';
const GATE = { category: 'send', reason: 'It is risky.' } as const;
const PAGE = { url: 'https://site.test/', title: '', text: '' };

export class World {
  readonly actions: Action[] = [];
  /** What really happened on the page, in order. */
  readonly executed: string[] = [];
  readonly violations: string[] = [];
  toDevice: HubFrame[] = [];
  toHub: DeviceFrame[] = [];
  /** Storage writes finish in order, while the page takes its time. */
  writes: (() => void)[] = [];
  pageSteps: (() => void)[] = [];
  hub!: Hub;
  link: Link | undefined;
  journal!: Journal;
  readonly #home = scratchFolder('model');
  readonly #disk = new Map<string, unknown>();
  readonly #plant: ((hub: Hub) => void) | undefined;
  #agent!: Agent;

  constructor(plant?: (hub: Hub) => void) {
    this.#plant = plant;
  }

  async start() {
    await this.#startHub();
    this.#agent = this.hub.agents.add('agent').agent;
    this.hub.devices.add(DEVICE_ID, simulatedProfile(), undefined);
    this.hub.devices.update(DEVICE_ID, { name: 'phone' });
    this.crashWorker();
    this.connect();
    await this.breathe();
  }

  /** Lets promises and the hub's commit run. */
  async breathe() {
    for (let turn = 0; turn < 3; turn++) {
      // Left to its timer, an unhurried commit would fall differently in each run of a seed.
      this.hub.store.flush();
      await setImmediate();
    }
  }

  connect() {
    if (this.link) return;
    const link: Link = {
      send: (frame) => this.link === link && this.toDevice.push(structuredClone(frame)),
      close: () => this.link === link && this.disconnect(),
    };
    this.link = link;
    this.hub.connections.attach(this.hub.devices.require(DEVICE_ID), simulatedProfile(), link);
    this.hear({
      type: 'tabs',
      complete: true,
      tabs: [1, 2].map((id) => simulatedTab(id, PAGE.url)),
      removed: [],
      replaced: [],
    });
    void this.journal.resend();
  }

  /** Frames already on their way to the device may still arrive, late. */
  disconnect() {
    const { link } = this;
    this.link = undefined;
    this.toHub = [];
    if (link) this.hub.connections.detach(this.hub.devices.require(DEVICE_ID), link);
  }

  hear(frame: DeviceFrame) {
    if (this.link) this.hub.connections.receive(this.hub.devices.require(DEVICE_ID), this.link, JSON.stringify(frame));
  }

  deliver(frame: HubFrame) {
    if (frame.type === 'command') void this.journal.receive(frame);
    if (frame.type === 'cancel') void this.journal.cancel(frame.id);
    if (frame.type === 'ack') void this.journal.acknowledge(frame.id, frame.attempt);
  }

  /** As with SIGKILL, whatever the hub has not committed is lost. */
  async crashHub() {
    this.link = undefined;
    this.toHub = [];
    for (const action of this.actions) action.listening?.abort();
    this.hub.store.db.close();
    await this.hub[Symbol.asyncDispose]();
    await this.#startHub();
    this.#agent = this.hub.agents.list()[0]!;
  }

  crashWorker() {
    this.disconnect();
    this.writes = [];
    this.pageSteps = [];
    const later = (write: () => void) =>
      new Promise<void>((resolve) => this.journal === journal && this.writes.push(() => resolve(write())));
    const journal: Journal = new Journal({
      storage: {
        getKeys: async () => [...this.#disk.keys()],
        get: async (keys) => Object.fromEntries(keys.map((key) => [key, structuredClone(this.#disk.get(key))])),
        set: (items) => {
          const copy = structuredClone(items);
          return later(() => Object.entries(copy).forEach(([key, value]) => this.#disk.set(key, value)));
        },
        remove: (keys) => later(() => keys.forEach((key) => this.#disk.delete(key))),
      },
      send: (frame) => this.journal === journal && this.link && this.toHub.push(structuredClone(frame)),
      run: (frame) => this.#run(frame, () => this.journal === journal),
      isAction: () => true,
      toLocalTime: (time) => time,
      soon: (work) => this.journal === journal && this.pageSteps.push(work),
    });
    this.journal = journal;
  }

  /** Makes the call, repeats it if its answer was lost, or polls its ticket. */
  ask(action: Action, cancel?: true) {
    const { answer, target, tab, keyed } = action;
    if (answer && answer.status !== 'pending') return;
    if (action.listening && !action.listening.signal.aborted && !(cancel && answer)) return;
    action.listening?.abort();
    const listening = (action.listening = new AbortController());
    const marks: (() => void)[] = [];
    const caller = {
      agent: this.#agent,
      session: '',
      signal: listening.signal,
      onDelivered: (mark: () => void) => marks.push(mark),
    };
    const asking = answer
      ? this.hub.dispatcher.dispatch(caller, 'browser_poll', { ticket: answer.ticket, cancel })
      : this.hub.dispatcher.dispatch(caller, 'browser_click', {
          tab: `phone/${tab}`,
          target,
          idempotencyKey: keyed ? target : undefined,
        });
    void asking.then((outcome) => {
      if (listening.signal.aborted) return;
      listening.abort();
      action.answer = outcome;
      for (const mark of marks) mark();
    });
  }

  approve(index: number) {
    const cards = this.hub.approvals.list().filter(({ expiresAt }) => expiresAt > Date.now());
    const card = cards[index % cards.length];
    if (!card) return;
    this.actions.find(({ target }) => target === card.pageWords?.target)!.approved = true;
    this.hub.approvals.decide({ id: card.id, approve: true }, 'console');
  }

  sweep() {
    for (const part of [this.hub.connections, this.hub.approvals, this.hub.queue]) part.sweep();
  }

  async chainIsIntact() {
    return (await verifyChain(this.hub.store)).intact;
  }

  async close() {
    for (const action of this.actions) action.listening?.abort();
    await this.hub[Symbol.asyncDispose]();
    rmSync(this.#home, { recursive: true });
  }

  async #startHub() {
    this.hub = await startHub({ home: this.#home, packageRoot: ROOT, attendant: 'none' }, 0, () => undefined);
    this.#plant?.(this.hub);
  }

  async #run({ id, input, permit }: CommandFrame, isAlive: () => boolean): Promise<DeviceResult> {
    const step = () => new Promise<void>((resolve) => isAlive() && this.pageSteps.push(resolve));
    const action = this.actions.find(({ target }) => target === (input as { target: string }).target)!;
    await step();
    if (action.gated && !permit.cleared.includes(action.target)) {
      return {
        status: 'undecided',
        questions: [{ digest: action.target, url: PAGE.url, gate: GATE, label: action.target }],
      };
    }
    if (Date.now() > permit.expiresAt) return { status: 'failed', failure: { code: 'expired', message: 'Too slow.' } };
    if (action.gated && !action.approved) this.violations.push(`${action.target} ran unapproved`);
    if (queryAudit(this.hub.store, { ticket: id, kind: 'request', limit: 1 }).length === 0)
      this.violations.push(`${action.target} ran unrecorded`);
    if (action.answer?.status === 'failed' && action.answer.code !== 'outcome_unknown')
      this.violations.push(`${action.target} ran after it failed`);
    this.executed.push(action.target);
    await step();
    return { status: 'done', output: PAGE, acted: [] };
  }
}
