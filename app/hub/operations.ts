import type { CommandName } from '../../shared/commands/catalogue.ts';
import { SiteAccess } from '../../shared/consent/access.ts';
import type { coreOperations } from '../../shared/console/core.ts';
import type { QueueItem } from '../../shared/console/views.ts';
import { Failure } from '../../shared/failure.ts';
import type { OperationHandlers } from '../../shared/operation.ts';
import { fingerprintOf, pairingUrl } from '../../shared/protocol/handshake.ts';
import { VERSION } from '../../shared/version.ts';
import { PERSON } from './agents.ts';
import { verifyChain } from './audit/chain.ts';
import { queryActivity, queryAudit, queryChoices } from './audit/query.ts';
import { pushCards, pushRules } from './devices/rules.ts';
import { outputOf } from './dispatch/hub-jobs.ts';
import { tabKey } from './policy/tab-use.ts';
import type { Services } from './services.ts';

/** The console's own commands take the same path as an agent's. */
export async function dispatchAsPerson<Output>(
  { dispatcher }: Services,
  name: CommandName,
  input: object,
): Promise<Output> {
  return outputOf(await dispatcher.dispatch({ agent: PERSON, session: '' }, name, input, {}));
}

function queueItems({ tickets }: Services): QueueItem[] {
  const queuedOn = new Map<string | undefined, number>();
  const pending = tickets.pending().filter(({ record }) => record.name !== 'browser_poll');
  return pending.map((ticket) => {
    const { state, deviceId, name, action, createdAt, expiresAt } = ticket.record;
    const { agent = '', device, tab } = tickets.about(ticket);
    const position = state === 'queued' ? (queuedOn.get(deviceId) ?? 0) + 1 : undefined;
    if (position) queuedOn.set(deviceId, position);
    const shown = ticket.card ? 'needs_approval' : position ? 'queued' : 'running';
    return {
      ticket: ticket.id,
      state: shown,
      agent,
      device,
      tab,
      tool: name,
      action,
      position,
      progress: ticket.progress,
      createdAt,
      expiresAt,
    };
  });
}

export function coreOperationHandlers(services: Services): OperationHandlers<typeof coreOperations> {
  const {
    store,
    addresses,
    stop,
    settings,
    devices,
    agents,
    tickets,
    queue,
    approvals,
    denylist,
    grants,
    tabUse,
    policy,
  } = services;
  return {
    status() {
      const items = queueItems(services);
      const count = (state: QueueItem['state']): number => items.filter((item) => item.state === state).length;
      return {
        version: VERSION,
        home: services.home,
        mcpUrl: addresses.mcpUrl,
        addresses: addresses.all,
        stopped: stop.stopped,
        running: count('running'),
        queued: count('queued'),
        approvals: approvals.list().length,
        devices: { paired: devices.list().length, live: devices.list().filter(({ isLive }) => isLive).length },
        agents: agents.list().length,
      };
    },
    stop: () => stop.stop('this computer'),
    resume: () => stop.resume(),
    settings_get: () => settings.current,
    settings_update: (changed) => settings.update(changed),

    pairing_status: ({ code }) => services.pairing.status(code),
    pairing_start({ renew }) {
      const { code, expiresAt } = renew ? services.pairing.renew(renew) : services.pairing.start();
      const urlFor = (address: string): string =>
        pairingUrl({ address, code, fingerprint: fingerprintOf(services.identity.publicKey) });
      const [remote] = addresses.tailnet;
      services.audit.record({ kind: 'pairing', summary: `${code === renew ? 'Renewed' : 'Made'} a pairing link` });
      const localUrl = urlFor(addresses.loopback);
      return {
        url: remote ? urlFor(remote) : localUrl,
        localUrl,
        code,
        remote: !!remote,
        extensionDir: services.extension.folder,
        expiresAt,
      };
    },
    devices_list: () =>
      devices.list().map(({ record, tier, mirror }) => {
        const { id, name, pairedAt, lastSeenAt, paused, mayApprove, noBanner, peer, profile } = record;
        const { browser, platform, capabilities, build } = profile;
        const state = { tier, tabs: mirror.list().length, outdated: build !== services.extension.build };
        return {
          id,
          name,
          browser,
          platform,
          capabilities,
          pairedAt,
          lastSeenAt,
          paused,
          mayApprove,
          noBanner,
          peer,
          ...state,
        };
      }),
    device_update({ id, ...changed }) {
      const device = devices.update(id, changed);
      pushRules(services, device);
      pushCards(services, device);
    },
    device_revoke({ id }) {
      devices.revoke(id);
      services.libraries.forget(id);
      queue.cancelWhere(
        ({ record }) => record.deviceId === id,
        new Failure('cancelled', 'The person removed that device.'),
      );
    },
    tabs_list({ deviceId }) {
      const device = devices.require(deviceId);
      const access = new SiteAccess({ hubAddresses: addresses.all, denied: denylist.set });
      return device.mirror.list().map((tab) => ({
        ...tab.state,
        handle: device.handleOf(tab.number),
        viewing: device.isLive && device.mirror.isViewing(tab),
        hidden: access.refusal(tab.state.url, 'read') !== undefined,
        holder: tabUse.lease(tabKey(deviceId, tab.number))?.holder.agent.name,
      }));
    },
    tab_activate: (input) => dispatchAsPerson(services, 'browser_tab_activate', input),
    tab_open: (input) => dispatchAsPerson(services, 'browser_tab_open', input),
    tab_release({ tab: handle }) {
      const { device, tab } = policy.findTab(PERSON, handle);
      tabUse.release((key) => key === tabKey(device.id, tab.number));
    },

    queue_list: () => queueItems(services),
    queue_cancel({ ticket: id }) {
      const ticket = tickets.find(id);
      if (ticket)
        queue.cancel(ticket, new Failure('cancelled', 'The person cancelled it. Ask them before you try again.'));
    },
    approvals_list: () => approvals.list(),
    approval_decide: (decision) => approvals.decide(decision, services.attendant),

    agents_list: () => agents.list(),
    agent_add({ name }) {
      const { agent, token } = agents.add(name);
      return { id: agent.id, name: agent.name, url: addresses.mcpUrl, token };
    },
    agent_renew_token: ({ id }) => ({ url: addresses.mcpUrl, token: agents.renewToken(id) }),
    agent_set_scope: ({ id, scope }) => agents.setScope(id, scope),
    agent_remove({ id }) {
      queue.cancelWhere(
        ({ record }) => record.agentId === id,
        new Failure('cancelled', 'The person removed this agent.'),
      );
      agents.remove(id);
      tabUse.release((_key, holder) => holder.agent.id === id);
    },

    denylist_get: () => denylist.categories(),
    denylist_update: (update) => denylist.update(update),
    grants_list: () => grants.list(),
    grant_revoke: ({ id }) => grants.revoke(id),

    audit_query(query) {
      store.flush();
      return queryAudit(store, query);
    },
    audit_choices: ({ facet, start }) => queryChoices(store, facet, start),
    audit_activity: ({ hours }) => queryActivity(store, hours),
    audit_verify: () => verifyChain(store),
  };
}
