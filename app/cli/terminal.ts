import { createInterface } from 'node:readline';
import type { Approval, Decision } from '../../shared/consent/approval.ts';
import { Failure, toFailureData } from '../../shared/failure.ts';
import type { Pillion } from '../start.ts';
import { printLines } from './output.ts';

/** An answer that was meant for the card before must not land on a new one. */
const SETTLE_MS = 500;

const HELP = 'Type here: stop, resume, approver DEVICE on|off (it may approve in its popup), no-banner DEVICE on|off.';

function cardLines(card: Approval): string[] {
  // JSON quoting keeps a page's words on one line, where they cannot pass for our prompt.
  const quoted = (label: string, text?: string): string[] => (text ? [`  ${label}: ${JSON.stringify(text)}`] : []);
  const answers = card.kind === 'question' ? ['done [answer]'] : ['yes', ...card.remember];
  return [
    '',
    `${card.agent}: ${card.action}${card.site ? ` on ${card.site}` : ''}${card.tab ? ` (${card.tab})` : ''}`,
    `  ${card.reason}`,
    ...quoted("The agent's words", card.message),
    ...quoted('Choices', card.choices?.join(' / ')),
    ...quoted("The page's name for it", card.pageWords?.target),
    ...quoted("The page's words around it", card.pageWords?.around),
    ...card.values.flatMap(({ label, value }) => quoted(JSON.stringify(label), value)),
    ...card.files.flatMap((path) => quoted('File', path)),
    `Approve? ${[...answers, 'no [message]'].join(', ')}`,
  ];
}

function decisionFor({ id }: Approval, word: string, rest: string): Decision | undefined {
  const message = rest || undefined;
  if (['y', 'yes', 'done'].includes(word)) return { id, approve: true, message };
  if (['n', 'no'].includes(word)) return { id, approve: false, message };
  return word === 'hour' || word === 'always' ? { id, approve: true, remember: word } : undefined;
}

/** Asks the person at a headless hub's terminal about one card at a time. */
export function attendInTerminal({ call, hub }: Pillion): void {
  let shown: { card: Approval; at: number } | undefined;
  let answering = false;
  const input = createInterface({ input: process.stdin, output: process.stdout, prompt: '' });

  function showNext(): void {
    const [card] = hub.approvals.list();
    if (card?.id === shown?.card.id) return;
    if (shown && !answering) printLines(['That request has ended.']);
    shown = card && { card, at: Date.now() };
    // Half-typed text goes too.
    input.write(null, { ctrl: true, name: 'u' });
    if (card) printLines(cardLines(card));
  }

  async function obey(word: string, rest: string): Promise<string> {
    const decision = shown && decisionFor(shown.card, word, rest);
    if (shown && decision) {
      if (Date.now() - shown.at < SETTLE_MS) return 'This request has only just appeared. Read it, then answer again.';
      answering = true;
      await call('approval_decide', decision).finally(() => (answering = false));
      return decision.approve ? 'Approved.' : 'Denied.';
    }
    if (word === 'stop' || word === 'resume') {
      await call(word, {});
      return word === 'stop' ? 'All agents are stopped.' : 'Agents may work again.';
    }
    const [, name = '', state] = /^(\S+) (on|off)$/.exec(rest) ?? [];
    if ((word !== 'approver' && word !== 'no-banner') || !state) return HELP;
    const device = hub.devices.named(name);
    if (!device)
      throw new Failure(
        'no_such_device',
        `Choose from: ${hub.devices
          .list()
          .map((each) => each.name)
          .join(', ')}.`,
      );
    await call('device_update', { id: device.id, [word === 'approver' ? 'mayApprove' : 'noBanner']: state === 'on' });
    return `${device.name}: ${word} is ${state}.`;
  }

  input.on('SIGINT', () => process.emit('SIGINT'));
  input.on('line', (line) => {
    const [, word = '', rest = ''] = /^\s*(\S*)\s*(.*?)\s*$/.exec(line) ?? [];
    void obey(word.toLowerCase(), rest)
      .catch((error: unknown) => toFailureData(error).message)
      .then((reply) => printLines([reply]));
  });
  hub.approvals.on('change', () => {
    if (answering) shown = undefined;
    setImmediate(showNext);
  });
  printLines([HELP]);
  showNext();
}
