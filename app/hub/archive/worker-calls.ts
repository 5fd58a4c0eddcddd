import { join } from 'node:path';
import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { Failure, messageOf, toFailureData, type FailureData } from '../../../shared/failure.ts';

type Api = Record<string, (...input: never[]) => unknown>;
type Request = { id: number; name: string; input: never[] };
type Reply = { id: number; output?: unknown; failure?: FailureData };

/** In a worker: answers the hub's calls. */
export function serveCalls(api: Api): void {
  parentPort?.on('message', ({ id, name, input }: Request) => {
    void Promise.try(() => api[name]?.(...input)).then(
      (output) => parentPort?.postMessage({ id, output }),
      (error: unknown) => parentPort?.postMessage({ id, failure: toFailureData(error) }),
    );
  });
}

/** Calls into a worker, which starts with the first call and again after it has died or been stopped. */
export class WorkerCalls<Calls extends Api> {
  readonly #path: string;
  readonly #options: WorkerOptions;
  #running: { worker: Worker; waiting: Map<number, PromiseWithResolvers<unknown>> } | undefined;
  #lastId = 0;
  #closed = false;

  constructor(packageRoot: string, name: string, options: WorkerOptions) {
    this.#path = join(packageRoot, 'out/cli', `${name}.worker.js`);
    this.#options = options;
  }

  async call<Name extends keyof Calls & string>(
    name: Name,
    ...input: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.#closed) throw new Failure('hub_stopping', 'The hub is shutting down.');
    const { worker, waiting } = (this.#running ??= this.#start());
    const id = ++this.#lastId;
    const reply = Promise.withResolvers<unknown>();
    waiting.set(id, reply);
    worker.postMessage({ id, name, input });
    return (await reply.promise.finally(() => waiting.delete(id))) as never;
  }

  /** Calls that are still open fail with `why`. */
  async stop(why = new Failure('hub_stopping', 'The hub is shutting down.')): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    for (const reply of running?.waiting.values() ?? []) reply.reject(why);
    await running?.worker.terminate();
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.stop();
  }

  #start(): { worker: Worker; waiting: Map<number, PromiseWithResolvers<unknown>> } {
    const worker = new Worker(this.#path, this.#options);
    const waiting = new Map<number, PromiseWithResolvers<unknown>>();
    worker.on('message', ({ id, output, failure }: Reply) => {
      if (failure) waiting.get(id)?.reject(new Failure(failure.code, failure.message));
      else waiting.get(id)?.resolve(output);
    });
    worker.on('error', (error) => {
      if (this.#running?.worker === worker)
        void this.stop(new Failure('worker_failed', `The background work failed: ${messageOf(error)}. Try again.`));
    });
    return { worker, waiting };
  }
}
