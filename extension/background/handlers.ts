import type { Handlers } from './job.ts';
import { seeingHandlers } from './see/handlers.ts';
import { visitHandlers } from './visits.ts';

export const HANDLERS: Partial<Handlers> = {
  ...seeingHandlers,
  ...visitHandlers,
};
