import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = join(import.meta.dirname, '../..');

export function scratchFolder(purpose: string): string {
  return mkdtempSync(join(tmpdir(), `pillion-${purpose}-`));
}

/** Polls until `check` gives something truthy. An error counts as "not yet". */
export async function until<Value>(what: string, check: () => Value | Promise<Value>, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (let lastError: unknown; ; await sleep(25)) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      lastError = error;
    }
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`, { cause: lastError });
  }
}

/** An environment in which the person's own folders, and so their MCP clients' settings, lie inside `folder`. */
export function scratchUser(folder: string) {
  return { HOME: folder, XDG_CONFIG_HOME: join(folder, 'config'), CLAUDE_CONFIG_DIR: '', CODEX_HOME: '' };
}
