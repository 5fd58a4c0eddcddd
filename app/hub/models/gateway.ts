import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PROVIDERS, type ModelChoice, type ModelView } from '../../../shared/console/models.ts';
import { Failure } from '../../../shared/failure.ts';
import type { ModelReply } from '../../../shared/library/messages.ts';
import type { AuditLog } from '../audit/log.ts';
import type { Changes } from '../changes.ts';
import { writePrivate, type Vault } from '../store/secrets.ts';
import type { Store } from '../store/store.ts';
import { addressOf, keyFrom, type Connection } from './connection.ts';
import { listModels } from './list.ts';
import type { ModelRequest } from './stream.ts';

interface Deps {
  home: string;
  vault?: Vault;
  store: Store;
  audit: AuditLog;
  changes: Changes;
}

/** The one way to a model provider. Keys go in and never come out. */
export class ModelGateway {
  /** Undefined until the person has chosen a model. */
  chosen: ModelView | undefined;
  readonly #deps: Deps;
  readonly #keyPath: string;

  constructor(deps: Deps) {
    this.#deps = deps;
    this.#keyPath = join(deps.home, 'model.key');
    this.chosen = deps.store.read<{ chosen?: ModelView }>('model')?.chosen;
  }

  /** The chosen model, or a failure that says how to choose one. */
  require(): ModelView {
    if (this.chosen) return this.chosen;
    throw new Failure('no_model', 'No model is set up. The person can choose one under Models in the Pillion console.');
  }

  /** Whatever is in `request` must have passed shared/privacy. Rejects with a `Failure`, or the signal's reason. */
  async ask(request: ModelRequest): Promise<ModelReply> {
    const connection = this.#connectionFor({ ...this.require(), key: undefined });
    // The SDK takes longer to load than the rest of the hub.
    const { streamReply } = await import('./stream.ts');
    return streamReply(connection, request);
  }

  async test(choice: ModelChoice): Promise<string[]> {
    return listModels(this.#connectionFor(choice));
  }

  save(choice: ModelChoice): ModelView {
    const { vault } = this.#deps;
    const { key, ...connection } = this.#connectionFor(choice);
    if (!connection.model) throw new Failure('model_required', 'Name a model. Test the connection to list them.');
    const { host } = new URL(connection.address);
    const chosen: ModelView = { ...connection, host, key: key ? (vault ? 'keyring' : 'file') : 'none' };
    // The address is stored with the key, so that a save which fails half way cannot send it elsewhere.
    const saved = JSON.stringify({ address: chosen.address, key });
    if (key) writePrivate(this.#keyPath, vault ? vault.encrypt(saved) : Buffer.from(saved));
    this.#choose(chosen, `Chose the model ${chosen.model} at ${host}`);
    return chosen;
  }

  remove(): void {
    this.#choose(undefined, 'Removed the model and its key');
  }

  #choose(chosen: ModelView | undefined, summary: string): void {
    const { audit, store, changes } = this.#deps;
    audit.recordChange({ summary }, () => store.write('model', { chosen }));
    if (!chosen || chosen.key === 'none') rmSync(this.#keyPath, { force: true });
    this.chosen = chosen;
    changes.announce('models');
  }

  #connectionFor(choice: ModelChoice): Connection {
    const { provider } = choice;
    const address = addressOf(choice);
    const key = choice.key === undefined ? this.#savedKeyFor(address) : keyFrom(choice.key);
    if (!key && provider !== 'compatible') {
      throw new Failure('key_required', `${PROVIDERS[provider].label} needs an API key. Enter one.`);
    }
    return { provider, address, key, model: choice.model.trim() };
  }

  #savedKeyFor(address: string): string {
    if (this.chosen?.address !== address || this.chosen.key === 'none') return '';
    try {
      const bytes = readFileSync(this.#keyPath);
      const text = this.chosen.key === 'file' ? bytes.toString() : this.#deps.vault?.decrypt(bytes);
      const saved = JSON.parse(text ?? '') as Pick<Connection, 'address' | 'key'>;
      return saved.address === address ? saved.key : '';
    } catch {
      throw new Failure(
        'key_unreadable',
        'The saved key cannot be read: only the tray app can open the keyring. Use it, or enter the key again.',
      );
    }
  }
}
