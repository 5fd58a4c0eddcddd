import { overviewOf, type Slice } from '../../../../shared/archive/overview.ts';
import type { SavedPage } from '../../../../shared/archive/records.ts';
import type { OutputOf } from '../../../../shared/commands/catalogue.ts';
import type { Approval } from '../../../../shared/consent/approval.ts';
import type { Sending } from '../../../../shared/console/archive.ts';
import { MINUTE } from '../../../../shared/duration.ts';
import { Failure } from '../../../../shared/failure.ts';
import { checkAnswer, checkAttended } from '../../dispatch/gates.ts';
import type { HubHandlers, HubJob } from '../../dispatch/hub-jobs.ts';
import { newId } from '../../ids.ts';
import type { Services } from '../../services.ts';
import type { Archives } from '../archives.ts';
import { keepTicket } from '../create.ts';
import { tally } from '../listed.ts';
import { describePages } from './describe.ts';
import { sendingOf } from './sending.ts';

const LISTED = 20;
const SHOWN_ON_CARD = 20;

function cardFor({ settings }: Services, sending: Sending, { agent }: HubJob): Approval {
  const { host, model, instructions, items, keptBack } = sending;
  const rest = items.slice(SHOWN_ON_CARD).map(({ sentTitle, sentUrl }) => `${sentTitle} ${sentUrl}`);
  return {
    id: newId('q'),
    kind: 'action',
    agent: agent.name,
    site: host,
    action: `Send the start of ${items.length} archived ${items.length === 1 ? 'page' : 'pages'} to ${model}`,
    reason: `Their text would go to ${host}, to be catalogued. ${keptBack.length} on excluded sites or private hosts stay here.`,
    category: 'library',
    values: [
      { label: 'Instructions', value: instructions },
      ...items.slice(0, SHOWN_ON_CARD).map(({ page, text }) => ({ label: `Page ${page.id}`, value: text })),
      ...(rest.length > 0 ? [{ label: `${rest.length} more, with their text`, value: rest.join('\n') }] : []),
    ],
    files: [],
    remember: [],
    createdAt: Date.now(),
    expiresAt: Date.now() + settings.current.approvalMinutes * MINUTE,
  };
}

async function askPerson(services: Services, sending: Sending, job: HubJob): Promise<void> {
  const card = cardFor(services, sending, job);
  checkAttended(job.agent, { category: 'library', reason: card.reason }, services.isAttended());
  const answering = services.approvals.ask(card, job.signal, job.ticket);
  job.waitsForPerson(card);
  const answer = await answering;
  job.waitsForPerson(undefined);
  checkAnswer(answer);
}

function counted(slices: Slice<SavedPage>[]): [string, number][] {
  const rest = slices.slice(LISTED).reduce((sum, { tabs }) => sum + tabs.length, 0);
  return [
    ...slices.slice(0, LISTED).map(({ label, tabs }): [string, number] => [label, tabs.length]),
    ['others', rest],
  ];
}

function catalogueOf(pages: SavedPage[], savedAt: number): OutputOf<'archive_catalogue'> {
  const { windows, sites, states, ages, duplicates, stale } = overviewOf(pages, savedAt);
  const values = pages.flatMap(({ note }) => (typeof note === 'object' ? note.value : (note ?? [])));
  return {
    tallies: [
      ...Object.entries({ windows, sites, states, 'last shown': ages }).map(([name, slices]) => ({
        name,
        tally: counted(slices),
      })),
      ...(values.length > 0 ? [{ name: 'value (archive_read lists each description)', tally: tally(values) }] : []),
    ],
    duplicates: duplicates.slice(0, LISTED).map(({ label, tabs }) => ({ url: label, pages: tabs.map(({ id }) => id) })),
    stale: stale.map(({ id }) => id),
    notes: duplicates.length > LISTED ? [`${duplicates.length} pages are open more than once.`] : [],
  };
}

export function catalogueHandlers(
  services: Services,
  archives: Archives,
): HubHandlers<'archive_catalogue' | 'catalogue_reviewed'> {
  return {
    async archive_catalogue(input, job) {
      const open = (): ReturnType<typeof archives.store.call<'open'>> =>
        archives.store.call('open', input.archive, archives.viewerOf(job.agent));
      const { archive, pages } = await open();
      if (!input.model) return catalogueOf(pages, archive.createdAt);
      await keepTicket(services, job);
      const sending = await sendingOf(services, archives, job.agent, input);
      if (sending.items.length > 0 && sending.fingerprint !== archive.approvedSending)
        await askPerson(services, sending, job);
      await describePages(services, archives, archive.id, sending, job);
      const catalogue = catalogueOf((await open()).pages, archive.createdAt);
      const described = `Described by ${sending.model}; ${sending.keptBack.length} on excluded sites or private hosts were kept back.`;
      return { ...catalogue, notes: [described, ...catalogue.notes] };
    },

    async catalogue_reviewed(input, job) {
      await keepTicket(services, job);
      const sending = await sendingOf(services, archives, job.agent, input);
      if (sending.fingerprint !== input.fingerprint)
        throw new Failure('approval_void', 'What would be sent has changed, so nothing was. Review it again.');
      await describePages(services, archives, input.archive, sending, job);
      return {};
    },
  };
}
