/** Control flow, cross-lane ops and memory, through MSL on the CPU. */
import process from "node:process";
import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { parseModule, printModule } from "../../../ir/text/mod.ts";
import { compile } from "../../../mod.ts";
import type { MslReflection } from "../../../backends/msl/mod.ts";
import { describeWith } from "../../judges.ts";
import { useMslCpu } from "../../msl.ts";
import { accessProgram } from "../../passes/lower_memory/programs.ts";
import { randomProgram } from "../../programs.ts";
import { expectedRows, rowKernel, rowsOf } from "../../row_kernels.ts";
import { wordsOf } from "../../vulkan.ts";

const seeds = process.env.CROSSLANE_THOROUGH === "1" ? 200 : 6;

describeWith(["clang-22"], "kernels on msl-cpu", () => {
  const cpu = useMslCpu();
  const expectAsInterpreted = async (text: string, launch = rowsOf(40)) =>
    expect(await cpu.run(text, launch)).toEqual(interpret(parseModule(text), launch));

  test("random programs give the interpreter's result, in waves of 32, 64 and 16", async () => {
    for (let seed = 0; seed < seeds; seed++) {
      const waveSize = [32, 64, 16][seed % 3], padding = seed % 2 === 0 ? waveSize : 1;
      const { module, launch } = randomProgram(seed, { crossLane: true, waveSize, padding, block: 72, blocks: 20 });
      const expected = interpret(module, launch);
      expect(await cpu.run(module, launch), `seed ${seed}`).toEqual(expected);
    }
  }, 600_000);

  test("any mix of accesses, generic and unaligned ones too, gives the interpreter's result", async () => {
    for (let seed = 0; seed < seeds / 2; seed++) {
      const { module, launch } = accessProgram(seed), expected = interpret(module, launch);
      expect(await cpu.device.run(...withLocks(printModule(module)), launch), `seed ${seed}`).toEqual(expected);
    }
  }, 600_000);

  test("a loop's phis are copied at once, and keep their last values after it", async () => {
    const body = `
      jump ^loop
    ^loop:
      %a = phi [1, ^entry], [%b, ^loop]
      %b = phi [2, ^entry], [%a, ^loop]
      %i = phi [1, ^entry], [%next, ^loop]
      %c = phi [0, ^entry], [%sum, ^loop]
      %next = add %i, 1
      %sum = add %a, %i
      %again = ult %i, 2
      branch %again, ^loop, ^done
    ^done:
      store global %out, %a
      store global %out + 4, %b
      store global %out + 8, %i
      store global %out + 12, %c`;
    expect(wordsOf(await cpu.run(rowKernel("", body), rowsOf(1)), 0)).toEqual(expectedRows(1, () => [2, 1, 2, 2]));
  });

  test("a load is not moved past a store, and mixed widths see one another", () =>
    expectAsInterpreted(
      rowKernel(
        "sharedBytes=2048 privateBytes=8",
        ["global %out", "shared %row", "private 0"].map((at, i) => `
      store ${at}, 0x1122334455667788:i64
      %before${i}: i32 = load ${at}
      store ${at} + 2, 0xabcd:i16
      store ${at} + 5, 0xef:i8
      %after${i}: i64 = load ${at}
      %extended${i}: i64 = zext %before${i}
      %mixed${i} = xor %after${i}, %extended${i}
      store global %out + ${8 + 8 * i}, %mixed${i}`).join(""),
      ),
    ));

  test.each([[0, 0], [16, 24]])(
    "past %i static and %i dynamic bytes of shared memory, loads and atomics give zero and stores are dropped",
    async (fixed, dynamic) => {
      const body = `
        %at = shl %t, 2
        %value = add %t, 100
        store shared %at, %value
        store shared %at + 2, 1:i16
        %old = atomic smax shared %at, 1000000
        %new: i32 = load shared %at volatile
        %wrapped: i32 = load shared %at - 4096
        store global %out, %old
        store global %out + 4, %new
        store global %out + 8, %wrapped`;
      const buffers = await cpu.run(rowKernel(`sharedBytes=${fixed}`, body), rowsOf(16, { sharedBytes: dynamic }));
      expect(wordsOf(buffers, 0)).toEqual(expectedRows(16, (t) => 4 * t < fixed + dynamic ? [65636 + t, 1000000] : []));
    },
  );

  test("a stray private address stays in the lane's own memory", async () => {
    const body = `
      store private 0, %t
      %stray = mul %t, 0x1234560
      store private %stray + 64, 7
      %kept: i32 = load private 0
      store global %out, %kept`;
    expect(wordsOf(await cpu.run(rowKernel("privateBytes=16", body), rowsOf(16)), 0)).toEqual(
      expectedRows(16, (t) => [t]),
    );
  });

  test("barriers go on after a wave has ended, and a wave may wait for another", async () => {
    const body = `
      store shared 0, 0
      barrier
      %wave = lshr %t, 5
      %ends = eq %wave, 2
      branch %ends, ^end, ^work
    ^work:
      barrier
      %waits = eq %wave, 0
      branch %waits, ^poll, ^signal
    ^signal:
      store shared 0, 9 volatile
      jump ^end
    ^poll:
      %seen: i32 = load shared 0 volatile
      %again = eq %seen, 0
      branch %again, ^poll, ^got
    ^got:
      store global %out, %seen
      jump ^end
    ^end:`;
    expect(wordsOf(await cpu.run(rowKernel("sharedBytes=4", body), rowsOf(96)), 0)).toEqual(
      expectedRows(96, (t) => t < 32 ? [9] : []),
    );
  });

  const updates32 = "exchange add umin sub smax xor umax and smin or rsub subClamp inc dec".split(" ");

  function atomicsKernel(space: string, type: string): string {
    const steps = updates32.map((update, i) => `
      %c${i} = mul %seed, ${0x12345679 * (i + 1) | 0}
      %old${i} = atomic ${update} ${space} %cell, %c${i}
      %scaled${i} = mul %sum${i}, 31
      %sum${i + 1} = add %scaled${i}, %old${i}`);
    return rowKernel(
      "sharedBytes=2048",
      `
      %cell = add ${space === "global" ? "%out" : "%row"}, 8
      %spread = mul %wide, 0x9e3779b97f4a7c15
      %seed: ${type} = ${type === "i64" ? "add %spread, 1" : "trunc %spread"}
      %sum0 = add %seed, 0
      store ${space} %cell, %seed
      ${steps.join("")}
      %held: ${type} = load ${space} %cell
      %missed = atomic2 compareExchange ${space} %cell, %seed, %sum${steps.length}
      %hit = atomic2 compareExchange ${space} %cell, %sum${steps.length}, %held
      %final: ${type} = load ${space} %cell
      store global %out, %final
      store global %out + 16, %missed
      store global %out + 24, %hit`,
    );
  }

  test.each(["global", "shared"])(
    "every 32-bit %s atomic",
    (space) => expectAsInterpreted(atomicsKernel(space, "i32")),
  );

  function withLocks(text: string) {
    const [result] = compile(new TextEncoder().encode(text), { to: "msl", slowAtomics: true });
    if (!result.ok) throw result.error;
    return [result.code as string, result.reflection as MslReflection] as const;
  }

  test.each(["global", "shared"])("every 64-bit %s atomic, with locks", async (space) => {
    const text = atomicsKernel(space, "i64");
    expect(await cpu.device.run(...withLocks(text), rowsOf(40))).toEqual(interpret(parseModule(text), rowsOf(40)));
  });

  test("contended 64-bit atomics lose no update", async () => {
    const body = `
      %odd: i1 = trunc %t
      %a = atomic add global %base, 0xffffffff:i64 if %odd
      %b = atomic fadd global %base + 8, 0.5:f64
      %c = atomic umax global %base + 16, %wide`;
    const launch = decodeLaunch({ grid: [2], block: [70], args: [{ type: "u64[]", length: 3 }] });
    const view = new DataView((await cpu.device.run(...withLocks(rowKernel("", body)), launch)).get(0)!.buffer);
    expect([view.getBigUint64(0, true), view.getFloat64(8, true), view.getBigUint64(16, true)])
      .toEqual([70n * 0xffffffffn, 70, 69n * 32n]);
  });

  test("a 64-bit maximum with no result needs no lock", () =>
    expectAsInterpreted(rowKernel(
      "",
      `
      %odd: i1 = trunc %t
      %big = shl %wide, 30
      %unused = atomic umax global %base, %big if %odd`,
    )));

  test("a 64-bit value crosses lanes in a wave of 64", () =>
    expectAsInterpreted(
      rowKernel(
        "waveSize=64 padding=64",
        `
      %other = sub 63, %t
      %odd: i1 = trunc %t
      %mask = ballot %odd
      %value = add %mask, %wide
      %low: i32 = trunc %value
      %high = high %value
      %a = shuffle %low, %other
      %b = shuffle %high, %other
      %both = pack %a, %b
      store global %out, %both`,
      ),
      rowsOf(64),
    ));
});
