import { useMemo, useState, type ReactNode } from 'react';
import { Checkbox, count, toastError, toggled } from '../../../../renderer/ui/index.ts';
import { BeforeSending } from '../../../../renderer/ui/review/BeforeSending.tsx';
import { plain } from '../../../../shared/console/plain.ts';
import { parseExcludedSites } from '../../../../shared/privacy/library-exclusion.ts';
import { changeSettings } from '../actions.ts';
import { Screen } from '../Screen.tsx';
import type { World } from '../store.ts';
import { changeConversation } from './exchange.ts';
import type { PreviewState } from './useChat.ts';

export function Preview({ preview, world }: { preview: PreviewState; world: World }): ReactNode {
  const { draft, host, compose, answer } = preview;
  const { settings, denied, conversation, library } = world;
  const [withLibrary, setWithLibrary] = useState(draft.scope === 'library');
  const [isLastPreview, setIsLastPreview] = useState(false);
  const scope = withLibrary ? 'library' : draft.scope === 'library' ? (draft.asked?.scope ?? 'tabs') : draft.scope;
  const outgoing = useMemo(
    () => compose(scope, { settings, denied, conversation }),
    [compose, scope, settings, denied, conversation],
  );
  const { state, items, keptBack, text } = outgoing;
  const bookmarks = state.existingBookmarks?.length ?? 0;
  const stayingLocal = Object.keys(library.placements).length - bookmarks;

  const setSkipped = (urls: string[], isSkipped: boolean): void =>
    void changeConversation(({ skipped }) => ({ skipped: [...toggled(skipped, urls, isSkipped)] })).catch(toastError);
  async function exclude(site: string): Promise<void> {
    const added = parseExcludedSites(site === 'file' ? site : `http://${site}`);
    await changeSettings({ excluded: [...new Set([...settings.excluded, ...added])] });
  }
  function send(): void {
    if (isLastPreview) changeSettings({ preview: false }).catch(toastError);
    answer({ scope, outgoing });
  }

  return (
    <Screen title="Before sending" onBack={() => answer()}>
      <BeforeSending
        host={host}
        items={items}
        keptBack={keptBack}
        text={text}
        onSend={send}
        onCancel={() => answer()}
        onSkip={(urls) => setSkipped(urls, true)}
        onUnskip={(urls) => setSkipped(urls, false)}
        onExclude={(site) => void exclude(site).catch(toastError)}
      >
        {draft.asked && (
          <p className="prose">
            <strong>The model asks to see your library:</strong> “{plain(draft.asked.reason)}” If you cancel, it goes on
            without.
          </p>
        )}
        <div className="stack tight">
          <p className="muted">
            {count(state.openTabs.length, 'tab')}, {count(bookmarks, 'bookmark')} and{' '}
            {count(state.existingFolders.length, 'folder name')}.
            {stayingLocal > 0 && ` ${count(stayingLocal, 'bookmark stays', 'bookmarks stay')} on this device.`}
          </p>
          <Checkbox label="Include the bookmarks in my library" isSelected={withLibrary} onChange={setWithLibrary} />
          {settings.preview && (
            <Checkbox label="Do not show this again" isSelected={isLastPreview} onChange={setIsLastPreview} />
          )}
        </div>
      </BeforeSending>
    </Screen>
  );
}
