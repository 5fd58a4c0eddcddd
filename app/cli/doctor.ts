import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Check } from '../../shared/console/tailnet.ts';
import { Failure, messageOf } from '../../shared/failure.ts';
import { callHub } from '../control/client.ts';
import { diagnoseWithoutHub } from '../hub/doctor/doctor.ts';
import { pillionHome, pillionPort } from '../hub/home.ts';
import { LOOPBACK } from '../hub/net/addresses.ts';
import { print, type JsonOption } from './output.ts';

const PATIENCE_MS = 15_000;
const MARKS: Record<Check['verdict'], string> = { ok: 'ok', note: 'note', broken: 'BROKEN', skipped: '-' };

async function isTaken(port: number): Promise<boolean> {
  const server = createServer().listen(port, LOOPBACK);
  const taken = await once(server, 'listening').then(
    () => false,
    () => true,
  );
  server.close();
  return taken;
}

async function whyNoHub(error: unknown): Promise<[finding: string, remedy: string]> {
  if (!(error instanceof Failure) || error.code !== 'hub_down') {
    return [`The hub cannot be asked: ${messageOf(error)}`, 'Quit Pillion and start it again.'];
  }
  const port = pillionPort();
  if (!(await isTaken(port))) return ['The hub is not running.', 'Open the Pillion app, or run "pillion hub".'];
  return [
    `The hub is not running, and another program has its port, ${port}.`,
    'If that is Pillion with another data folder, set PILLION_HOME to it. Otherwise set PILLION_PORT to a free port.',
  ];
}

async function runChecks(): Promise<Check[]> {
  const silence = once(AbortSignal.timeout(PATIENCE_MS), 'abort').then(() => {
    throw new Error('it runs, but does not answer.');
  });
  try {
    return await Promise.race([callHub('doctor', {}), silence]);
  } catch (error) {
    return diagnoseWithoutHub(pillionHome(), ...(await whyNoHub(error)));
  }
}

export async function runDoctor(options: JsonOption): Promise<void> {
  const checks = await runChecks();
  const first = checks.find(({ verdict }) => verdict === 'broken');
  const rows = checks.map((check) => {
    const remedy = check === first ? '' : (check.remedy ?? '');
    return `${MARKS[check.verdict].padEnd(8)}${check.name.padEnd(20)}${check.finding} ${remedy}`;
  });
  print(options, checks, [
    ...rows,
    '',
    first ? `Fix this first: ${first.name}. ${first.remedy}` : 'Nothing is broken.',
  ]);
  // A hub that does not answer would keep this process open.
  process.stdout.write('', () => process.exit(first ? 1 : 0));
}
