// A device's clock may be minutes off, so deadlines are compared in the hub's time.
let hubAheadBy = 0;

/**
 * `sentAt` is when we asked, by our clock. Taking the hub's answer to be from that moment errs towards a later hub
 * time, so a command can expire early but never fire late.
 */
export function noteHubTime(hubNow: number, sentAt: number): void {
  hubAheadBy = hubNow - sentAt;
}

export function toLocalTime(hubTime: number): number {
  return hubTime - hubAheadBy;
}
