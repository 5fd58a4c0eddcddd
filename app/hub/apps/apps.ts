import type { AppVerb } from '../../../shared/apps/client.ts';
import type { appRequests } from '../../../shared/apps/requests.ts';
import type { appOperations } from '../../../shared/console/apps.ts';
import type { OperationHandlers } from '../../../shared/operation.ts';
import type { RequestContext } from '../devices/requests.ts';
import type { HubHandlers } from '../dispatch/hub-jobs.ts';
import { dispatchAsPerson } from '../operations.ts';
import type { Services } from '../services.ts';
import { hostedHandlers } from './handlers.ts';
import { HostedApps } from './hosted.ts';
import { confirmWithPerson } from './person.ts';
import { AppSessions } from './sessions.ts';

export interface Apps extends AsyncDisposable {
  handlers: HubHandlers<`hosted_${AppVerb}`>;
  requests: OperationHandlers<typeof appRequests, RequestContext>;
  operations: OperationHandlers<typeof appOperations>;
}

/** The hub's part in calling apps. An app in a tab is called by its device; one in an extension, from here. */
export function startApps(services: Services): Apps {
  const hosted = new HostedApps(services);
  const sessions = new AppSessions(services, hosted);
  return {
    handlers: hostedHandlers(services, hosted),
    requests: {
      app_confirm({ command, message }, { device, signal }) {
        const ticket = services.tickets.find(command);
        if (ticket?.record.deviceId !== device.id || ticket.record.state !== 'sent') return false;
        return confirmWithPerson(services, ticket, { message, site: ticket.record.site }, signal);
      },
    },
    operations: {
      apps_list: () => ({
        sessions: sessions.list(),
        hosted: hosted.list().map((app) => ({ ...app, running: hosted.isRunning(app.name) })),
      }),
      async app_end_session({ tab }) {
        await dispatchAsPerson(services, 'app_disconnect', { tab });
      },
      hosted_add: (given) => hosted.add(given),
      hosted_remove: ({ name }) => hosted.remove(name),
    },
    [Symbol.asyncDispose]: () => hosted.closeAll(),
  };
}
