import type { ReactNode } from 'react';
import { useQuery } from '../../hub/index.ts';
import { count } from '../../ui/index.ts';

const HOURS = 48;

const hourName = new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric' });

export function ActivityChart(): ReactNode {
  const { data: buckets = [] } = useQuery('audit_activity', { hours: HOURS }, 'audit');
  const total = (field: 'calls' | 'problems'): string =>
    buckets.reduce((sum, bucket) => sum + bucket[field], 0).toLocaleString('en');
  const tallest = Math.max(1, ...buckets.map(({ calls, problems }) => Math.max(calls, problems)));
  const height = (amount: number): string => (amount > 0 ? `max(2px, ${(100 * amount) / tallest}%)` : '0');
  return (
    <div className="activity">
      <dl>
        <div>
          <dt className="hint">Calls</dt>
          <dd>{total('calls')}</dd>
        </div>
        <div>
          <dt className="hint">Problems</dt>
          <dd>{total('problems')}</dd>
        </div>
      </dl>
      <figure className="grow">
        <div className="bars">
          {buckets.map(({ at, calls, problems }) => (
            <div key={at} title={`${hourName.format(at)}: ${count(calls, 'call')}, ${count(problems, 'problem')}`}>
              <span style={{ height: height(problems) }} />
              <span style={{ height: height(calls - problems) }} />
            </div>
          ))}
        </div>
        <figcaption className="inline hint">
          <span className="grow">The last {HOURS} hours</span>
          now
        </figcaption>
      </figure>
    </div>
  );
}
