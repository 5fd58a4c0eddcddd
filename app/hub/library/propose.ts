import type { Approval } from '../../../shared/consent/approval.ts';
import { Failure } from '../../../shared/failure.ts';
import { describeCounts, type Verdict } from '../../../shared/library/review.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { HubHandlers } from '../dispatch/hub-jobs.ts';
import { dispatchAsPerson } from '../operations.ts';
import type { Services } from '../services.ts';

function wordsFor(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'applied':
      return `The person applied what they ticked: ${describeCounts(verdict.counts)}. Their tabs are untouched.`;
    case 'answered':
      return `Nothing is applied yet. The person answered: ${JSON.stringify(verdict.text)}\nPropose again, in full.`;
    case 'dismissed':
      throw new Failure('denied', 'The person dismissed the proposal, so nothing changed. Ask what they would prefer.');
    case 'replaced':
      throw new Failure('replaced', 'A newer proposal took its place before the person had decided.');
    default:
      throw new Failure('proposal_lost', 'The browser was closed during the review. Read library_state again.');
  }
}

export function libraryHandlers(services: Services): HubHandlers<'library_propose'> {
  const { libraries, tickets, policy } = services;
  return {
    async library_propose({ folders, questions, removals }, job) {
      const { ticket: id, agent } = job;
      const device = job.device ?? policy.findDevice(agent, undefined);
      const offer = { device: device.name, id, folders, questions, removals };
      const { dropped } = await job.run('library_offer', offer, { step: 'offer' });
      const note = dropped > 0 ? ` Dropped as malformed, repeated or not from library_state: ${dropped}.` : '';

      const createdAt = tickets.find(id)?.record.createdAt ?? Date.now();
      const expiresAt = createdAt + TIMES.queuedRead;
      // It words the ticket. It is not shown as a card, because Review is where the person answers.
      const waiting: Approval = {
        id,
        kind: 'question',
        agent: agent.name,
        action: 'Proposes how to file your tabs',
        reason: `The proposal waits for the person's review, in the tab library's panel and in the console.${note}`,
        values: [],
        files: [],
        remember: [],
        createdAt,
        expiresAt,
      };
      job.waitsForPerson(waiting);
      const expiry = AbortSignal.timeout(Math.max(0, expiresAt - Date.now()));
      const verdict = await libraries.verdictOn(device.id, id, AbortSignal.any([job.signal, expiry])).catch(() => {
        if ((job.signal.reason as Failure | undefined)?.code !== 'hub_stopping') {
          const withdrawal = { device: device.name, action: { kind: 'withdraw', id } };
          dispatchAsPerson(services, 'library_review', withdrawal).catch(() => undefined);
        }
        if (expiry.aborted) throw new Failure('approval_expired', 'The person did not review it within a day.');
        throw job.signal.reason as Error;
      });
      return { text: wordsFor(verdict) + note };
    },
  };
}
