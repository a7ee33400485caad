import { describe, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { uniformity } from "../../../ir/analyses/uniformity.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Module } from "../../../ir/module.ts";
import { decodeModule, encodeModule } from "../../../ir/msgpack/mod.ts";
import { Op } from "../../../ir/ops.ts";
import { parseModule, printModule } from "../../../ir/text/mod.ts";
import { fitWave } from "../../../passes/fit_wave/mod.ts";
import { linearizeWide } from "../../../passes/linearize/mod.ts";
import { structurize } from "../../../passes/structurize/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { definePass } from "../../../pipeline/plugin.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { smallKernel } from "../../executors/interpreter/kernels.ts";
import { describeWith } from "../../judges.ts";
import { expectSameResult, runChecked } from "../../programs.ts";
import { useLavapipe, wordsOf } from "../../vulkan.ts";

const hosts = [4, 8, 16, 32, 64, 128], passes = [structurize, linearizeWide, fitWave];
const print = (module: Module) => printModule(module, { origins: false });
const each = <T>(length: number, value: (index: number) => T) => Array.from({ length }, (_, i) => value(i));

function fit(module: Module, subgroupSize: number): Module {
  runChecked(module, passes, { ...defaultHost, subgroupSize });
  return module;
}

const fitted = (text: string, subgroupSize: number) => print(fit(parseModule(text), subgroupSize));

/** A `smallKernel` that also has `%lane`. */
const withOutput = (fields: string, body: string) => smallKernel(`%lane = laneId\n${body}`, { fields }).module;

function run(module: Module, block: number[], length = block.reduce((x, y) => x * y)): number[] {
  const buffers = interpret(module, decodeLaunch({ grid: [1], block, args: [{ type: "u32[]", length }] }));
  return [...new Uint32Array(buffers.get(0)!.slice(0, 4 * length).buffer)];
}

describe("the shape of the output", () => {
  const vote = `kernel @k {
      %lane = laneId
      %x: i32 = load shared %lane
      %group = groupId x
      %bound = add %group, 1
      %c = ult %x, %bound
      %m = ballot %c
      store shared 0, %m
      return
    }`;

  test("a wider subgroup is partitioned", () => {
    expect(fitted(vote, 64)).toMatchInlineSnapshot(`
      "kernel @k waveSize=64 {
      ^0:
        %0 = laneId
        %1 = and %0, -32
        %2 = laneId
        %3 = and %2, 31
        %4: i32 = load shared %3
        %5 = groupId x
        %6 = add %5, 1
        %7 = ult %4, %6
        %8 = ballot %7
        %9 = lshr %8, %1
        %10: i32 = trunc %9
        store shared 0, %10
        return
      }
      "
    `);
  });

  test("a narrower one repeats what is not uniform, and shares the rest", () => {
    expect(fitted(vote.replace("@k", "@k padding=32"), 16)).toMatchInlineSnapshot(`
      "kernel @k waveSize=16 padding=32 threadsPerLane=2 {
      ^0:
        %0 = laneId
        %1 = or %0, 16
        %2: i32 = load shared %0
        %3: i32 = load shared %1
        %4 = groupId x
        %5 = add %4, 1
        %6 = ult %2, %5
        %7 = ult %3, %5
        %8 = ballot %6
        %9 = ballot %7
        %10 = shl %9, 16
        %11 = or %8, %10
        store shared 0, %11
        return
      }
      "
    `);
  });

  test("a kernel that does not depend on its wave maps one to one", () => {
    expect(fitted("kernel @k waveSize=64 {\n%lane = laneId\nstore shared 0, %lane\nbarrier\nreturn\n}", 4))
      .toMatchInlineSnapshot(`
        "kernel @k waveSize=4 {
        ^0:
          %0 = threadIndex
          %1 = and %0, 63
          store shared 0, %1
          barrier
          return
        }
        "
      `);
  });

  test.each([
    ["a uniform lane", "%from = groupId x", 1],
    ["a neighbour", "%from = xor %lane, 1", 16],
    ["a neighbour, by the thread's index", "%t = threadIndex\n%from = xor %t, 1", 16],
    ["a thread of the same host lane", "%from = xor %lane, 16", 0],
    ["the lane before", "%from = sub %lane, 1", 32],
    ["anywhere in the first quad", "%y: i32 = load shared %lane\n%from = and %y, 3", 16],
    ["anywhere", "%from: i32 = load shared %lane", 256],
  ])("64 lanes on 4 read from %s with few shuffles", (_, source, shuffles) => {
    const text = `kernel @k waveSize=64 padding=64 {
      %lane = laneId\n%x: i32 = load private 0\n${source}\n%r = shuffle %x, %from\nstore shared %lane, %r\nreturn\n}`;
    expect(fitted(text, 4).split("= shuffle").length - 1).toBe(shuffles);
  });

  test("a vote on 16 parts is one host vote", () => {
    const text =
      "kernel @k waveSize=64 padding=64 {\n%x: i32 = load private 0\n%c = eq %x, 1\n%v = any %c\ntrap if %v\nreturn\n}";
    expect(fitted(text, 4).match(/= any|trap/g)).toEqual(["= any", "trap"]);
  });
});

describe.each(hosts)("on subgroups of %i", (host) => {
  test("lane ops see the lanes that reach them (FAULTS O1)", () => {
    const module = withOutput(
      "waveSize=64",
      ` %bit = and %lane, 1
        %even = eq %bit, 0
        %all = ballot %even
        %allLow: i32 = trunc %all
        %allHigh = high %all
        store global %own, %allLow
        store global %own + 256, %allHigh
        %few = ult %lane, 16
        branch %few, ^sixteen, ^second
      ^sixteen:
        %some = ballot %even
        %someLow: i32 = trunc %some
        %someHigh = high %some
        store global %own + 512, %someLow
        store global %own + 768, %someHigh
        jump ^second
      ^second:
        %late = ule 5, %lane
        branch %late, ^fromFive, ^done
      ^fromFive:
        %lowest = first %lane
        store global %own + 1024, %lowest
        jump ^done
      ^done:
        return`,
    );
    expect(run(fit(module, host), [64], 320)).toEqual([
      ...each(128, () => 0x55555555),
      ...each(64, (lane) => lane < 16 ? 0x5555 : 0),
      ...each(64, () => 0),
      ...each(64, (lane) => lane < 5 ? 0 : 5),
    ]);
  });

  test.each([[5, 3, 2], [70, 1, 1], [64, 1, 1], [1, 7, 1]])("threads know their place in %i by %i by %i", (x, y, z) => {
    const body = `%x = threadId x\n%y = threadId y\n%z = threadId z\n%live = threadLive\n%alive: i32 = zext %live
      %a = shl %y, 8\n%b = shl %z, 16\n%c = shl %alive, 24\n%ab = or %a, %b\n%cx = or %c, %x\n%r = or %ab, %cx
      store global %own, %r\nwaveSync\nreturn`;
    const lanes = Math.ceil(x * y * z / 32) * 32;
    const expected = each(lanes, (t) => t % x | (t / x | 0) % y << 8 | t / (x * y) << 16 | +(t < x * y * z) << 24);
    for (const fields of ["padding=32", `padding=32 block=${x},${y},${z}`]) {
      expect(run(fit(withOutput(fields, body), host), [x, y, z], lanes)).toEqual(expected);
    }
  });

  test("the lanes missing from the last wave stay missing", () => {
    const body = "%m = ballot true\n%x = shuffle 1, 31\n%r = xor %m, %x\nstore global %own, %r\nreturn";
    expect(run(fit(withOutput("", body), host), [37])).toEqual(each(37, (t) => t < 32 ? 0xfffffffe : 0x1f));
  });

  describe("a barrier waits for a wave", () => {
    const start = "%mirror = xor %t4, 128\n%wave = lshr %t, 5\n%odd = and %wave, 1\n%mine = add %t, 100";

    test("that comes to another barrier", () => {
      const side = (name: string) =>
        `^${name}:\nstore shared %t4, %mine\nbarrier\n%${name}: i32 = load shared %mirror\njump ^join`;
      const body = `${start}\n%c = eq %odd, 0\nbranch %c, ^a, ^b\n${side("a")}\n${side("b")}
        ^join:\n%r = phi [%a, ^a], [%b, ^b]\n%f = first %r\n%sum = add %r, %f\nstore global %own, %sum\nreturn`;
      const expected = each(128, (t) => 200 + (t ^ 32) + ((t ^ 32) & -32));
      expect(run(fit(withOutput("sharedBytes=512", body), host), [128])).toEqual(expected);
    });

    test.each([0, 1])("that ends instead (wave %i)", (leaver) => {
      const body = `${start}\n%c = eq %odd, ${leaver}\nbranch %c, ^leave, ^wait
        ^wait:\nbarrier\n%r: i32 = load shared %mirror\nstore global %own, %r\nreturn
        ^leave:\nstore shared %t4, %mine\nreturn`;
      const expected = each(64, (t) => t >> 5 === leaver ? 0 : 100 + (t ^ 32));
      expect(run(fit(withOutput("sharedBytes=256", body), host), [64])).toEqual(expected);
    });
  });

  test("a wave that holds a lock goes on while its neighbour spins", () => {
    const body = `%leader = eq %lane, 0\nbranch %leader, ^spin, ^done
      ^spin:\n%held = atomic2 compareExchange shared 0, 1, 0\n%busy = ne %held, 0\nbranch %busy, ^spin, ^inside
      ^inside:\n%n: i32 = load global %p volatile\n%more = add %n, 1\nstore global %p, %more volatile
      store shared 0, 0\njump ^done\n^done:\nreturn`;
    const module = withOutput("sharedBytes=4", `store shared 0, 0\nbarrier\n${body}`);
    expect(run(fit(module, host), [128], 1)).toEqual([4]);
  });

  test.each([8, 32, 64, 128])("random programs keep their results in waves of %i", (waveSize) => {
    for (let i = 0; i < 8; i++) {
      const seed = (host * 1000 + waveSize) * 1000 + i;
      const shape = {
        waveSize,
        block: [2 * waveSize, waveSize + 5, 3][i % 3],
        groups: 1,
        padding: i & 1 ? waveSize : 1,
      };
      expectSameResult(seed, passes, {
        ...shape,
        blocks: 8,
        crossLane: i % 8 < 7,
        host: { ...defaultHost, subgroupSize: host },
      });
    }
  });
});

/** The threads of a random program share nothing after its start, so barriers anywhere leave its result alone. */
const scatterBarriers = definePass({
  name: "scatter-barriers",
  run(fn) {
    for (const block of fn.blocks) if (block.id % 2 === 1) new Builder(fn).atEnd(block).nullary(Op.barrier);
  },
});

test.each([[32, 8], [64, 32], [8, 32], [32, 64], [32, 128], [64, 128]])(
  "waves of %i with barriers in any branch run whole in subgroups of %i",
  (waveSize, subgroupSize) => {
    let regrouped = 0;
    for (let seed = 0; seed < 12; seed++) {
      const shape = { waveSize, block: 2 * waveSize + 3, groups: 1, padding: seed & 1 ? waveSize : 1 };
      const options = { ...shape, crossLane: true, undefinedWord: 0x5bd1e995, host: { ...defaultHost, subgroupSize } };
      const [fn] = expectSameResult(seed, [scatterBarriers, ...passes], options).module.functions;
      if (fn.kernel!.threadsPerLane === 1) continue;
      regrouped++;
      expect(fn.blocks.every((block) => uniformity(fn).wholeWave(block)), `seed ${seed}`).toBe(true);
    }
    expect(regrouped).toBeGreaterThan(3);
  },
);

describeWith(["lavapipe", "spirv-val"], "on a real driver", () => {
  const lavapipe = useLavapipe(8);

  test.each([2, 4, 32])("waves of %i meet at different barriers", async (waveSize) => {
    const side = (name: string) =>
      `^${name}:; store shared %t4, %t; barrier; %${name}: i32 = load shared %mirror; jump ^join`;
    const { module, launch } = smallKernel(
      `%mirror = xor %t4, ${4 * waveSize}; %odd = and %t, ${waveSize}; %c = eq %odd, 0; branch %c, ^a, ^b
      ${side("a")}; ${side("b")}; ^join:; %r = phi [%a, ^a], [%b, ^b]; %f = first %r; store global %own, %f; return`,
      { fields: `waveSize=${waveSize} sharedBytes=256`, block: [64] },
    );
    expect(wordsOf(await lavapipe.run(module, launch), 0)).toEqual(each(64, (t) => (t ^ waveSize) & -waveSize));
  });
});

test("a compare-exchange loop that retries with what it read does not cost a wave its neighbours", () => {
  const body = `jump ^retry\n^retry:\n%old = phi [0, ^entry], [%seen, ^retry]\n%new = add %old, 1
    %seen = atomic2 compareExchange global %p, %new, %old\n%lost = ne %seen, %old\nbranch %lost, ^retry, ^done\n^done:\nreturn`;
  const module = fit(withOutput("", body), 64);
  expect(module.functions[0].kernel!.threadsPerLane).toBe(1);
  expect(run(module, [64], 1)).toEqual([64]);
});

test("a fitted kernel can be stored, and fitted again", () => {
  const body = `%c = ult %t, 40\n%v = any %c\nbranch %v, ^wait, ^on\n^wait:\nbarrier\njump ^on
    ^on:\n%m = ballot %c\n%n = shuffle %t, 3\n%r = add %m, %n\nstore global %own, %r\nreturn`;
  const expected = each(70, (t) => [2, 0xff + 35, 67][t >> 5]);
  for (const [one, other] of [[128, 8], [64, 128], [8, 64], [16, 4]]) {
    const stored = parseModule(print(decodeModule(encodeModule(fit(withOutput("", body), one)))));
    expect(run(fit(stored, other), [70])).toEqual(expected);
  }
});

test("one thread of several in a lane cannot be demoted", () => {
  const module = withOutput("", "%c = ult %lane, 3\ndemote if %c\nwaveSync\nreturn");
  expect(() => fit(module, 8)).toThrow(Refusal);
});
