import type { OperationInput, OperationOutput } from '../operation.ts';
import { appOperations } from './apps.ts';
import { archiveOperations } from './archive.ts';
import { connectOperations } from './connect.ts';
import { coreOperations } from './core.ts';
import { libraryOperations } from './library.ts';
import { modelOperations } from './models.ts';
import { doctorOperations, tailnetOperations } from './tailnet.ts';

/** Everything that the console may ask of the hub. */
export const OPERATIONS = {
  ...coreOperations,
  ...connectOperations,
  ...appOperations,
  ...modelOperations,
  ...archiveOperations,
  ...libraryOperations,
  ...tailnetOperations,
  ...doctorOperations,
};

export type Operations = typeof OPERATIONS;
export type OperationName = keyof Operations;

/** Rejects with a `Failure`. */
export type CallOperation = <Name extends OperationName>(
  name: Name,
  input: OperationInput<Operations[Name]>,
) => Promise<OperationOutput<Operations[Name]>>;
