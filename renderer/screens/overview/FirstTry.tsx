import type { ReactNode } from 'react';
import { useStatus } from '../../parts/status.ts';
import { Copyable } from '../../ui/index.ts';

const PROMPT = 'With Pillion, list my open tabs and sum up one of them.';

/** What to do once a browser and an agent are there, but nothing has been asked yet. */
export function FirstTry(): ReactNode {
  const { data: status } = useStatus();
  if (!status?.agents || !status.devices.paired) return null;
  return (
    <div className="first-try stack tight">
      <p>
        <strong>Ready to ride.</strong> Ask your agent this, and watch.
      </p>
      <Copyable label="first prompt" text={PROMPT} />
    </div>
  );
}
