import { APP_LIMITS } from '../../../shared/apps/limits.ts';
import { DISCONNECTED } from '../../../shared/apps/problems.ts';
import { RUNTIME_GLOBAL, RUNTIME_SCRIPT, type Runtime } from '../../../shared/apps/runtime.ts';
import { Failure, messageOf } from '../../../shared/failure.ts';
import type { Frame } from '../pages/frames.ts';

export type Page = Pick<Frame, 'tabId' | 'documentId'>;

const waiting = new Set<Page & { end: () => void }>();

// A page that goes into the back/forward cache never answers.
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, documentId }) => {
  for (const each of waiting) if (frameId === 0 && each.tabId === tabId && each.documentId !== documentId) each.end();
});

/** Runs in the page. It gives false where there is no runtime yet. */
async function relay(name: string, request: string, maxLength: number): Promise<string | false> {
  const runtime = Reflect.get(window, name) as Runtime | undefined;
  if (!runtime) return false;
  try {
    const reply: unknown = await runtime(request);
    return typeof reply === 'string' && reply.length <= maxLength ? reply : '';
  } catch {
    return '';
  }
}

async function deliver({ tabId, documentId }: Page, request: string): Promise<unknown> {
  // Naming the document means that a tab which has just moved to another site gets nothing.
  const where = { target: { tabId, documentIds: [documentId] }, world: 'MAIN' as const, injectImmediately: true };
  const attempt = async (): Promise<unknown> => {
    const args: Parameters<typeof relay> = [RUNTIME_GLOBAL, request, APP_LIMITS.replyCharacters];
    return (await chrome.scripting.executeScript({ ...where, func: relay, args }))[0]?.result;
  };
  const reply = await attempt();
  if (reply !== false) return reply;
  await chrome.scripting.executeScript({ ...where, files: [RUNTIME_SCRIPT] });
  return attempt();
}

/** One request to the runtime in a page, which is injected on first use. */
export async function sendToPage(page: Page, request: string): Promise<unknown> {
  const gone = Promise.withResolvers<void>();
  const entry = { ...page, end: () => gone.resolve() };
  waiting.add(entry);
  try {
    const reply = await Promise.race([deliver(page, request), gone.promise]);
    if (reply === null || reply === undefined) throw DISCONNECTED;
    return reply;
  } catch (error) {
    if (error === DISCONNECTED || /No (?:document|frame|tab) with|was removed|was closed/i.test(messageOf(error)))
      throw DISCONNECTED;
    throw new Failure(
      'page_unavailable',
      `The page cannot be reached (${messageOf(error)}). Reload it, then call app_tools.`,
    );
  } finally {
    waiting.delete(entry);
  }
}
