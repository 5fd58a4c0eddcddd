const MB = 1024 * 1024;

/** Every size and rate limit. docs/reliability.md lists them with their refusals. */
export const LIMITS = {
  mcpRequestBytes: 4 * MB,
  deviceFrameBytes: 32 * MB,
  handshakeFrameBytes: 64 * 1024,
  chunkBytes: MB / 2,
  fileBytes: 256 * MB,
  filesQuotaBytes: 2048 * MB,
  fetchBytes: 25 * MB,
  longScreenshotPages: 50,
  savedCharacters: 5_000_000,
  savedListItems: 100_000,
  nesting: 64,
  typedCharacters: 200_000,
  batchSteps: 50,
  formFields: 100,
  queuedPerAgentAndDevice: 500,
  pendingApprovalsPerAgent: 20,
  callsPerSecond: 500,
  unauthenticatedSockets: 64,
  pairingGuessesPerMinute: 10,
  importBytes: 50 * MB,
  importEntries: 100_000,
  tabsPerDevice: 20_000,
} as const;

const SECOND = 1000;
const MINUTE = 60 * SECOND;

export const TIMES = {
  /** Some clients give up at 60 s, so every call answers before this, with a ticket if need be. */
  call: 40 * SECOND,
  approvalWait: 20 * SECOND,
  approval: 5 * MINUTE,
  question: 30 * MINUTE,
  queuedAction: 10 * MINUTE,
  queuedRead: 24 * 60 * MINUTE,
  /** How long a command that has left the hub may wait before it starts. */
  permit: 30 * SECOND,
  /** Only messages keep a service worker alive, and it is stopped after 30 s without one. */
  heartbeat: 15 * SECOND,
  live: 60 * SECOND,
  intermittent: 150 * SECOND,
  handshake: 10 * SECOND,
  lease: 2 * MINUTE,
  pairingCode: 10 * MINUTE,
} as const;
