import { describe, expect, test } from "vitest";
import { fullPipeline, optimizingPipeline } from "../../driver/default_passes.ts";
import { interpret } from "../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../executors/launch.ts";
import { Op } from "../../ir/ops.ts";
import { parseModule } from "../../ir/text/mod.ts";
import { compile } from "../../mod.ts";
import { ballotCse } from "../../passes/ballot_cse.ts";
import { defaultHost } from "../../pipeline/host.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { assemble } from "../frontends/gcn/assemble.ts";
import { describeWith } from "../judges.ts";
import { runChecked } from "../programs.ts";
import { disassemble, wordsOf } from "../vulkan.ts";
import { textAfter } from "./rewriting.ts";

/** A kernel with the predicate `%p`, the divergent condition `%low`, the uniform one `%even`, and a first ballot. */
const kernel = (body: string, rest = "") =>
  `kernel @k {
    argument buffer
  ^entry:
    %lane = laneId
    %bit = and %lane, 1
    %p = eq %bit, 0
    %low = ult %lane, 16
    %group = groupId x
    %even = eq %group, 0
    %first = ballot %p
    ${body}
    return
  }
  ${rest}`;

const ballotsAfter = (body: string, rest = "") => textAfter([ballotCse], kernel(body, rest)).match(/ballot/g)!.length;

describe("ballots that the same lanes take are merged", () => {
  test.each(Object.entries({
    "in one block": "%a = ballot %p",
    "after a jump": "jump ^next\n^next:\n%a = ballot %p",
    "inside a uniform branch": "branch %even, ^then, ^join\n^then:\n%a = ballot %p\njump ^join\n^join:",
    "after a divergent branch has joined": "branch %low, ^then, ^join\n^then:\njump ^join\n^join:\n%a = ballot %p",
    "in a uniform loop": "jump ^loop\n^loop:\n%a = ballot %p\nbranch %even, ^loop, ^done\n^done:",
    "after a divergent loop": "jump ^loop\n^loop:\nbranch %low, ^loop, ^done\n^done:\n%a = ballot %p",
  }))("%s", (_, body) => expect(ballotsAfter(body)).toBe(1));

  test("within one side of a divergent branch", () => {
    const inner = "%a = ballot %p\nbranch %p, ^inner, ^met\n^inner:\njump ^met\n^met:\n%b = ballot %p";
    expect(ballotsAfter(`branch %low, ^then, ^join\n^then:\n${inner}\njump ^join\n^join:`)).toBe(2);
  });
});

describe("ballots are kept across a change of lanes", () => {
  test.each(Object.entries({
    "a divergent branch": "branch %low, ^then, ^join\n^then:\n%a = ballot %p\njump ^join\n^join:",
    "an early return": "branch %low, ^out, ^on\n^out:\nreturn\n^on:\n%a = ballot %p",
    "a divergent loop": "jump ^loop\n^loop:\n%a = ballot %p\nbranch %low, ^loop, ^done\n^done:",
    "a demote": "demote if %low\n%a = ballot %p",
    "a demote in a branch": "branch %even, ^then, ^join\n^then:\ndemote if %low\njump ^join\n^join:\n%a = ballot %p",
    "a call": "call @f()\n%a = ballot %p",
  }))("%s", (_, body) => expect(ballotsAfter(body, "function @f() {\nreturn\n}")).toBe(2));

  test("a `continue`, though the later block post-dominates the earlier", () => {
    const loop = "%a = ballot %p\nbranch %low, ^again, ^rest\n^again:\njump ^loop\n^rest:\n%b = ballot %p";
    expect(ballotsAfter(`jump ^loop\n^loop:\n${loop}\nbranch %p, ^loop, ^done\n^done:`)).toBe(3);
  });

  test("O1: the same ballot, and a first-lane read, inside a branch", () => {
    const module = parseModule(`kernel @k waveSize=64 {
      argument buffer
    ^entry:
      %args = arguments
      %out: i64 = load constant %args
      %lane = laneId
      %bit = and %lane, 1
      %even = eq %bit, 0
      %all = ballot %even
      store global %out, %all
      %lowest = first %lane
      store global %out + 20, %lowest
      %low = ult %lane, 16
      branch %low, ^low, ^join
    ^low:
      %some = ballot %even
      store global %out + 8, %some
      jump ^join
    ^join:
      %late = ule 5, %lane
      branch %late, ^late, ^end
    ^late:
      %leader = first %lane
      store global %out + 16, %leader
      jump ^end
    ^end:
      return
    }`);
    runChecked(module, optimizingPipeline);
    const launch = decodeLaunch({ grid: [1], block: [64], args: [{ type: "u32[]", length: 6, fill: 9 }] });
    expect(wordsOf(interpret(module, launch), 0)).toEqual([0x55555555, 0x55555555, 0x5555, 0, 5, 0]);
  });
});

describe("163 ballots of one predicate in three blocks", () => {
  const run = (from: number, to: number) =>
    Array.from(
      { length: to - from },
      (_, i) => `%b${from + i} = ballot %p\nstore global %out + ${(from + i) * 4}, %b${from + i}`,
    ).join("\n");
  const text = kernel(`%args = arguments\n%out: i64 = load constant %args\n${run(0, 55)}\njump ^second\n^second:
    ${run(55, 110)}\nbranch %low, ^third, ^end\n^third:\n${run(110, 163)}\njump ^end\n^end:`);

  test("break the invariant at each repeat", () => {
    const module = parseModule(text);
    expect(uniqueBallots.check(module.functions[0], { module, host: defaultHost, warn() {} })).toHaveLength(164 - 3);
  });

  test("leave as one for each set of lanes", () => {
    expect(textAfter([ballotCse], text).match(/ballot/g)).toHaveLength(2);
  });

  test.each([4, 16, 32, 64, 128])("stay unique once blocks are merged and waves fitted to %i", (subgroupSize) => {
    const module = parseModule(text);
    runChecked(module, fullPipeline, { ...defaultHost, subgroupSize });
    let ballots = 0;
    module.functions[0].forEach((inst) => ballots += +(inst.op === Op.ballot));
    expect(ballots).toBeLessThanOrEqual(2 * Math.ceil(32 / subgroupSize));
  });

  describeWith(["llvm-mc-22", "spirv-dis"], "from machine code", () => {
    const compares = (count: number) => "v_cmp_gt_u32 s10, 7, v0\nv_add_nc_u32 v1, s10, v1\n".repeat(count);
    const body = `s_load_dwordx2 s[0:1], s[4:5], 0\nv_mov_b32 v1, 0\n${
      compares(55)
    }s_cmp_eq_u32 s6, 1\ns_cbranch_scc1 skip
      ${compares(55)}skip:\n${compares(53)}v_lshlrev_b32 v0, 2, v0\nglobal_store_dword v0, v1, s[0:1]`;

    test.each([[32, 32], [32, 64], [32, 8]] as const)("wave %i on %i lanes", (waveSize, subgroupSize) => {
      const [result] = compile(assemble(body, { waveSize }), { to: "spirv", subgroupSize });
      if (!result.ok) throw result.error;
      const predicates = disassemble(result.code as Uint8Array).match(/OpGroupNonUniformBallot .*/g)!;
      expect(predicates).toHaveLength(Math.ceil(waveSize / subgroupSize));
      expect(new Set(predicates).size).toBe(predicates.length);
    });
  });
});
