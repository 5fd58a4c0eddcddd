import { actingHandlers } from './act/handlers.ts';
import { tabHandlers } from './act/tab-handlers.ts';
import { appHandlers } from './apps/handlers.ts';
import { captureHandlers } from './capture/handlers.ts';
import { dataHandlers } from './data/handlers.ts';
import type { Handlers } from './job.ts';
import { libraryHandlers } from './library/commands.ts';
import { seeingHandlers } from './see/handlers.ts';
import { visitHandlers } from './visits.ts';

export const HANDLERS: Handlers = {
  ...tabHandlers,
  ...seeingHandlers,
  ...actingHandlers,
  ...appHandlers,
  ...visitHandlers,
  ...dataHandlers,
  ...captureHandlers,
  ...libraryHandlers,
};
