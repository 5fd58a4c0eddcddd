import { Failure, type FailureData } from '../../../shared/failure.ts';
import type { OperationInput, OperationOutput } from '../../../shared/operation.ts';
import type { DeviceFrame } from '../../../shared/protocol/frames.ts';
import type { DeviceRequests } from '../../../shared/protocol/requests.ts';

const HUB_OFFLINE = new Failure(
  'hub_offline',
  'The Pillion hub cannot be reached. Start it, or check the network, and try again.',
);

interface OpenRequest extends PromiseWithResolvers<unknown> {
  onPartial?(data: unknown): void;
}

const requests = new Map<string, OpenRequest>();
let socket: WebSocket | undefined;
let lastRequest = 0;

/** Sets the authenticated socket that frames go out on, or clears it. */
export function setSocket(next: WebSocket | undefined): void {
  socket = next;
  for (const request of requests.values()) request.reject(HUB_OFFLINE);
  requests.clear();
}

/** A frame sent while the hub is away is dropped. Whatever must arrive is sent again on the next connection. */
export function send(frame: DeviceFrame): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
}

export async function askHub<Name extends keyof DeviceRequests>(
  name: Name,
  input: OperationInput<DeviceRequests[Name]>,
  { signal, onPartial }: { signal?: AbortSignal; onPartial?(this: void, data: unknown): void } = {},
): Promise<OperationOutput<DeviceRequests[Name]>> {
  signal?.throwIfAborted();
  if (!socket) throw HUB_OFFLINE;
  const id = String(++lastRequest);
  const request = { ...Promise.withResolvers<unknown>(), onPartial };
  const abort = (): void => {
    send({ type: 'abort', id });
    request.reject(signal?.reason);
  };
  requests.set(id, request);
  signal?.addEventListener('abort', abort);
  send({ type: 'request', id, name, input });
  try {
    return (await request.promise) as OperationOutput<DeviceRequests[Name]>;
  } finally {
    requests.delete(id);
    signal?.removeEventListener('abort', abort);
  }
}

export function receivePartial(id: string, data: unknown): void {
  requests.get(id)?.onPartial?.(data);
}

export function receiveAnswer(id: string, output: unknown, failure?: FailureData): void {
  if (failure) requests.get(id)?.reject(new Failure(failure.code, failure.message));
  else requests.get(id)?.resolve(output);
}
