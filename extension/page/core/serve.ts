import { Failure, toFailureData } from '../../../shared/failure.ts';
import { PAGE_PORT, type FromPage, type ToPage } from '../../../shared/page/core.ts';
import { continueRefs, forgetRefs, nextRef } from './refs.ts';

type Ops = Record<string, (input: never, signal: AbortSignal) => unknown>;

const TOO_DEEP = new Failure(
  'too_deep',
  'The page nests its elements too deeply to be read whole. Name a target inside it, or take a screenshot.',
);

function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}

function answerCalls(port: chrome.runtime.Port, ops: Ops): void {
  const running = new Map<number, AbortController>();
  const send = (message: FromPage): void => port.postMessage(message);

  async function run(call: ToPage & { type: 'call' }): Promise<void> {
    const controller = new AbortController();
    running.set(call.id, controller);
    let result;
    try {
      if (Date.now() > call.startBy)
        throw new Failure('page_unresponsive', 'The page was busy for too long. Try again.');
      continueRefs(call.frame, call.nextRef);
      const op = ops[call.op];
      if (!op) throw new Error(`The page script has no operation "${call.op}"`);
      result = { output: await op(call.input as never, controller.signal) };
    } catch (error) {
      result = { failure: toFailureData(isStackOverflow(error) ? TOO_DEEP : error) };
    }
    running.delete(call.id);
    if (!controller.signal.aborted) send({ type: 'answer', id: call.id, nextRef: nextRef(), ...result });
  }

  port.onMessage.addListener((message: ToPage) => {
    if (message.type === 'call') void run(message);
    else if (message.type === 'cancel') running.get(message.id)?.abort();
    else send({ type: 'pong' });
  });
  port.onDisconnect.addListener(() => {
    // Reading it tells the browser that a port closed by the back/forward cache is expected.
    Reflect.get(chrome.runtime, 'lastError');
    for (const controller of running.values()) controller.abort();
  });
}

/** Answers the worker. A restarted worker injects the script again, and the first copy keeps serving. */
export function serve(ops: Ops, onFirst: () => void): void {
  const world = globalThis as { pillionServes?: true };
  if (world.pillionServes) return;
  world.pillionServes = true;
  onFirst();
  // A page that returns from the back/forward cache gets new refs, like one that loads again.
  addEventListener('pagehide', (event) => event.isTrusted && forgetRefs());
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === PAGE_PORT) answerCalls(port, ops);
  });
}
