import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: `${import.meta.dirname}/../..`,
    include: ['e2e/tailnet/*.test.ts'],
    // Tests of an installed Tailscale change the namespace's routes.
    fileParallelism: false,
    setupFiles: ['e2e/harness/own-display.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
