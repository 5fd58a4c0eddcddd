import { EventEmitter } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import { storageFailure } from '../store/database.ts';

/** The switch that stops every agent. It is an empty file, which survives a restart and fits on a full disk. */
export class StopSwitch extends EventEmitter<{ change: [] }> {
  stopped: boolean;
  readonly #path: string;
  readonly #deps: { audit: AuditLog; changes: Changes };

  constructor(deps: { home: string; audit: AuditLog; changes: Changes }) {
    super();
    this.#deps = deps;
    this.#path = join(deps.home, 'stopped');
    this.stopped = existsSync(this.#path);
  }

  /** Takes effect even when it cannot be stored, and then throws. */
  stop(from: string): void {
    this.#deps.audit.record({ kind: 'stop', summary: `Stopped all agents from ${from}` });
    this.#set(true);
    try {
      writeFileSync(this.#path, '', { flush: true });
    } catch (error) {
      throw storageFailure(error, this.#path);
    }
  }

  resume(): void {
    this.#deps.audit.recordChange({ kind: 'stop', summary: 'Resumed agents' }, () =>
      rmSync(this.#path, { force: true }),
    );
    this.#set(false);
  }

  #set(stopped: boolean): void {
    this.stopped = stopped;
    this.#deps.changes.announce('status');
    this.emit('change');
  }
}
