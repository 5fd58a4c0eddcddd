import { commandNamed, isCommandName, type DeviceCommandName } from '../../shared/commands/catalogue.ts';
import { isAction, onlyArrangesTabs, type Command } from '../../shared/commands/define.ts';
import { Failure, hasCode, messageOf, toFailureData } from '../../shared/failure.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { CommandFrame, DeviceResult } from '../../shared/protocol/frames.ts';
import { updateUrl } from '../../shared/protocol/install.ts';
import { HANDLERS } from './handlers.ts';
import type { Job } from './job.ts';
import { browserSession } from './link/profile.ts';
import { addressOf, hubKnows, isAsleep, syncTabs, tell } from './mirror.ts';
import { PermittedJob, Undecided } from './permit.ts';
import { currentRules } from './rules.ts';
import { refuseIfHalted } from './stop.ts';
import { getTab } from './tab-cache.ts';
import { TAB_ASLEEP, wake } from './wake.ts';

/** A handler that has been told to stop gets this long to say how far it got. */
const GRACE_MS = 1000;

const NO_SUCH_TAB = new Failure(
  'no_such_tab',
  'The tab was closed, or its browser restarted. List the tabs with browser_tabs.',
);

const running = new Map<string, PermittedJob>();

export function outdated(): Failure {
  return new Failure(
    'extension_outdated',
    `This browser's extension is outdated. Ask the person to open ${updateUrl(currentRules()?.addresses[0] ?? '')} there.`,
  );
}

export function isActionFrame({ name }: CommandFrame): boolean {
  return isCommandName(name) && isAction(commandNamed(name));
}

export function hasJobs(): boolean {
  return running.size > 0;
}

export function cancelJobs(why: Failure, id?: string): void {
  for (const job of running.values()) if (id === undefined || job.id === id) job.abort(why);
}

/** The hub has checked all this. The extension checks again, on the browser's own facts. */
async function findTab(
  job: PermittedJob,
  frame: CommandFrame,
  command: Command,
  input: Record<string, unknown>,
): Promise<void> {
  const { tabId, permit } = frame;
  const found =
    tabId === undefined || permit.session !== (await browserSession)
      ? undefined
      : await getTab(tabId).catch(() => undefined);
  if (tabId === undefined || !found || found.incognito) throw NO_SUCH_TAB;
  const check = (tab: Job['tab']): void => {
    job.foundTab = tab;
    job.expectPage(addressOf(tab));
    if (job.allows(addressOf(tab)) || (job.agent === '' && onlyArrangesTabs(command))) return;
    throw new Failure('site_refused', 'The tab is on a page that agents may not use. Open a new tab to go on.');
  };
  check({ ...found, id: tabId });
  if (!isAsleep(found) || (command.capability !== 'scripting' && !('wake' in command.input.shape))) return;
  if (input.wake !== true) throw TAB_ASLEEP;
  check(await wake(job.tab, job.signal));
}

async function perform(job: PermittedJob, frame: CommandFrame): Promise<unknown> {
  if (!isCommandName(frame.name) || !Object.hasOwn(HANDLERS, frame.name)) throw outdated();
  const command = commandNamed(frame.name);
  const parsed = command.input.safeParse(frame.input);
  if (!parsed.success) throw outdated();
  if (job.agent !== '') await refuseIfHalted();
  if (command.visits?.(parsed.data).some((url) => !job.allows(url))) {
    throw new Failure('site_refused', 'Agents may not use that address. Choose another.');
  }
  if (command.touches === 'tab') await findTab(job, frame, command, parsed.data);
  job.signal.throwIfAborted();
  const handler = HANDLERS[frame.name as DeviceCommandName] as (input: unknown, job: Job) => Promise<unknown>;
  const output = await handler(parsed.data, job);
  await updateMirror(job, command, output as { tabId?: number; url?: string; effects?: { tabId?: number }[] });
  return output;
}

/** The hub must hear of a new or moved tab before the result that mentions it. */
async function updateMirror(
  job: PermittedJob,
  command: Command,
  output: { tabId?: number; url?: string; effects?: { tabId?: number }[] },
): Promise<void> {
  if (onlyArrangesTabs(command)) return syncTabs();
  const hasMoved = job.foundTab && output.url !== undefined && isAction(command) && !hubKnows(job.tab.id, output.url);
  const ids = [hasMoved ? job.tab.id : undefined, output.tabId, ...(output.effects ?? []).map(({ tabId }) => tabId)];
  const tabs = ids.flatMap((id) => (id === undefined ? [] : [chrome.tabs.get(id).then((tab) => tell([tab]))]));
  await Promise.allSettled(tabs);
}

function failureOf(job: PermittedJob, error: unknown): Failure {
  // A handler's own word that it was stopped cleanly stands.
  if (error !== job.signal.reason && hasCode(error, 'cancelled')) return error as Failure;
  const cause: unknown = job.signal.aborted ? job.signal.reason : error;
  if (job.hasLanded && (job.signal.aborted || !(cause instanceof Failure))) {
    const message = `The action had begun, but was cut short: ${messageOf(cause).replace(/\.( .*)?$/s, '')}. Look at the page before you repeat it.`;
    return new Failure('outcome_unknown', message);
  }
  const { code, message } = toFailureData(cause);
  return new Failure(code, message);
}

export async function runCommand(frame: CommandFrame): Promise<DeviceResult> {
  const job = new PermittedJob(frame);
  const abandoned = new Promise<never>((_resolve, reject) => {
    job.signal.addEventListener('abort', () => setTimeout(reject, GRACE_MS));
  });
  running.set(job.id, job);
  try {
    const output = await Promise.race([perform(job, frame), abandoned]);
    // UTF-8 takes at most three bytes for each unit of a string.
    if (JSON.stringify(output).length * 3 > LIMITS.deviceFrameBytes)
      throw new Failure('too_large', 'The result is too large to send. Ask for a part of it.');
    return { status: 'done', output, acted: job.acted };
  } catch (error) {
    if (!(error instanceof Undecided))
      return { status: 'failed', failure: toFailureData(failureOf(job, error)), landed: job.hasLanded };
    if (error.questions.length === 0) await Promise.allSettled([syncTabs()]);
    return { status: 'undecided', questions: error.questions, picture: error.picture };
  } finally {
    job.finish();
    running.delete(job.id);
  }
}
