import type { AppReport } from '../../../shared/apps/report.ts';
import type { Effect, FileRef } from '../../../shared/commands/results.ts';
import { effectLine, untrusted, type Formatted } from './parts.ts';

function section(heading: string, lines: string[] = []): string[] {
  return lines.length > 0 ? [heading, ...untrusted(lines.join('\n'))] : [];
}

export function formatAppReport(report: AppReport & { effects?: Effect[] }): Formatted {
  const { text, notes, files, question, effects = [] } = report;
  const lines = [
    ...effects.map(effectLine),
    ...notes,
    ...(question ? ['Do not poll: the call waits until you give this ticket to app_answer or app_cancel.'] : []),
    ...untrusted(text),
    ...section('Native UI during the call:', report.intercepted),
    ...section('Notifications:', report.notifications),
  ];
  const heading = question ? `needs_answer ${question}` : undefined;
  return { heading, lines: lines.length > 0 ? lines : ['done; the tool returned nothing'], files };
}

export function formatPdf({ file }: { file: FileRef }): Formatted {
  return { heading: 'printed', lines: [], files: [file] };
}
