import type { KeyboardEventHandler } from 'react';

/** Escape leaves a view, except from a field, where it would lose what is typed. */
export function onEscape(leave: () => void): KeyboardEventHandler {
  return ({ key, target }) => {
    if (key === 'Escape' && !(target as Element).matches(':read-write:not(:placeholder-shown)')) leave();
  };
}
