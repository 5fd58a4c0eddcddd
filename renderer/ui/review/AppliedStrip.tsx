import { Redo2, Undo2, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { briefCounts, type Applied, type ReviewAction } from '../../../shared/library/review.ts';
import { Button, IconButton, Notice, toastError } from '../index.ts';

interface AppliedStripProps {
  applied: Applied;
  /** Where it happened, if that is not here. */
  device?: string;
  onAction: (action: ReviewAction) => Promise<unknown>;
}

export function AppliedStrip({ applied: { id, counts, isUndone }, device, onAction }: AppliedStripProps): ReactNode {
  const [isPending, setIsPending] = useState(false);
  function act(kind: 'undo' | 'redo' | 'forget'): void {
    setIsPending(true);
    void onAction({ kind, id })
      .catch(toastError)
      .finally(() => setIsPending(false));
  }
  const actions = (
    <>
      <Button
        small
        icon={isUndone ? Redo2 : Undo2}
        isPending={isPending}
        onPress={() => act(isUndone ? 'redo' : 'undo')}
      >
        {isUndone ? 'Redo' : 'Undo'}
      </Button>
      <IconButton small icon={X} label="Hide this" onPress={() => act('forget')} />
    </>
  );
  return (
    <Notice tone={isUndone ? 'neutral' : 'good'} action={actions}>
      {isUndone ? 'Undone' : 'Applied'}
      {device && ` on ${device}`}: {briefCounts(counts)}.
    </Notice>
  );
}
