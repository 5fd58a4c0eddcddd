import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { agentOver, type Agent, type Reply } from '../../harness/agent.ts';
import type { Browser } from '../../harness/browser.ts';

export interface Control {
  role: string;
  name: string;
}

export type Action =
  /** `bare`: nothing of the new page is wanted. */
  | { goTo: string; bare?: true }
  | { click: string }
  | { type: string; text: string; submit?: true }
  | { fill: { ref: string; text: string }[] };

export interface Wanted {
  text: string;
  isControl: boolean;
}

/** One tool under test, on a Chromium of its own. Every method makes real MCP calls. */
export interface Contender {
  name: string;
  agent: Agent;
  browser: Browser;
  /** Every call made since this was last emptied. */
  calls: { input: object; reply: Reply }[];
  listTabs(): Promise<Reply>;
  wholePage(): Promise<Reply>;
  screenshot(): Promise<Reply>;
  /** Acts in the quickest way that it has, and asks for nothing back. */
  act(action: Action): Promise<Reply>;
  /** Several actions in as few calls as it can. */
  actAll(actions: Action[]): Promise<Reply>;
  /** The actions and its cheapest look in one call, if it can. */
  actAndLook?(actions: Action[], wanted: Wanted[]): Promise<Reply>;
  /** Navigates, and gets a view of the new page in the quickest way that it has. */
  goAndSee(url: string): Promise<Reply>;
  /** Clicks, and gets the page's response in the quickest way that it has. `awaiting` is text that comes late. */
  clickAndSee(ref: string, awaiting?: string): Promise<Reply>;
  /** Its ways to see some text or controls after an action, cheapest first. */
  looks(wanted: Wanted[]): (() => Promise<Reply>)[];
  refIn(seen: string, control: Control): string | undefined;
  /** For one that follows a newly opened tab by itself. */
  returnToFirstTab?(): Promise<unknown>;
  close(): Promise<void>;
}

export const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\/]/g, '\\$&');

export const oneByOne = (act: Contender['act']) => (actions: Action[]) =>
  actions.slice(1).reduce((before, action) => before.then(() => act(action)), act(actions[0]!));

export function recording(agent: Agent) {
  const calls: Contender['calls'] = [];
  async function call(name: string, input: object = {}) {
    const reply = await agent.call(name, input);
    if (reply.isError) throw new Error(`${name} ${JSON.stringify(input)} failed: ${reply.text}`);
    calls.push({ input, reply });
    return reply;
  }
  return { agent, calls, call };
}

export async function overStdio(command: string, args: string[], env: Record<string, string>, cwd: string) {
  return recording(
    await agentOver(
      new StdioClientTransport({
        command,
        args,
        env: { ...env, HOME: cwd },
        cwd,
        stderr: 'ignore',
        maxBufferSize: 2 ** 28,
      } as any),
    ),
  );
}
