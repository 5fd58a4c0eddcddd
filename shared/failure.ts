import { z } from 'zod';

export const failureData = z.strictObject({ code: z.string().regex(/^[a-z_]{1,40}$/), message: z.string().max(8000) });
export type FailureData = z.infer<typeof failureData>;

/** An error meant for its reader: a stable snake_case code, then the cause and the next step. */
export class Failure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Failure && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Errors cross sockets and IPC as data. Anything but a Failure is a fault of ours. */
export function toFailureData(error: unknown): FailureData {
  if (error instanceof Failure) return { code: error.code, message: error.message.slice(0, 8000) };
  return {
    code: 'internal_error',
    message: `${messageOf(error).slice(0, 2000)}. If it repeats, run "pillion doctor".`,
  };
}

/** Parses input from outside, naming each wrong field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, nextStep = ''): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message).slice(0, 300));
  throw new Failure('invalid_arguments', `${problems.join('; ')}. ${nextStep}`.trim());
}
