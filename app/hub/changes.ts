import type { Topic } from '../../shared/console/topics.ts';

const THROTTLE_MS = 100;
const PART_OF_STATUS = new Set<Topic>(['devices', 'queue', 'approvals', 'agents']);

/** Tells the console and the tray which topics changed, in batches, so that a busy hub cannot flood them. */
export class Changes {
  readonly #listeners = new Set<(topic: Topic) => void>();
  readonly #changed = new Set<Topic>();

  listen(listener: (topic: Topic) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  announce(topic: Topic): void {
    if (this.#changed.size === 0) setTimeout(() => this.#flush(), THROTTLE_MS).unref();
    this.#changed.add(topic);
    if (PART_OF_STATUS.has(topic)) this.#changed.add('status');
  }

  close(): void {
    this.#listeners.clear();
  }

  #flush(): void {
    const topics = [...this.#changed];
    this.#changed.clear();
    for (const topic of topics) for (const listener of this.#listeners) listener(topic);
  }
}
