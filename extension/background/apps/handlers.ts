import { APP_CLIENT } from '../../../shared/apps/client.ts';
import { labelOf } from '../../../shared/apps/gate.ts';
import type { AppHost } from '../../../shared/apps/host.ts';
import type { AppReport } from '../../../shared/apps/report.ts';
import type { appCommands } from '../../../shared/commands/apps.ts';
import type { OutputOf } from '../../../shared/commands/catalogue.ts';
import { Activity } from '../act/activity.ts';
import { refuseIfDialogOpen } from '../debugger/session.ts';
import type { Handlers, Job } from '../job.ts';
import { askHub } from '../link/channel.ts';
import { pageOf, type Frame } from '../pages/frames.ts';
import { fetchForPage } from './fetch.ts';
import { printHtml, printPage } from './pdf.ts';
import { sendToPage } from './runtime.ts';
import { setConnected, wasConnected } from './sessions.ts';

function hostFor(job: Job, page: Frame, onLanded: () => void): AppHost {
  const { url } = page;
  return {
    ticket: job.id,
    signal: job.signal,
    send: (request) => sendToPage(page, request),
    web: { url, fetch: (address, headers, signal) => fetchForPage(job, url, address, headers, signal) },
    wasConnected: () => wasConnected(page.tabId),
    setConnected: (connected) => setConnected(page, connected),
    clear: (gate, tool) => job.clearGate(gate, { url, label: labelOf(tool), binding: [page.documentId, tool] }),
    landed() {
      job.landed();
      onLanded();
    },
    extend: (milliseconds) => job.extend(milliseconds),
    progress: (progress) => job.progress(progress),
    confirm: (message, signal) => askHub('app_confirm', { command: job.id, message }, { signal }),
    readFiles: () => job.readFiles(),
    saveFile: (name, mimeType, bytes) => job.saveFile(name, mimeType, bytes),
    print: (name) => printPage(job, page, name),
    base64: { encode: (bytes) => bytes.toBase64(), decode: (text) => Uint8Array.fromBase64(text) },
  };
}

function inTab<Input>(run: (host: AppHost, input: Input) => Promise<AppReport>) {
  return async (input: Input, job: Job): Promise<OutputOf<'app_call'>> => {
    await refuseIfDialogOpen(job.tab.id);
    const page = await pageOf(job);
    let activity: Activity | undefined;
    const host = hostFor(job, page, () => (activity ??= new Activity(job, page.tabId, page.url)));
    try {
      const report = await run(host, input);
      return { ...report, url: page.url, effects: activity?.effects.slice() };
    } finally {
      activity?.end();
    }
  };
}

export const appHandlers: Handlers<keyof typeof appCommands> = {
  app_tools: inTab(APP_CLIENT.tools),
  app_check: inTab(APP_CLIENT.tools),
  app_call: inTab(APP_CLIENT.call),
  app_answer: inTab(APP_CLIENT.answer),
  app_cancel: inTab(APP_CLIENT.cancel),
  app_disconnect: inTab(APP_CLIENT.disconnect),
  async browser_pdf(_input, job) {
    const page = await pageOf(job);
    // A page with no title has its address as one, which may hold a token.
    const { title = '' } = job.tab;
    return { url: page.url, file: await printPage(job, page, /[?#=]/.test(title) ? '' : title) };
  },
  html_pdf: async ({ html = '' }, job) => ({ file: await printHtml(job, html) }),
};
