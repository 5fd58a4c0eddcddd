import { Failure, toFailureData } from '../../../shared/failure.ts';
import { runOperation, type OperationHandlers } from '../../../shared/operation.ts';
import { DEVICE_REQUESTS, type DeviceRequests, type linkRequests } from '../../../shared/protocol/requests.ts';
import type { Ticket } from '../dispatch/ticket.ts';
import type { IncomingFile } from '../files/files.ts';
import { readUploadChunk } from '../files/uploads.ts';
import type { Services } from '../services.ts';
import type { Device } from './device.ts';
import { cardsFor } from './rules.ts';

export interface RequestContext {
  device: Device;
  /** Aborts when the device gives up on the request, or goes offline. */
  signal: AbortSignal;
  /** Streams a piece of the answer. */
  partial(data: unknown): void;
}

export function linkRequestHandlers(services: Services): OperationHandlers<typeof linkRequests, RequestContext> {
  const { tickets, files, stop, approvals } = services;
  const incoming = new Map<string, { file: IncomingFile; ticket: Ticket }>();
  tickets.on('ended', (ended) => {
    for (const [id, { file, ticket }] of incoming) if (ticket === ended && incoming.delete(id)) void file.discard();
  });

  const runningOn = (device: Device, id: string): Ticket => {
    const ticket = tickets.find(id);
    if (ticket?.record.deviceId === device.id && ticket.record.state === 'sent') return ticket;
    throw new Failure('cancelled', 'The command that this file belongs to has ended.');
  };
  const arriving = (device: Device, id: string): IncomingFile => {
    const entry = incoming.get(id);
    if (entry?.ticket.record.deviceId === device.id) return entry.file;
    throw new Failure('transfer_lost', 'The file transfer was cut short. Call again.');
  };

  return {
    stop: (_input, { device }) => stop.stop(device.name),
    decide(decision, { device }) {
      if (
        approvals.list().some(({ id }) => id === decision.id) &&
        !cardsFor(services, device).some(({ id }) => id === decision.id)
      ) {
        throw new Failure('may_not_approve', 'This device may not approve. Allow it under Devices in the console.');
      }
      approvals.decide(decision, device.name);
    },
    async file_create({ command, name, mimeType }, { device }) {
      const ticket = runningOn(device, command);
      const { agentId, site } = ticket.record;
      const file = await files.create(agentId, name, mimeType, site && `https://${site}/`);
      incoming.set(file.ref.id, { file, ticket });
      return { file: file.ref.id };
    },
    file_append: ({ file, data }, { device }) => arriving(device, file).append(Buffer.from(data, 'base64')),
    file_finish({ file }, { device }) {
      const { ref } = arriving(device, file);
      incoming.delete(file);
      return ref;
    },
    async file_read({ command, index, offset }, { device }) {
      const upload = runningOn(device, command).record.uploads[index];
      if (!upload) throw new Failure('no_such_file', 'The command uploads no such file.');
      return { data: (await readUploadChunk(upload, offset)).toString('base64') };
    },
  };
}

export function answerDeviceRequests(
  { connections }: Services,
  handlers: OperationHandlers<DeviceRequests, RequestContext>,
): void {
  const open = new Map<string, AbortController>();
  connections.on('abort', (device, { id }) => open.get(`${device.id}/${id}`)?.abort());
  connections.on('offline', (device) => {
    for (const [key, controller] of open) if (key.startsWith(`${device.id}/`)) controller.abort();
  });
  connections.on('request', (device, request) => {
    const { id } = request;
    const { link } = device;
    const controller = new AbortController();
    open.set(`${device.id}/${id}`, controller);
    const partial = (data: unknown): void => link?.send({ type: 'partial', id, data });
    void runOperation(DEVICE_REQUESTS, handlers, request, { device, signal: controller.signal, partial })
      .then(
        (output) => link?.send({ type: 'answer', id, output }),
        (error: unknown) => link?.send({ type: 'answer', id, failure: toFailureData(error) }),
      )
      .finally(() => open.delete(`${device.id}/${id}`));
  });
}
