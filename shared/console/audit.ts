import { z } from 'zod';

export const auditKind = z.enum(['request', 'approval', 'result', 'effect', 'pairing', 'settings', 'stop']);

export interface AuditEvent {
  kind: z.infer<typeof auditKind>;
  /** One line of plain words. It may quote a page. */
  summary: string;
  /**
   * A request's decision (`allowed`, or the refusal's code), a result's `ok` or error code, and for an approval
   * `asked`, `approved`, `denied`, `granted` or `expired`.
   */
  outcome?: string;
  /** Ties together the rows of one command. */
  ticket?: string;
  agent?: string;
  device?: string;
  tab?: string;
  site?: string;
  tool?: string;
  durationMs?: number;
  detail?: Record<string, unknown>;
}

export interface AuditRow extends AuditEvent {
  id: number;
  at: number;
  hash: string;
}

const name = z.string().max(300).optional();

export const auditFilter = z.strictObject({
  /** Any text is a valid query. Every word must start a word in the row. */
  search: z.string().max(500).optional(),
  kind: auditKind.optional(),
  agent: name,
  device: name,
  /** It covers its subdomains, and may be a pasted link. */
  site: z.string().max(2000).optional(),
  tool: name,
  ticket: name,
  /** Only refusals, denials and errors. */
  problems: z.boolean().optional(),
  since: z.number().optional(),
  until: z.number().optional(),
});
export type AuditFilter = z.infer<typeof auditFilter>;

/** The filters whose choices come from the log itself. */
export const auditFacet = z.enum(['agent', 'device', 'site', 'tool']);
export type AuditFacet = z.infer<typeof auditFacet>;

export type AuditVerdict = { intact: true; rows: number } | { intact: false; brokenAt: number; problem: string };

export interface ActivityBucket {
  /** The start of an hour. */
  at: number;
  calls: number;
  problems: number;
}
