import type { z } from 'zod';
import type { Gate } from '../consent/categories.ts';

/** What a device's probe can find. A command that needs a missing one is refused by name. */
export type Capability =
  | 'tabs'
  | 'scripting'
  | 'debugger'
  | 'tabGroups'
  | 'bookmarks'
  | 'history'
  | 'downloads'
  | 'cookies'
  | 'sessions'
  | 'topSites'
  | 'readingList'
  | 'pageCapture'
  | 'sidePanel';

/** The groups that the person can switch off for an agent. `core` is always on. */
export const TOOL_GROUPS = {
  scripts: 'Scripts, console and network log',
  files: 'Uploads, downloads and fetches',
  data: 'History, bookmarks and other browser data',
  apps: "Web apps' own tools",
  library: 'Tab library',
  archive: 'Archives',
} as const;
export type ToolGroup = keyof typeof TOOL_GROUPS;

interface Declaration<Input extends z.ZodObject, Output extends z.ZodType> {
  /** What a model reads. Every token here is paid in every conversation. */
  description: string;
  input: Input;
  output: Output;
  /** `internal` commands are no tools: only the hub's own handlers and the console dispatch them. */
  group: ToolGroup | 'core' | 'internal';
  /** A `hub` command reaches a browser only by dispatching `device` commands. */
  runs: 'device' | 'hub';
  /** `tab` reads `input.tab` and `device` reads `input.device`; policy then checks that tab's site or that device. */
  touches: 'nothing' | 'device' | 'tab';
  capability?: Capability;
  /** Raise it when an older extension would get the command wrong. */
  revision?: number;
  /** The action in plain words, for the approval card, the queue and the log. Never includes typed text. */
  say(input: z.output<Input>): string;
  /** Addresses that the command loads. Each passes the address rules, the denylist, scope and the carry-out gate. */
  visits?(input: z.output<Input>): string[];
  /** Text that the command hands to the tab's site. It passes the carry-out gate. */
  types?(input: z.output<Input>): string[];
  /** Paths on the hub's machine whose bytes the device may read. They always need approval. */
  uploads?(input: z.output<Input>): string[];
  /** What the approval card shows beyond `say`, such as a script's source. */
  shows?(input: z.output<Input>): { label: string; value: string }[];
  /** The internal command that serves this input instead, because it takes place somewhere else. */
  variant?(input: z.output<Input>): string | undefined;
  /** It skips its tab's queue, because it releases or watches the command in front. */
  overtakes?: true;
  /** A read that moves something, as scrolling does. It needs the tab's lease and is never repeated. */
  disturbs?: true;
}

/**
 * `returns` picks the privacy filter. In every output, a list item whose `url` is denied or out of scope is dropped,
 * such a `url` at the top withholds the whole result, and each `url` is redacted. `page` marks the result as untrusted
 * and remembers it for the carry-out gate. `unmasked` cannot be filtered, so only a command that asks may return it.
 */
type Consent<Input extends z.ZodObject> =
  | { effect: 'read' | 'write'; returns: 'status' | 'page'; gate?(input: z.output<Input>): Gate | undefined }
  | { effect: 'ask'; returns: 'status' | 'page' | 'unmasked'; gate(input: z.output<Input>): Gate };

export type Command<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> = Declaration<
  Input,
  Output
> &
  Consent<Input>;

export function defineCommand<Input extends z.ZodObject, Output extends z.ZodType, Runs extends 'device' | 'hub'>(
  command: Command<Input, Output> & { runs: Runs },
): Command<Input, Output> & { runs: Runs } {
  return command;
}

/** Whether running it twice would differ from running it once. */
export function isAction(command: Command): boolean {
  return command.effect !== 'read' || command.disturbs === true;
}

/** The person may close or show any tab from the console, as no page content comes back. */
export function onlyArrangesTabs(command: Command): boolean {
  return command.capability === 'tabs' && command.returns === 'status';
}
