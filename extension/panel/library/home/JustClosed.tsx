import type { ReactNode } from 'react';
import { Button, useNow } from '../../../../renderer/ui/index.ts';
import { plain } from '../../../../shared/console/plain.ts';
import { stillOffered } from '../../../../shared/library/retention.ts';
import { tell } from '../../worker.ts';
import { edit, quote } from '../actions.ts';
import type { World } from '../store.ts';
import { Favicon } from './parts.tsx';

export function JustClosed({ world: { justClosed, library } }: { world: World }): ReactNode {
  const offered = stillOffered(justClosed, useNow(20_000)).filter(({ url }) => library.placements[url]);
  if (offered.length === 0) return null;
  return (
    <section className="just-closed" aria-label="Just closed">
      <h2 className="hint">Just closed, and still in your library</h2>
      {offered.map(({ url, title, folder }) => {
        const forget = (): void => tell('library_forget_closed', { url });
        const remove = (): void => {
          forget();
          edit({ kind: 'unfile', url }, `Removed ${quote(title)}`);
        };
        return (
          <div key={url} className="inline">
            <Favicon url={url} />
            <span className="grow truncate" title={plain(`${title}\n${folder}`)}>
              {plain(title)}
            </span>
            <Button small aria-label={`Keep ${plain(title)}`} onPress={forget}>
              Keep
            </Button>
            <Button small variant="ghost" aria-label={`Remove ${plain(title)}`} onPress={remove}>
              Remove
            </Button>
          </div>
        );
      })}
    </section>
  );
}
