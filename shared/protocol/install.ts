// What the hub's pairing and update pages ask of it.

export const DOWNLOADS = {
  desktop: '/pair/pillion-extension.zip',
  /** Edge on Android discards a download that is named .crx. */
  android: '/pair/pillion.bin',
} as const;

export type CodeStatus =
  /** The device's clock may be wrong, so this is a length and not a time. */
  | { state: 'waiting'; msLeft: number }
  /** The person can still renew it, on the hub. */
  | { state: 'expired' }
  | { state: 'paired'; device: string }
  | { state: 'unknown' };

/** About the browsers that were paired from the asking machine. */
export interface UpdateStatus {
  state: 'outdated' | 'current' | 'unpaired';
}

export function updateUrl(address: string): string {
  return `http://${address}/update`;
}
