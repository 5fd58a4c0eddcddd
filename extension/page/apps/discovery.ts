export function manifestUrl(): string | undefined {
  return document.querySelector<HTMLLinkElement>('link[rel~="abp-manifest" i][href]')?.href || undefined;
}

/** A note for snapshots. A page with neither protocol pays one selector, and where WebMCP is on, one question. */
export async function toolsNote(): Promise<string | undefined> {
  const context = (document as { modelContext?: { getTools(): Promise<unknown[]> } }).modelContext;
  const offersTools =
    manifestUrl() !== undefined || (await Promise.try(() => context?.getTools()).catch(() => undefined))?.length;
  return offersTools ? 'This page offers tools of its own: see app_tools.' : undefined;
}
