/** Scalar modules, judged by closing the loop: what `llc` makes of them is lifted and run on the interpreter. */
import { describe, expect, test } from "vitest";
import { llvmText } from "../../../backends/llvm/mod.ts";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { updates } from "../../../ir/atomics.ts";
import { Op } from "../../../ir/ops.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { compileModule, run } from "../../../mod.ts";
import { structurize } from "../../../passes/structurize/mod.ts";
import { builds, corpusFile, corpusLaunch, expectAllPassed } from "../../conformance/corpus.ts";
import { describeWith } from "../../judges.ts";
import { type ProgramOptions, randomProgram, runChecked } from "../../programs.ts";
import { rowKernel } from "../../row_kernels.ts";
import { context, emitted, llc, runCompiled, runObject, tool } from "./tools.ts";

const kernel = (fields: string, body: string, more = "") => rowKernel(fields, body, { rowBytes: 64, more });

/** Expects machine code to give what the interpreter gives, which must be something. */
function expectSame(text: string, { rows = 64, args = [], ...launch }: Record<string, unknown> = {}): void {
  const out = { type: "u32[]", length: rows as number * 16, fill: "iota" };
  const decoded = decodeLaunch({ grid: [1], block: [rows], args: [out, ...args as object[]], ...launch });
  const words = (buffers: ReadonlyMap<number, Uint8Array>) =>
    [...buffers.values()].map(({ buffer }) => [...new Uint32Array(buffer)]);
  const expected = words(interpret(parseModule(text), decoded));
  expect(expected[0].some((word, i) => word !== i)).toBe(true);
  expect(words(runCompiled(parseModule(text), decoded))).toEqual(expected);
}

const stores = (...names: string[]) => names.map((name, i) => `store global %out + ${4 * i}, %${name}`).join("\n");

describeWith(["llc-22"], "scalar modules through llc", () => {
  const subset = /^(wave\/.*w64|shared\/gfx1030\.|control\/sound\/gfx1030\.)/;
  test.each(builds.filter(({ path }) => subset.test(path)))("$path gives its recorded results", async (build) => {
    const result = compileModule(corpusFile(build.path), { to: "llvm" });
    if (!result.ok) throw result.error;
    expect(result.warnings).toEqual([]);
    const compiled = { name: "compiled.o", bytes: llc(result.code as string) };
    expectAllPassed(await run(compiled, build.launches.map(corpusLaunch), { on: "interpreter" }), build.launches);
  });

  test.each<ProgramOptions>([
    { crossLane: true, deadCode: true },
    { crossLane: true, padding: 32 },
    { crossLane: true, waveSize: 64, padding: 64, block: 100 },
  ])("random programs with %o", (options) => {
    for (let seed = 0; seed < 2; seed++) {
      const { module, launch } = randomProgram(seed, options), expected = interpret(module, launch);
      runChecked(module, [structurize]);
      expect(runCompiled(module, launch), `seed ${seed}`).toEqual(expected);
    }
  });

  test.each([32, 64])("lanes that pad a wave of %i run, and have ids", (size) => {
    const body = `
      %x = threadId x
      %y = threadId y
      %z = threadId z
      %isLive = threadLive
      %live: i32 = zext %isLive
      %last = shuffle %t, -1
      %all = ballot true
      %count = popcount %all
      ${stores("x", "y", "z", "live", "last", "count")}`;
    expectSame(kernel(`waveSize=${size} padding=${size}`, body), { rows: 128, block: [5, 3, 5] });
    expectSame(kernel(`waveSize=${size} padding=${size} block=1,1,1`, body), { block: [1] });
  });

  test("a shuffle crosses the halves of a wave of 64, and gives 0 for a lane that is not here", () =>
    expectSame(kernel(
      "waveSize=64",
      `%third = urem %t, 3
      %skips = eq %third, 0
      branch %skips, ^done, ^some
    ^some:
      %from = mul %t, 37
      %value = add %t, 100
      %mixed = shuffle %value, %from
      %absent = shuffle %value, 33
      %present = shuffle %value, 98
      ${stores("mixed", "absent", "present")}
      jump ^done
    ^done:`,
    )));

  test("the default passes take care of directed rounding", () => {
    const text = kernel(
      "",
      `%n = mul %t, 0x3ffffff\n%f: f32 = utof %n round=up\n%g = fmul %f, 0.1 round=zero\n${stores("f", "g")}`,
    );
    const result = compileModule({ name: "test.ir", bytes: new TextEncoder().encode(text) }, { to: "llvm" });
    if (!result.ok) throw result.error;
    const launch = decodeLaunch({ grid: [1], block: [64], args: [{ type: "u32[]", length: 1024 }] });
    expect(runObject(llc(result.code as string), "k", launch)).toEqual(interpret(parseModule(text), launch));
  });

  test("a demoted lane does nothing more", () =>
    expectSame(kernel("", `%odd: i1 = trunc %t\ndemote if %odd\n%left = ballot true\n${stores("left")}`)));

  test("a trap is one still", () => {
    const launch = decodeLaunch({ grid: [1], block: [8], args: [{ type: "u32[]", length: 1 }] });
    const trapping = (lane: number) =>
      runCompiled(parseModule(kernel("", `%is = eq %t, ${lane}\ntrap if %is`)), launch);
    expect(trapping(8).size).toBe(1);
    expect(() => trapping(7)).toThrow(/trap/);
  });

  test.each(["global", "shared", "generic"])("every atomic update of %s memory", (space) => {
    const address = space === "global" ? "%out" : space === "shared" ? "%row" : "%either";
    const steps = updates.flatMap(({ name, op, float, packed }, i) =>
      (float ? ["f32", "f64"] : packed ? ["i32"] : ["i32", "i64"]).map((type) => {
        const second = op === Op.atomic2 ? `, %d.${type}` : "",
          old = `%old${i}.${type}`,
          offset = type.endsWith("32") ? 4 : 8;
        return `store ${space} ${address} + ${offset}, %m.${type}
          ${old} = ${op.name} ${name} ${space} ${address} + ${offset}, %c.${type}${second}
          %new${i}.${type}: ${type} = load ${space} ${address} + ${offset}
          store global %log + ${32 * i + (offset - 4) * 4}, ${old}
          store global %log + ${32 * i + (offset - 4) * 4 + 8}, %new${i}.${type}`;
      })
    );
    const operands = ["m", "c", "d"].map((name, i) => `
      %${name}.bits = lshr %t, ${2 * i}
      %${name}.few = and %${name}.bits, 3
      %${name}.i32 = sub %${name}.few, 1
      %${name}.i64: i64 = sext %${name}.i32
      %${name}.f32: f32 = stof %${name}.i32
      %${name}.f64: f64 = stof %${name}.i32`);
    const body = `
      %logs: i64 = load constant %args + 8
      %far = shl %wide, 4
      %log = add %logs, %far
      %odd: i1 = trunc %t
      %local = pack %row, 0x10000000
      %either = select %odd, %local, %out
      ${stores("t")}
      ${operands.join("")}
      ${steps.join("\n")}`;
    expectSame(kernel("sharedBytes=4096", body, "argument buffer"), { args: [{ type: "u32[]", length: 64 * 256 }] });
  });

  test("generic addresses, guards, and shared memory beyond the static part", () =>
    expectSame(
      kernel(
        "sharedBytes=8 privateBytes=16",
        `%which = urem %t, 3
        %isShared = eq %which, 0
        %isPrivate = eq %which, 1
        %inShared = pack %row, 0x10000000
        %inPrivate = pack 4, 0x20000000
        %local = select %isShared, %inShared, %inPrivate
        %isLocal = or %isShared, %isPrivate
        %address = select %isLocal, %local, %out
        store private 4, %row
        store generic %address + 8, %t
        %a: i32 = load shared %row + 8 if %isShared
        %b: i32 = load private 12 if %isPrivate
        %c: i32 = load generic %address + 8
        %d: i32 = load private 4
        ${stores("a", "b", "c", "d")}`,
      ),
      { sharedBytes: 4096 },
    ));

  test("slots are apart from each other and from private memory", () => {
    const body = `
      %first = slot 4 align=4
      %second = slot 4 align=4
      store private %first, 11
      store private %second, 22
      store private 0, 33
      %a: i32 = load private %first
      %address = pack %second, 0x20000000
      %b: i32 = load generic %address
      %c: i32 = load private 0
      ${stores("a", "b", "c")}`;
    const launch = decodeLaunch({ grid: [1], block: [1], args: [{ type: "u32[]", length: 3 }] });
    const { buffer } = runCompiled(parseModule(kernel("privateBytes=4", body)), launch).get(0)!;
    expect([...new Uint32Array(buffer)]).toEqual([11, 22, 33]);
  });

  describe("the argument block", () => {
    const fields = `
      argument value offset=9 bytes=3
      argument value offset=20 bytes=4
      argument gridSize.y offset=24 bytes=4
      argument groupSize.x offset=28 bytes=1
      argument dimensions offset=30 bytes=2
      argument constant offset=32 bytes=8 value=-5000000000
      argument sharedBytes offset=40 bytes=4
      argument dynamicSharedBytes offset=44 bytes=4
      argument groupCount.y offset=48 bytes=4
      argument argumentsAddress offset=56 bytes=8`;
    const launch = {
      rows: 16,
      grid: [1, 3],
      block: [8, 2],
      sharedBytes: 48,
      args: [{ type: "u8", value: [1, 2, 3] }, { type: "u32", value: 0xdeadbeef }],
    };
    const sameWith = (body: string) => expectSame(kernel("sharedBytes=16", body, fields), launch);

    test("is read field by field at known offsets", () => {
      const offsets = [8, 10, 18, 20, 22, 24, 28, 32, 36, 40, 44, 48, 52];
      const loads = offsets.map((offset) => `%w${offset}: i32 = load constant %args + ${offset} align=2`);
      sameWith(`${loads.join("\n")}\n${stores(...offsets.map((offset) => `w${offset}`))}`);
    });

    test("is read through a computed address", () =>
      sameWith(`
        %self: i64 = load constant %args + 56
        %word = urem %t, 12
        %bytes = shl %word, 2
        %step: i64 = zext %bytes
        %at = add %self, %step
        %read: i32 = load global %at + 8
        %plain: i32 = load global %out + 60
        ${stores("read", "plain")}`));
  });

  test("data keeps its layout and relocations", () =>
    expectSame(
      `
      data size=70 {
        segment offset=4 size=28
          bytes 0102030405060708090a0b0c0d0e0f1011121314
        segment offset=64 size=4 writable
          bytes ff
        relocation offset=12 target=64
      }
      ${
        kernel(
          "",
          `%data = data
        %cell: i64 = load global %data + 12 align=4
        %a = atomic add global %cell, 2
        %b: i32 = load global %data + 64
        %c: i32 = load constant %data + 8
        %d: i32 = load constant %data + 22 align=2
        ${stores("a", "b", "c", "d")}`,
        ).replace("@k", "@data")
      }`,
      { rows: 1 },
    ));

  test("functions are called, and names stay text", () =>
    expectSame(`
      function @"twice \\"é\\""(%x: i32) -> i32 {
        %y = add %x, %x
        return %y
      }
      ${kernel("", `%a = call @"twice \\"é\\""(%t)\n%lane = laneId\n${stores("a", "lane")}`)}`));

  test.each(["gfx803", "gfx90a", "gfx1100", "gfx1200"])("a wave of 64 compiles for %s", (processor) => {
    const result = compileModule(corpusFile("wave/gfx1030-w64.hsaco"), { to: "llvm", kernels: ["wave_block_scan"] });
    if (!result.ok) throw result.error;
    expect(String(tool("llc-22", [`-mcpu=${processor}`], result.code))).toContain(".amdhsa_kernel wave_block_scan");
  });
});

test("the reflection gives the layout that llc gives the arguments", () => {
  const module = parseModule(kernel("", "", "argument value offset=20 bytes=4\nargument gridSize.x"));
  const [{ arguments: fields, argumentBytes }] = llvmText().emit(module, { ...context, module }).reflection;
  expect(fields.slice(0, 3)).toEqual([
    { offset: 0, bytes: 8, holds: "buffer" },
    { offset: 8, bytes: 4, holds: "value" },
    { offset: 16, bytes: 4, holds: "groupCount.x" },
  ]);
  expect(argumentBytes).toBe(272);
});

test.each([
  [kernel("waveSize=8", "%a = ballot true"), /needs waves of 8 lanes/],
  [kernel("padding=64", ""), /padded to whole waves only/],
  [kernel("padding=32 threadsPerLane=2", ""), /fitted to a host/],
  [kernel("", "%f: f32 = utof %t round=up"), /rounds only to nearest/],
  [kernel("", "").replace("@k", "@llvm.k"), /does not let a function be called/],
  ["function @f() {\n%a = laneId\nreturn\n}", /only a kernel can do this/],
])(
  "what amdgcn cannot do is refused: %#",
  (text, message) => expect(() => emitted(parseModule(text))).toThrow(message),
);
