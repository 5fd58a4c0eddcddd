import type { z } from 'zod';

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
