import { existsSync, readFileSync, writeFileSync } from 'node:fs';

interface Lockfile {
  packages: Record<string, { gypfile?: boolean }>;
}

/**
 * better-sqlite3 ships its binaries, and says `"gypfile": false`. When npm installs from a lock file it looks for that
 * in the lock file alone, yet leaves it out whenever it writes one. Without it, npm 10 runs node-gyp, which needs
 * Python, a compiler and a download.
 */
export function keepSqlitePrebuilt(path: string): void {
  if (!existsSync(path)) return;
  const lockfile = JSON.parse(readFileSync(path, 'utf8')) as Lockfile;
  const sqlite = lockfile.packages['node_modules/better-sqlite3'];
  if (!sqlite || sqlite.gypfile === false) return;
  sqlite.gypfile = false;
  writeFileSync(path, `${JSON.stringify(lockfile, null, 2)}\n`);
}
