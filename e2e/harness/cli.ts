import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { agentOver } from './agent.ts';
import { ROOT, until } from './util.ts';

export const PILLION = join(ROOT, 'out/cli/pillion.js');

type Env = Record<string, string>;

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs the built CLI. */
export function pillion(home: string, args: string[], env: Env = {}): Promise<Finished> {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, PILLION_HOME: home, ...env }, maxBuffer: 2 ** 30 };
    execFile(process.execPath, [PILLION, ...args], options, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

export async function pillionJson(home: string, ...args: string[]): Promise<any> {
  const { code, stdout, stderr } = await pillion(home, [...args, '--json']);
  if (code !== 0) throw new Error(`pillion ${args.join(' ')} failed: ${stderr}${stdout}`);
  return JSON.parse(stdout);
}

export type HubProcess = Awaited<ReturnType<typeof startHubProcess>>;

/** `pillion hub` as a process of its own. `terminal` puts it on a real pseudo-terminal. */
export async function startHubProcess(
  home: string,
  { port = 0, terminal = false, command = [process.execPath, PILLION] } = {},
) {
  const [program, ...args] = terminal
    ? ['script', '-qfec', `exec ${command.map((word) => `'${word}'`).join(' ')} hub`, '/dev/null']
    : [...command, 'hub'];
  const child = spawn(program!, args, { env: { ...process.env, PILLION_HOME: home, PILLION_PORT: String(port) } });
  const exited = once(child, 'exit');
  const killAtExit = () => void child.kill('SIGKILL');
  process.once('exit', killAtExit);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await until('the hub to start', () => output.includes('is ready at') || child.exitCode !== null);
  const url = /http:\S+\/mcp/.exec(output)?.[0];
  if (!url) throw new Error(`The hub did not start: ${output}`);
  return {
    url,
    port: Number(new URL(url).port),
    pid: child.pid!,
    output: () => output,
    type: (line: string) => void child.stdin.write(`${line}\n`),
    async close(signal: NodeJS.Signals = 'SIGTERM') {
      // Ctrl+C, as a person at the terminal would end it.
      if (terminal) child.stdin.write('\x03');
      else child.kill(signal);
      await exited;
      process.off('exit', killAtExit);
    },
  };
}

/** A real MCP client on `pillion mcp`. */
export function connectOverStdio(home: string, env: Env = {}, command = [process.execPath, PILLION]) {
  return agentOver(
    new StdioClientTransport({
      command: command[0]!,
      args: [...command.slice(1), 'mcp'],
      env: { PILLION_HOME: home, ...env },
      stderr: 'ignore',
    }),
  );
}
