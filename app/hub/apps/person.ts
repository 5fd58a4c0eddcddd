import { labelOf } from '../../../shared/apps/gate.ts';
import type { AppTool } from '../../../shared/apps/replies.ts';
import type { Approval } from '../../../shared/consent/approval.ts';
import type { Gate } from '../../../shared/consent/categories.ts';
import { MINUTE } from '../../../shared/duration.ts';
import { Failure } from '../../../shared/failure.ts';
import type { Agent } from '../agents.ts';
import { actionCard } from '../dispatch/cards.ts';
import { checkAnswer, checkAttended, lasting } from '../dispatch/gates.ts';
import type { Ticket } from '../dispatch/ticket.ts';
import type { Answer } from '../policy/approvals.ts';
import type { Services } from '../services.ts';

const DESTRUCTIVE: Gate = {
  category: 'unknown',
  reason: 'The app asks for confirmation, and says that this step is destructive.',
};

/** Shows a card for a command that is already running, whose caller then gets a `needs_approval` ticket. */
async function ask(
  services: Services,
  ticket: Ticket,
  about: { gate: Gate; label: string; site?: string } & Partial<Approval>,
  signal: AbortSignal,
): Promise<Answer> {
  const { agents, devices, approvals, settings } = services;
  const { gate, label, ...overrides } = about;
  const { record } = ticket;
  const agent = agents.find(record.agentId);
  if (!agent) throw new Failure('cancelled', 'The person removed this agent.');
  checkAttended(agent, gate, services.isAttended());
  const device = devices.find(record.deviceId);
  const tab = record.tabNumber === undefined ? undefined : device?.mirror.numbered(record.tabNumber);
  const lastsMs = settings.current.approvalMinutes * MINUTE;
  const gated = { gate, label, url: tab?.state.url ?? '', digest: '', raisedBy: 'hub' } as const;
  const card = {
    ...actionCard(record, [gated], { agent: agent.name, device, tab, lastsMs, mayRemember: true }),
    ...overrides,
  };
  const answering = approvals.ask(card, signal, ticket.id);
  ticket.waitsOn = card;
  ticket.wake();
  try {
    return await answering;
  } finally {
    if (ticket.waitsOn === card) ticket.waitsOn = undefined;
    ticket.wake();
    services.changes.announce('queue');
  }
}

/** No grant answers this, and silence means no. */
export async function confirmWithPerson(
  services: Services,
  ticket: Ticket,
  { message, site }: { message: string; site?: string },
  signal: AbortSignal,
): Promise<boolean> {
  const about = {
    gate: DESTRUCTIVE,
    label: message,
    site,
    action: "Answer the app's question with yes",
    category: undefined,
    remember: [],
  };
  return (await ask(services, ticket, about, signal))?.approve === true;
}

/** The gate for a hosted app's tool. Its handle stands where a site would. */
export async function clearHostedTool(
  services: Services,
  ticket: Ticket,
  { agent, site, gate, tool }: { agent: Agent; site: string; gate: Gate; tool: AppTool },
  signal: AbortSignal,
): Promise<void> {
  const { grants, audit, tickets } = services;
  if (grants.covers(agent, site, gate))
    return audit.record({ kind: 'approval', outcome: 'granted', ...tickets.about(ticket), detail: gate });
  const answer = checkAnswer(await ask(services, ticket, { gate, label: labelOf(tool), site }, signal));
  const remember = lasting(gate, answer);
  if (remember) grants.add(agent, site, gate, remember);
}
