import type { OutputOf } from '../../../shared/commands/catalogue.ts';
import type { BatchStep, Done, Outcome, Pending } from '../../../shared/commands/outcome.ts';
import { roughly } from '../../../shared/duration.ts';
import { formatLibraryState } from './library.ts';
import { formatAppReport, formatPdf } from './apps.ts';
import { archiveFormatters } from './archive.ts';
import { dataFormatters } from './data.ts';
import { formatDevices, formatTabs } from './listings.ts';
import {
  asJson,
  effectLine,
  formatAction,
  formatArrival,
  formatPageText,
  formatPicture,
  type Formatted,
  type Formatters,
} from './parts.ts';

/** Within a batch, what an early step showed is mostly outdated by the later ones. */
const MAX_EARLIER_CHANGES = 400;

const plainText = ({ text }: { text: string }): Formatted => ({ lines: [text] });

const FORMATTERS: Formatters = {
  browser_devices: formatDevices,
  browser_tabs: formatTabs,
  browser_batch: formatBatch,
  browser_poll: (outcome) => formatOutcome(outcome as Outcome),
  browser_ask_user: plainText,
  browser_narrow_scope: plainText,
  site_visits: asJson,

  library_state: formatLibraryState,
  library_propose: plainText,
  library_offer: asJson,
  library_review: asJson,
  library_open: asJson,

  browser_tab_open: formatArrival,
  browser_tab_close: () => ({ heading: 'closed', lines: [] }),
  browser_tab_activate: () => ({ heading: 'is now in front', lines: [] }),
  browser_navigate: formatArrival,

  browser_snapshot: formatPageText,
  browser_read: formatPageText,
  browser_find: formatPageText,
  browser_selection: formatPageText,
  browser_wait_for: formatPageText,
  browser_take_screenshot: formatPicture,

  browser_click: formatAction,
  browser_hover: formatAction,
  browser_type: formatAction,
  browser_fill_form: formatAction,
  browser_select_option: formatAction,
  browser_press_key: formatAction,
  browser_drag: formatAction,
  browser_scroll: formatAction,
  browser_handle_dialog: formatAction,
  browser_file_upload: formatAction,
  browser_evaluate: formatAction,
  browser_console_messages: formatPageText,
  browser_network_requests: formatPageText,

  ...dataFormatters,
  ...archiveFormatters,

  app_tools: formatAppReport,
  app_check: formatAppReport,
  app_call: formatAppReport,
  app_answer: formatAppReport,
  app_cancel: formatAppReport,
  app_disconnect: formatAppReport,
  hosted_tools: formatAppReport,
  hosted_call: formatAppReport,
  hosted_answer: formatAppReport,
  hosted_cancel: formatAppReport,
  hosted_disconnect: formatAppReport,
  browser_pdf: formatPdf,
  html_pdf: formatPdf,
};

function formatPending({ ticket, state, reason, position, progress, offline, expiresAt }: Pending): Formatted {
  const lines = [reason, position && `Position ${position}.`];
  if (offline) {
    const { device, tier, lastSeenAt, backInMs } = offline;
    const estimate =
      backInMs === undefined ? 'there is no estimate of its return' : `it is usually back in ${roughly(backInMs)}`;
    lines.push(`${device} is ${tier}, last seen ${roughly(Date.now() - lastSeenAt)} ago; ${estimate}.`);
  }
  if (progress) lines.push(`Progress: ${progress.progress}${progress.total ? ` of ${progress.total}` : ''}.`);
  if (state !== 'running') lines.push(`Expires in ${roughly(expiresAt - Date.now())}.`);
  lines.push('Do not repeat the call: get its result with browser_poll.');
  return { heading: `${state} ${ticket}`, lines: [lines.filter(Boolean).join(' ')] };
}

function formatDone({ tool, output, late = [] }: Done): Formatted {
  const formatted = (FORMATTERS[tool] as (output: unknown) => Formatted)(output);
  return { ...formatted, lines: [...late.map((effect) => `earlier: ${effectLine(effect)}`), ...formatted.lines] };
}

/** An action that later steps follow keeps its effects and a short report of changes, but no view of a new page. */
function abridged(outcome: Outcome): Outcome {
  if (outcome.status !== 'done' || outcome.tool === 'browser_evaluate' || outcome.tool === 'browser_scroll')
    return outcome;
  const formatter: unknown = FORMATTERS[outcome.tool];
  if (formatter !== formatAction && formatter !== formatArrival) return outcome;
  const report = outcome.output as OutputOf<'browser_click'>;
  const isView = formatter === formatArrival || report.cursor !== undefined;
  if (!isView && report.text.length <= MAX_EARLIER_CHANGES) return outcome;
  const start = report.text.slice(0, MAX_EARLIER_CHANGES).toWellFormed();
  const kept = start.replace(/\n[^\n]{0,150}$/, '');
  return { ...outcome, output: { ...report, text: isView ? '' : `${kept}\n…`.trim(), cursor: undefined } };
}

function formatBatch({ total, steps }: OutputOf<'browser_batch'>): Formatted {
  const outcomes = (steps as BatchStep[]).map(({ outcome }) => outcome);
  const lastDone = outcomes.findLastIndex(({ status }) => status === 'done');
  const parts = outcomes.map((outcome, index) => formatOutcome(index < lastDone ? abridged(outcome) : outcome));
  const done = outcomes.filter(({ status }) => status === 'done').length;
  const last = outcomes.at(-1);
  const lines = parts.map(({ heading, lines: own }, index) => {
    const isRepeat = own.length > 0 && heading === parts[index - 1]?.heading;
    return `${index + 1}. ${[!isRepeat && heading, ...own].filter(Boolean).join('\n')}`;
  });
  const rest = outcomes.length < total ? `; steps from ${outcomes.length + 1} on did not run` : '';
  const stoppedBy = last?.status === 'failed' ? `${last.code}: ` : '';
  return {
    heading: `${stoppedBy}${done} of ${total} steps done${rest}`,
    lines,
    images: parts.flatMap(({ images }) => images ?? []),
    files: parts.flatMap(({ files }) => files ?? []),
    isError: last?.status === 'failed',
  };
}

export function formatOutcome(outcome: Outcome): Formatted {
  if (outcome.status === 'failed') return { heading: `${outcome.code}: ${outcome.message}`, lines: [], isError: true };
  const formatted = outcome.status === 'pending' ? formatPending(outcome) : formatDone(outcome);
  return { ...formatted, lines: [...(outcome.notes ?? []), ...formatted.lines] };
}
