import { join } from "node:path";
import { defineConfig } from "vitest/config";

// Tests run the compiled product, as users do. Each invocation has its own build, so two can run at once.
const build = join(import.meta.dirname, `.test-build-${process.pid}`);
process.env.TEST_BUILD = build;

export default defineConfig({
  resolve: { alias: [{ find: /^(?:\.\.\/)+src\/(.*)\.ts$/, replacement: `${build}/$1.js` }] },
  test: {
    include: ["test/**/*.test.ts"],
    reporters: ["default", "./test/support/skipped.ts"],
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/home.ts",
    server: { deps: { external: [/\.test-build-/] } },
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
  },
});
