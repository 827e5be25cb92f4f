import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Generous, because no test here asserts on time: a limit only ends a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
