import { startApps, type Apps } from './apps/apps.ts';
import { Archives } from './archive/archives.ts';
import { archiveHandlers } from './archive/handlers.ts';
import { archiveOperationHandlers } from './archive/operations.ts';
import { dataHandlers } from './data/handlers.ts';
import { keepDevicesInformed } from './devices/rules.ts';
import { answerDeviceRequests, linkRequestHandlers } from './devices/requests.ts';
import { DeviceSockets } from './devices/sockets.ts';
import { HubJobs } from './dispatch/hub-jobs.ts';
import { batchHandlers } from './handlers/batch.ts';
import { listingHandlers } from './handlers/listing.ts';
import { sessionHandlers } from './handlers/session.ts';
import { serveInstallPages } from './install/routes.ts';
import { libraryOperationHandlers } from './library/operations.ts';
import { libraryHandlers } from './library/propose.ts';
import { libraryRequestHandlers } from './library/requests.ts';
import { modelOperationHandlers } from './models/operations.ts';
import { coreOperationHandlers } from './operations.ts';
import { connectQueue, endWorkIfStopped, startUpkeep } from './reactions.ts';
import { createServices, type HubOptions, type Services } from './services.ts';
import { databasePath, lockHome, openDatabase } from './store/database.ts';
import { MIGRATIONS } from './store/migrations.ts';
import { Store } from './store/store.ts';

export interface Hub extends Services, AsyncDisposable {
  /** The console's operations, as far as the hub serves them. */
  operations: ReturnType<typeof coreOperationHandlers> &
    Apps['operations'] &
    ReturnType<typeof modelOperationHandlers> &
    ReturnType<typeof archiveOperationHandlers> &
    ReturnType<typeof libraryOperationHandlers>;
}

/** Opens the data folder and listens, once `addRoutes` has had its turn. A start that fails half way unwinds. */
export async function startHub(
  options: HubOptions,
  port: number,
  addRoutes: (services: Services) => void,
): Promise<Hub> {
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(lockHome(options.home));
  const store = new Store(openDatabase(databasePath(options.home), MIGRATIONS));
  cleanup.defer(() => store.close());
  const services = createServices(options, store);
  const { listener, addresses, extension, identity, devices, changes } = services;
  cleanup.defer(() => changes.close());
  const archives = cleanup.use(new Archives(services));

  const apps = cleanup.use(startApps(services));
  const jobs = new HubJobs({
    ...services,
    handlers: {
      ...listingHandlers(services),
      ...sessionHandlers(services),
      ...batchHandlers,
      ...dataHandlers(services, archives.converter),
      ...archiveHandlers(services, archives),
      ...apps.handlers,
      ...libraryHandlers(services),
    },
  });
  answerDeviceRequests(services, {
    ...linkRequestHandlers(services),
    ...apps.requests,
    ...libraryRequestHandlers(services),
  });
  const operations = {
    ...coreOperationHandlers(services),
    ...apps.operations,
    ...modelOperationHandlers(services),
    ...archiveOperationHandlers(services, archives),
    ...libraryOperationHandlers(services),
  };
  connectQueue(services);
  keepDevicesInformed(services);
  serveInstallPages(services);
  addRoutes(services);

  const sockets = new DeviceSockets(services);
  listener.socketEndpoint('/device', (...connection) => sockets.upgrade(...connection));
  await listener.listen(port);
  cleanup.defer(() => {
    jobs.suspend();
    listener.close();
    for (const device of devices.list()) {
      if (device.link) services.connections.detach(device, device.link);
      device.mirror.save();
    }
  });

  const stampExtension = (): void => extension.write({ key: identity.publicKey, addresses: addresses.all });
  stampExtension();
  // Paired browsers learn of a new address over their link, so a stamp that cannot be written must not stop that.
  addresses.on('change', () => void Promise.try(stampExtension).catch(console.error));
  services.queue.restore();
  endWorkIfStopped(services);
  cleanup.defer(startUpkeep(services));

  const started = cleanup.move();
  return { ...services, operations, [Symbol.asyncDispose]: () => started.disposeAsync() };
}
