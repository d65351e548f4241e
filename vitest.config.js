import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The HAProxy and browser suites need programs from outside npm: `npm run test:system`.
    include: [process.argv.includes('system') ? 'test/system/**/*.test.ts' : 'test/!(system)/**/*.test.ts'],
    // Newman idles for half of its time.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    testTimeout: 90_000,
    hookTimeout: 120_000,
  },
});
