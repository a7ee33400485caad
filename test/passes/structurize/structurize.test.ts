import { describe, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { loops } from "../../../ir/analyses/loops.ts";
import { structure } from "../../../ir/analyses/structure.ts";
import { uniformity } from "../../../ir/analyses/uniformity.ts";
import type { Fn } from "../../../ir/function.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { structurize } from "../../../passes/structurize/mod.ts";
import { type Setting, smallKernel } from "../../executors/interpreter/kernels.ts";
import { functionOf, randomGraph } from "../../ir/analyses/graphs.ts";
import { describeWith } from "../../judges.ts";
import { expectSameResult, type RandomProgram, randomProgram, runChecked } from "../../programs.ts";
import { useLavapipe, wordsOf } from "../../vulkan.ts";
import { expectRewrite } from "../rewriting.ts";
import { kernelOf, shapes } from "./shapes.ts";

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);
const lines = (text: string) => text.replaceAll("; ", "\n");
const overFlags = (body: string) => lines(`function @f(%p: i1, %q: i1) {; ^a:; ${body}; }`);

function count(fn: Fn, counts: (op: OpInfo) => boolean): number {
  let total = 0;
  fn.forEach((inst) => total += +counts(inst.op));
  return total;
}

/** The first buffer after the pass, with undefined values that would show. */
function resultAfter({ module, launch }: RandomProgram): number[] {
  runChecked(module, [structurize]);
  return wordsOf(interpret(module, launch, { undefinedWord: -1 }), 0);
}

describe("a graph that nearly nests comes out naturally", () => {
  test("one that is structured stays as it is", () => {
    expectRewrite(
      structurize,
      overFlags("branch %p, ^b, ^d; ^b:; jump ^l; ^l:; branch %q, ^l, ^c; ^c:; jump ^d; ^d:; return"),
    );
  });

  test("a shared join is split", () => {
    expectRewrite(
      structurize,
      overFlags("branch %p, ^b, ^d; ^b:; branch %q, ^c, ^d; ^c:; barrier; jump ^d; ^d:; return"),
      overFlags("branch %p, ^b, ^d; ^b:; branch %q, ^c, ^j; ^c:; barrier; jump ^j; ^j:; jump ^d; ^d:; return"),
    );
  });

  test("a loop that is left in the middle tests its condition again at the latch", () => {
    expectRewrite(
      structurize,
      overFlags("jump ^h; ^h:; branch %p, ^b, ^x; ^b:; barrier; jump ^h; ^x:; return"),
      overFlags("jump ^h; ^h:; branch %p, ^b, ^l; ^b:; barrier; jump ^l; ^l:; branch %p, ^h, ^x; ^x:; return"),
    );
  });

  test("returns become the sides of an if", () => {
    expectRewrite(
      structurize,
      lines("function @f(%p: i1) -> i32 {; ^a:; branch %p, ^b, ^c; ^b:; return 1; ^c:; return 2; }"),
      lines(`function @f(%p: i1) -> i32 {; ^a:; branch %p, ^b, ^c; ^b:; jump ^d; ^c:; jump ^d
        ^d:; %r = phi [1, ^b], [2, ^c]; return %r; }`),
    );
  });

  test("a short-circuit condition takes one flag", () => {
    expectRewrite(
      structurize,
      overFlags("branch %p, ^b, ^c; ^b:; branch %q, ^c, ^d; ^c:; barrier; jump ^d; ^d:; return"),
      overFlags(`branch %p, ^b, ^j; ^b:; jump ^j; ^j:; %go: i1 = phi [%q, ^b], [true, ^a]; branch %go, ^c, ^d
        ^c:; barrier; jump ^d; ^d:; return`),
    );
  });

  test("an endless loop gets an exit that is never taken, and unreachable blocks go", () => {
    expectRewrite(
      structurize,
      overFlags("jump ^h; ^h:; barrier; jump ^h; ^lost:; barrier; jump ^h"),
      overFlags("jump ^h; ^h:; barrier; branch true, ^h, ^x; ^x:; return"),
    );
  });
});

const faults: [string, string, Setting, number[]][] = [
  [
    "C1: a loop with two entries",
    `%atA = eq %t, 0; branch %atA, ^a, ^b
    ^a:; %x = phi [1, ^entry], [%doubled, ^b]; %sum = add %x, 3; jump ^b
    ^b:; %y = phi [1, ^entry], [%sum, ^a]; %doubled = mul %y, 2; %more = ult %doubled, 20; branch %more, ^a, ^done
    ^done:; store global %own, %doubled; return`,
    { block: [2] },
    [22, 26],
  ],
  [
    "C2: phis that swap, read after their loop",
    `jump ^loop
    ^loop:; %a = phi [1, ^entry], [%b, ^back]; %b = phi [2, ^entry], [%a, ^back]; %i = phi [1, ^entry], [%next, ^back]
    %more = ult %i, 2; branch %more, ^back, ^done
    ^back:; %next = add %i, 1; jump ^loop
    ^done:; store global %p, %a; store global %p + 4, %b; store global %p + 8, %i; return`,
    { block: [1], bytes: 12 },
    [2, 1, 2],
  ],
  [
    "V1: an atomic under two ifs that end at one block",
    `%inside = ult %t, 3; branch %inside, ^b, ^done
    ^b:; %later = ne %t, 0; branch %later, ^c, ^done
    ^c:; %old = atomic add global %p, %t; jump ^done
    ^done:; return`,
    { bytes: 4 },
    [3],
  ],
];

test.each(faults)("%s", (_name, body, setting, words) => {
  const program = smallKernel(body, setting);
  expect(wordsOf(interpret(program.module, program.launch), 0)).toEqual(words);
  expect(resultAfter(program)).toEqual(words);
});

describeWith(["lavapipe", "spirv-val"], "on lavapipe", () => {
  const host = useLavapipe(8);

  test.each(faults)("%s", async (_name, body, setting, words) => {
    const { module, launch } = smallKernel(body, setting);
    expect(wordsOf(await host.run(module, launch), 0)).toEqual(words);
  });

  test.each(["nested ifs", "early returns", "two-way chain"] as const)("%s, 100 deep", async (name) => {
    const { module, launch } = kernelOf(shapes[name](100)), before = wordsOf(interpret(module, launch), 0);
    expect(wordsOf(await host.run(module, launch), 0)).toEqual(before);
  });
});

test("random graphs keep their result, and the lanes that meet", () => {
  const small = { crossLane: true, statements: 2, waveSize: 8, block: 12, groups: 1, undefinedWord: -1 };
  for (const seed of seeds(300)) {
    const blocks = [6, 14, 40, 120][seed % 4], irreducible = seed % 7 < 4;
    expectSameResult(seed, [structurize], {
      ...small,
      blocks,
      irreducible,
      deadCode: seed % 3 === 0,
      endlessLoop: seed % 5 === 0,
    });
  }
});

test("so do graphs with no rule at all, in which a lane is demoted if it wanders too long", () => {
  for (const seed of seeds(300)) {
    const graph = randomGraph(seed), irreducible = loops(functionOf(graph)).all.some((loop) => loop.irreducible);
    const blocks = graph.map(([first, second], i) => {
      const end = first === undefined
        ? "return"
        : second === undefined
        ? `jump ^b${first}`
        : `branch %c${i}, ^b${first}, ^b${second}`;
      return `^b${i}:; %old${i}: i32 = load global %own; %met${i} = ${irreducible ? "laneId" : "ballot true"}
        %here${i} = add %t, ${i + 1}; %x${i} = add %old${i}, %here${i}; %y${i} = xor %x${i}, %met${i}
        %new${i} = mul %y${i}, 0x9e3779b1; store global %own, %new${i}; %c${i} = slt %new${i}, 0
        %steps${i} = atomic add shared %t4, 1; %tired${i} = eq %steps${i}, 30; demote if %tired${i}; ${end}`;
    });
    const program = smallKernel(`jump ^b0; ${blocks.join("; ")}`, { fields: "sharedBytes=32", block: [8] });
    const before = wordsOf(interpret(program.module, program.launch), 0);
    expect(resultAfter(program), `seed ${seed}`).toEqual(before);
  }
});

test("uniform flow stays uniform", () => {
  const divergent = (fn: Fn) => fn.blocks.some((block) => uniformity(fn).isDivergent(block));
  for (const seed of seeds(100)) {
    const { module } = randomProgram(seed, { divergence: 0, statements: 1, blocks: 30 }), [fn] = module.functions;
    expect(divergent(fn)).toBe(false);
    runChecked(module, [structurize]);
    expect(divergent(fn), `seed ${seed}`).toBe(false);
  }
});

describe.each(Object.entries(shapes))("%s", (name, shape) => {
  test("keeps its result, copies nothing, stays shallow and grows by a small factor", () => {
    const program = kernelOf(shape(400), { values: 2 }), [fn] = program.module.functions;
    const before = wordsOf(interpret(program.module, program.launch), 0);
    const size = count(fn, () => true), products = count(fn, (op) => op === Op.mul);
    expect(resultAfter(program)).toEqual(before);
    expect(count(fn, (op) => op === Op.mul)).toBe(products);
    expect(Math.max(...structure(fn).depth)).toBeLessThanOrEqual(40);
    expect(count(fn, () => true)).toBeLessThan(size * 4);
  });

  // Nothing may count on which lanes meet in an irreducible loop.
  if (name === "gotos" || name === "two-way chain") return;
  test("keeps the lanes that meet", () => {
    const program = kernelOf(shape(60), { ballots: true }),
      before = wordsOf(interpret(program.module, program.launch), 0);
    expect(resultAfter(program)).toEqual(before);
  });
});

test("loops that must all stay have a limit of depth", () => {
  const { module } = kernelOf(shapes["continues to every level"](300), { ballots: true });
  expect(() => runChecked(module, [structurize])).toThrow("nested more than 256 deep");
});
