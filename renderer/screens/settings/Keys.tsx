import type { ReactNode } from 'react';
import { Card, Section } from '../../ui/index.ts';

const COMMAND = navigator.userAgent.includes('Macintosh') ? 'Cmd' : 'Ctrl';

const KEYS = {
  'Stop all agents': `${COMMAND} .`,
  'Go to a screen': `${COMMAND} 1–9`,
  'Search this screen': '/',
  Settings: `${COMMAND} ,`,
  'Show the tab, in Overview': 'S',
  'Release the tab, in Overview': 'R',
};

export function Keys(): ReactNode {
  return (
    <Section title="Keyboard" description="No shortcut approves anything.">
      <Card padded>
        <dl className="columns keys">
          {Object.entries(KEYS).map(([action, keys]) => (
            <div key={action} className="inline">
              <dt className="grow">{action}</dt>
              <dd className="inline">
                {keys.split(' ').map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dd>
            </div>
          ))}
        </dl>
      </Card>
    </Section>
  );
}
