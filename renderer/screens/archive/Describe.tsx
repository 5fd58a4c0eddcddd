import { keepPreviousData, useQuery as useAnyQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Sending } from '../../../shared/console/archive.ts';
import { urlKey } from '../../../shared/library/tree.ts';
import { Loaded, queryFor, run, useQuery } from '../../hub/index.ts';
import { Button, count, Dialog, Form, Notice, TextField, toggled } from '../../ui/index.ts';
import { BeforeSending } from '../../ui/review/BeforeSending.tsx';

interface DescribeProps {
  archive: string;
  onClose: () => void;
}

export function Describe({ archive, onClose }: DescribeProps): ReactNode {
  const model = useQuery('model_get', {}, 'models');
  const [interests, setInterests] = useState('');
  const [isReviewing, setReviewing] = useState(false);
  if (isReviewing) return <Review archive={archive} interests={interests} onClose={onClose} />;
  return (
    <Dialog title="Describe with a model" onClose={onClose}>
      <Form onSubmit={() => setReviewing(true)}>
        <p>The model says what each page is, why you may have kept it, and how much it is worth keeping.</p>
        <TextField
          label="Your interests"
          hint="Optional. Pages are rated by them."
          rows={3}
          maxLength={2000}
          value={interests}
          onChange={setInterests}
        />
        {model.data && !model.data.chosen && (
          <Notice tone="warn">
            No model is set up. <a href="#models">Choose one</a> first.
          </Notice>
        )}
        <div className="inline end">
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={!model.data?.chosen}>
            See what would be sent
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

function idsAt(urls: string[], { items, keptBack }: Sending): number[] {
  return [...items, ...keptBack].flatMap(({ page }) => (urls.includes(urlKey(page.url)) ? [page.id] : []));
}

function Review({ archive, interests, onClose }: DescribeProps & { interests: string }): ReactNode {
  const [skipped, setSkipped] = useState<number[]>([]);
  const request = { archive, interests, skipped };
  const preview = useAnyQuery({
    ...queryFor('archive_preview', request, 'policy', 'models', 'library'),
    placeholderData: keepPreviousData,
  });
  return (
    <Dialog wide title="Before sending" onClose={onClose}>
      <div className="archive-review">
        <Loaded query={preview}>
          {(sending) => (
            <BeforeSending
              host={sending.host}
              items={sending.items.map(({ page, ...sent }) => ({ ...page, ...sent }))}
              keptBack={sending.keptBack.map(({ page, reason }) => ({ ...page, reason }))}
              text={[sending.instructions, ...sending.items.map(({ text }) => text)].join('\n\n―――\n\n')}
              onSkip={(urls) => setSkipped([...skipped, ...idsAt(urls, sending)])}
              onUnskip={(urls) => setSkipped([...toggled(skipped, idsAt(urls, sending), false)])}
              onCancel={onClose}
              onSend={() => {
                run('archive_describe', { ...request, fingerprint: sending.fingerprint });
                onClose();
              }}
            >
              <p className="hint">
                Each goes as its title, its address and the start of its text.
                {sending.empty.length > 0 && ` ${count(sending.empty.length, 'tab')} had no text saved.`}
              </p>
            </BeforeSending>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
