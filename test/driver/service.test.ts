/** The long-lived compiler, with real workers. */
import { spawnSync } from "node:child_process";
import process from "node:process";
import * as Effect from "effect/Effect";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type BackgroundCompiler, CompileError, openCompiler, UsageError } from "../../driver/host.ts";
import { CompilerService } from "../../driver/service/mod.ts";
import { Heap } from "../../driver/workers/heap.ts";
import { compile } from "../../mod.ts";
import { irSource, root, saxpy } from "../saxpy.ts";
import { library, numbered, passModule, plant, scratchFolders } from "./workload.ts";

const fresh = scratchFolders();

describe("with one worker", () => {
  const passes = ["tell", "default"];
  let compiler: BackgroundCompiler, heard: string[] = [], onHeard = () => {};
  const request = (name: string, options = {}) => compiler.compile(irSource(library(name)), { passes, ...options });

  beforeAll(async () => {
    const folder = plant(fresh(), {
      "tell.js": passModule("tell", 'console.log(fn.name); while (fn.name === "spin");'),
    });
    const print = (text: string) => (heard.push(text), onHeard());
    compiler = await openCompiler({ jobs: 1, plugins: [`${folder}/tell.js`], cacheDir: false, print });
  });
  afterAll(() => compiler.close());

  test("results are those of `compile`, for an input of many slices too", async () => {
    for (const source of [saxpy, irSource(library(...numbered(40)))]) {
      expect(await compiler.compile(source)).toEqual(compile(source).map((result) => ({ ...result, cached: false })));
    }
  });

  test("an urgent request overtakes the background, even in the middle of a library", async () => {
    heard = [];
    const background = compiler.compile(irSource(library(...numbered(20))), { passes });
    await Promise.all([background, request("a"), request("b", { priority: -1 }), request("now", { priority: 1 })]);
    expect(heard.slice(15)).toEqual(["k15", "now", "k16", "k17", "k18", "k19", "a", "b"]);
  });

  test("equal requests share one compile, at the higher priority, though one is withdrawn", async () => {
    heard = [];
    const withdrawal = new AbortController(), { signal } = withdrawal;
    const all = [request("a"), request("b"), request("c", { signal }), request("c", { priority: 1 }), request("c")];
    withdrawal.abort("enough");
    const [, , withdrawn, one, other] = await Promise.allSettled(all);
    expect([heard, withdrawn, one]).toEqual([["a", "c", "b"], { status: "rejected", reason: "enough" }, other]);
  });

  test("a request is a copy of the caller's memory", async () => {
    const source = irSource(library("mine")), all = [request("a"), compiler.compile(source)];
    source.bytes.fill(0);
    expect((await Promise.all(all))[1]).toMatchObject([{ kernel: "mine", ok: true }]);
  });

  test("a cancelled request is never begun, or is stopped", async () => {
    heard = [];
    const withdrawal = new AbortController(), { signal } = withdrawal;
    onHeard = () => withdrawal.abort();
    const settled = await Promise.allSettled([request("spin", { signal }), request("a", { signal }), request("b")]);
    expect(settled.map(({ status }) => status)).toEqual(["rejected", "rejected", "fulfilled"]);
    await expect(request("c", { signal })).rejects.toBe(signal.reason);
    expect(heard).toEqual(["spin", "b"]);
  });

  test("errors keep their types", async () => {
    await expect(compiler.compile(saxpy, { to: "wasm" })).rejects.toThrow(/^there is no back end named `wasm`\nhelp/);
    await expect(request("a", { onWarning() {} })).rejects.toBeInstanceOf(UsageError);
    await expect(compiler.compile(new Uint8Array(3))).rejects.toBeInstanceOf(CompileError);
  });

  test("closing rejects what is in flight, and what comes later", async () => {
    const [spinning] = await Promise.allSettled([request("spin"), compiler.close()]);
    expect(spinning).toMatchObject({ status: "rejected", reason: { message: "the compiler has been closed" } });
    await expect(request("a")).rejects.toThrow("closed");
  });
});

test("the Effect service has typed errors, and ends its workers with its layer", async () => {
  const program = Effect.gen(function* () {
    const compiler = yield* CompilerService;
    const cached = (yield* Effect.replicateEffect(compiler.compile(saxpy), 2)).map(([result]) => result.cached);
    return { compiler, cached, error: yield* Effect.flip(compiler.compile(saxpy, { to: "wasm" })) };
  });
  const layer = CompilerService.layer({ jobs: 1, cacheDir: fresh() });
  const { compiler, cached, error } = await Effect.runPromise(Effect.provide(program, layer));
  expect([cached, error._tag]).toEqual([[false, true], "UsageError"]);
  await expect(Effect.runPromise(compiler.compile(saxpy))).rejects.toThrow("closed");
});

test.each(["promises", "effect"])("the example with %s runs", (name) => {
  const env = { ...process.env, CROSSLANE_CACHE_DIR: fresh() };
  const { status, stdout } = spawnSync(`${root}node_modules/.bin/deno`, ["run", "-A", `examples/service/${name}.ts`], {
    cwd: root,
    env,
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^needed now: saxpy, \d+ bytes/m)]);
});

test("the heap sorts", () => {
  const heap = new Heap<number>((a, b) => a < b), values = Array.from({ length: 500 }, (_, i) => i * 7919 % 101);
  for (const value of values) heap.push(value);
  expect(values.map(() => [heap.top, heap.pop()][0])).toEqual(values.toSorted((a, b) => a - b));
});
