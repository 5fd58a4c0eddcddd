import type { tabCommands } from '../../../shared/commands/tabs.ts';
import { Failure } from '../../../shared/failure.ts';
import { openDialog } from '../debugger/session.ts';
import type { Handlers, Job } from '../job.ts';
import { prepareToLeave } from './leaving.ts';
import { navigate, openTab } from './navigate.ts';
import { Scene } from './scene.ts';

const CLOSE_MS = 5000;

async function closeTab(job: Job): Promise<void> {
  const { facts, mayAsk } = await prepareToLeave(job);
  const scene = new Scene(job);
  try {
    if (mayAsk) await scene.chooseInput(undefined);
    scene.land(facts);
    // It settles only when the tab has gone, which a page can put off for ever.
    chrome.tabs.remove(job.tab.id).catch(() => {});
    for (const giveUpAt = Date.now() + CLOSE_MS; !scene.activity.closed; await scene.activity.next(20)) {
      if ((await openDialog(job.tab.id))?.type === 'beforeunload') {
        throw new Failure('dialog_open', 'The page asks whether to leave it. Answer with browser_handle_dialog.');
      }
      if (Date.now() > giveUpAt) {
        throw new Failure(
          'outcome_unknown',
          'The tab is still open. The page may be asking the person whether to leave it.',
        );
      }
    }
  } finally {
    scene.release();
  }
}

export const tabHandlers: Handlers<keyof typeof tabCommands> = {
  browser_tab_open: ({ url, view = true }, job) => openTab(job, url, view),
  browser_navigate: ({ url, view = true }, job) => navigate(job, url, view),

  async browser_tab_close(_input, job) {
    await closeTab(job);
    return {};
  },

  async browser_tab_activate(_input, job) {
    job.landed();
    await chrome.tabs.update(job.tab.id, { active: true });
    // Phones have no windows.
    await chrome.windows?.update(job.tab.windowId, { focused: true });
    return {};
  },
};
