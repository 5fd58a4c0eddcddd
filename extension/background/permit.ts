import type { FileRef, Effect } from '../../shared/commands/results.ts';
import { SiteAccess } from '../../shared/consent/access.ts';
import { APPROVAL_VOID } from '../../shared/consent/approval.ts';
import type { Gate } from '../../shared/consent/categories.ts';
import { CLASSIFIER_REVISION, classify } from '../../shared/consent/classifier/classify.ts';
import { digestOf, sha256Hex } from '../../shared/consent/digest.ts';
import type { ActionFacts } from '../../shared/consent/facts.ts';
import { Failure } from '../../shared/failure.ts';
import type { CommandFrame, Progress, Question } from '../../shared/protocol/frames.ts';
import type { Job } from './job.ts';
import { send } from './link/channel.ts';
import { toLocalTime } from './link/clock.ts';
import { currentRules, deniedSites } from './rules.ts';
import { readFiles, saveFile } from './transfer.ts';

/** Just inside the time after which the hub answers with a ticket. */
const RUN_MS = 38_000;
const MAX_REPORTED_FACTS = 400;

/** Thrown to leave a handler before anything has happened, so that the hub decides again. */
export class Undecided extends Error {
  readonly questions: Question[];
  readonly picture: string | undefined;

  constructor(questions: Question[] = [], picture?: string) {
    super('The hub must decide again');
    this.questions = questions;
    this.picture = picture;
  }
}

/** A `Job` that holds its handler to the hub's permit. */
export class PermittedJob implements Job {
  readonly id: string;
  readonly agent: string;
  readonly noBanner = currentRules()?.noBanner ?? false;
  readonly signal: AbortSignal;
  deadline: number;
  readonly acted: ActionFacts[] = [];
  hasLanded = false;
  foundTab: Job['tab'] | undefined;
  readonly #frame: CommandFrame;
  readonly #abort = new AbortController();
  readonly #access: SiteAccess;
  /** Approved facts that the handler has not found again yet. */
  readonly #unmatched: Set<string>;
  #givesUpAt = Date.now() + RUN_MS;
  #timer: number | undefined;

  constructor(frame: CommandFrame) {
    const { id, agent, permit } = frame;
    this.#frame = frame;
    this.#unmatched = new Set(permit.approved);
    this.id = id;
    this.agent = agent;
    this.signal = this.#abort.signal;
    this.deadline = toLocalTime(permit.expiresAt);
    this.#access = new SiteAccess({ ...permit, hubAddresses: currentRules()?.addresses ?? [], denied: deniedSites() });
    this.extend(0);
  }

  get tab(): Job['tab'] {
    if (!this.foundTab) throw new Error(`${this.#frame.name} names no tab`);
    return this.foundTab;
  }

  allows(url: string, access: 'read' | 'change' = 'read'): boolean {
    return this.#access.refusal(url, access) === undefined;
  }

  expectPage(url: string): void {
    const { origin } = this.#frame.permit;
    if (origin !== undefined && (URL.parse(url)?.origin ?? 'null') !== origin)
      throw this.#askHub([], 'the tab went to another site');
  }

  async clear(facts: ActionFacts[], picture?: () => Promise<string | undefined>): Promise<void> {
    const { classifier, flow, cleared } = this.#frame.permit;
    if (this.#unmatched.size > 0) for (const each of facts) this.#unmatched.delete(digestOf(each));
    const questions = facts
      .filter((each) => classifier !== CLASSIFIER_REVISION || classify(each, flow).gate)
      .map((each) => ({ digest: digestOf(each), url: each.url, facts: each }))
      .filter(({ digest }) => !cleared.includes(digest));
    if (questions.length === 0) return;
    throw this.#askHub(
      questions,
      'its next step needs approval',
      this.hasLanded ? undefined : await picture?.().catch(() => undefined),
    );
  }

  clearGate(gate: Gate, { url, label, binding }: { url: string; label?: string; binding: unknown }): void {
    const digest = sha256Hex(JSON.stringify([gate, url, binding]));
    if (this.#frame.permit.cleared.includes(digest)) return;
    throw this.#askHub(
      [{ digest, url: url.slice(0, 4000), gate, label: label?.slice(0, 2000) }],
      'its next step needs approval',
    );
  }

  landed(facts?: ActionFacts): void {
    this.signal.throwIfAborted();
    if (!this.hasLanded && Date.now() > this.deadline) {
      throw new Failure('expired', 'The browser was too slow to start this, so nothing was done. Call it again.');
    }
    if (this.#unmatched.size > 0) throw APPROVAL_VOID;
    this.hasLanded = true;
    if (facts && this.acted.length < MAX_REPORTED_FACTS) this.acted.push(facts);
  }

  extend(milliseconds: number): void {
    this.#givesUpAt += milliseconds;
    clearTimeout(this.#timer);
    const tooSlow = new Failure('timeout', 'The page did not answer in time. Take a snapshot, or reload the tab.');
    this.#timer = setTimeout(() => this.abort(tooSlow), this.#givesUpAt - Date.now());
  }

  progress(progress: Progress): void {
    send({ type: 'progress', id: this.id, progress: { ...progress, message: progress.message?.slice(0, 500) } });
  }

  reportLate(effects: Effect[]): void {
    if (effects.length > 0) send({ type: 'effects', id: this.id, effects: effects.slice(0, 100) });
  }

  readFiles(): Promise<File[]> {
    // Each chunk is the hub's word that the command still stands, so a long transfer does not use up the permit.
    return readFiles(this.#frame, this.signal, () => (this.deadline = Math.max(this.deadline, this.#keepGoing())));
  }

  saveFile(name: string, mimeType: string, bytes: Blob | AsyncIterable<Uint8Array>): Promise<FileRef> {
    return saveFile({ command: this.id, name, mimeType }, bytes, this.signal, () => this.#keepGoing());
  }

  abort(why: Failure): void {
    this.#abort.abort(why);
  }

  finish(): void {
    clearTimeout(this.#timer);
  }

  /** Returns a moment safely before the runner gives up. */
  #keepGoing(): number {
    this.extend(Math.max(0, Date.now() + RUN_MS - this.#givesUpAt));
    return Date.now() + RUN_MS / 2;
  }

  #askHub(questions: Question[], cause: string, picture?: string): Error {
    if (!this.hasLanded) return new Undecided(questions, picture);
    return new Failure(
      'interrupted',
      `The action was cut short part way, because ${cause}. Take a snapshot, then do the rest by itself.`,
    );
  }
}
