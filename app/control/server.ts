import { once } from 'node:events';
import { chmodSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { OPERATIONS, type CallOperation, type OperationName } from '../../shared/console/operations.ts';
import { MINUTE } from '../../shared/duration.ts';
import { Failure, parseInput, toFailureData } from '../../shared/failure.ts';
import { newId, newSecret } from '../hub/ids.ts';
import type { Services } from '../hub/services.ts';
import { runningHubPath, type RunningHub } from './address.ts';
import { CLI_OPERATIONS } from './allowed.ts';

/** macOS takes socket paths of up to 104 bytes. */
const MAX_SOCKET_PATH = 100;

const controlRequest = z.strictObject({ name: z.string(), input: z.unknown() });

function socketPath(home: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${newId('pillion')}`;
  const path = join(home, 'control.sock');
  return Buffer.byteLength(path) <= MAX_SOCKET_PATH
    ? path
    : join(mkdtempSync(join(tmpdir(), 'pillion-')), 'control.sock');
}

async function confirm({ approvals, settings }: Services, action: string, signal: AbortSignal): Promise<void> {
  const createdAt = Date.now();
  const reason = 'A command on this computer asks for this. Approve only if you ran it yourself.';
  const times = { createdAt, expiresAt: createdAt + settings.current.approvalMinutes * MINUTE };
  const card = {
    id: newId('q'),
    kind: 'cli' as const,
    agent: 'Command line',
    action,
    reason,
    values: [],
    files: [],
    remember: [],
    ...times,
  };
  const answer = await approvals.ask(card, signal);
  if (!answer) throw new Failure('approval_expired', 'Nobody approved it in time. Run the command again.');
  if (!answer.approve) throw new Failure('denied', 'The person denied it.');
}

/** Serves the CLI on an owner-only local socket. Returns the function that closes it. */
export async function serveControl(services: Services, call: CallOperation): Promise<() => void> {
  const running: RunningHub = {
    pid: process.pid,
    mcpUrl: services.addresses.mcpUrl,
    socket: socketPath(services.home),
    secret: newSecret(),
  };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.headers.authorization !== running.secret)
      throw new Failure('not_allowed', "Run this as the hub's own user.");
    const asked = parseInput(controlRequest, await json(request));
    if (!Object.hasOwn(CLI_OPERATIONS, asked.name))
      throw new Failure('not_allowed', 'The CLI cannot do that. Use the console.');
    const name = asked.name as OperationName;
    const input = parseInput(OPERATIONS[name].input, asked.input) as never;
    const widens = CLI_OPERATIONS[name]?.(input, services);
    if (widens !== undefined && services.attendant !== 'none') {
      const gone = new AbortController();
      response.once('close', () => gone.abort());
      response.writeProcessing();
      await confirm(services, widens, gone.signal);
    }
    return call(name, input);
  }

  const server = createServer((request, response) => {
    serve(request, response).then(
      (output) => response.end(JSON.stringify({ output })),
      (error: unknown) => response.end(JSON.stringify({ failure: toFailureData(error) })),
    );
  });
  const isFile = process.platform !== 'win32';
  // This hub holds the data folder's lock, so a socket that is there is a dead hub's.
  if (isFile) rmSync(running.socket, { force: true });
  await once(server.listen(running.socket), 'listening');
  if (isFile) chmodSync(running.socket, 0o600);
  const path = runningHubPath(services.home);
  writeFileSync(`${path}.new`, JSON.stringify(running), { mode: 0o600 });
  renameSync(`${path}.new`, path);
  return () => {
    rmSync(path, { force: true });
    server.close();
    server.closeAllConnections();
  };
}
