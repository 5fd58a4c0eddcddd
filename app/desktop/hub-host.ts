import { app, safeStorage } from 'electron';
import { EventEmitter } from 'node:events';
import type { CallOperation } from '../../shared/console/operations.ts';
import type { Topic } from '../../shared/console/topics.ts';
import { Failure, toFailureData, type FailureData } from '../../shared/failure.ts';
import type { Pillion, StartOptions } from '../start.ts';

/** Linux's `basic_text` backend encrypts with a key that everyone knows, which is no better than a plain file. */
function systemVault(): StartOptions['vault'] {
  const sham = process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text';
  if (sham || !safeStorage.isEncryptionAvailable()) return undefined;
  return { encrypt: (text) => safeStorage.encryptString(text), decrypt: (bytes) => safeStorage.decryptString(bytes) };
}

/** The hub inside the tray app. While it cannot start, every call fails with the reason. */
export class HubHost extends EventEmitter<{ change: [Topic]; failure: [] }> {
  failure?: FailureData;
  #starting?: Promise<Pillion>;

  /** Does nothing while the hub is starting or running. */
  start(): void {
    if (this.#starting && !this.failure) return;
    this.failure = undefined;
    // Loaded late, so that the window's process starts meanwhile.
    this.#starting = import('../start.ts').then(({ startPillion }) =>
      startPillion({ packageRoot: app.getAppPath(), attendant: 'console', vault: systemVault() }),
    );
    this.#starting.then(
      (pillion) => {
        pillion.onChange((topic) => this.emit('change', topic));
        this.emit('change', 'status');
        this.emit('change', 'approvals');
      },
      (error: unknown) => {
        this.failure = toFailureData(error);
        console.error(`${this.failure.code}: ${this.failure.message}`);
        this.emit('failure');
        this.emit('change', 'status');
      },
    );
  }

  async running(): Promise<Pillion> {
    if (!this.#starting) throw new Failure('hub_closed', 'Pillion is closing.');
    return this.#starting;
  }

  readonly call: CallOperation = async (name, input) => (await this.running()).call(name, input);

  async close(): Promise<void> {
    this.removeAllListeners();
    const pillion = await this.running().catch(() => undefined);
    this.#starting = undefined;
    await pillion?.close();
  }
}
