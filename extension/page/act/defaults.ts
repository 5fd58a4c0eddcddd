import { closest } from '../core/tree.ts';

/** Runs when the page's last listener has heard the event, while its default can still be cancelled. */
function afterPage(event: Event, listener: () => void): void {
  for (const node of event.composedPath()) {
    const hear = (heard: Event): void => {
      if (heard === event && (node === window || event.cancelBubble) && !event.defaultPrevented) listener();
    };
    node.addEventListener(event.type, hear, { once: true });
  }
}

function linkAround(element: Element): HTMLAnchorElement | undefined {
  return (
    (closest(element, (one) => one instanceof HTMLAnchorElement && one.href !== '') as HTMLAnchorElement) ?? undefined
  );
}

function opensNewTab(link: HTMLAnchorElement, event: MouseEvent): boolean {
  const target = link.target || document.querySelector('base')?.target;
  const asked = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
  return /^https?:/.test(link.href) && !link.hasAttribute('download') && (asked || target === '_blank');
}

/**
 * Takes over the defaults that would show on the person's screen, or that the browser denies to synthetic input:
 * its own context menu, and a link's new tab.
 */
export function steerDefault(event: Event, onPopup: (url: string, blocked: boolean) => void): void {
  if (event.type === 'contextmenu') afterPage(event, () => event.preventDefault());
  if (!(event instanceof MouseEvent) || !/^(aux)?click$/.test(event.type) || event.button === 2) return;
  const [target] = event.composedPath();
  const link = target instanceof Element ? linkAround(target) : undefined;
  if (!link || !opensNewTab(link, event)) return;
  afterPage(event, () => {
    const blocked = !navigator.userActivation.isActive || !event.isTrusted;
    if (blocked) event.preventDefault();
    onPopup(link.href, blocked);
  });
}
