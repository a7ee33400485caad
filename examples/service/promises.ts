/**
 * An emulator's use of the long-lived compiler: warm the cache in the background, and overtake that for the shader
 * that a frame is waiting for. In a program of your own, import from `crosslane/host`.
 *
 *     deno run -A examples/service/promises.ts
 */
import { readFileSync } from "node:fs";
import { openCompiler } from "../../driver/host.ts";

const bytes = readFileSync(new URL("../saxpy/saxpy.hsaco", import.meta.url));
const compiler = await openCompiler({ jobs: 1, timeLimit: 10 });

const level = new AbortController();
const background = Promise.allSettled(
  [4, 8, 16, 64].map((subgroupSize) => compiler.compile(bytes, { subgroupSize, priority: -1, signal: level.signal })),
);

for (const result of await compiler.compile(bytes, { to: "spirv", subgroupSize: 32 })) {
  if (!result.ok) throw result.error;
  console.log(`needed now: ${result.kernel}, ${result.code.length} bytes${result.cached ? ", from the cache" : ""}`);
}

// The player leaves the level, so the rest of its shaders are not wanted.
level.abort();
console.log(`background: ${(await background).map(({ status }) => status).join(", ")}`);
await compiler.close();
