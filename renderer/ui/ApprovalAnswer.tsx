import { AppWindow } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import type { Approval, Decision } from '../../shared/consent/approval.ts';
import { CATEGORIES } from '../../shared/consent/categories.ts';
import { plain } from '../../shared/console/plain.ts';
import { Button } from './Button.tsx';
import { Segmented } from './choices.tsx';
import { TextField } from './fields.tsx';
import { toastError } from './toast.tsx';
import { useSettled } from './useSettled.ts';

export interface AnswerProps {
  approval: Approval;
  onDecide: (decision: Decision) => Promise<unknown>;
  /** Absent when the tab cannot be shown from here. */
  onShowTab?: () => void;
}

const SPANS = { once: 'Just once', hour: 'For an hour', always: 'Always' };
type Span = keyof typeof SPANS;

export function ApprovalAnswer({ approval, onDecide, onShowTab }: AnswerProps): ReactNode {
  const buttons = useRef<HTMLDivElement>(null);
  const { settled, isStill } = useSettled(buttons);
  const [typed, setTyped] = useState('');
  const [span, setSpan] = useState<Span>('once');
  const [sent, setSent] = useState(false);
  const isDisabled = !settled || sent;
  const isQuestion = approval.kind === 'question';

  function decide(approve: boolean, message = typed.trim()): void {
    if (!isStill()) return;
    setSent(true);
    const remember = approve && span !== 'once' ? span : undefined;
    onDecide({ id: approval.id, approve, message: message || undefined, remember }).catch((error: unknown) => {
      setSent(false);
      toastError(error);
    });
  }

  return (
    <footer className="stack">
      {approval.choices && approval.choices.length > 0 && (
        <fieldset className="approval-choices inline wrap" aria-label="The agent’s choices">
          {approval.choices.map((choice, index) => (
            <Button key={index} isDisabled={isDisabled} onPress={() => decide(true, choice)}>
              “{plain(choice)}”
            </Button>
          ))}
        </fieldset>
      )}
      {approval.remember.length > 0 && (
        <div className="stack tight">
          <Segmented
            label="How long to allow this"
            options={(['once', ...approval.remember] as const).map((value) => ({ value, label: SPANS[value] }))}
            value={span}
            onChange={setSpan}
          />
          <p className="hint">{describeSpan(approval, span)}</p>
        </div>
      )}
      {approval.kind !== 'cli' && (
        <TextField
          hideLabel
          label={isQuestion ? 'Your answer' : 'Message to the agent'}
          placeholder={isQuestion ? 'Your answer (optional, never a password)' : 'If you deny, say why (optional)'}
          maxLength={2000}
          value={typed}
          onChange={setTyped}
        />
      )}
      <div ref={buttons} className="approval-buttons inline wrap">
        {onShowTab && (
          <Button variant="ghost" icon={AppWindow} isDisabled={isDisabled} onPress={onShowTab}>
            Show tab
          </Button>
        )}
        <div className="inline end">
          <Button isDisabled={isDisabled} onPress={() => decide(false)}>
            {isQuestion ? 'Decline' : 'Deny'}
          </Button>
          <Button variant="primary" isDisabled={isDisabled} onPress={() => decide(true)}>
            {isQuestion ? 'Done' : 'Approve'}
          </Button>
        </div>
      </div>
    </footer>
  );
}

function describeSpan({ category, site }: Approval, span: Span): string {
  if (span === 'once') return 'The next one asks again.';
  const what = category ? `“${CATEGORIES[category].label}”` : 'this';
  return `This agent need not ask for ${what} on ${plain(site ?? 'this site')}.`;
}
