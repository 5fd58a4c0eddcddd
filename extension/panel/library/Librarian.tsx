import { lazy, Suspense, useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { Button, Loading, Notice, toastError, useFocusReturn } from '../../../renderer/ui/index.ts';
import { AppliedStrip } from '../../../renderer/ui/review/AppliedStrip.tsx';
import { plain } from '../../../shared/console/plain.ts';
import { describeFeedback, type Counts, type ReviewAction } from '../../../shared/library/review.ts';
import { ask, tell } from '../worker.ts';
import { Drawer } from './chat/Drawer.tsx';
import { useChat } from './chat/useChat.ts';
import { Home } from './home/Home.tsx';
import { Screen } from './Screen.tsx';
import { FALLBACK_MS, shownWorld, subscribe, type World } from './store.ts';

// Home must be quick to open, so the other screens load when they are wanted.
const Options = lazy(async () => ({ default: (await import('./options/Options.tsx')).Options }));
const Preview = lazy(async () => ({ default: (await import('./chat/Preview.tsx')).Preview }));
const Review = lazy(async () => ({ default: (await import('../../../renderer/ui/review/Review.tsx')).Review }));

export function Librarian(): ReactNode {
  const world = useSyncExternalStore(subscribe, shownWorld);
  return <main className="librarian">{world ? <Screens world={world} /> : <Loading />}</main>;
}

function Screens({ world }: { world: World }): ReactNode {
  const { review, applied, settings, library } = world;
  const chat = useChat();
  const [isSorting, setIsSorting] = useState(false);
  const [inOptions, setInOptions] = useState(false);
  const [setAsideId, setSetAsideId] = useState<string>();
  const [canAdopt, setCanAdopt] = useState(false);
  // Also when the root has gone, so that it is found or made again.
  useEffect(() => {
    const prepare = (): void =>
      void ask('library_prepare', {}).then((found) => setCanAdopt(found.canAdopt), toastError);
    const timer = setInterval(prepare, FALLBACK_MS);
    prepare();
    return () => clearInterval(timer);
  }, [library.tree.id]);

  async function act(action: ReviewAction): Promise<{ counts?: Counts }> {
    if (action.kind === 'answer' && review?.proposer === 'chat') {
      setSetAsideId(review.id);
      setIsSorting(true);
      void chat.send(describeFeedback(action.feedback), 'tabs');
      return {};
    }
    const done = await ask('library_review', action);
    if (action.kind === 'apply') setIsSorting(false);
    return done;
  }

  function screenInFront(): ReactNode {
    if (chat.preview) return <Preview preview={chat.preview} world={world} />;
    if (inOptions) return <Options world={world} onBack={() => setInOptions(false)} />;
    if (!review || review.id === setAsideId) return undefined;
    return (
      <Screen title="Review" onBack={() => setSetAsideId(review.id)}>
        <Review key={review.id} review={review} canAnswer={review.proposer !== 'builtin'} onAction={act} />
      </Screen>
    );
  }

  const front = screenInFront();
  useFocusReturn(front ? 'covered' : isSorting);
  const adoption = (
    <>
      <Button small onPress={() => tell('library_adopt', {})}>
        Use it
      </Button>
      <Button small variant="ghost" onPress={() => tell('library_settings', { adoptionDeclined: true })}>
        No
      </Button>
    </>
  );
  return (
    <>
      <Suspense fallback={<Loading />}>{front}</Suspense>
      {/* Home stays mounted, so that a search or a half-typed message outlasts a look at another screen. */}
      <div className="home" hidden={front !== undefined}>
        <Home
          world={world}
          recall={chat.recall}
          onSort={() => setIsSorting(!isSorting)}
          onOptions={() => setInOptions(true)}
        >
          {canAdopt && !settings.adoptionDeclined && (
            <Notice action={adoption}>Use your “Tab Librarian” folder as the library?</Notice>
          )}
          {review && (
            <Notice
              tone="accent"
              action={
                <Button small onPress={() => setSetAsideId(undefined)}>
                  Review
                </Button>
              }
            >
              {plain(review.by)} has a proposal.
            </Notice>
          )}
          {applied && <AppliedStrip applied={applied} onAction={act} />}
        </Home>
        {isSorting && <Drawer world={world} chat={chat} onClose={() => setIsSorting(false)} />}
      </div>
    </>
  );
}
