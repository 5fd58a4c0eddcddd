import type { z } from 'zod';
import type { CATALOGUE, CommandName, OutputOf } from '../../shared/commands/catalogue.ts';
import type { Outcome } from '../../shared/commands/outcome.ts';
import { Failure } from '../../shared/failure.ts';
import { askHub, type CallOptions, type HubAccess } from './connection.ts';

export { Failure, type CallOptions, type HubAccess, type Outcome };

type Input<Name extends CommandName> = z.input<(typeof CATALOGUE)[Name]['input']>;

/**
 * Calls Pillion's tools from a program, as an ordinary agent under its policy.
 *
 *     const pillion = new PillionClient({ url, token });
 *     const { tab } = await pillion.run('browser_tab_open', { url: 'https://example.com' });
 */
export class PillionClient {
  readonly #access: HubAccess;

  constructor(access: HubAccess) {
    this.#access = access;
  }

  /** One call, which may come to a ticket or a failure. */
  call<Name extends CommandName>(
    name: Name,
    input: Input<Name>,
    options?: CallOptions,
  ): Promise<Outcome<OutputOf<Name>>> {
    return askHub(this.#access, { op: 'call', name, input, as: 'data' }, options);
  }

  /** Calls, and polls any ticket to its end. */
  async settle<Name extends CommandName>(
    name: Name,
    input: Input<Name>,
    options?: CallOptions,
  ): Promise<Exclude<Outcome<OutputOf<Name>>, { status: 'pending' }>> {
    let outcome = await this.call(name, input, options);
    while (outcome.status === 'pending') {
      outcome = (await this.call('browser_poll', { ticket: outcome.ticket }, options)) as
        | typeof outcome
        | Outcome<OutputOf<Name>>;
    }
    return outcome;
  }

  /** Like `settle`, but returns only the output, and throws a `Failure`. */
  async run<Name extends CommandName>(name: Name, input: Input<Name>, options?: CallOptions): Promise<OutputOf<Name>> {
    const outcome = await this.settle(name, input, options);
    if (outcome.status === 'failed') throw new Failure(outcome.code, outcome.message);
    return outcome.output;
  }
}
