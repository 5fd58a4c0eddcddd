import type { Handlers } from './job.ts';
import { visitHandlers } from './visits.ts';

export const HANDLERS: Partial<Handlers> = {
  ...visitHandlers,
};
