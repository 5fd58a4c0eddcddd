async function stampOnDisk(): Promise<string> {
  const response = await fetch(chrome.runtime.getURL('build.json'), { cache: 'no-store' });
  return ((await response.json()) as { stamp: string }).stamp;
}

/**
 * Reloads the extension when its folder holds another build than the one that runs: the hub rewrites the folder on
 * its own machine, and the person unzips over it elsewhere. Storage survives, and with it the pairing.
 * Returns whether it is reloading.
 */
export async function reloadIfUpdated(isBusy: () => boolean): Promise<boolean> {
  // The folder may be half written. The next heartbeat looks again.
  const stamp = await stampOnDisk().catch(() => BUILD_STAMP);
  if (stamp === BUILD_STAMP) return false;
  // Where a reload does not bring the new build, a second one would not either.
  const attempt = `${BUILD_STAMP} to ${stamp}`;
  const { reloaded } = await chrome.storage.local.get<{ reloaded?: string }>('reloaded');
  if (reloaded === attempt || isBusy()) return false;
  await chrome.storage.local.set({ reloaded: attempt });
  chrome.runtime.reload();
  return true;
}
