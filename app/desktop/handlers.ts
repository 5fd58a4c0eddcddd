import { app, dialog, nativeTheme, shell } from 'electron';
import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { AuditFilter } from '../../shared/console/audit.ts';
import type { desktopOperations } from '../../shared/console/desktop.ts';
import { Failure, messageOf } from '../../shared/failure.ts';
import type { OperationHandlers } from '../../shared/operation.ts';
import type { HubHost } from './hub-host.ts';
import { setStartAtLogin, startsAtLogin } from './login.ts';
import { saveTheme } from './theme.ts';
import type { ConsoleWindow } from './window.ts';

export type DesktopHandlers = OperationHandlers<typeof desktopOperations>;

export function desktopHandlers(window: ConsoleWindow, host: HubHost): DesktopHandlers {
  return {
    preferences_get: () => ({ theme: nativeTheme.themeSource, startAtLogin: startsAtLogin() }),
    preferences_update({ theme, startAtLogin }) {
      if (theme) saveTheme(theme);
      if (startAtLogin !== undefined) setStartAtLogin(startAtLogin);
      window.send({ changed: 'preferences' });
    },
    async audit_export({ filter, format }) {
      const { canceled, filePath } = await dialog.showSaveDialog({
        title: 'Export the audit log',
        defaultPath: join(app.getPath('downloads'), `pillion-audit.${format}`),
        properties: ['showOverwriteConfirmation'],
      });
      if (canceled) return {};
      await exportAudit(host, filter, format, filePath);
      return { path: filePath };
    },
    path_reveal({ path }) {
      if (!existsSync(path)) throw new Failure('not_found', `${path} is no longer there.`);
      shell.showItemInFolder(path);
    },
    link_open: ({ url }) => shell.openExternal(url),
    hub_retry: () => host.start(),
    app_quit: () => app.quit(),
  };
}

/** By way of a second file, so that a failure leaves an earlier export whole. */
async function exportAudit(host: HubHost, filter: AuditFilter, format: 'jsonl' | 'csv', path: string): Promise<void> {
  const pillion = await host.running();
  const partial = `${path}.${process.pid}.part`;
  const file = createWriteStream(partial, { mode: 0o600 });
  try {
    await pillion.exportAudit(filter, format, file);
    await rename(partial, path);
  } catch (error) {
    file.destroy();
    await rm(partial, { force: true });
    throw new Failure('export_failed', `Could not write ${path} (${messageOf(error)}). Choose another folder.`);
  }
}
