import { APP_CLIENT, type AppVerb } from '../../../shared/apps/client.ts';
import type { AppHost } from '../../../shared/apps/host.ts';
import { HOSTED } from '../../../shared/apps/names.ts';
import { pdfOf } from '../../../shared/apps/pdf.ts';
import type { AppReport } from '../../../shared/apps/report.ts';
import { commandNamed, type InputOf } from '../../../shared/commands/catalogue.ts';
import type { HostedApp } from '../../../shared/console/apps.ts';
import { Failure } from '../../../shared/failure.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { PERSON } from '../agents.ts';
import type { HubHandlers, HubJob } from '../dispatch/hub-jobs.ts';
import type { Ticket } from '../dispatch/ticket.ts';
import { readUploadChunk, type Upload } from '../files/uploads.ts';
import type { Services } from '../services.ts';
import type { HostedBrowser } from './browser.ts';
import { handleOf, type HostedApps } from './hosted.ts';
import { clearHostedTool, confirmWithPerson } from './person.ts';

const RESTARTED = new Failure(
  'outcome_unknown',
  'The hub restarted while it had this call, so it may or may not have run. Check before you repeat it.',
);

const base64: AppHost['base64'] = {
  encode: (bytes) => Buffer.from(bytes).toString('base64'),
  decode: (text) => Buffer.from(text, 'base64'),
};

async function readUpload(upload: Upload): Promise<File> {
  const chunks = [];
  for (let offset = 0; offset < upload.size; offset += LIMITS.chunkBytes)
    chunks.push(await readUploadChunk(upload, offset));
  return new File(chunks as Uint8Array<ArrayBuffer>[], upload.name, { type: upload.mimeType });
}

export function hostedHandlers(services: Services, hosted: HostedApps): HubHandlers<`hosted_${AppVerb}`> {
  const { tickets, dispatcher, files, policy, tabUse } = services;

  /** An extension reaches whatever sites it likes, so no narrower scope could be kept. */
  function checkScope({ agent }: HubJob, verb: AppVerb): void {
    const { devices, readSites, changeSites } = agent.scope;
    if (!(devices ?? readSites ?? changeSites) && policy.offers(agent, commandNamed(`app_${verb}`))) return;
    throw new Failure(
      'out_of_scope',
      'Hosted apps need a scope of all sites and devices. Ask the person to widen yours.',
    );
  }

  /** An app has one session, so it is leased as a tab is. */
  function takeLease({ agent, session }: HubJob, handle: string): void {
    if (agent === PERSON) return;
    const holder = { agent, session };
    policy.checkFree(holder, handle, 'this app. Wait');
    tabUse.take(handle, holder);
  }

  function hostFor(job: HubJob, ticket: Ticket, app: HostedApp, browser: HostedBrowser, verb: AppVerb): AppHost {
    const { agent, signal } = job;
    const site = handleOf(app);
    const saveFile: AppHost['saveFile'] = async (name, mimeType, bytes) => {
      const file = await files.create(agent.id, name, mimeType);
      try {
        for await (const chunk of bytes) await file.append(chunk);
        return file.ref;
      } catch (error) {
        await file.discard();
        throw error;
      }
    };
    return {
      ticket: ticket.id,
      signal,
      send: (request) => browser.sendToRuntime(request),
      wasConnected: async () => hosted.connected.has(app.name),
      setConnected: (connected) => hosted.connected[connected ? 'add' : 'delete'](app.name),
      clear: (gate, tool) => clearHostedTool(services, ticket, { agent, site, gate, tool }, signal),
      landed() {
        signal.throwIfAborted();
        checkScope(job, verb);
        takeLease(job, site);
      },
      // The hub's own commands have no time limit but the client's.
      extend: () => undefined,
      progress: (progress) => job.progress(progress),
      confirm: (message, asking) => confirmWithPerson(services, ticket, { message, site }, asking),
      readFiles: () => Promise.all(ticket.record.uploads.map(readUpload)),
      saveFile,
      print: (name) =>
        saveFile(
          name,
          'application/pdf',
          pdfOf(browser.send, (data) => base64.decode(data)),
        ),
      base64,
    };
  }

  async function run<Verb extends AppVerb>(verb: Verb, input: InputOf<`app_${Verb}`>, job: HubJob): Promise<AppReport> {
    checkScope(job, verb);
    const { tab, check } = input as InputOf<'app_tools'>;
    const app = hosted.find(tab);
    const handle = handleOf(app);
    const ticket = tickets.find(job.ticket);
    if (!ticket || (verb !== 'tools' && !dispatcher.callerOf(ticket))) throw RESTARTED;
    ticket.record.site = handle;
    if (!hosted.isRunning(app.name) && (verb === 'cancel' || verb === 'disconnect')) {
      hosted.connected.delete(app.name);
      return { text: '', notes: ['The app is not running.'] };
    }
    // A check ends the session.
    if (verb !== 'tools' || check) takeLease(job, handle);
    const report = await hosted.use(app, job.signal, (browser) =>
      APP_CLIENT[verb](hostFor(job, ticket, app, browser, verb), input),
    );
    if (verb === 'disconnect') {
      tabUse.release((key) => key === handle);
      await hosted.close(app.name);
    }
    return report;
  }

  function listApps(job: HubJob): AppReport {
    checkScope(job, 'tools');
    const lines = hosted.list().map((app) => `${handleOf(app)} ${JSON.stringify(app.title)}`);
    const note =
      lines.length > 0
        ? 'Pass one of these as tab.'
        : 'There are none. The person registers them in the console, under Apps.';
    return { text: lines.join('\n'), notes: [note] };
  }

  return {
    hosted_tools: (input, job) => (input.tab.trim() === HOSTED ? listApps(job) : run('tools', input, job)),
    hosted_call: (input, job) => run('call', input, job),
    hosted_answer: (input, job) => run('answer', input, job),
    hosted_cancel: (input, job) => run('cancel', input, job),
    hosted_disconnect: (input, job) => run('disconnect', input, job),
  };
}
