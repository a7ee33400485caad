/**
 * The long-lived compiler as an Effect service. Interrupting a fiber withdraws its requests, and the workers end with
 * the layer. In a program of your own, import from `crosslane/service`.
 *
 *     deno run -A examples/service/effect.ts
 */
import { readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import { CompilerService } from "../../driver/service/mod.ts";

const bytes = readFileSync(new URL("../saxpy/saxpy.hsaco", import.meta.url));

const program = Effect.gen(function* () {
  const compiler = yield* CompilerService;
  const warmUp = (subgroupSize: number) => compiler.compile(bytes, { subgroupSize, priority: -1 });
  yield* Effect.forkChild(Effect.forEach([4, 8, 16, 64], warmUp, { concurrency: "unbounded" }));

  for (const result of yield* compiler.compile(bytes, { to: "spirv", subgroupSize: 32 })) {
    if (!result.ok) return yield* result.error;
    console.log(`needed now: ${result.kernel}, ${result.code.length} bytes`);
  }
});

await Effect.runPromise(Effect.provide(program, CompilerService.layer({ jobs: 1, timeLimit: 10 })));
