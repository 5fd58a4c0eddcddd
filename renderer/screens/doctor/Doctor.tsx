import { CircleCheck, CircleDashed, CircleX, Info, RefreshCw, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import type { Check } from '../../../shared/console/tailnet.ts';
import { Loaded, useQuery } from '../../hub/index.ts';
import { Badge, Button, Card, Notice, Page, Row } from '../../ui/index.ts';
import type { Tone } from '../../ui/status.tsx';

const VERDICTS: Record<Check['verdict'], { label: string; icon: LucideIcon; tone: Tone }> = {
  ok: { label: 'Works', icon: CircleCheck, tone: 'good' },
  note: { label: 'Note', icon: Info, tone: 'accent' },
  broken: { label: 'Broken', icon: CircleX, tone: 'bad' },
  skipped: { label: 'Not checked', icon: CircleDashed, tone: 'neutral' },
};

export function Doctor(): ReactNode {
  const query = useQuery('doctor', {}, 'tailnet', 'devices', 'agents');
  const again = (
    <Button icon={RefreshCw} isPending={query.isFetching} onPress={() => void query.refetch()}>
      Check again
    </Button>
  );
  return (
    <Page title="Doctor" actions={again}>
      <Loaded query={query}>{(checks) => <Report checks={checks} />}</Loaded>
    </Page>
  );
}

function Report({ checks }: { checks: Check[] }): ReactNode {
  const broken = checks.find(({ verdict }) => verdict === 'broken');
  return (
    <>
      {broken ? (
        <Notice tone="bad">
          <strong>Fix this first: {broken.name}.</strong> {broken.remedy}
        </Notice>
      ) : (
        <Notice tone="good">Nothing is broken.</Notice>
      )}
      <Card>
        {checks.map((check) => {
          const { label, icon, tone } = VERDICTS[check.verdict];
          const description = plain(`${check.finding} ${check === broken ? '' : (check.remedy ?? '')}`);
          return (
            <Row key={check.name} icon={icon} tone={tone} title={check.name} description={description}>
              <Badge tone={tone}>{label}</Badge>
            </Row>
          );
        })}
      </Card>
    </>
  );
}
