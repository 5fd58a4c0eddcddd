import type { DeviceCommandName, InputOf, OutputOf } from '../../shared/commands/catalogue.ts';
import type { Effect, FileRef } from '../../shared/commands/results.ts';
import type { Gate } from '../../shared/consent/categories.ts';
import type { ActionFacts } from '../../shared/consent/facts.ts';
import type { Progress } from '../../shared/protocol/frames.ts';

/**
 * One command on its way through this browser. By the time a handler gets it, the runner has journalled it, checked
 * its expiry, and checked that its tab exists, is awake and is on the origin that the hub decided on.
 * Handlers throw `Failure`s, and let whatever these methods throw pass.
 */
export interface Job {
  id: string;
  /** Empty when the person sent the command. */
  agent: string;
  /** The tab as the runner found it. Reading it throws for a command that names no tab. */
  readonly tab: chrome.tabs.Tab & { id: number };
  /** The person has set this device to "no banner": never attach the debugger. */
  noBanner: boolean;
  /** Aborts on Stop, pause, cancellation, and when the runner gives up on the handler. */
  signal: AbortSignal;
  /** When the permit ends, by this device's clock. A script that may run late must check it before it acts. */
  deadline: number;
  /** Whether the address rules, the denylist and the agent's scope let it read or change a frame or URL. */
  allows(url: string, access?: 'read' | 'change'): boolean;
  /** Call it with the top frame's URL when a page answers. If that is not the decided origin, the hub decides again. */
  expectPage(url: string): void;
  /**
   * Call it before input lands, with the facts of everything about to be done. It returns when the permit covers them
   * all. Otherwise it throws: the hub decides again, or, after `landed`, the command ends as `interrupted`.
   * `picture` is called only then, for the approval card.
   */
  clear(facts: ActionFacts[], picture?: () => Promise<string | undefined>): Promise<void>;
  /** The same for a risk that is no gesture. `binding` is whatever the approval must be tied to. */
  clearGate(gate: Gate, about: { url: string; label?: string; binding: unknown }): void;
  /** Call it just before the first event or other effect, with its facts if it has any. It throws past `deadline`. */
  landed(facts?: ActionFacts): void;
  /** Lets the handler run this much longer than the runner's usual 38 s. */
  extend(milliseconds: number): void;
  progress(progress: Progress): void;
  /** For effects seen after the result. They reach the audit log and the tab's next result. */
  reportLate(effects: Effect[]): void;
  /** The files that the command uploads, fetched from the hub in chunks. */
  readFiles(): Promise<File[]>;
  /** Streams bytes into a file on the hub that belongs to the agent. */
  saveFile(name: string, mimeType: string, bytes: Blob | AsyncIterable<Uint8Array>): Promise<FileRef>;
}

export type Handlers<Names extends PropertyKey = DeviceCommandName> = {
  [Name in Names & DeviceCommandName]: (input: InputOf<Name>, job: Job) => Promise<OutputOf<Name>>;
};
