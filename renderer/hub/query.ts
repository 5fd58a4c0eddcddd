import * as Query from '@tanstack/react-query';
import type { ConsoleOperationName, ConsoleTopic } from '../../shared/console/bridge.ts';
import { call, onChange, type InputOf, type OutputOf } from './call.ts';

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { topics: ConsoleTopic[] };
  }
}

// The hub is in this process: being offline means nothing, and a failure will not pass by itself.
export const queryClient = new Query.QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 60_000 },
    // A result may hold a token, which must not outlive the component that shows it.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

onChange((topic) => void queryClient.invalidateQueries({ predicate: ({ meta }) => !!meta?.topics.includes(topic) }));

export function queryFor<Name extends ConsoleOperationName>(
  name: Name,
  input: InputOf<Name>,
  ...topics: ConsoleTopic[]
): Query.UseQueryOptions<OutputOf<Name>> {
  return { queryKey: [name, input], queryFn: () => call(name, input), meta: { topics } };
}

/** An operation's answer, asked again whenever one of the topics changes. */
export function useQuery<Name extends ConsoleOperationName>(
  name: Name,
  input: InputOf<Name>,
  ...topics: ConsoleTopic[]
): Query.UseQueryResult<OutputOf<Name>> {
  return Query.useQuery(queryFor(name, input, ...topics));
}

/** For a form or button that shows its own progress, result and error. */
export function useAction<Name extends ConsoleOperationName>(
  name: Name,
): Query.UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  return Query.useMutation({ mutationFn: (input: InputOf<Name>) => call(name, input) });
}
