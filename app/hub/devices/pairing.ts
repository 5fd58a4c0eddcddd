import { Failure } from '../../../shared/failure.ts';
import { LIMITS, TIMES } from '../../../shared/limits.ts';
import type { CodeStatus } from '../../../shared/protocol/install.ts';
import { newSecret } from '../ids.ts';
import { Rate } from '../rate.ts';

/** How long after its expiry a code can still be renewed. */
const RENEWABLE_MS = 24 * 3_600_000;

interface Entry {
  expiresAt: number;
  /** The name of the device that used it. */
  device?: string;
}

/** One-time pairing codes. They live in memory, so a restart ends them all. */
export class PairingCodes {
  readonly #entries = new Map<string, Entry>();
  readonly #wrongGuesses = new Rate(LIMITS.pairingGuessesPerMinute, 60_000);
  /** Apart from the above, so that pages left open on old links cannot hold up a pairing. */
  readonly #wrongPeeks = new Rate(LIMITS.pairingGuessesPerMinute, 60_000);

  start(): { code: string; expiresAt: number } {
    const now = Date.now();
    for (const [code, { expiresAt }] of this.#entries) if (expiresAt + RENEWABLE_MS < now) this.#entries.delete(code);
    const pairing = { code: newSecret(16), expiresAt: now + TIMES.pairingCode };
    this.#entries.set(pairing.code, { expiresAt: pairing.expiresAt });
    return pairing;
  }

  /** Gives an unused code its full time again. Only the person may ask for this. */
  renew(code: string): { code: string; expiresAt: number } {
    const entry = this.#entries.get(code);
    if (!entry || entry.device) return this.start();
    entry.expiresAt = Date.now() + TIMES.pairingCode;
    return { code, expiresAt: entry.expiresAt };
  }

  status(code: string): CodeStatus {
    const entry = this.#entries.get(code);
    if (!entry) return { state: 'unknown' };
    if (entry.device) return { state: 'paired', device: entry.device };
    const msLeft = entry.expiresAt - Date.now();
    return msLeft > 0 ? { state: 'waiting', msLeft } : { state: 'expired' };
  }

  /** The status for anyone who asks, or undefined after too many wrong codes. */
  peek(code: string): CodeStatus | undefined {
    if (this.#wrongPeeks.exhausted) return undefined;
    if (!this.#entries.has(code)) this.#wrongPeeks.take();
    return this.status(code);
  }

  /** Calls `pair` if the code is good, and spends the code on the device that it returns. */
  redeem<Device extends { name: string }>(code: string, pair: () => Device): Device {
    if (this.#wrongGuesses.exhausted) {
      throw new Failure(
        'rate_limited',
        'There were too many wrong pairing codes. Wait a minute, then reload the link.',
      );
    }
    const { state } = this.status(code);
    if (state === 'waiting') {
      const device = pair();
      this.#entries.set(code, { expiresAt: Date.now(), device: device.name });
      return device;
    }
    if (state === 'unknown') this.#wrongGuesses.take();
    throw new Failure(
      'bad_code',
      'This pairing link has expired or was used. Renew it in the console, or run "pillion pair".',
    );
  }
}
