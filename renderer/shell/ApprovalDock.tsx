import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApprovals, WaitingCard } from '../parts/WaitingCard.tsx';
import { Dot, IconButton } from '../ui/index.ts';

/** The oldest waiting card, over every screen. Folded away, it opens again for a new one. */
export function ApprovalDock(): ReactNode {
  const approvals = useApprovals().data ?? [];
  const [foldedIds, setFoldedIds] = useState<string[]>([]);
  const [first] = approvals;
  if (!first) return null;
  const folded = approvals.every(({ id }) => foldedIds.includes(id));
  return (
    <aside className="dock" aria-label="Waiting for you">
      <div className="dock-bar inline">
        <Dot tone="warn" />
        <h2 className="grow" aria-live="polite">
          {approvals.length} waiting for you
        </h2>
        {approvals.length > 1 && <a href="#approvals">See all</a>}
        <IconButton
          small
          icon={folded ? ChevronUp : ChevronDown}
          label={folded ? 'Show the card' : 'Fold the card away'}
          onPress={() => setFoldedIds(folded ? [] : approvals.map(({ id }) => id))}
        />
      </div>
      {!folded && <WaitingCard key={first.id} approval={first} />}
    </aside>
  );
}
