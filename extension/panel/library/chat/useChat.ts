import { useRef, useState } from 'react';
import { messageOf } from '../../../../shared/failure.ts';
import type { Scope } from '../../../../shared/privacy/library-state.ts';
import { shownWorld } from '../store.ts';
import type { Approved, Pending, Recalled, Surroundings } from './exchange.ts';

export type { Recalled };

export interface PreviewState extends Pending {
  answer(this: void, approved?: Approved): void;
}

export interface Chat {
  /** The turn under way, or the last one if it failed. `place` is where it will stand in the history. */
  turn?: { place: number; message: string; reply: string; problem?: string };
  preview?: PreviewState;
  /** Resolves to whether the turn went through. */
  send(this: void, message: string, scope: Scope): Promise<boolean>;
  /** Also clears a failed turn. */
  stop(this: void): void;
  recall(this: void, description: string, signal: AbortSignal): Promise<Recalled | undefined>;
}

export function useChat(): Chat {
  const [turn, setTurn] = useState<Chat['turn']>();
  const [previews, setPreviews] = useState<PreviewState[]>([]);
  const running = useRef<AbortController>(undefined);

  // A model may ask for the library while a recall is being previewed, and then waits its turn.
  const preview: Surroundings['preview'] = (pending) =>
    new Promise((resolve) => {
      const state: PreviewState = {
        ...pending,
        answer(approved) {
          setPreviews((all) => all.filter((each) => each !== state));
          resolve(approved);
        },
      };
      setPreviews((all) => [...all, state]);
    });

  return {
    turn,
    preview: previews[0],
    async send(message, scope) {
      running.current?.abort();
      const controller = (running.current = new AbortController());
      const { signal } = controller;
      const update = (next: (now: Chat['turn']) => Chat['turn']): void => {
        if (running.current === controller) setTurn(next);
      };
      const onText = (text: string): void => update((now) => now && { ...now, reply: now.reply + text });
      const begun = { place: shownWorld()?.conversation.turns.length ?? 0, message, reply: '' };
      setTurn(begun);
      try {
        const isDone = await (await import('./exchange.ts')).converse(message, scope, { signal, preview, onText });
        update(() => undefined);
        return isDone;
      } catch (error) {
        update(() => (signal.aborted ? undefined : { ...begun, problem: messageOf(error) }));
        return false;
      }
    },
    stop() {
      running.current?.abort();
      setTurn(undefined);
    },
    recall: async (description, signal) => (await import('./exchange.ts')).recall(description, { signal, preview }),
  };
}
