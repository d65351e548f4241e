import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// These have commands of their own: one needs programs from outside npm, and the other starts Newman for every case.
const APART = ['system', 'runners'];

export default defineConfig(({ mode }) => ({
  test: {
    include: [`test/${APART.includes(mode) ? mode : `!(${APART.join('|')})`}/**/*.test.ts`],
    // Loading the product anew for each file took a third of the time. No test replaces a module.
    isolate: false,
    // Newman idles for half of its time.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    testTimeout: mode === 'system' ? 600_000 : 90_000,
    hookTimeout: 120_000,
  },
}));
