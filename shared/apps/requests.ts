import { z } from 'zod';
import { operation } from '../operation.ts';
import { APP_LIMITS } from './limits.ts';

export const appRequests = {
  /** Puts an app's destructive confirmation to the person, while `command` runs. */
  app_confirm: operation<boolean>()(
    z.strictObject({ command: z.string().max(100), message: z.string().max(APP_LIMITS.schemaCharacters) }),
  ),
};
