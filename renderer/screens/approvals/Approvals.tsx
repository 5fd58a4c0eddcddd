import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '../../hub/index.ts';
import { useApprovals, WaitingCard } from '../../parts/WaitingCard.tsx';
import { useRoute } from '../../shell/route.ts';
import { Empty, Page, Section } from '../../ui/index.ts';

export function Approvals(): ReactNode {
  const query = useApprovals();
  // A notification names its own card, which then comes first.
  const { detail: chosenId } = useRoute();
  return (
    <Page key={chosenId} title="Approvals">
      <Loaded query={query}>
        {(approvals) =>
          approvals.length === 0 ? (
            <Empty icon={ShieldCheck} title="Nothing is waiting for you">
              When an agent wants to buy, send, delete or grant something, it stops and asks you here.
            </Empty>
          ) : (
            <Section title="Waiting for you" description="Nothing below has happened yet.">
              {approvals
                .toSorted((a, b) => Number(b.id === chosenId) - Number(a.id === chosenId))
                .map((approval) => (
                  <WaitingCard key={approval.id} approval={approval} />
                ))}
            </Section>
          )
        }
      </Loaded>
    </Page>
  );
}
