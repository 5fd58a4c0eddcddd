import { MessageCircleQuestionMark, ShieldAlert, SquareTerminal } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Approval } from '../../shared/consent/approval.ts';
import { CATEGORIES } from '../../shared/consent/categories.ts';
import { plain } from '../../shared/console/plain.ts';
import { ApprovalAnswer, type AnswerProps } from './ApprovalAnswer.tsx';
import { Facts } from './layout.tsx';
import { Badge, Tile } from './status.tsx';
import { Countdown } from './time.tsx';

const ICONS = { action: ShieldAlert, question: MessageCircleQuestionMark, cli: SquareTerminal };

/** The one card for everything that waits for a person, in the console and in the extension. */
export function ApprovalCard(props: AnswerProps): ReactNode {
  const { kind, agent, device, tab, site, action, reason, category, expiresAt } = props.approval;
  const titleId = useId();
  return (
    <article className="card approval" aria-labelledby={titleId}>
      <header>
        <Tile icon={ICONS[kind]} tone={kind === 'question' ? 'accent' : 'warn'} />
        <div className="grow">
          <div className="row-title">{plain(agent)}</div>
          <div className="hint prose">{plain([site, tab ?? device].filter(Boolean).join(' · '))}</div>
        </div>
        {category && <Badge tone="warn">{CATEGORIES[category].label}</Badge>}
        <span className="hint">
          <Countdown until={expiresAt} /> left
        </span>
      </header>
      <div className="stack">
        <div>
          <h3 id={titleId}>{plain(action)}</h3>
          <p className="muted">{plain(reason)}</p>
        </div>
        <Evidence approval={props.approval} />
      </div>
      <ApprovalAnswer {...props} />
    </article>
  );
}

function Evidence({ approval }: { approval: Approval }): ReactNode {
  const { message, pageWords, values, files, picture } = approval;
  return (
    <>
      {message && (
        <Quoted source="The agent’s words">
          <p className="prose">{plain(message)}</p>
        </Quoted>
      )}
      {(pageWords?.target || pageWords?.around) && (
        <Quoted source="The page’s words">
          {pageWords.target && <p className="prose">“{plain(pageWords.target)}”</p>}
          {pageWords.around && <p className="prose muted">{plain(pageWords.around)}</p>}
        </Quoted>
      )}
      {values.length > 0 && (
        <Quoted source={approval.kind === 'cli' ? 'Details from the command' : 'Values from the page or the agent'}>
          <Facts items={values.map(({ label, value }) => [plain(label), plain(value)])} />
        </Quoted>
      )}
      {files.length > 0 && (
        <Quoted source="Files to upload">
          {files.map((file, index) => (
            <p key={index} className="prose mono">
              {plain(file)}
            </p>
          ))}
        </Quoted>
      )}
      {picture?.startsWith('data:image/') && (
        <figure className="quoted">
          <figcaption>A picture of the page</figcaption>
          <img src={picture} alt="The page, with the target outlined" />
        </figure>
      )}
    </>
  );
}

function Quoted({ source, children }: { source: string; children: ReactNode }): ReactNode {
  return (
    <figure className="quoted">
      <figcaption>{source}</figcaption>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- long text scrolls, also by keyboard */}
      <blockquote tabIndex={0}>{children}</blockquote>
    </figure>
  );
}
