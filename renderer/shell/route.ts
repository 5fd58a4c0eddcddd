import { useSyncExternalStore } from 'react';

/** The address is `#screen` or `#screen/detail`, so a link to a screen is an ordinary `<a href="#queue">`. */
export function navigate(path: string): void {
  window.location.hash = path;
}

window.pillion.listen((event) => {
  if ('show' in event) navigate(event.show);
});

function subscribe(listener: () => void): () => void {
  window.addEventListener('hashchange', listener);
  return () => window.removeEventListener('hashchange', listener);
}

export function useRoute(): { screen: string; detail?: string } {
  const [screen = '', detail] = useSyncExternalStore(subscribe, () => window.location.hash.slice(1)).split('/');
  return { screen, detail: detail && decodeURIComponent(detail) };
}
