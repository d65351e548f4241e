import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// These have commands of their own: one needs programs from outside npm, and the other starts Newman for every case.
const APART = ['system', 'runners'];

/** Files share a process unless `isolate` is set, since loading the product anew for each takes a third of the time. */
const project = (name, folders, isolate = false) => ({
  extends: true,
  test: { name, include: [`test/${folders}/**/*.test.ts`], isolate, testTimeout: name === 'system' ? 600_000 : 90_000 },
});

export default defineConfig(({ mode }) => ({
  test: {
    projects: APART.includes(mode)
      ? [project(mode, mode)]
      : // The simulator switches rules of the safety gate off, which no other test may meet.
        [project('simulator', 'simulator', true), project('product', `!(${APART.join('|')}|simulator)`)],
    // Newman idles for half of its time.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    hookTimeout: 120_000,
  },
}));
