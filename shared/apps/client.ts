import type { InputOf } from '../commands/catalogue.ts';
import { answerQuestion, callTool, cancelCalls } from './call.ts';
import { checkApp } from './check.ts';
import { disconnect } from './connect.ts';
import type { AppHost } from './host.ts';
import { listTools } from './listing.ts';
import type { AppReport } from './report.ts';

export type AppVerb = 'tools' | 'call' | 'answer' | 'cancel' | 'disconnect';

const saying = (note: string): AppReport => ({ text: '', notes: [note] });

/** The ABP and WebMCP client. The extension runs it for tabs, and the hub for apps in other extensions. */
export const APP_CLIENT: { [Verb in AppVerb]: (host: AppHost, input: InputOf<`app_${Verb}`>) => Promise<AppReport> } = {
  tools: (host, { name, check }) => (check ? checkApp(host) : listTools(host, name)),
  call: callTool,
  answer: answerQuestion,
  cancel: async (host, { ticket }) => saying(await cancelCalls(host, ticket)),
  disconnect: async (host) => saying(await disconnect(host)),
};
