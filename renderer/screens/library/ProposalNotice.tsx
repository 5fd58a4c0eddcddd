import type { ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import { useQuery } from '../../hub/index.ts';
import { Notice } from '../../ui/index.ts';

/** Over every other screen, while an agent waits for its proposal to be reviewed. */
export function ProposalNotice(): ReactNode {
  const { data: libraries = [] } = useQuery('library_list', {}, 'library', 'devices');
  const waiting = libraries.find(({ review }) => review?.proposer === 'agent' && !review.isAnswered);
  if (!waiting?.review) return null;
  const link = (
    <a className="button" data-small href="#library">
      Review
    </a>
  );
  return (
    <Notice tone="accent" action={link}>
      <strong>{plain(waiting.review.by)}</strong> proposes how to file the tabs on {waiting.device}.
    </Notice>
  );
}
