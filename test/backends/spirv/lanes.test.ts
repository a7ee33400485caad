/** Cross-lane ops, launch values, shared and private memory, run on lavapipe at each width that it gets right. */
import { describe, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { hostFaults } from "../../../pipeline/host.ts";
import { describeWith } from "../../judges.ts";
import { randomProgram } from "../../programs.ts";
import { expectedRows, rowKernel, rowsOf } from "../../row_kernels.ts";
import { useLavapipe, wordsOf } from "../../vulkan.ts";

describeWith(["spirv-val", "lavapipe"], "kernels on lavapipe", () => {
  describe.each([4, 8, 16])("with subgroups of %i", (size) => {
    const lavapipe = useLavapipe(size), all = 2 ** size - 1;
    const crossLane = `
      %lane = laneId
      %odd: i1 = trunc %t
      %odds = ballot %odd
      %next = add %lane, 1
      %neighbour = shuffle %t, %next
      store global %out, %lane
      store global %out + 4, %odds
      store global %out + 8, %neighbour
      branch %odd, ^some, ^done
    ^some:
      %here = ballot true
      %lowest = first %t
      %absent = shuffle %t, %next
      %present = shuffle %t, 1
      %isThree = eq %t, 3
      %vote = any %isThree
      %voted: i32 = zext %vote
      store global %out + 12, %here
      store global %out + 16, %lowest
      store global %out + 20, %absent
      store global %out + 24, %present
      store global %out + 28, %voted
      jump ^done
    ^done:`;

    test.each([["whole waves", size, 3 * size], ["a short last wave", 1, 2 * size + 2]])(
      "cross-lane ops see the lanes that are here, in %s",
      async (_, padding, threads) => {
        const buffers = await lavapipe.run(
          rowKernel(`waveSize=${size} padding=${padding}`, crossLane),
          rowsOf(threads),
        );
        expect(wordsOf(buffers, 0)).toEqual(expectedRows(threads, (t) => {
          const lane = t % size, start = t - lane, next = start + (lane + 1) % size;
          const odds = 0xaaaa & (start + size > threads ? 3 : all), outside = [lane, odds, next < threads ? next : 0];
          return t % 2 === 0 ? outside : [...outside, odds, start + 1, 0, start + 1, +(start === 0)];
        }));
      },
    );

    test("waveSync and barrier pass data through shared memory", async () => {
      const body = `
        %mine = shl %t, 2
        store shared %mine, %t volatile
        waveSync
        %partner = xor %mine, 4
        %near: i32 = load shared %partner volatile
        barrier
        %mirror = sub 252, %mine
        %far: i32 = load shared %mirror
        fence device
        store global %out, %near
        store global %out + 4, %far volatile`;
      const buffers = await lavapipe.run(rowKernel(`waveSize=${size} sharedBytes=256`, body), rowsOf(64));
      expect(wordsOf(buffers, 0)).toEqual(expectedRows(64, (t) => [t ^ 1, 63 - t]));
    });

    test.each([["first", "ule 32, %t"], ["last", "ult %t, 32"]])(
      "barriers go on after the %s waves have ended",
      async (which, stays) => {
        const body = `
          %stays = ${stays}
          branch %stays, ^work, ^end
        ^work:
          %mine = shl %t, 2
          %partner = xor %mine, 64
          jump ^loop
        ^loop:
          %round = phi [0, ^work], [%next, ^loop]
          %value = phi [%t, ^work], [%sum, ^loop]
          store shared %mine, %value
          barrier
          %other: i32 = load shared %partner
          barrier
          %sum = add %other, 100
          %next = add %round, 1
          %rounds = groupSize x
          %again = ule %next, %rounds
          branch %again, ^loop, ^done
        ^done:
          store global %out, %sum
          jump ^end
        ^end:`;
        const buffers = await lavapipe.run(rowKernel(`waveSize=${size} sharedBytes=256`, body), rowsOf(64));
        expect(wordsOf(buffers, 0)).toEqual(
          expectedRows(64, (t) => t < 32 === (which === "last") ? [(t ^ 16) + 6500] : []),
        );
      },
    );

    test("waveSync holds up no other wave", async () => {
      const body = `
        %early = ult %t, 16
        branch %early, ^sync, ^join
      ^sync:
        waveSync
        waveSync
        jump ^join
      ^join:
        %mine = shl %t, 2
        store shared %mine, %t
        barrier
        %mirror = sub 252, %mine
        %far: i32 = load shared %mirror
        store global %out, %far`;
      const buffers = await lavapipe.run(rowKernel(`waveSize=${size} sharedBytes=256`, body), rowsOf(64));
      expect(wordsOf(buffers, 0)).toEqual(expectedRows(64, (t) => [63 - t]));
    });

    test("random programs give the interpreter's result", async () => {
      for (let seed = size * 100; seed < size * 100 + 6; seed++) {
        const waveSize = [size, 2 * size, size / 2][seed % 3], padding = seed % 2 === 0 ? waveSize : 1;
        const { module, launch } = randomProgram(seed, { crossLane: true, waveSize, padding });
        const expected = interpret(module, launch);
        expect(await lavapipe.run(module, launch), `seed ${seed}`).toEqual(expected);
      }
    });
  });

  describe("with the cure for every fault", () => {
    const lavapipe = useLavapipe(8, { faults: hostFaults });

    test("random programs give the interpreter's result", async () => {
      for (let seed = 0; seed < 10; seed++) {
        const { module, launch } = randomProgram(seed, { crossLane: true, waveSize: 8 });
        const expected = interpret(module, launch);
        expect(await lavapipe.run(module, launch), `seed ${seed}`).toEqual(expected);
      }
    });
  });

  describe("at any width", () => {
    const lavapipe = useLavapipe(8);

    test("a launch's shape reaches the kernel", async () => {
      const body = ["groupSize", "groupCount"].flatMap((op) => [..."xyz"].map((axis) => `${op} ${axis}`))
        .map((value, i) => `%v${i} = ${value}\n store global %out + ${4 * i}, %v${i}`).join("\n");
      const buffers = await lavapipe.run(rowKernel("", body), rowsOf(30, { grid: [4, 7, 6], block: [2, 3, 5] }));
      expect(wordsOf(buffers, 0)).toEqual(expectedRows(30, () => [2, 3, 5, 4, 7, 6]));
    });

    test.each([[0, 0], [16, 0], [16, 24]])(
      "past %i static and %i dynamic bytes of shared memory, loads and atomics give zero and stores are dropped",
      async (fixed, dynamic) => {
        const body = `
          %at = shl %t, 2
          %value = add %t, 100
          store shared %at, %value
          barrier
          %old = atomic add shared %at, 1000
          barrier
          %new: i32 = load shared %at
          %wrapped: i32 = load shared %at - 4096
          store global %out, %old
          store global %out + 4, %new
          store global %out + 8, %wrapped`;
        const buffers = await lavapipe.run(
          rowKernel(`sharedBytes=${fixed}`, body),
          rowsOf(16, { sharedBytes: dynamic }),
        );
        expect(wordsOf(buffers, 0)).toEqual(
          expectedRows(16, (t) => 4 * t < fixed + dynamic ? [100 + t, 1100 + t] : []),
        );
      },
    );

    test("a stray private address stays in the lane's own memory", async () => {
      const body = `
        store private 0, %t
        %stray = mul %t, 0x1234560
        store private %stray + 64, 7
        %kept: i32 = load private 0
        store global %out, %kept`;
      const buffers = await lavapipe.run(rowKernel("privateBytes=16", body), rowsOf(16));
      expect(wordsOf(buffers, 0)).toEqual(expectedRows(16, (t) => [t]));
    });

    test.each(["global", "shared"].flatMap((space) => ["i32", "i64"].map((type) => [space, type])))(
      "every native %s atomic of %s gives the interpreter's result",
      async (space, type) => {
        const steps = ["exchange", "add", "umin", "sub", "smax", "xor", "umax", "and", "smin", "or"].map((
          update,
          i,
        ) => `
          %c${i} = mul %seed, ${0x12345679 * (i + 1) | 0}
          %old${i} = atomic ${update} ${space} %cell, %c${i}
          %scaled${i} = mul %sum${i}, 31
          %sum${i + 1} = add %scaled${i}, %old${i}`);
        const text = rowKernel(
          "sharedBytes=512",
          `%cell = add ${space === "global" ? "%out" : "%row"}, 8
          %spread = mul %wide, 0x9e3779b97f4a7c15
          %seed: ${type} = ${type === "i64" ? "add %spread, 1" : "trunc %spread"}
          %sum0 = add %seed, 0
          store ${space} %cell, %seed
          ${steps.join("")}
          %held: ${type} = load ${space} %cell
          %missed = atomic2 compareExchange ${space} %cell, %seed, %sum10
          %hit = atomic2 compareExchange ${space} %cell, %sum10, %held
          %final: ${type} = load ${space} %cell
          store global %out, %final
          store global %out + 16, %missed
          store global %out + 24, %hit`,
        );
        expect(await lavapipe.run(text, rowsOf(16))).toEqual(interpret(parseModule(text), rowsOf(16)));
      },
    );

    test("a volatile load sees what another workgroup's atomics left", async () => {
      const body = `
        %old = atomic fadd global %base, 1.0
        fence device
        %ticket = atomic add global %base + 4, 1
        %last = eq %ticket, 199
        %total: i32 = load global %base volatile if %last
        store global %base + 8, %total if %last`;
      const buffers = await lavapipe.run(rowKernel("", body), rowsOf(1, { grid: [200] }));
      expect(wordsOf(buffers, 0).slice(0, 3)).toEqual([0x43480000, 200, 0x43480000]);
    });
  });
});
