import { z } from 'zod';
import { operation } from '../operation.ts';
import { auditFilter } from './audit.ts';

const theme = z.enum(['system', 'light', 'dark']);

/** What only the tray app has an opinion on. */
export const preferences = z.strictObject({ theme, startAtLogin: z.boolean() });
export type Preferences = z.infer<typeof preferences>;

/** What the console asks of Electron rather than of the hub. */
export const desktopOperations = {
  preferences_get: operation<Preferences>()(z.strictObject({})),
  preferences_update: operation()(preferences.partial()),
  /** Asks where to save. There is no path when the person cancels. */
  audit_export: operation<{ path?: string }>()(
    z.strictObject({ filter: auditFilter, format: z.enum(['jsonl', 'csv']) }),
  ),
  /** Points at a file or folder in the file manager, without opening it. */
  path_reveal: operation()(z.strictObject({ path: z.string().min(1).max(4096) })),
  /** Opens a web page in the person's default browser. */
  link_open: operation()(z.strictObject({ url: z.url({ protocol: /^https?$/ }).max(8000) })),
  /** Tries again to start a hub that could not. */
  hub_retry: operation()(z.strictObject({})),
  app_quit: operation()(z.strictObject({})),
};
