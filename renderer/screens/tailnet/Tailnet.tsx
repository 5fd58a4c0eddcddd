import { ExternalLink, Network } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import type { TailnetState, TailnetStatus } from '../../../shared/console/tailnet.ts';
import { Loaded, run, useQuery } from '../../hub/index.ts';
import { dateAndTime } from '../../ui/format.ts';
import { Badge, Button, Card, Confirm, Copyable, Facts, Notice, Page, Row, Section } from '../../ui/index.ts';
import type { Tone } from '../../ui/status.tsx';
import { JoinOptions } from './JoinOptions.tsx';

const STATES: Record<TailnetState, [label: string, tone: Tone]> = {
  off: ['Off', 'neutral'],
  unavailable: ['Not built', 'neutral'],
  starting: ['Connecting', 'accent'],
  needs_sign_in: ['Waiting for sign-in', 'warn'],
  needs_admin: ['Waiting for an administrator', 'warn'],
  expired: ['Key expired', 'bad'],
  running: ['Connected', 'good'],
  failed: ['Not connected', 'bad'],
  crashed: ['Restarting', 'bad'],
};

export function Tailnet(): ReactNode {
  return (
    <Page title="Tailnet">
      <Loaded query={useQuery('tailnet_status', {}, 'tailnet')}>{(status) => <Overview status={status} />}</Loaded>
    </Page>
  );
}

/** Returns a function after whose call the next sign-in link opens in the person's browser, once. */
function useLinkOpener(url: string | undefined): () => void {
  const wanted = useRef(false);
  useEffect(() => {
    if (!url || !wanted.current) return;
    wanted.current = false;
    run('link_open', { url });
  }, [url]);
  return () => void (wanted.current = true);
}

function Overview({ status }: { status: TailnetStatus }): ReactNode {
  const { mode, state, signInUrl } = status;
  const [label, tone] = STATES[state];
  const expectLink = useLinkOpener(signInUrl);
  const signIn = (): void => {
    expectLink();
    run('tailnet_on', { mode: 'embedded' });
  };
  const description =
    state === 'off'
      ? `Join your tailnet to pair phones and other computers. Nothing contacts ${status.controlUrl || 'Tailscale'} until you do.`
      : plain(`${status.summary} ${status.remedy ?? ''}`);
  return (
    <>
      <Card>
        <Row
          icon={Network}
          tone={tone}
          title={
            <>
              {mode === 'installed' ? 'Installed Tailscale' : 'Tailscale'} <Badge tone={tone}>{label}</Badge>
            </>
          }
          description={description}
        >
          {mode !== 'off' && <Button onPress={() => run('tailnet_off', {})}>Turn off</Button>}
          {state === 'off' && (
            <Button variant="primary" onPress={signIn}>
              Sign in to Tailscale
            </Button>
          )}
        </Row>
        {signInUrl && (
          <div className="padded inline">
            <div className="grow">
              <Copyable label="sign-in link" text={signInUrl} />
            </div>
            <Button variant="primary" icon={ExternalLink} onPress={() => run('link_open', { url: signInUrl })}>
              Open
            </Button>
          </div>
        )}
        {status.self && <NodeDetails status={status} expectLink={expectLink} />}
      </Card>
      {status.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {plain(warning)}
        </Notice>
      ))}
      {state === 'running' && (
        <Notice>
          By default every device on a tailnet can reach the hub. It still needs a pairing code or a remote agent&apos;s
          token. <a href="#devices/pair">Pair a device</a>, and see docs/setup.md for a stricter access policy.
        </Notice>
      )}
      {state !== 'unavailable' && (
        <Section title="Other ways to join">
          <JoinOptions status={status} expectLink={expectLink} />
        </Section>
      )}
    </>
  );
}

function NodeDetails({ status, expectLink }: { status: TailnetStatus; expectLink: () => void }): ReactNode {
  const { self, tailnet, hosts, keyExpiresAt, controlUrl, mode } = status;
  const [leaving, setLeaving] = useState(false);
  const renew = (): void => {
    expectLink();
    run('tailnet_renew_key', {});
  };
  return (
    <div className="padded stack">
      <Facts
        items={[
          ['Machine', self && plain(self.nodeName)],
          ['User', self && plain(self.user)],
          ['Tailnet', tailnet && plain(tailnet)],
          ['Addresses', hosts.join(', ') || undefined],
          ['MCP for remote agents', status.mcpUrl],
          ['Control server', (mode === 'embedded' && controlUrl) || undefined],
          ['Key expires', keyExpiresAt ? dateAndTime.format(keyExpiresAt) : 'Never'],
        ]}
      />
      {mode === 'embedded' && (
        <div className="inline end">
          {keyExpiresAt !== undefined && <Button onPress={renew}>Renew key</Button>}
          <Button onPress={() => setLeaving(true)}>Sign out</Button>
        </div>
      )}
      {leaving && (
        <Confirm
          title="Sign out of Tailscale?"
          action="Sign out"
          onConfirm={() => run('tailnet_sign_out', {})}
          onClose={() => setLeaving(false)}
        >
          The hub gets a new address when it signs in again, so other devices may need a new pairing link. Turning it
          off keeps the address.
        </Confirm>
      )}
    </div>
  );
}
