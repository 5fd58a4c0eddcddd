import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import type { Question } from '../../../shared/apps/replies.ts';
import { validate } from './tool.ts';
import { fieldsOf, listOf, wordsOf, type Fields } from './values.ts';

export interface OpenQuestion extends Question {
  delivered: boolean;
  /** Throws, and stays open, when the value is no answer. Undefined declines. */
  answer(value: unknown): void;
}

interface Asker {
  questions: OpenQuestion[];
  wake(): void;
}

/** Turns an answer into the data of the reply. */
type Replier = (value: unknown, params: Fields) => Fields;

const ofSchema: Replier = (value, { schema }) => {
  validate(schema, value, 'invalid_answer');
  return { value };
};

const REPLIERS: Record<string, Replier> = {
  'elicitation/input': ofSchema,
  'elicitation/text': ofSchema,
  'elicitation/preference': ofSchema,
  'elicitation/confirm'(confirmed) {
    validate({ type: 'boolean' }, confirmed, 'invalid_answer');
    return { confirmed };
  },
  'elicitation/select'(selected, { options }) {
    validate({ enum: listOf(options).map((option) => fieldsOf(option).value ?? option) }, selected, 'invalid_answer');
    return { selected };
  },
  'elicitation/resource'(value) {
    const resource = typeof value === 'string' ? { content: value, mimeType: 'text/plain' } : value;
    validate({ type: 'object', required: ['content', 'mimeType'] }, resource, 'invalid_answer');
    return fieldsOf(resource);
  },
  'sampling/create': (result) => ({ result }),
};

export const ELICITATIONS = Object.keys(REPLIERS);

function refusal(code: string, message: string): Fields {
  return { success: false, error: { code, message, retryable: false } };
}

/** Puts an app's request to whoever follows the call. Nothing is ever answered on their behalf. */
export async function elicit(call: Asker | undefined, request: Fields): Promise<Fields> {
  const method = wordsOf(request.method);
  const params = fieldsOf(request.params);
  const replier = Object.hasOwn(REPLIERS, method) ? REPLIERS[method] : undefined;
  if (!replier) return refusal('NOT_SUPPORTED', 'This client does not know that method.');
  if (!call) return refusal('NOT_SUPPORTED', 'Requests are answered only during a call.');

  const reply = Promise.withResolvers<Fields>();
  const destructive = method === 'elicitation/confirm' && Boolean(params.destructive);
  const question: OpenQuestion = {
    text: destructive
      ? wordsOf(params.message)
      : wordsOf(`${method} ${wordsOf(params, Infinity)}`, APP_LIMITS.schemaCharacters),
    destructive,
    delivered: false,
    answer: (value) =>
      reply.resolve(
        value === undefined ? { success: false, cancelled: true } : { success: true, data: replier(value, params) },
      ),
  };
  const giveUp = (): void => reply.resolve(refusal('TIMEOUT', 'Nobody answered in time.'));
  const timer =
    typeof request.timeout === 'number' && request.timeout > 0 ? setTimeout(giveUp, request.timeout) : undefined;
  call.questions.push(question);
  call.wake();
  const answered = await reply.promise;
  clearTimeout(timer);
  call.questions.splice(call.questions.indexOf(question), 1);
  call.wake();
  return answered;
}
