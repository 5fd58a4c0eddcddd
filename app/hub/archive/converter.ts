import { Failure } from '../../../shared/failure.ts';
import type { Conversions } from './convert/convert.worker.ts';
import { WorkerCalls } from './worker-calls.ts';

const PATIENCE_MS = 120_000;
const IDLE_MS = 10_000;
const TOO_SLOW = new Failure('too_complex', 'The document took over two minutes to convert.');

/** Turns documents into text, one at a time, in a worker that a hostile file can cost no more than its own life. */
export class Converter {
  readonly #worker: WorkerCalls<Conversions>;
  #turn: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(packageRoot: string) {
    this.#worker = new WorkerCalls(packageRoot, 'convert', { resourceLimits: { maxOldGenerationSizeMb: 1024 } });
  }

  convert<Name extends keyof Conversions>(
    name: Name,
    ...input: Parameters<Conversions[Name]>
  ): Promise<Awaited<ReturnType<Conversions[Name]>>> {
    const result = this.#turn.then(() => {
      this.#stopAfter(PATIENCE_MS);
      return this.#worker.call(name, ...input).finally(() => this.#stopAfter(IDLE_MS));
    });
    this.#turn = result.catch(() => undefined);
    return result;
  }

  close(): Promise<void> {
    return this.#worker.close();
  }

  #stopAfter(delay: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#worker.stop(TOO_SLOW), delay).unref();
  }
}
