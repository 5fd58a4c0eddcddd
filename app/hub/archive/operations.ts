import type { CommandName, OutputOf } from '../../../shared/commands/catalogue.ts';
import type { archiveOperations } from '../../../shared/console/archive.ts';
import { Failure } from '../../../shared/failure.ts';
import type { OperationHandlers } from '../../../shared/operation.ts';
import { PERSON } from '../agents.ts';
import { outputOf } from '../dispatch/hub-jobs.ts';
import type { Services } from '../services.ts';
import type { Archives } from './archives.ts';
import { sendingOf } from './catalogue/sending.ts';

const HITS = 50;
const TO_THE_END = { until: Infinity, throughAbsence: true, throughApproval: true };

export function archiveOperationHandlers(
  services: Services,
  archives: Archives,
): OperationHandlers<typeof archiveOperations> {
  const { dispatcher, audit } = services;
  const { store } = archives;
  const viewer = (): ReturnType<Archives['viewerOf']> => archives.viewerOf(PERSON);

  async function runJob<Name extends CommandName>(name: Name, input: object): Promise<OutputOf<Name> | undefined> {
    const outcome = await dispatcher.dispatch({ agent: PERSON, session: '' }, name, input, TO_THE_END);
    const endedByPerson = outcome.status === 'failed' && ['cancelled', 'stopped'].includes(outcome.code);
    return endedByPerson ? undefined : outputOf(outcome);
  }

  return {
    archives_list: () => store.call('list', viewer()),
    archive_open: ({ id }) => store.call('open', id, viewer()),
    archive_view: ({ page }) => store.call('view', page, viewer()),
    archive_find: async ({ query }) => (await store.call('search', { query, limit: HITS }, viewer())).hits,
    async archive_start(input) {
      await runJob('archive_create', input);
    },
    async archive_reopen(input) {
      const [failed] = (await runJob('archive_reopen', input))?.failed ?? [];
      if (failed) throw new Failure('not_reopened', `Not every tab could be reopened. ${failed.reason}`);
    },
    archive_preview: (input) => sendingOf(services, archives, PERSON, input),
    async archive_describe(input) {
      await runJob('catalogue_reviewed', input);
    },
    async archive_share({ id, shared }) {
      audit.recordChange({ summary: `${shared ? 'Shared' : 'Stopped sharing'} the archive ${id}` }, () => undefined);
      await archives.change('update', id, { shared });
    },
    async archive_delete({ id }) {
      const { archive } = await store.call('open', id, viewer());
      if (archive.state === 'running') throw new Failure('still_running', 'It is still being saved. Cancel it first.');
      audit.recordChange({ summary: `Deleted the archive ${id}` }, () => undefined);
      await archives.change('remove', id);
    },
  };
}
