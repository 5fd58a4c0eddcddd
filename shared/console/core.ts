import { z } from 'zod';
import { decision, type Approval } from '../consent/approval.ts';
import { scope } from '../consent/scope.ts';
import { operation } from '../operation.ts';
import type { CodeStatus } from '../protocol/install.ts';
import { auditFacet, auditFilter, type ActivityBucket, type AuditRow, type AuditVerdict } from './audit.ts';
import type {
  AgentView,
  DenyCategoryView,
  DeviceView,
  GrantView,
  HubStatus,
  Pairing,
  QueueItem,
  TabView,
} from './views.ts';

const none = z.strictObject({});
const id = z.string().max(100);
const name = z.string().max(100);

export const settings = z.strictObject({
  /** 0 keeps the log for ever. */
  auditRetentionDays: z.int().min(0).max(3650),
  approvalMinutes: z.int().min(1).max(1440),
  queuedActionMinutes: z.int().min(1).max(10_080),
  queuedReadMinutes: z.int().min(1).max(10_080),
  /** The person has finished or skipped the first-run steps. */
  setupDone: z.boolean(),
});
export type Settings = z.infer<typeof settings>;

/** The hub's own operations. The console reaches all of them; the CLI only those that app/cli lists. */
export const coreOperations = {
  status: operation<HubStatus>()(none),
  stop: operation()(none),
  resume: operation()(none),
  settings_get: operation<Settings>()(none),
  settings_update: operation()(settings.partial()),

  /** `renew` is an earlier code. Unless that has been used, its link then works again. */
  pairing_start: operation<Pairing>()(z.strictObject({ renew: id.optional() })),
  pairing_status: operation<CodeStatus>()(z.strictObject({ code: id })),
  devices_list: operation<DeviceView[]>()(none),
  device_update: operation()(
    z.strictObject({ id, name: name.optional(), mayApprove: z.boolean().optional(), noBanner: z.boolean().optional() }),
  ),
  device_revoke: operation()(z.strictObject({ id })),
  /** In window and tab order. */
  tabs_list: operation<TabView[]>()(z.strictObject({ deviceId: id })),
  tab_activate: operation()(z.strictObject({ tab: id })),
  tab_open: operation()(z.strictObject({ device: name, url: z.string().max(32_000) })),
  /** Ends an agent's lease. */
  tab_release: operation()(z.strictObject({ tab: id })),

  queue_list: operation<QueueItem[]>()(none),
  queue_cancel: operation()(z.strictObject({ ticket: id })),
  approvals_list: operation<Approval[]>()(none),
  approval_decide: operation()(decision),

  agents_list: operation<AgentView[]>()(none),
  agent_add: operation<{ id: string; name: string; url: string; token: string }>()(z.strictObject({ name })),
  agent_renew_token: operation<{ url: string; token: string }>()(z.strictObject({ id })),
  /** Each entry of a site list may be pasted text that holds several sites. */
  agent_set_scope: operation()(z.strictObject({ id, scope })),
  agent_remove: operation()(z.strictObject({ id })),

  denylist_get: operation<DenyCategoryView[]>()(none),
  denylist_update: operation()(
    z.strictObject({
      category: id,
      enabled: z.boolean().optional(),
      /** Sites as people paste them. One bad entry refuses the whole text, by name. */
      add: z.string().max(1_000_000).optional(),
      remove: z.string().max(300).optional(),
    }),
  ),
  grants_list: operation<GrantView[]>()(none),
  grant_revoke: operation()(z.strictObject({ id: z.int() })),

  /** Newest first. `before` and `after` are row ids. */
  audit_query: operation<AuditRow[]>()(
    auditFilter.extend({
      before: z.int().optional(),
      after: z.int().optional(),
      limit: z.int().min(1).max(1000).default(200),
    }),
  ),
  /** What the log can be filtered by: the first hundred values that start with `start`, in order. */
  audit_choices: operation<string[]>()(z.strictObject({ facet: auditFacet, start: z.string().max(2000) })),
  audit_activity: operation<ActivityBucket[]>()(z.strictObject({ hours: z.int().min(1).max(744) })),
  audit_verify: operation<AuditVerdict>()(none),
};
