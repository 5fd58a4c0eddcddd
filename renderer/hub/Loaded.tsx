import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../shared/failure.ts';
import { Button, Empty, Loading } from '../ui/index.ts';

export function LoadFailed({ error, onRetry }: { error: unknown; onRetry: () => void }): ReactNode {
  return (
    <Empty
      icon={CircleAlert}
      tone="bad"
      title="This could not be shown"
      action={<Button onPress={onRetry}>Try again</Button>}
    >
      {messageOf(error)}
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.isError) return <LoadFailed error={query.error} onRetry={() => void query.refetch()} />;
  return query.isPending ? <Loading /> : children(query.data);
}
