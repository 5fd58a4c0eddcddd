import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What a running hub leaves in its data folder, for the owner's eyes only. */
export interface RunningHub {
  pid: number;
  mcpUrl: string;
  socket: string;
  /** Windows lets other users find a named pipe, so the socket's own permissions are not enough everywhere. */
  secret: string;
}

export function runningHubPath(home: string): string {
  return join(home, 'running.json');
}

/** A killed hub leaves its file behind, and a power cut may leave it empty. Only a connection shows that it runs. */
export function readRunningHub(home: string): RunningHub | undefined {
  const path = runningHubPath(home);
  const text = existsSync(path) && readFileSync(path, 'utf8');
  return text ? (JSON.parse(text) as RunningHub) : undefined;
}
