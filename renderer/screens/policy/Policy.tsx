import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CATEGORIES } from '../../../shared/consent/categories.ts';
import { plain } from '../../../shared/console/plain.ts';
import type { DenyCategoryView, GrantView } from '../../../shared/console/views.ts';
import { Loaded, run, useQuery } from '../../hub/index.ts';
import { Badge, Button, Card, count, Countdown, Empty, Page, Row, Section, Switch } from '../../ui/index.ts';
import { SiteEditor } from './SiteEditor.tsx';

export function Policy(): ReactNode {
  const denylist = useQuery('denylist_get', {}, 'policy');
  const grants = useQuery('grants_list', {}, 'policy', 'agents');
  return (
    <Page title="Policy">
      <Section
        title="Hidden sites"
        description="Agents cannot see, open or search these, nor learn that you have them open."
      >
        <Loaded query={denylist}>
          {(categories) => (
            <Card>
              {categories.map((category) => (
                <CategoryRow key={category.id} category={category} />
              ))}
            </Card>
          )}
        </Loaded>
      </Section>
      <Section title="Grants" description="What you have allowed an agent to do without asking.">
        <Loaded query={grants}>
          {(list) => (
            <Card>
              {list.length === 0 && (
                <Empty icon={KeyRound} title="No grants">
                  Choose “For an hour” or “Always” on an approval, and it is listed here.
                </Empty>
              )}
              {list.map((grant) => (
                <GrantRow key={grant.id} grant={grant} />
              ))}
            </Card>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}

function CategoryRow({ category }: { category: DenyCategoryView }): ReactNode {
  const { id, label, enabled, sites } = category;
  const [editing, setEditing] = useState(false);
  return (
    <Row title={label} description={`${count(sites.length, 'site')}${enabled ? '' : ', open to agents'}`}>
      <Button variant="ghost" aria-label={`Edit ${label}`} onPress={() => setEditing(true)}>
        Edit
      </Button>
      <Switch
        hideLabel
        label={`Hide ${label}`}
        isSelected={enabled}
        onChange={(on) => run('denylist_update', { category: id, enabled: on })}
      />
      {editing && <SiteEditor category={category} onClose={() => setEditing(false)} />}
    </Row>
  );
}

function GrantRow({ grant: { id, agent, site, category, subject, expiresAt } }: { grant: GrantView }): ReactNode {
  const title = plain(`${CATEGORIES[category].label} on ${site}`);
  return (
    <Row title={title} description={plain([agent, subject].filter(Boolean).join(' · '))}>
      <Badge>
        {expiresAt ? (
          <>
            <Countdown until={expiresAt} /> left
          </>
        ) : (
          'always'
        )}
      </Badge>
      <Button aria-label={`Revoke: ${title}`} onPress={() => run('grant_revoke', { id })}>
        Revoke
      </Button>
    </Row>
  );
}
