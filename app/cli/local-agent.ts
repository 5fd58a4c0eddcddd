import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure, hasCode } from '../../shared/failure.ts';
import type { AskHub } from '../agents/bridge.ts';
import { askHub, HUB_DOWN } from '../agents/connection.ts';
import { readRunningHub } from '../control/address.ts';
import { callHub } from '../control/client.ts';
import { pillionHome } from '../hub/home.ts';

/** Leaves time to answer the call before its client gives up. */
const ENROL_WAIT_MS = 30_000;

const NOT_YET = new Failure(
  'needs_approval',
  'The person has to approve this agent in Pillion first. Ask them, then try again.',
);

async function enrol(name: string, path: string): Promise<string> {
  const { token } = await callHub('agent_add', { name }).catch((error: unknown) => {
    if (!hasCode(error, 'name_taken')) throw error;
    // A new token would lock out the client that holds the present one.
    const nextStep = 'Put that token in PILLION_TOKEN, or act as an agent of another name.';
    throw new Failure('name_taken', `The agent "${name}" has a token of its own. ${nextStep}`);
  });
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, token, { mode: 0o600 });
  return token;
}

/**
 * Calls the hub with PILLION_TOKEN, at PILLION_URL if that is set. With no token it acts as the agent `name`, which
 * it adds on first use, with the person's approval, and whose token it keeps in the data folder.
 */
export function askAs(name: string): AskHub {
  const tokenPath = join(pillionHome(), 'tokens', encodeURIComponent(name.toLowerCase()).replaceAll('.', '%2E'));
  let enrolling: Promise<string> | undefined;
  let cached: { url: string; token: string } | undefined;

  const enrolled = (): Promise<string> =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(NOT_YET), ENROL_WAIT_MS);
      enrolling ??= enrol(name, tokenPath).finally(() => (enrolling = undefined));
      enrolling.then(resolve, reject).finally(() => clearTimeout(timer));
    });

  async function locate(mayEnrol: boolean): Promise<{ url: string; token: string }> {
    const url = process.env.PILLION_URL?.trim() || readRunningHub(pillionHome())?.mcpUrl;
    if (!url) throw HUB_DOWN;
    if (!url.startsWith('http://') || !URL.canParse(url))
      throw new Failure('invalid_url', 'PILLION_URL must look like http://HOST:PORT/mcp.');
    const token =
      process.env.PILLION_TOKEN?.trim() || (existsSync(tokenPath) ? readFileSync(tokenPath, 'utf8') : undefined);
    if (!token && !mayEnrol) throw NOT_YET;
    return { url, token: token ?? (await enrolled()) };
  }

  return async (request, options) => {
    const mayEnrol = request.op === 'call';
    const attempt = async <Result>(): Promise<Result> =>
      askHub({ ...(cached ??= await locate(mayEnrol)), session: options.session }, request, options);
    try {
      return await attempt();
    } catch (error) {
      cached = undefined;
      // Neither of these reached `dispatch`. A restarted hub may have another port, and the file a newer token.
      if (!hasCode(error, 'hub_down', 'bad_token')) throw error;
      return attempt<never>().catch((again: unknown) => {
        if (!hasCode(again, 'bad_token') || process.env.PILLION_TOKEN?.trim()) throw again;
        // Adding the agent again unasked would undo its removal.
        const nextStep = `Set PILLION_TOKEN, or delete ${tokenPath} to add the agent again.`;
        throw new Failure('bad_token', `The agent "${name}" was removed, or has a new token. ${nextStep}`);
      });
    }
  };
}
