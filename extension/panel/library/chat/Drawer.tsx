import { ChevronDown, MessageSquarePlus, Send, Square, Zap } from 'lucide-react';
import { Fragment, useEffect, useState, type ReactNode } from 'react';
import {
  Button,
  count,
  IconButton,
  Notice,
  onEscape,
  TextField,
  toast,
  toastError,
} from '../../../../renderer/ui/index.ts';
import { plain } from '../../../../shared/console/plain.ts';
import type { ModelIdentity } from '../../../../shared/library/requests.ts';
import { privacyRules } from '../../../../shared/library/settings.ts';
import { keptBackBy } from '../../../../shared/privacy/library-exclusion.ts';
import { ask, tell, usePanelState } from '../../worker.ts';
import type { World } from '../store.ts';
import type { Chat } from './useChat.ts';

const ASK_AGAIN_MS = 3000;
const PRESETS = [
  { label: 'Sort unsorted only', scope: 'unsorted', message: 'Sort my unsorted tabs.' },
  { label: 'Sort all tabs', scope: 'tabs', message: 'Sort all my open tabs.' },
  {
    label: 'Clean up',
    scope: 'library',
    message: 'Clean up my library: merge overlapping folders, and propose removing what is stale.',
  },
] as const;

async function sortHere({ pages, library, settings, denied }: World): Promise<void> {
  const { proposeFolders } = await import('../../../../shared/library/builtin/propose.ts');
  const keptBack = keptBackBy(privacyRules(settings, denied));
  const proposal = proposeFolders(pages, library, (url) => keptBack(url) !== undefined);
  if (proposal.folders.length > 0) return ask('library_propose', { proposal, proposer: 'builtin', by: 'Pillion' });
  return toast('No unsorted tabs clearly belong together, so nothing is proposed.');
}

/** The person may choose a model in the console while the drawer is open. */
function useModel(isConnected: boolean): { model?: ModelIdentity } | undefined {
  const [chosen, setChosen] = useState<{ model?: ModelIdentity }>();
  useEffect(() => {
    if (!isConnected) return undefined;
    const check = (): void => void ask('library_model', {}).then(setChosen, () => undefined);
    const timer = setInterval(check, ASK_AGAIN_MS);
    check();
    return () => clearInterval(timer);
  }, [isConnected]);
  return isConnected ? chosen : undefined;
}

export function Drawer({ world, chat, onClose }: { world: World; chat: Chat; onClose: () => void }): ReactNode {
  const link = usePanelState()?.link;
  const chosen = useModel(link === 'connected');
  const unsorted = world.pages.filter(({ key }) => !world.library.placements[key]).length;
  function startOver(): void {
    chat.stop();
    tell('library_new_conversation', {});
  }
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the key comes from its controls
    <section className="drawer" aria-label="Sort" onKeyDown={onEscape(onClose)}>
      <div className="drawer-head inline">
        <h2 className="grow">Sort</h2>
        {chosen?.model && <IconButton small icon={MessageSquarePlus} label="New conversation" onPress={startOver} />}
        <IconButton small icon={ChevronDown} label="Close the drawer" onPress={onClose} />
      </div>
      <div className="drawer-part inline">
        <p className="grow hint">
          Built in: groups {count(unsorted, 'unsorted tab')} by subject. Nothing leaves this device.
        </p>
        {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- the drawer opens on request, far down the tab order */}
        <Button autoFocus variant="primary" icon={Zap} onPress={() => void sortHere(world).catch(toastError)}>
          Propose folders
        </Button>
      </div>
      {chosen?.model ? (
        <Conversation world={world} chat={chat} model={chosen.model} />
      ) : (
        <p className="drawer-part hint">
          {link === 'connected'
            ? 'To sort by chat, choose a model under Models in the Pillion console.'
            : 'Chat needs the Pillion hub, which is offline.'}{' '}
          Your agents can propose folders too.
        </p>
      )}
    </section>
  );
}

function Conversation({ world, chat, model }: { world: World; chat: Chat; model: ModelIdentity }): ReactNode {
  const { send, stop } = chat;
  const { turns } = world.conversation;
  // A turn enters the history a moment before it ends.
  const turn = chat.turn && chat.turn.place >= turns.length ? chat.turn : undefined;
  const [typed, setTyped] = useState('');
  const isRunning = turn !== undefined && turn.problem === undefined;
  function submit(): void {
    if (isRunning || typed.trim() === '') return;
    setTyped('');
    // What did not go through comes back, to be sent again.
    void send(typed.trim(), 'tabs').then((isDone) => isDone || setTyped((now) => now || typed));
  }
  return (
    <>
      {(turns.length > 0 || turn) && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
        <div className="chat-log" role="log" aria-label="Conversation" tabIndex={0}>
          <div className="stack">
            {turns.map(({ message, reply, proposed, dropped }, index) => (
              <Fragment key={index}>
                <p className="said prose">{message}</p>
                {reply && <p className="prose">{plain(reply)}</p>}
                {proposed && (
                  <p className="hint">
                    Proposed {count(proposed.proposal.folders.length, 'folder')}.
                    {dropped > 0 && ` Left out: ${count(dropped, 'entry', 'entries')} that fit none of your pages.`}
                  </p>
                )}
              </Fragment>
            ))}
            {turn && <p className="said prose">{turn.message}</p>}
            {isRunning && <p className={turn.reply ? 'prose' : 'muted'}>{plain(turn.reply) || 'Thinking…'}</p>}
            {turn?.problem && <Notice tone="bad">{plain(turn.problem)}</Notice>}
          </div>
        </div>
      )}
      <div className="drawer-part stack">
        <div className="inline wrap">
          {PRESETS.map(({ label, message, scope }) => (
            <Button key={label} small isDisabled={isRunning} onPress={() => void send(message, scope)}>
              {label}
            </Button>
          ))}
        </div>
        <div className="inline bottom">
          <TextField
            hideLabel
            label="Message"
            rows={2}
            maxLength={4000}
            placeholder={`Message ${model.model}`}
            value={typed}
            onChange={setTyped}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              submit();
            }}
          />
          <Button
            icon={isRunning ? Square : Send}
            isDisabled={!isRunning && typed.trim() === ''}
            onPress={isRunning ? stop : submit}
          >
            {isRunning ? 'Stop' : 'Send'}
          </Button>
        </div>
      </div>
    </>
  );
}
