import { z } from 'zod';
import { sha256Hex } from '../consent/digest.ts';
import { keptBackBy, type PrivacyRules } from '../privacy/library-exclusion.ts';
import { disclose, proseRedactor, type Disclosure, type Scope } from '../privacy/library-state.ts';
import type { ModelMessage, ToolCall } from './messages.ts';
import { INSTRUCTIONS, MODEL_TOOLS, type ModelTool } from './prompts.ts';
import type { Proposal } from './proposal.ts';
import type { ChatRequest, ModelIdentity } from './requests.ts';
import type { OpenPage } from './tabs.ts';
import { bookmarksIn, urlKey, type Library, type Page } from './tree.ts';

/** One finished exchange. It is kept with real addresses, and redacted afresh each time that it is sent. */
export interface Turn {
  /** What had happened since the turn before: an apply, a dismissal, an undo. */
  news: string[];
  message: string;
  reply: string;
  proposed?: { callId: string; proposal: Proposal };
  /** How many of the proposal's entries were malformed or named no page. */
  dropped: number;
}

export interface Draft {
  kind: 'chat' | 'recall';
  message: string;
  scope: Scope;
  /** The model has called `request_library` in this turn. The draft's scope tells what the person answered. */
  asked?: { call: ToolCall; reason: string; scope: Scope };
}

export interface Situation {
  pages: OpenPage[];
  library: Library;
  rules: PrivacyRules;
  turns: Turn[];
  news: string[];
  model: ModelIdentity;
}

export interface Outgoing extends Disclosure {
  request: ChatRequest;
  /** The request, to the letter, for the person to read. */
  text: string;
  fingerprint: string;
}

type Redact = (text: string) => string;

function proposalAsSent({ folders, questions, removals }: Proposal, { items }: Disclosure, redact: Redact): unknown {
  const sent = new Map(items.map((item) => [urlKey(item.url), item]));
  const those = <Entry extends Page>(entries: Entry[], rest: (entry: Entry, title: string) => object): object[] =>
    entries.flatMap((entry) => {
      const item = sent.get(urlKey(entry.url));
      return item ? [{ url: item.sentUrl, ...rest(entry, item.sentTitle) }] : [];
    });
  return {
    folders: folders.flatMap(({ path, note, tabs }) => {
      const shown = those(tabs, (_tab, title) => ({ title }));
      return shown.length > 0 || tabs.length === 0 ? [{ path: path.map(redact), tabs: shown, note: redact(note) }] : [];
    }),
    questions: those(questions, ({ question }) => ({ question: redact(question) })),
    removals: those(removals, ({ reason }) => ({ reason: redact(reason) })),
  };
}

function called(call: ToolCall, result: string): ModelMessage[] {
  return [
    { role: 'assistant', text: '', calls: [call] },
    { role: 'tool', callId: call.id, name: call.name, text: result },
  ];
}

const withNews = (news: string[], message: string): string => [...news.map((each) => `[${each}]`), message].join('\n');

/** Earlier states and superseded proposals are left out: they cost tokens, and may hold what is now kept back. */
function historyOf(turns: Turn[], disclosure: Disclosure, redact: Redact): ModelMessage[] {
  const latest = turns.findLast(({ proposed }) => proposed);
  return turns.flatMap((turn): ModelMessage[] => {
    const { news, message, reply, proposed } = turn;
    const call = turn === latest &&
      proposed && {
        id: proposed.callId,
        name: 'submit_proposal',
        input: proposalAsSent(proposed.proposal, disclosure, redact),
      };
    return [
      { role: 'user', text: withNews(news, redact(message)) },
      ...(call ? called(call, 'Shown to the person.') : []),
      { role: 'assistant', text: redact(reply) || 'I made a proposal.' },
    ];
  });
}

function textOf({ kind, tools, messages }: ChatRequest): string {
  const definitions = tools.map((name) => {
    const { description, input } = MODEL_TOOLS[name];
    return `tool ${name}:\n${description}\n${JSON.stringify(z.toJSONSchema(input, { target: 'draft-7' }))}`;
  });
  const said = messages.map((message) => {
    const calls = message.role === 'assistant' ? (message.calls ?? []) : [];
    return `${message.role}:\n${message.text}${calls.map(({ name, input }) => `${name} ${JSON.stringify(input)}`).join('\n')}`;
  });
  return [...said, `instructions:\n${INSTRUCTIONS[kind]}`, ...definitions].join('\n\n');
}

function fingerprintOf({ items, state }: Disclosure, { address, model }: ModelIdentity): string {
  const pages = items.map(({ sentUrl, sentTitle, isBookmark }) => JSON.stringify([sentUrl, sentTitle, isBookmark]));
  const folders = state.existingFolders.map(({ path, note }) => JSON.stringify([path, note]));
  const removedFrom = state.removedByUser.map(({ removedFromFolder }) => removedFromFolder);
  return sha256Hex(JSON.stringify([address, model, pages.sort(), folders.sort(), removedFrom.sort()]));
}

/** Everything that one request to a provider holds. */
export function compose({ kind, message, scope, asked }: Draft, situation: Situation): Outgoing {
  const { pages, library, rules, turns, news, model } = situation;
  const privacy = { keptBack: keptBackBy(rules), redact: rules.redact };
  const disclosure = disclose(pages, library, scope, privacy);
  const proposedEarlier = turns.flatMap(({ proposed }) => proposed?.proposal.folders ?? []).flatMap(({ tabs }) => tabs);
  const redact = proseRedactor(disclosure, privacy, [...pages, ...bookmarksIn(library.tree), ...proposedEarlier]);
  const isChat = kind === 'chat';
  const tag = isChat ? 'CURRENT STATE' : 'LIBRARY';
  // With no angle bracket of its own, a title cannot close the tag.
  const state = `<${tag}>\n${JSON.stringify(disclosure.state).replaceAll('<', '\\u003c')}\n</${tag}>`;
  const answer = scope === 'library' ? 'Shared: see existingBookmarks above.' : 'The person declined. Go on without.';
  const messages: ModelMessage[] = [
    ...(isChat ? historyOf(turns, disclosure, redact) : []),
    { role: 'user', text: `${withNews(isChat ? news : [], redact(message))}\n\n${state}` },
    ...(asked ? called({ ...asked.call, input: { reason: redact(asked.reason) } }, answer) : []),
  ];
  const mayAsk: ModelTool[] = scope === 'library' || asked ? [] : ['request_library'];
  const tools: ModelTool[] = isChat ? ['submit_proposal', ...mayAsk] : ['report_matches'];
  const request = { kind, tools, messages, to: { address: model.address, model: model.model } };
  return { ...disclosure, request, text: textOf(request), fingerprint: fingerprintOf(disclosure, model) };
}
