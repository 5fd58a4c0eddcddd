import { useEffect } from 'react';
import { run } from '../hub/index.ts';
import { SCREENS } from '../screens/registry.ts';
import { navigate } from './route.ts';

function onKeyDown(event: KeyboardEvent): void {
  const command = event.ctrlKey || event.metaKey;
  const typing = event.target instanceof Element && event.target.matches('input, textarea');
  const screen = command && /^[1-9]$/.test(event.key) && SCREENS[Number(event.key) - 1];
  if (screen) navigate(screen.id);
  else if (command && event.key === ',') navigate('settings');
  else if (command && event.key === '.') run('stop', {});
  else if (command ? event.key === 'f' : event.key === '/' && !typing) {
    // A dialog comes after the screen that it covers.
    [...document.querySelectorAll<HTMLElement>('input[type=search]')].at(-1)?.focus();
  } else return;
  event.preventDefault();
}

export function useShortcuts(): void {
  useEffect(() => {
    // While capturing, because fields and dialogs keep their key events to themselves.
    window.addEventListener('keydown', onKeyDown, true);
    return () => window.removeEventListener('keydown', onKeyDown, true);
  }, []);
}
