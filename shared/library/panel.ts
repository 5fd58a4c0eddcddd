import { z } from 'zod';
import type { FailureData } from '../failure.ts';
import { operation, type Operation } from '../operation.ts';
import type { Backup } from './backup.ts';
import type { ManualEdit } from './edits.ts';
import type { ModelReply } from './messages.ts';
import type { Proposal } from './proposal.ts';
import type { ModelIdentity } from './requests.ts';
import type { Counts, ReviewAction } from './review.ts';
import type { LibrarySettings } from './settings.ts';
import type { Change } from './undo.ts';

/** Only the extension's own pages can send these, so their input is typed and not checked again. */
function own<Input, Output = void>(): Operation<z.ZodCustom<Input, Input>, Output> {
  return operation<Output>()(z.custom<Input>());
}

type None = Record<string, never>;

export interface ClosedTab {
  url: string;
  windowId?: number;
  index?: number;
  pinned?: boolean;
}

/** The worker makes every change, one at a time, so that a panel which closes cuts nothing short. */
export const libraryPanelOperations = {
  /** Finds or makes the root, reads it afresh for the panel, and takes a snapshot if one is due. */
  library_prepare: own<None, { canAdopt: boolean }>(),
  library_adopt: own<None>(),
  library_settings: own<Partial<LibrarySettings>>(),
  library_edit: own<ManualEdit, Change>(),
  library_undo: own<Change, Counts>(),
  library_import: own<Backup, Counts>(),
  library_restore: own<{ at: number }, Counts>(),
  library_clear_snapshots: own<None>(),
  library_propose: own<{ proposal: Proposal; proposer: 'builtin' | 'chat'; by: string }>(),
  library_review: own<ReviewAction, { counts?: Counts }>(),
  library_new_conversation: own<None>(),
  library_model: own<None, { model?: ModelIdentity }>(),
  /** Closes those of the tabs that still show the page named. */
  library_close_tabs: own<{ tabs: { id: number; key: string }[]; isBulk: boolean }, ClosedTab[]>(),
  library_open_tabs: own<
    { tabs: ClosedTab[]; active?: boolean },
    { opened: { id: number; key: string }[]; blocked: number }
  >(),
  library_forget_closed: own<{ url: string }>(),
};

/** A panel posts one `ChatRequest` on a port of this name. Disconnecting stops the model. */
export const CHAT_PORT = 'library-chat';
export type ChatEvent = { text: string } | { reply: ModelReply } | { failure: FailureData };
