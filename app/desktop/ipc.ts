import { ipcMain } from 'electron';
import { channelOf, type Reply } from '../../shared/console/bridge.ts';
import { desktopOperations } from '../../shared/console/desktop.ts';
import { OPERATIONS, type OperationName } from '../../shared/console/operations.ts';
import { Failure, toFailureData } from '../../shared/failure.ts';
import { runOperation } from '../../shared/operation.ts';
import type { DesktopHandlers } from './handlers.ts';
import type { HubHost } from './hub-host.ts';
import type { ConsoleWindow } from './window.ts';

/** One channel for each declared operation, open only to the console's own page. */
export function serveConsole(window: ConsoleWindow, host: HubHost, handlers: DesktopHandlers): void {
  function serve(name: string, answer: (input: unknown) => unknown): void {
    ipcMain.handle(channelOf(name), async (event, input: unknown): Promise<Reply> => {
      try {
        if (!window.owns(event.senderFrame)) throw new Failure('forbidden', 'Only the console may ask this.');
        return { output: await answer(input) };
      } catch (error) {
        return { failure: toFailureData(error) };
      }
    });
  }

  for (const name of Object.keys(OPERATIONS)) serve(name, (input) => host.call(name as OperationName, input as never));
  for (const name of Object.keys(desktopOperations)) {
    serve(name, (input) => runOperation(desktopOperations, handlers, { name, input }, undefined));
  }
}
