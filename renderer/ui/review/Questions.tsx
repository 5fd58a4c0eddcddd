import { FolderInput } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { plain } from '../../../shared/console/plain.ts';
import type { Review, ReviewAction } from '../../../shared/library/review.ts';
import type { Page } from '../../../shared/library/tree.ts';
import { Button, Form, TextField } from '../index.ts';
import { FolderPicker } from './FolderPicker.tsx';

interface QuestionsProps {
  review: Review;
  canAnswer: boolean;
  onAction: (action: ReviewAction) => unknown;
}

/** The proposer's questions, and the box that asks for changes. All that is typed goes in one message. */
export function Questions({ review, canAnswer, onAction }: QuestionsProps): ReactNode {
  const { id, questions, folders, existing } = review;
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [request, setRequest] = useState('');
  const [filing, setFiling] = useState<Page>();
  const answers = questions
    .map(({ url }) => ({ url, answer: typed[url]?.trim() ?? '' }))
    .filter(({ answer }) => answer);
  const hasWords = answers.length > 0 || request.trim() !== '';
  if (!canAnswer && questions.length === 0) return null;
  return (
    <>
      <Form
        onSubmit={() => hasWords && onAction({ kind: 'answer', id, feedback: { request: request.trim(), answers } })}
      >
        {questions.map((question) => {
          const { url, title } = question;
          return (
            <div key={url} className="question stack tight">
              <strong className="truncate" title={url}>
                {plain(title)}
              </strong>
              <p className="prose">{plain(question.question)}</p>
              <div className="inline end">
                {canAnswer && (
                  <TextField
                    hideLabel
                    label={`Answer about ${plain(title)}`}
                    placeholder="Answer"
                    maxLength={1000}
                    value={typed[url] ?? ''}
                    onChange={(answer) => setTyped({ ...typed, [url]: answer })}
                  />
                )}
                <Button icon={FolderInput} aria-label={`File ${plain(title)}`} onPress={() => setFiling(question)}>
                  File
                </Button>
              </div>
            </div>
          );
        })}
        {canAnswer && (
          <div className="inline">
            <TextField
              hideLabel
              label="Ask for changes"
              placeholder="Ask for changes"
              maxLength={4000}
              value={request}
              onChange={setRequest}
            />
            <Button type="submit" isDisabled={!hasWords}>
              {answers.length > 0 ? 'Send answers' : 'Send'}
            </Button>
          </div>
        )}
      </Form>
      {filing && (
        <FolderPicker
          title={`File ${filing.title}`}
          folders={[...folders.map(({ path }) => path), ...existing]}
          onPick={(path) => onAction({ kind: 'file', id, url: filing.url, path })}
          onClose={() => setFiling(undefined)}
        />
      )}
    </>
  );
}
