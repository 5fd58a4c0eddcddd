import { Bot, Ellipsis, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Scope } from '../../../shared/consent/scope.ts';
import type { AgentView } from '../../../shared/console/views.ts';
import { Loaded, run, useAction, useQuery } from '../../hub/index.ts';
import { ClientSetup, ConnectAgent } from '../../parts/ConnectAgent.tsx';
import { navigate } from '../../shell/route.ts';
import {
  Ago,
  Badge,
  Button,
  Card,
  Confirm,
  count,
  Dialog,
  Empty,
  IconButton,
  Menu,
  Page,
  Row,
  Section,
  toastError,
} from '../../ui/index.ts';
import { ScopeEditor } from './ScopeEditor.tsx';

export function Agents(): ReactNode {
  const agents = useQuery('agents_list', {}, 'agents');
  const [connecting, setConnecting] = useState(false);
  const connect = (
    <Button variant="primary" icon={Plus} onPress={() => setConnecting(true)}>
      Connect an agent
    </Button>
  );
  return (
    <Page title="Agents" actions={connect}>
      <Loaded query={agents}>
        {(list) =>
          list.length === 0 ? (
            <Empty icon={Bot} title="No agent is connected">
              Any MCP client can ride along: Claude Code, Claude Desktop, Cursor, VS Code, Codex and others.
            </Empty>
          ) : (
            <Section
              title={count(list.length, 'agent')}
              description="An agent’s scope is the one protection that no page can influence."
            >
              <Card>
                {list.map((agent) => (
                  <AgentRow key={agent.id} agent={agent} />
                ))}
              </Card>
            </Section>
          )
        }
      </Loaded>
      {connecting && (
        <Dialog wide title="Connect an agent" onClose={() => setConnecting(false)}>
          <ConnectAgent onDone={() => setConnecting(false)} />
        </Dialog>
      )}
    </Page>
  );
}

function describe({ devices, readSites, changeSites, readOnly, groupsOff }: Scope): string {
  const sites = (list?: string[]): string => (list ? count(list.length, 'site') : 'any site');
  return [
    devices ? count(devices.length, 'device') : 'All devices',
    `reads ${sites(readSites)}`,
    !readOnly && `changes ${sites(changeSites ?? readSites)}`,
    groupsOff.length > 0 && `${count(groupsOff.length, 'tool group')} off`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function AgentRow({ agent }: { agent: AgentView }): ReactNode {
  const { id, name, scope, lastSeenAt } = agent;
  const [dialog, setDialog] = useState<'scope' | 'renew' | 'remove'>();
  const renew = useAction('agent_renew_token');
  const close = (): void => setDialog(undefined);
  const title = (
    <>
      {name}
      {scope.readOnly && <Badge>read-only</Badge>}
      {scope.remote && <Badge tone="accent">tailnet</Badge>}
    </>
  );
  const items = [
    { label: 'See its runs', onAction: () => navigate(`audit/${encodeURIComponent(name)}`) },
    { label: 'Renew token…', onAction: () => setDialog('renew') },
    { label: 'Remove…', onAction: () => setDialog('remove') },
  ];
  return (
    <Row icon={Bot} title={title} description={describe(scope)}>
      <span className="hint">
        {lastSeenAt ? (
          <>
            Active <Ago at={lastSeenAt} />
          </>
        ) : (
          'Never used'
        )}
      </span>
      <Button aria-label={`Scope of ${name}`} onPress={() => setDialog('scope')}>
        Scope
      </Button>
      <Menu items={items}>
        <IconButton icon={Ellipsis} label={`More for ${name}`} />
      </Menu>
      {dialog === 'scope' && <ScopeEditor agent={agent} onClose={close} />}
      {dialog === 'renew' && (
        <Confirm
          title={`Renew the token of ${name}?`}
          action="Renew token"
          onClose={close}
          onConfirm={() => renew.mutate({ id }, { onError: toastError })}
        >
          Its present token stops working at once. Its scope and grants stay.
        </Confirm>
      )}
      {dialog === 'remove' && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove agent"
          onClose={close}
          onConfirm={() => run('agent_remove', { id })}
        >
          Its token stops working at once, and its grants end. What it did stays in the log.
        </Confirm>
      )}
      {renew.data && (
        <Dialog wide title={`New token for ${name}`} onClose={renew.reset}>
          <ClientSetup credentials={{ name, ...renew.data }} onDone={renew.reset} />
        </Dialog>
      )}
    </Row>
  );
}
