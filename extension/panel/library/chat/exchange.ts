import { Failure } from '../../../../shared/failure.ts';
import { recallByWords } from '../../../../shared/library/builtin/recall.ts';
import type { ModelReply } from '../../../../shared/library/messages.ts';
import { compose, type Draft, type Outgoing } from '../../../../shared/library/outgoing.ts';
import { CHAT_PORT, type ChatEvent } from '../../../../shared/library/panel.ts';
import { MAX_REASON } from '../../../../shared/library/prompts.ts';
import { isEmpty, readMatches, readProposal, type Matches } from '../../../../shared/library/proposal.ts';
import type { ChatRequest, ModelIdentity } from '../../../../shared/library/requests.ts';
import { privacyRules } from '../../../../shared/library/settings.ts';
import { NEW_CONVERSATION, type Conversation } from '../../../../shared/library/stored.ts';
import { bookmarksIn } from '../../../../shared/library/tree.ts';
import { LIMITS } from '../../../../shared/limits.ts';
import { originsOf, type Scope } from '../../../../shared/privacy/library-state.ts';
import { ask } from '../../worker.ts';
import { passing, readWorld, type World } from '../store.ts';

/** A request that waits in Before sending. */
export interface Pending {
  draft: Draft;
  host: string;
  /** The tabs and bookmarks stand still, so that the text does. The rules are those of `world`. */
  compose(this: void, scope: Scope, world: Pick<World, 'settings' | 'denied' | 'conversation'>): Outgoing;
}

export interface Approved {
  scope: Scope;
  outgoing: Outgoing;
}

export interface Surroundings {
  signal: AbortSignal;
  /** Resolves with nothing if the person cancels. */
  preview(this: void, pending: Pending): Promise<Approved | undefined>;
  onText?(this: void, text: string): void;
}

export interface Recalled {
  matches: Matches;
  model?: string;
}

export async function changeConversation(change: (now: Conversation) => Partial<Conversation>): Promise<void> {
  const now = (await passing.read('conversation')) ?? NEW_CONVERSATION;
  await passing.write('conversation', { ...now, ...change(now) });
  await readWorld(['session']);
}

function stream(request: ChatRequest, { signal, onText }: Surroundings): Promise<ModelReply> {
  signal.throwIfAborted();
  if (JSON.stringify(request).length > LIMITS.deviceFrameBytes / 4) {
    throw new Failure('too_large', 'That is more than any model can read. Leave the library out, or skip some sites.');
  }
  const port = chrome.runtime.connect({ name: CHAT_PORT });
  const { promise, resolve, reject } = Promise.withResolvers<ModelReply>();
  signal.addEventListener('abort', () => reject(signal.reason));
  port.onDisconnect.addListener(() => reject(new Failure('interrupted', 'The extension restarted. Send it again.')));
  port.onMessage.addListener((event: ChatEvent) => {
    if ('text' in event) onText?.(event.text);
    else if ('reply' in event) resolve(event.reply);
    else reject(new Failure(event.failure.code, event.failure.message));
  });
  port.postMessage(request);
  return promise.finally(() => port.disconnect());
}

/** One turn's way to the provider. Every request passes `clear`, and exactly what that returns is sent. */
function gate(
  model: ModelIdentity,
  { pages, library }: World,
  news: string[],
  around: Surroundings,
): (draft: Draft, mustShow?: boolean) => Promise<Approved | undefined> {
  return async function clear(draft, mustShow = false) {
    const composeFor: Pending['compose'] = (scope, { settings, denied, conversation: { turns, skipped } }) =>
      compose(
        { ...draft, scope },
        { pages, library, news, model, turns, rules: privacyRules(settings, denied, skipped) },
      );
    const world = await readWorld(['rules', 'session']);
    const outgoing = composeFor(draft.scope, world);
    const isCleared = !world.settings.preview || outgoing.fingerprint === world.conversation.approved;
    if (isCleared && !mustShow) return { scope: draft.scope, outgoing };
    const approved = await around.preview({ draft, host: model.host, compose: composeFor });
    if (approved) await changeConversation(() => ({ approved: approved.outgoing.fingerprint }));
    return approved;
  };
}

/** False if the person cancelled. Only a turn that ends well enters the history. */
export async function converse(message: string, wanted: Scope, around: Surroundings): Promise<boolean> {
  const [{ model }, world, news = []] = await Promise.all([
    ask('library_model', {}),
    readWorld(),
    passing.read('news'),
  ]);
  if (!model) throw new Failure('no_model', 'No model is set up. Choose one under Models in the Pillion console.');
  const clear = gate(model, world, news, around);
  const draft: Draft = {
    kind: 'chat',
    message,
    scope: wanted === 'tabs' && world.conversation.sharesLibrary ? 'library' : wanted,
  };
  let sent = await clear(draft);
  if (!sent) return false;
  let reply = await stream(sent.outgoing.request, around);

  const call = reply.calls.find(({ name }) => name === 'request_library');
  if (call && sent.outgoing.request.tools.includes('request_library')) {
    const { reason } = (call.input ?? {}) as { reason?: unknown };
    const { scope } = sent;
    const asked = { call, scope, reason: typeof reason === 'string' ? reason.slice(0, MAX_REASON).toWellFormed() : '' };
    sent = (await clear({ ...draft, scope: 'library', asked }, true)) ?? (await clear({ ...draft, scope, asked }));
    if (!sent) return false;
    around.onText?.('\n');
    reply = await stream(sent.outgoing.request, around);
  }
  if (reply.isCut) {
    throw new Failure('model_cut', 'The model ran out of room before it finished. Skip some sites, or sort in parts.');
  }

  const submitted = reply.calls.findLast(({ name }) => name === 'submit_proposal');
  const { proposal, dropped } = readProposal(submitted?.input, originsOf(sent.outgoing));
  const proposed = submitted && !isEmpty(proposal) ? { callId: submitted.id, proposal } : undefined;
  if (!proposed && (dropped > 0 || !reply.text.trim())) {
    throw new Failure(
      'model_unusable',
      'The model proposed nothing that fits your tabs. Try again, or choose another model.',
    );
  }
  if (proposed) await ask('library_propose', { proposal, proposer: 'chat', by: model.model });
  const turn = { news, message, reply: reply.text.trim(), proposed, dropped };
  const isShared = sent.scope === 'library';
  await passing.write('news', ((await passing.read('news')) ?? []).slice(news.length));
  await changeConversation(({ turns }) => ({
    turns: [...turns, turn],
    ...(wanted === 'unsorted' && !isShared ? {} : { sharesLibrary: isShared }),
  }));
  return true;
}

/** With no model within reach, it goes by the description's words. Undefined if the person cancelled. */
export async function recall(description: string, around: Surroundings): Promise<Recalled | undefined> {
  const [identity, world] = await Promise.all([ask('library_model', {}).catch(() => undefined), readWorld()]);
  const model = identity?.model;
  if (!model) return { matches: recallByWords(description, [...world.pages, ...bookmarksIn(world.library.tree)]) };
  const sent = await gate(model, world, [], around)({ kind: 'recall', message: description, scope: 'library' });
  if (!sent) return undefined;
  const reported = (await stream(sent.outgoing.request, around)).calls.find(({ name }) => name === 'report_matches');
  if (!reported) throw new Failure('model_unusable', 'The model reported nothing. It may be unable to call tools.');
  return { matches: readMatches(reported.input, originsOf(sent.outgoing)), model: model.model };
}
