import type { Writable } from 'node:stream';
import type { AuditFilter } from '../shared/console/audit.ts';
import { OPERATIONS, type CallOperation, type Operations } from '../shared/console/operations.ts';
import type { Topic } from '../shared/console/topics.ts';
import { runOperation, type OperationHandlers } from '../shared/operation.ts';
import { VERSION } from '../shared/version.ts';
import { serveDirectCalls } from './agents/direct.ts';
import { serveMcp } from './agents/mcp.ts';
import { connectHandlers } from './connect/operations.ts';
import { serveControl } from './control/server.ts';
import { exportAudit, type ExportFormat } from './hub/audit/export.ts';
import { diagnose } from './hub/doctor/doctor.ts';
import { pillionHome, pillionPort } from './hub/home.ts';
import { startHub, type Hub } from './hub/hub.ts';
import type { HubOptions } from './hub/services.ts';
import { Tailnet } from './tailnet/tailnet.ts';

export interface StartOptions extends Omit<HubOptions, 'home'> {
  /** These two default to PILLION_HOME and PILLION_PORT. */
  home?: string;
  port?: number;
}

export interface Pillion {
  hub: Hub;
  call: CallOperation;
  onChange(listener: (topic: Topic) => void): () => void;
  exportAudit(filter: AuditFilter, format: ExportFormat, to: Writable): Promise<void>;
  close(): Promise<void>;
}

/** The one start-up that the tray app and the headless hub share. It rejects with a `Failure`. */
export async function startPillion({
  home = pillionHome(),
  port = pillionPort(),
  ...options
}: StartOptions): Promise<Pillion> {
  await using cleanup = new AsyncDisposableStack();
  let isReady = false;
  const hub = await startHub({ ...options, home }, port, (services) => {
    serveMcp(services);
    serveDirectCalls(services);
    services.listener.routes.get('/healthz', (context) =>
      context.json({ name: 'pillion', version: VERSION }, isReady ? 200 : 503),
    );
  });
  cleanup.use(hub);

  const tailnet = new Tailnet({
    packageRoot: hub.packageRoot,
    home,
    port: hub.addresses.port,
    adopt: (socket, peer) => hub.listener.adopt(socket, peer),
    onHosts: (hosts) => hub.addresses.setTailnet(hosts),
    onChange: () => hub.changes.announce('tailnet'),
    recordChange: (event, change) => hub.audit.recordChange(event, change),
  });
  cleanup.defer(() => tailnet.close());

  const handlers: OperationHandlers<Operations> = {
    ...hub.operations,
    ...tailnet.operations,
    ...connectHandlers(hub),
    doctor: () => diagnose(call),
  };
  const call: CallOperation = ((name, input) =>
    runOperation(OPERATIONS, handlers, { name, input }, undefined)) as CallOperation;
  cleanup.defer(await serveControl(hub, call));
  isReady = true;

  const started = cleanup.move();
  return {
    hub,
    call,
    onChange: (listener) => hub.changes.listen(listener),
    exportAudit: (filter, format, to) => exportAudit(hub.store, filter, format, to),
    close: () => started.disposeAsync(),
  };
}
