import { EventEmitter } from 'node:events';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import type { Store } from '../store/store.ts';

/** The switch that stops every agent. It survives a restart. */
export class StopSwitch extends EventEmitter<{ change: [] }> {
  stopped: boolean;
  readonly #deps: { store: Store; audit: AuditLog; changes: Changes };

  constructor(deps: { store: Store; audit: AuditLog; changes: Changes }) {
    super();
    this.#deps = deps;
    this.stopped = deps.store.read('stopped') ?? false;
  }

  /** Takes effect before it is stored: a full disk must not keep agents running. */
  async stop(from: string): Promise<void> {
    const { store, audit } = this.#deps;
    const stored = store.commitEventually(() => {
      store.write('stopped', this.stopped);
      audit.append({ kind: 'stop', summary: `Stopped all agents from ${from}` });
    });
    this.#set(true);
    await stored;
  }

  resume(): void {
    const { store, audit } = this.#deps;
    audit.recordChange({ kind: 'stop', summary: 'Resumed agents' }, () => store.write('stopped', false));
    this.#set(false);
  }

  #set(stopped: boolean): void {
    this.stopped = stopped;
    this.#deps.changes.announce('status');
    this.emit('change');
  }
}
