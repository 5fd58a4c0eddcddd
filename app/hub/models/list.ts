import { z } from 'zod';
import { fetchInPlace, type Connection } from './connection.ts';
import { explain } from './errors.ts';

const TIMEOUT_MS = 15_000;

const listing = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data.map(({ id }) => id)),
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => name.replace(/^models\//, ''))),
]);
const problem = z.object({ error: z.object({ message: z.string() }) });

function requestFor({ provider, key }: Connection): { query: string; headers: Record<string, string> } {
  switch (provider) {
    case 'anthropic':
      return { query: '?limit=1000', headers: { 'x-api-key': key, 'anthropic-version': '2023-06-01' } };
    case 'google':
      return { query: '?pageSize=1000', headers: { 'x-goog-api-key': key } };
    case 'compatible':
      return { query: '', headers: key ? { authorization: `Bearer ${key}` } : {} };
  }
}

export async function listModels(connection: Connection): Promise<string[]> {
  const { query, headers } = requestFor(connection);
  const failure = (status: number | undefined, cause: unknown): Error =>
    explain({ ...connection, model: '' }, status, cause);
  const response = await fetchInPlace(`${connection.address}/models${query}`, {
    headers,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => Promise.reject(failure(undefined, error)));
  const body: unknown = await response.json().catch(() => undefined);
  const models = response.ok ? listing.safeParse(body).data : undefined;
  if (!models) throw failure(response.status, problem.safeParse(body).data?.error.message ?? '');
  return models.sort();
}
