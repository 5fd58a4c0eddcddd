import { CLIENTS, entryText } from '../../shared/console/connect.ts';
import type { Access, Connected, ConnectPlan, ConnectTarget } from '../../shared/console/connect.ts';
import { Failure, messageOf } from '../../shared/failure.ts';
import { newToken, type Agent, type Agents } from '../hub/agents.ts';
import { readConfig, rewriteConfig } from './config-file.ts';
import { withEntry } from './edit.ts';
import { CONFIG_FILES } from './locations.ts';

const OPEN_TO_OTHERS = 0o077;

type Address = Omit<Access, 'token'>;

function resolve(agents: Agents, target: ConnectTarget): { name: string; known?: Agent; path: string } {
  const wanted = target.name ?? CLIENTS[target.client].label;
  const known = agents.list().find(({ name }) => name.toLowerCase() === wanted.trim().toLowerCase());
  return {
    name: known?.name ?? agents.checkNewName(wanted),
    known,
    path: target.file ?? CONFIG_FILES[target.client](),
  };
}

function leavingAlone<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) throw error;
    const nextStep = 'Fix that and try again, or set the client up by hand.';
    throw new Failure('config_unusable', `${path} was left alone: ${messageOf(error)}. ${nextStep}`);
  }
}

export function planConnection(agents: Agents, address: Address, target: ConnectTarget): ConnectPlan {
  const { name, known, path } = resolve(agents, target);
  const access = { ...address, token: 'NEW-TOKEN' };
  return leavingAlone(path, () => {
    const { exists, text, realPath, mode } = readConfig(path);
    const { replaces } = withEntry(text, target.client, access);
    const isExposed = process.platform !== 'win32' && (mode & OPEN_TO_OTHERS) !== 0;
    const effects = [
      exists ? 'The file is backed up first, and everything else in it stays.' : 'The file is new.',
      replaces && 'Its present connection to Pillion is replaced.',
      realPath !== path && `It is a link, so the token is written to ${realPath}.`,
      isExposed && 'It will hold a token, so from now on only you can read it.',
      known
        ? `The agent "${name}" keeps its scope and gets a new token. Its present token stops working.`
        : `The agent "${name}" is added, with a token of its own.`,
    ].filter((effect) => effect !== false);
    return { agent: name, file: path, entry: entryText(target.client, access), effects };
  });
}

/** The token becomes valid only once it is in the file, and nothing waits between reading the file and writing it. */
export function applyConnection(agents: Agents, address: Address, target: ConnectTarget): Connected {
  const { name, known, path } = resolve(agents, target);
  const token = newToken();
  return leavingAlone(path, () => {
    const file = readConfig(path);
    const { text } = withEntry(file.text, target.client, { ...address, token });
    const register = (): unknown => (known ? agents.renewToken(known.id, token) : agents.add(name, token));
    return { agent: name, file: path, ...rewriteConfig(file, text, register) };
  });
}
