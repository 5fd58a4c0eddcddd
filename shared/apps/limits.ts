const KB = 1024;
const SECOND = 1000;

/** docs/apps.md lists these. */
export const APP_LIMITS = {
  tools: 100,
  manifestBytes: KB * KB,
  redirects: 5,
  description: 1000,
  schemaCharacters: 8000,
  /** A longer list of tools leaves out its schemas. */
  listCharacters: 12_000,
  inlineBytes: 50 * KB,
  preview: 1000,
  files: 100,
  /** Objects and arrays in one result. */
  nodes: 5_000_000,
  notifications: 20,
  attempts: 3,
  /** What one trip to the page moves of a file. */
  chunkBytes: 2 * KB * KB,
  replyCharacters: 4 * KB * KB,
} as const;

export const APP_TIMES = {
  /** For the manifest, for `window.abp` to appear, and for each step but the call itself. */
  step: 10 * SECOND,
  call: 60 * SECOND,
  longestCall: 3600 * SECOND,
  download: 30 * SECOND,
  manifestCache: 3600 * SECOND,
  /** The page answers a poll within this time, and forgets a call that nobody has asked about for `abandoned`. */
  poll: 20 * SECOND,
  abandoned: 600 * SECOND,
} as const;
