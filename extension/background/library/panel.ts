import { toFailureData } from '../../../shared/failure.ts';
import { CHAT_PORT, type ChatEvent, type libraryPanelOperations } from '../../../shared/library/panel.ts';
import type { ChatRequest } from '../../../shared/library/requests.ts';
import type { OperationHandlers } from '../../../shared/operation.ts';
import { askHub } from '../link/channel.ts';
import { editAtLength, editByHand } from './editor.ts';
import { actOnReview, closeReview, openReview } from './reviews.ts';
import { adopt, adoptable, openLibrary, saveLibrary } from './root.ts';
import { clearSnapshots, readSnapshot, snapshotIfDue } from './snapshots.ts';
import { inTurn, lasting, passing, readSettings } from './storage.ts';
import { closeTabs, forgetClosed, openTabs } from './tabs.ts';
import { tellHubStatus } from './upkeep.ts';

/** For work that changes what the console shows. */
function reported<Result>(work: () => Promise<Result>): Promise<Result> {
  return inTurn(work).finally(() => void tellHubStatus());
}

export const libraryPanelHandlers: OperationHandlers<typeof libraryPanelOperations> = {
  library_prepare: () =>
    inTurn(async () => {
      const library = await openLibrary();
      await saveLibrary(library);
      await snapshotIfDue(library);
      return { canAdopt: (await adoptable(library.tree)) !== undefined };
    }),
  library_adopt: () => inTurn(adopt),
  library_settings: (changed) =>
    reported(async () => lasting.write('settings', { ...(await readSettings()), ...changed })),
  library_edit: (edit) => inTurn(() => editByHand(edit)),
  library_undo: (change) => inTurn(() => editAtLength({ kind: 'undo', change }, {})),
  library_import: (backup) => inTurn(() => editAtLength({ kind: 'import', backup }, { snapshot: 'Before import' })),
  library_restore: ({ at }) =>
    inTurn(async () =>
      editAtLength({ kind: 'restore', backup: await readSnapshot(at) }, { snapshot: 'Before restore' }),
    ),
  library_clear_snapshots: () => inTurn(clearSnapshots),
  library_propose: ({ proposal, ...about }) =>
    reported(() => openReview({ ...about, id: crypto.randomUUID() }, proposal)),
  library_review: async (action) => ({ counts: await reported(() => actOnReview(action)) }),
  library_new_conversation: () =>
    reported(async () => {
      const review = await passing.read('review');
      if (review) await closeReview(review);
      await passing.remove('conversation', 'news');
    }),
  library_model: () => askHub('library_model', {}),
  library_close_tabs: ({ tabs, isBulk }) => closeTabs(tabs, isBulk),
  library_open_tabs: ({ tabs, active }) => openTabs(tabs, active),
  library_forget_closed: ({ url }) => inTurn(() => forgetClosed(url)),
};

export function relayChats(): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== CHAT_PORT || port.sender?.origin !== location.origin) return;
    const stop = new AbortController();
    const post = (event: ChatEvent): void => {
      if (!stop.signal.aborted) port.postMessage(event);
    };
    port.onDisconnect.addListener(() => stop.abort());
    port.onMessage.addListener((request: ChatRequest) => {
      askHub('library_chat', request, { signal: stop.signal, onPartial: (text) => post({ text: String(text) }) }).then(
        (reply) => post({ reply }),
        (error: unknown) => post({ failure: toFailureData(error) }),
      );
    });
  });
}
