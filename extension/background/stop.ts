import { Failure } from '../../shared/failure.ts';
import { halt } from './halt.ts';
import { askHub, send } from './link/channel.ts';
import { showInPanel } from './panel-state.ts';
import { currentRules } from './rules.ts';

interface Switches {
  paused: boolean;
  /** The person pressed Stop here, and the hub has not heard yet. */
  stopOwed: boolean;
}

const loaded = chrome.storage.local.get<Switches>({ paused: false, stopOwed: false }).then((switches) => {
  showInPanel({ paused: switches.paused, stopped: switches.stopOwed || currentRules()?.stopped === true });
  return switches;
});

async function flip(changed: Partial<Switches>): Promise<void> {
  await chrome.storage.local.set(Object.assign(await loaded, changed));
}

export async function refuseIfHalted(): Promise<void> {
  const { paused, stopOwed } = await loaded;
  if (stopOwed || currentRules()?.stopped)
    throw new Failure('stopped', 'The person has stopped all agents. Only they can resume.');
  if (paused)
    throw new Failure(
      'device_paused',
      'The person has paused this browser. Ask them to unpause it in its Pillion popup.',
    );
}

/** Tells the hub what the person has switched here, at once or on the next connection. */
export async function reportSwitches(): Promise<void> {
  const { paused, stopOwed } = await loaded;
  send({ type: 'paused', paused });
  if (stopOwed)
    await askHub('stop', {}).then(
      () => flip({ stopOwed: false }),
      () => undefined,
    );
}

/** Both switches hold in this browser at once, with or without the hub. */
export async function requestStop(): Promise<void> {
  const stored = flip({ stopOwed: true });
  halt();
  showInPanel({ stopped: true });
  await stored;
  await reportSwitches();
}

export async function setPaused(paused: boolean): Promise<void> {
  const stored = flip({ paused });
  if (paused) halt();
  showInPanel({ paused });
  await stored;
  await reportSwitches();
}
