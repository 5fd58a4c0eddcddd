import { z } from 'zod';
import { Failure, toFailureData } from '../../shared/failure.ts';
import { hubFrame, type HubFrame } from '../../shared/protocol/frames.ts';
import { updateUrl } from '../../shared/protocol/install.ts';
import { halt, onHalt } from './halt.ts';
import { Journal } from './journal.ts';
import { startLibrary } from './library/start.ts';
import { greetHub } from './library/upkeep.ts';
import { receiveAnswer, receivePartial, send } from './link/channel.ts';
import { noteHubTime, toLocalTime } from './link/clock.ts';
import { followAddresses, startLink } from './link/link.ts';
import { watchForPairing } from './link/pairing.ts';
import { reloadIfUpdated } from './link/update.ts';
import { mirrorTabs, syncTabs } from './mirror.ts';
import { answerPanels } from './panel-requests.ts';
import { showInPanel } from './panel-state.ts';
import { currentRules, onRules, setRules } from './rules.ts';
import { cancelJobs, hasJobs, isActionFrame, outdated, runCommand } from './runner.ts';
import { reportSwitches } from './stop.ts';

const JOURNAL_DELAY_MS = 30;
const CANCELLED = new Failure('cancelled', 'It was cancelled before it acted.');

const journal = new Journal({
  storage: chrome.storage.local,
  send,
  run: runCommand,
  isAction: isActionFrame,
  toLocalTime,
  soon: (work) => setTimeout(work, JOURNAL_DELAY_MS),
});
const anyCommand = z.object({ type: z.literal('command'), id: z.string(), attempt: z.number() });

function handle(frame: HubFrame): void {
  switch (frame.type) {
    case 'command':
      return void journal.receive(frame);
    case 'ack':
      return void journal.acknowledge(frame.id, frame.attempt);
    case 'cancel':
      void journal.cancel(frame.id);
      return cancelJobs(CANCELLED, frame.id);
    case 'rules':
      setRules(frame.rules);
      return void followAddresses(frame.rules);
    case 'approvals':
      return showInPanel({ approvals: frame.approvals });
    case 'pong':
      return noteHubTime(frame.now, frame.sentAt);
    case 'partial':
      return receivePartial(frame.id, frame.data);
    case 'answer':
      return receiveAnswer(frame.id, frame.output, frame.failure);
    case 'bad_frame':
      return console.error('The hub refused a frame:', frame.message);
  }
}

/** A command with a precondition that this build does not know is refused, never run without it. */
function receive(data: unknown): void {
  const frame = hubFrame.safeParse(data);
  if (frame.success) return handle(frame.data);
  const command = anyCommand.safeParse(data).data;
  if (command) send({ ...command, type: 'result', result: { status: 'failed', failure: toFailureData(outdated()) } });
}

/** The tab list goes last: it is what lets the hub start to send queued work. */
async function begin(): Promise<void> {
  if (await reloadIfUpdated(hasJobs)) return;
  await reportSwitches();
  await syncTabs(true);
  await journal.resend();
}

onHalt(() => cancelJobs(CANCELLED));
onRules(({ name, stopped, mayApprove, build, addresses }) => {
  if (stopped) halt();
  showInPanel({
    deviceName: name,
    stopped,
    mayApprove,
    updateUrl: build === BUILD_STAMP ? undefined : updateUrl(addresses[0] ?? ''),
  });
});
mirrorTabs();
answerPanels();
startLibrary();
void watchForPairing();
startLink({
  onFrame: receive,
  onHeartbeat() {
    void journal.resend();
    if (currentRules()?.build !== BUILD_STAMP) void reloadIfUpdated(hasJobs);
  },
  onOpen: () => void begin().then(greetHub),
});
