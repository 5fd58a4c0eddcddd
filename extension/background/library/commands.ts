import type { libraryCommands } from '../../../shared/commands/library.ts';
import { Failure } from '../../../shared/failure.ts';
import { pageOfState } from '../../../shared/library/paging.ts';
import { isEmpty, readProposal, type Origins } from '../../../shared/library/proposal.ts';
import type { Lasting } from '../../../shared/library/stored.ts';
import { openPages } from '../../../shared/library/tabs.ts';
import { NO_LIBRARY, urlKey } from '../../../shared/library/tree.ts';
import { disclose, originsOf, type Privacy, type Scope } from '../../../shared/privacy/library-state.ts';
import type { Handlers, Job } from '../job.ts';
import { readPrivacy } from './privacy.ts';
import { actOnReview, openReview } from './reviews.ts';
import { findLibrary } from './root.ts';
import { inTurn, lasting, readSettings } from './storage.ts';
import { openTabs } from './tabs.ts';
import { tellHubStatus } from './upkeep.ts';

type Shown = Lasting[`shown.${string}`];

const LONG_EDIT_MS = 10 * 60_000;

async function show(job: Job, scope: Scope, privacy: Privacy): Promise<Shown> {
  const [{ allWindows, localFiles }, tabs, library = NO_LIBRARY] = await Promise.all([
    readSettings(),
    chrome.tabs.query({}),
    inTurn(findLibrary),
  ]);
  const windowId = allWindows ? undefined : (await chrome.windows.getLastFocused()).id;
  const disclosure = disclose(openPages(tabs, [], { localFiles, windowId }), library, scope, privacy);
  const shown = { ...disclosure, id: crypto.randomUUID().slice(0, 8) };
  await lasting.write(`shown.${job.agent}`, shown);
  return shown;
}

/** A site may have been excluded since the agent read the state. */
function stillShown(shown: Shown, { keptBack }: Privacy): Origins {
  return originsOf({ ...shown, items: shown.items.filter(({ url }) => !keptBack(urlKey(url))) });
}

function refuseAgents({ agent }: Job): void {
  if (agent !== '') throw new Failure('not_allowed', 'Only the person can do that.');
}

export const libraryHandlers: Handlers<keyof typeof libraryCommands> = {
  async library_state({ scope, cursor }, job) {
    const privacy = await readPrivacy((url) => job.allows(url));
    const [, id, start = '0'] = /^(\w+)-(\d+)$/.exec(cursor ?? '') ?? [];
    const shown = cursor === undefined ? await show(job, scope, privacy) : await lasting.read(`shown.${job.agent}`);
    if (!shown || (cursor !== undefined && shown.id !== id)) {
      throw new Failure('invalid_cursor', 'That cursor is not from your latest library_state. Call it without one.');
    }
    const origins = stillShown(shown, privacy);
    const { text, next } = pageOfState(shown.state, Number(start), (url) => origins.page(url) !== undefined);
    return { text, isFirst: cursor === undefined, cursor: next === undefined ? undefined : `${shown.id}-${next}` };
  },

  async library_offer({ id, ...submitted }, job) {
    const privacy = await readPrivacy((url) => job.allows(url));
    const shown = (await lasting.read(`shown.${job.agent}`)) ?? (await show(job, 'tabs', privacy));
    const { proposal, dropped } = readProposal(submitted, stillShown(shown, privacy));
    if (isEmpty(proposal)) {
      throw new Failure(
        'empty_proposal',
        'Nothing in it could be used. Give each folder a path and tabs, with URLs exactly as library_state wrote them. Removals need scope library.',
      );
    }
    await inTurn(() => openReview({ id, proposer: 'agent', by: job.agent }, proposal));
    await tellHubStatus();
    return { dropped };
  },

  async library_review({ action }, job) {
    refuseAgents(job);
    job.extend(LONG_EDIT_MS);
    const counts = await inTurn(() => actOnReview(action));
    await tellHubStatus();
    return { counts };
  },

  async library_open({ url }, job) {
    refuseAgents(job);
    const { blocked } = await openTabs([{ url }], true);
    if (blocked > 0) throw new Failure('blocked', 'That browser does not let the extension open this address.');
    return {};
  },
};
