import { Failure } from '../../../shared/failure.ts';
import { LIMITS, TIMES } from '../../../shared/limits.ts';
import { newSecret } from '../ids.ts';
import { Rate } from '../rate.ts';

/** One-time pairing codes. They live in memory, so a restart ends them all. */
export class PairingCodes {
  readonly #expiries = new Map<string, number>();
  readonly #wrongGuesses = new Rate(LIMITS.pairingGuessesPerMinute, 60_000);

  start(): { code: string; expiresAt: number } {
    const now = Date.now();
    for (const [code, expiresAt] of this.#expiries) if (expiresAt < now) this.#expiries.delete(code);
    const pairing = { code: newSecret(16), expiresAt: now + TIMES.pairingCode };
    this.#expiries.set(pairing.code, pairing.expiresAt);
    return pairing;
  }

  redeem(code: string): void {
    if (this.#wrongGuesses.exhausted) {
      throw new Failure(
        'rate_limited',
        'There were too many wrong pairing codes. Wait a minute, then reload the link.',
      );
    }
    const expiresAt = this.#expiries.get(code) ?? 0;
    this.#expiries.delete(code);
    if (expiresAt > Date.now()) return;
    this.#wrongGuesses.take();
    throw new Failure(
      'bad_code',
      'This pairing link has expired or was used. Get a new one from the console or "pillion pair".',
    );
  }
}
