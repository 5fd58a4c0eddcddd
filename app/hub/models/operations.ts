import type { modelOperations } from '../../../shared/console/models.ts';
import type { OperationHandlers } from '../../../shared/operation.ts';
import type { Services } from '../services.ts';

export function modelOperationHandlers({ models }: Services): OperationHandlers<typeof modelOperations> {
  return {
    model_get: () => ({ chosen: models.chosen }),
    model_save: (choice) => models.save(choice),
    model_remove: () => models.remove(),
    model_test: async (choice) => ({ models: await models.test(choice) }),
  };
}
