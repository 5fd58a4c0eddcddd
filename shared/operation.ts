import type { z } from 'zod';
import { Failure, parseInput } from './failure.ts';

/** A named request with validated input. The output's type is only declared: it comes from our own side. */
export interface Operation<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  output?: Output;
}

export function operation<Output = void>(): <Input extends z.ZodType>(input: Input) => Operation<Input, Output> {
  return (input) => ({ input });
}

export type OperationInput<Op extends Operation> = z.input<Op['input']>;
export type OperationOutput<Op extends Operation> = Op extends Operation<z.ZodType, infer Output> ? Output : never;

/** A table with one function for each operation, so that a missing one is a type error. */
export type OperationHandlers<Ops extends Record<string, Operation>, Context = void> = {
  [Name in keyof Ops]: (
    input: z.output<Ops[Name]['input']>,
    context: Context,
  ) => OperationOutput<Ops[Name]> | Promise<OperationOutput<Ops[Name]>>;
};

/** Runs a request from outside: the name must be one of `operations`, and the input must fit it. */
export async function runOperation<Ops extends Record<string, Operation>, Context>(
  operations: Ops,
  handlers: OperationHandlers<Ops, Context>,
  { name, input }: { name: string; input?: unknown },
  context: Context,
): Promise<unknown> {
  const declared = Object.hasOwn(operations, name) ? operations[name] : undefined;
  if (!declared)
    throw new Failure('unknown_operation', `There is no operation "${name.slice(0, 100)}". Update Pillion.`);
  const handler = handlers[name] as (input: unknown, context: Context) => unknown;
  return handler(parseInput(declared.input, input), context);
}
