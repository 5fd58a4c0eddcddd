import { z } from 'zod';
import { operation } from '../operation.ts';
import type { Progress } from '../protocol/frames.ts';

/** An app that an agent has used. Its name, tools and notifications are the page's words. */
export interface AppSessionView {
  tab: string;
  site?: string;
  name?: string;
  version?: string;
  protocols: string[];
  tools: string[];
  agent: string;
  usedAt: number;
  notifications: string[];
  calls: { ticket: string; action: string; waitsForPerson: boolean; progress?: Progress }[];
}

const path = z.string().trim().max(4096);

export const hostedRegistration = z.strictObject({
  folder: path.min(1),
  /** Within the extension. Empty for `abp-app.html`. */
  page: path,
  /** Empty for the first Chromium, Edge or Chrome that is installed. */
  browser: path,
  visible: z.boolean(),
});

export interface HostedApp extends z.infer<typeof hostedRegistration> {
  /** Agents address it as `hosted:NAME`. */
  name: string;
  title: string;
}

export const appOperations = {
  apps_list: operation<{ sessions: AppSessionView[]; hosted: (HostedApp & { running: boolean })[] }>()(
    z.strictObject({}),
  ),
  app_end_session: operation()(z.strictObject({ tab: z.string().max(100) })),
  hosted_add: operation<HostedApp>()(hostedRegistration),
  /** Also deletes its browser profile. */
  hosted_remove: operation()(z.strictObject({ name: z.string().max(100) })),
};
