import { defineConfig } from 'vitest/config';

const withBrowsers = {
  setupFiles: ['e2e/harness/own-display.ts'],
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
};

export default defineConfig({
  test: {
    root: `${import.meta.dirname}/..`,
    // Real-browser tests spend much of their time waiting.
    maxWorkers: 3,
    projects: [
      { test: { name: 'unit', include: ['{app,build,extension,renderer,shared}/**/*.test.ts'], testTimeout: 60_000 } },
      {
        test: {
          ...withBrowsers,
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          // `npm run test:tailnet` gives the first a network namespace, and `npm run test:package` the second a package.
          exclude: ['e2e/tailnet/**', 'e2e/product/packaged/**'],
        },
      },
      {
        test: {
          ...withBrowsers,
          name: 'package',
          include: ['e2e/product/packaged/*.test.ts', 'e2e/console/first-ride.test.ts'],
          env: { PILLION_TEST_APP: `${import.meta.dirname}/../dist/linux-unpacked/pillion-app` },
          fileParallelism: false,
        },
      },
    ],
  },
});
