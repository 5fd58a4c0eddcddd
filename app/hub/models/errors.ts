import { Failure, messageOf } from '../../../shared/failure.ts';
import { MASK } from '../../../shared/privacy/secrets.ts';
import { redactText } from '../../../shared/privacy/text.ts';
import type { Connection } from './connection.ts';

const MAX_QUOTED = 300;

/** Explains a failed request. `status` is missing when nothing answered. */
export function explain({ address, key, model }: Connection, status: number | undefined, cause: unknown): Failure {
  const { host } = new URL(address);
  // Providers quote a rejected key back.
  const words = redactText(key ? messageOf(cause).replaceAll(key, MASK) : messageOf(cause)).slice(0, MAX_QUOTED);
  const said = words && ` It said: ${JSON.stringify(words)}`;
  if (status === undefined) {
    return new Failure('model_unreachable', `${host} cannot be reached. Check the address, and that it is running.`);
  }
  // Google answers a bad key with 400.
  if (status === 401 || status === 403 || (status === 400 && /api key/i.test(words))) {
    const problem = key ? 'rejected the key' : 'needs a key';
    return new Failure('model_key_rejected', `${host} ${problem}. Enter a valid one under Models in the console.`);
  }
  if (status === 429 || status === 402) {
    return new Failure('model_rate_limited', `${host} says that a rate limit or quota is used up. Try later.${said}`);
  }
  if (status === 404) {
    const missing = model ? `the model "${model}", or has no API at that address` : 'that address';
    return new Failure('model_not_found', `${host} does not know ${missing}. Check Models in the console.`);
  }
  if (status >= 500) return new Failure('model_unavailable', `${host} is busy or in trouble. Try again soon.${said}`);
  if (status >= 400) return new Failure('model_refused', `${host} refused the request.${said}`);
  if (status >= 300) return new Failure('model_moved', `${host} redirects elsewhere. Enter its final address.`);
  return new Failure('model_bad_answer', `${host} broke off, or is not this kind of API. Try again.${said}`);
}
