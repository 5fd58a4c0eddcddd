import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { CallOperation } from '../../shared/console/operations.ts';
import { Failure, type FailureData } from '../../shared/failure.ts';
import { HUB_DOWN } from '../agents/connection.ts';
import { pillionHome } from '../hub/home.ts';
import { readRunningHub } from './address.ts';

/** Asks the running hub for one of the operations in allowed.ts. Throws `hub_down` when there is none. */
export const callHub: CallOperation = async (name, input) => {
  const hub = readRunningHub(pillionHome());
  if (!hub) throw HUB_DOWN;
  const outgoing = request({
    socketPath: hub.socket,
    method: 'POST',
    headers: { authorization: hub.secret },
    agent: false,
  });
  outgoing.on('information', () =>
    console.error("Waiting for your approval, in the Pillion console or the hub's terminal…"),
  );
  const [response] = (await once(outgoing.end(JSON.stringify({ name, input })), 'response').catch(() => {
    throw HUB_DOWN;
  })) as [IncomingMessage];
  const { output, failure } = (await json(response)) as { output: never; failure?: FailureData };
  if (failure) throw new Failure(failure.code, failure.message);
  return output;
};
