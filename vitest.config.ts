import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Deno loads TypeScript by itself, which halves the time: Vite's loader turns each use of an import into a getter call.
const underDeno = "Deno" in globalThis;

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    pool: "forks",
    maxWorkers: availableParallelism(),
    // Files share a process, and with it the compiler's warmed-up code.
    isolate: false,
    experimental: { viteModuleRunner: !underDeno, nodeLoader: false },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
