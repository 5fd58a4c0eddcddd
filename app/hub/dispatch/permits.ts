import { CLASSIFIER_REVISION } from '../../../shared/consent/classifier/classify.ts';
import type { Category } from '../../../shared/consent/categories.ts';
import { TIMES } from '../../../shared/limits.ts';
import type { CommandFrame, Permit } from '../../../shared/protocol/frames.ts';
import { PERSON, type Agent } from '../agents.ts';
import type { Device } from '../devices/device.ts';
import type { MirroredTab } from '../devices/mirror.ts';
import type { TicketRecord } from './ticket.ts';

export function permitFor(
  record: TicketRecord,
  { scope }: Agent,
  device: Device,
  tab: MirroredTab | undefined,
  flow: Category[],
): Permit {
  return {
    expiresAt: Math.min(record.expiresAt, Date.now() + TIMES.permit),
    session: device.record.profile.session,
    origin: tab && (URL.parse(tab.state.url)?.origin ?? 'null'),
    readSites: scope.readSites,
    changeSites: scope.changeSites,
    classifier: CLASSIFIER_REVISION,
    flow,
    cleared: record.cleared,
    approved: record.approvedFacts,
  };
}

export function frameOf(record: TicketRecord, agent: Agent | undefined, device: Device): CommandFrame {
  const { id, attempt, name, input, uploads, permit, tabNumber } = record;
  if (!permit) throw new Error(`${id} was never sent`);
  const files = uploads.map((upload) => ({ name: upload.name, mimeType: upload.mimeType, size: upload.size }));
  return {
    type: 'command',
    id,
    attempt,
    name,
    input,
    tabId: tabNumber === undefined ? undefined : device.mirror.numbered(tabNumber)?.state.id,
    agent: agent === PERSON ? '' : (agent?.name ?? 'removed agent'),
    files: files.length > 0 ? files : undefined,
    permit,
  };
}
