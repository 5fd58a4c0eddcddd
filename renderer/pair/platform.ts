export type Platform = 'desktop' | 'android' | 'ios';

export interface Visitor {
  platform: Platform;
  edge: boolean;
  chromium: boolean;
}

/** Plain http has no client hints, so this reads the user agent. */
export function visitorOf(userAgent: string, touchPoints: number): Visitor {
  // An iPad calls itself a Mac.
  const ios = /iPhone|iPad|iPod/.test(userAgent) || (userAgent.includes('Macintosh') && touchPoints > 1);
  return {
    platform: ios ? 'ios' : userAgent.includes('Android') ? 'android' : 'desktop',
    edge: /\bEdgA?\//.test(userAgent),
    chromium: userAgent.includes('Chrome/'),
  };
}

export const visitor = (): Visitor => visitorOf(navigator.userAgent, navigator.maxTouchPoints);
