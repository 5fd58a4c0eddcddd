import { useState, type ReactNode } from 'react';
import { Button, Card, count, dateAndTime, Row, Section, toast, toastError } from '../../../../renderer/ui/index.ts';
import type { SnapshotEntry } from '../../../../shared/library/stored.ts';
import { ask, tell } from '../../worker.ts';
import { useSecondTap } from '../hooks.ts';

export function Snapshots({ snapshots, children }: { snapshots: SnapshotEntry[]; children: ReactNode }): ReactNode {
  const { armed, tap } = useSecondTap();
  const [restoring, setRestoring] = useState<number>();
  function restore(at: number): void {
    setRestoring(at);
    void ask('library_restore', { at })
      .then(
        ({ created }) => toast(`Restored ${count(created, 'bookmark')}. The library as it was is the newest snapshot.`),
        toastError,
      )
      .finally(() => setRestoring(undefined));
  }
  const clear = snapshots.length > 0 && (
    <Button
      small
      variant={armed === 'clear' ? 'danger' : 'ghost'}
      onPress={() => tap('clear', () => tell('library_clear_snapshots', {}))}
    >
      {armed === 'clear' ? 'Clear them all?' : 'Clear'}
    </Button>
  );
  return (
    <Section title="Snapshots" actions={clear}>
      <Card>
        {children}
        {snapshots.map(({ at, reason, bookmarks }) => (
          <Row key={at} title={dateAndTime.format(at)} description={`${reason} · ${count(bookmarks, 'bookmark')}`}>
            <Button
              small
              variant={armed === String(at) ? 'danger' : undefined}
              isPending={restoring === at}
              onPress={() => tap(String(at), () => restore(at))}
            >
              {armed === String(at) ? 'Replace library?' : 'Restore'}
            </Button>
          </Row>
        ))}
      </Card>
    </Section>
  );
}
