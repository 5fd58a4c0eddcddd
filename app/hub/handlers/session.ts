import { narrowScope } from '../../../shared/consent/narrow.ts';
import { hostOf, parseSiteList } from '../../../shared/consent/sites.ts';
import { Failure } from '../../../shared/failure.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { HubHandlers } from '../dispatch/hub-jobs.ts';
import { tabKey } from '../policy/tab-use.ts';
import type { Services } from '../services.ts';

/** Well inside a call's own limit, so that a poll never needs a ticket itself. */
const POLL_MS = 25_000;
const CANCEL_MS = 2000;

type Names = 'browser_poll' | 'browser_ask_user' | 'browser_narrow_scope';

export function sessionHandlers({
  tickets,
  queue,
  answers,
  policy,
  approvals,
  agents,
  tabUse,
}: Services): HubHandlers<Names> {
  return {
    browser_poll({ ticket: id, cancel }, { agent, caller }) {
      const ticket = tickets.find(id.trim());
      if (ticket?.record.agentId !== agent.id) {
        throw new Failure('no_such_ticket', 'You have no such ticket. Results are kept for a day after they are read.');
      }
      if (cancel)
        queue.cancel(tickets.leaderOf(ticket), new Failure('cancelled', 'You cancelled it before it finished.'));
      return answers.answer(ticket, caller, {
        until: Date.now() + (cancel ? CANCEL_MS : POLL_MS),
        throughAbsence: true,
        throughApproval: true,
      });
    },

    async browser_ask_user({ tab: handle, message, choices }, job) {
      const { agent, signal, ticket } = job;
      const { device, tab } = policy.findTab(agent, handle);
      const refusal = policy.tabRefusal(agent, { device, tab }, tab.state.url);
      if (refusal?.code === 'no_such_tab') throw refusal;
      policy.checkLease(job, { device, tab });
      const now = Date.now();
      const card = {
        id: ticket,
        kind: 'question' as const,
        agent: agent.name,
        device: device.name,
        tab: device.handleOf(tab.number),
        tabId: tab.state.id,
        site: hostOf(tab.state.url) || undefined,
        action: choices ? 'Asks you to choose' : 'Needs your help in a tab',
        reason: 'The agent waits until you answer.',
        message,
        choices,
        values: [],
        files: [],
        remember: [],
        createdAt: now,
        expiresAt: now + TIMES.question,
      };
      const answering = approvals.ask(card, signal, ticket);
      job.waitsForPerson(card);
      const answer = await answering;
      tabUse.touch(tabKey(device.id, tab.number), job);
      if (!answer)
        throw new Failure('approval_expired', 'The person did not answer in time. Ask again when they are back.');
      const words = answer.message ? ` They said: ${JSON.stringify(answer.message)}` : '';
      if (!answer.approve) throw new Failure('denied', `The person declined.${words}`);
      return { text: `The person has handed ${card.tab} back.${words}` };
    },

    browser_narrow_scope({ devices, readSites, changeSites, groups, readOnly }, { agent }) {
      const sites = (list?: string[]): string[] | undefined => list && parseSiteList(list.join('\n'));
      const ids = devices?.map((name) => policy.findDevice(agent, name).id);
      const wanted = { devices: ids, readSites: sites(readSites), changeSites: sites(changeSites), groups, readOnly };
      agents.setScope(agent.id, narrowScope(agent.scope, wanted), 'The agent narrowed its own scope');

      const { scope } = agent;
      const listed = (list?: string[]): string => (list ? list.join(', ') || 'none' : 'all');
      const lines = [
        `devices: ${listed(scope.devices && policy.devicesOf(agent).map(({ name }) => name))}`,
        `sites to read: ${listed(scope.readSites)}`,
        `sites to change: ${scope.readOnly ? 'none' : listed(scope.changeSites ?? scope.readSites)}`,
        `tool groups off: ${listed(scope.groupsOff)}`,
      ];
      return { text: `Your scope is now:\n${lines.join('\n')}` };
    },
  };
}
