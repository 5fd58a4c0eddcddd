import { existsSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../shared/failure.ts';
import { broken, note, ok, type Finding } from './finding.ts';

const LEAST_FREE_MB = 100;

export function checkFolder(home: string): Finding {
  if (!existsSync(home)) return note(`${home} does not exist yet. The hub makes it when it first starts.`);
  const probe = join(home, `doctor-${process.pid}.tmp`);
  try {
    writeFileSync(probe, 'probe');
    rmSync(probe);
  } catch (error) {
    return broken(
      `${home} cannot be written to (${messageOf(error)}).`,
      'Make it a folder that you own, with free space, or set PILLION_HOME to one.',
    );
  }
  // Windows has access lists instead of these bits.
  if (process.platform !== 'win32' && statSync(home).mode & 0o077) {
    return broken(`Other users can open ${home}, which holds keys and the log.`, `Run: chmod 700 "${home}"`);
  }
  const { bavail, bsize } = statfsSync(home);
  const freeMb = Math.floor((bavail * bsize) / 2 ** 20);
  if (freeMb < LEAST_FREE_MB) {
    return broken(
      `The disk under ${home} has only ${freeMb} MB free.`,
      'Free some space: each action is logged first.',
    );
  }
  return ok(`${home} is writable and has room.`);
}
