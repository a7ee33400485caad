/** Stages on hosts whose subgroups are not the guest's waves. */
import process from "node:process";
import { describe, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { parseModule, printModule } from "../../../ir/text/mod.ts";
import { compile } from "../../../mod.ts";
import { fullPipeline } from "../../../driver/default_passes.ts";
import { dce } from "../../../passes/dce.ts";
import { narrowWave } from "../../../passes/fit_wave/narrow.ts";
import { fold } from "../../../passes/fold/mod.ts";
import { unmask } from "../../../passes/unmask/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { runChecked } from "../../programs.ts";
import { Random } from "../../random.ts";
import { textAfter } from "../rewriting.ts";

const lines = (text: string) => text.replaceAll("; ", "\n");

/** A stage of wave 64 that is given `%t`, its thread's number, and `%own`, the address of a word for it. */
function stage(kind: string, body: string, fields = "padding=64") {
  const thread = kind === "vertex" ? "%t: i32 = builtIn vertexIndex" : `%fx: f32 = builtIn fragCoord.x
    %fy: f32 = builtIn fragCoord.y; %px: i32 = ftou %fx; %py: i32 = ftou %fy; %row = shl %py, 1; %column = and %px, 1
    %even = and %px, -2; %quad = shl %even, 1; %place = or %row, %column; %t = or %quad, %place`;
  return lines(`kernel @k waveSize=64 stage=${kind} ${fields} {; argument buffer; ^entry:; %args = arguments
    %p: i64 = load constant %args; %lane = laneId; ${thread}
    %t4 = shl %t, 2; %offset: i64 = zext %t4; %own = add %p, %offset; ${body}; }`);
}

const launch = decodeLaunch({ grid: [1], block: [64], args: [{ type: "u32[]", length: 256 }] });
const wordsOf = (module, count = 64) => [...new Uint32Array(interpret(module, launch).get(0)!.buffer, 0, count)];

/** Masked code, as AMD's compilers write it. What it computes does not depend on which quads share a wave. */
function maskedProgram(random: Random, kind: string): string {
  const out: string[] = [];
  let count = 0, block = "entry";
  const make = (text: string) => (out.push(`%v${count} = ${text}`), `%v${count++}`);
  const label = (name: string) => out.push(`^${block = name}:`);
  const condition = (x: string) =>
    make(`ne ${make(`and ${make(`lshr ${x}, ${random.below(6)}`)}, ${1 + random.below(3)}`)}, 0`);

  function other(x: string, mask: string): string {
    if (kind === "vertex" || random.chance(0.5)) {
      return make(`add ${make(`mul ${x}, ${2 * random.below(50) + 1}`)}, %t`);
    }
    if (random.chance(0.3)) return make(`add ${x}, ${make(`quadBallot ${make(`and ${mask}, ${condition(x)}`)}`)}`);
    const table = random.chance(0.3) ? x : make(`lshr ${random.below(256)}, ${make(`shl ${make("and %lane, 3")}, 1`)}`);
    return make(`add ${make(`shuffle ${x}, ${make(`or ${make("and %lane, -4")}, ${make(`and ${table}, 3`)}`)}`)}, 1`);
  }

  function region(x: string, mask: string, depth: number): string {
    if (random.chance(0.3)) return statements(x, mask, depth);
    const n = count++, from = block;
    out.push(`branch ${make(`any ${mask}`)}, ^then${n}, ^join${n}`);
    label(`then${n}`);
    const y = statements(x, mask, depth), end = block;
    out.push(`jump ^join${n}`);
    label(`join${n}`);
    return make(`phi [${x}, ^${from}], [${y}, ^${end}]`);
  }

  function statements(x: string, mask: string, depth: number): string {
    for (let left = 1 + random.below(3); left > 0; left--) {
      const choice = depth === 0 ? 0 : random.below(4), n = count++, from = block;
      if (random.chance(0.2)) out.push(`store global %own + ${256 * (1 + random.below(3))}, ${x} if ${mask}`);
      if (choice === 0) x = make(`select ${mask}, ${other(x, mask)}, ${x}`);
      else if (choice < 3) {
        const taken = condition(x);
        x = region(x, make(`and ${mask}, ${taken}`), depth - 1);
        if (choice === 2) x = region(x, make(`and ${mask}, ${make(`not ${taken}`)}`), depth - 1);
      } else {
        // A waterfall: each trip serves the lanes that agree with the first one left.
        const key = make(`and ${x}, 3`);
        out.push(`jump ^loop${n}`);
        label(`loop${n}`);
        const at = out.push("", "") - 2, todo = `%todo${n}`, old = `%old${n}`;
        const lowest = make(`ctz ${make(`ballot ${todo}`)}`), picked = make(`shuffle ${key}, ${lowest}`);
        const served = make(`and ${todo}, ${make(`eq ${key}, ${picked}`)}`);
        const y = make(`select ${served}, ${make(`add ${old}, ${make(`mul ${picked}, 77`)}`)}, ${old}`);
        const rest = make(`xor ${todo}, ${served}`);
        out[at] = `${todo} = phi [${mask}, ^${from}], [${rest}, ^loop${n}]`;
        out[at + 1] = `${old} = phi [${x}, ^${from}], [${y}, ^loop${n}]`;
        out.push(`branch ${make(`any ${rest}`)}, ^loop${n}, ^done${n}`);
        label(`done${n}`);
        x = y;
      }
    }
    return x;
  }

  const kept = condition("%t"),
    result = statements(
      make(`mul %t, ${2 * random.below(9999) + 1}`),
      make(`and ${make("threadLive")}, ${random.chance(0.5) ? kept : "true"}`),
      3,
    );
  return stage(kind, `${out.join("\n")}; store global %own, ${result} if ${kept}; return`);
}

test.each(["vertex", "fragment"])("random masked %s stages give the same on any host, with no wave op left", (kind) => {
  for (let seed = 0; seed < (process.env.CROSSLANE_THOROUGH ? 400 : 12); seed++) {
    const text = maskedProgram(new Random(seed), kind), module = parseModule(text);
    runChecked(module, fullPipeline, { ...defaultHost, subgroupSize: [4, 8, 32, 128][seed & 3] }, `seed ${seed}`);
    expect(wordsOf(module, 256), `seed ${seed}`).toEqual(wordsOf(parseModule(text), 256));
    module.functions[0].forEach(({ op }) => expect(op.name).not.toMatch(/^(any|ballot|first|shuffle|laneId)$/));
    expect(module.functions[0].kernel).toMatchObject({ padding: 1, threadsPerLane: 1 });
  }
});

test("votes in a quad that has parted see only the lanes that are there", () => {
  const body =
    `%odd: i1 = trunc %t; branch %odd, ^odd, ^end; ^odd:; %low = ult %place, 2; %b = ballot %low; %w: i32 = trunc %b
    %f = first %place; %high = shl %f, 4; %r = or %w, %high; store global %own, %r; jump ^end; ^end:; return`;
  const module = parseModule(stage("fragment", body, ""));
  runChecked(module, fullPipeline, { ...defaultHost, subgroupSize: 16 });
  expect(wordsOf(module)).toEqual(Array.from({ length: 64 }, (_, t) => t & 1 ? 0x12 : 0));
});

test("the interpreter takes derivatives, and stops where a launch has nothing to give", () => {
  const slope = (kind: string) =>
    wordsOf(parseModule(stage(
      "fragment",
      `%area = fmul %fx, %fy; %d = derivative ${kind} %area; %twice = fadd %d, %d; %r: i32 = ftou %twice
      store global %own, %r; return`,
    ))).slice(4, 8);
  expect(["x fine", "x coarse", "y fine", "y coarse"].map(slope))
    .toEqual([[1, 1, 3, 3], [1, 1, 1, 1], [5, 7, 5, 7], [5, 5, 5, 5]]);
  expect(() => wordsOf(parseModule(stage("vertex", "%x = input 0.x flat; return"))))
    .toThrow(/cannot run this `input`: a launch has no attributes/);
});

describe("a read of a fixed lane outside the quad", () => {
  const far = (fields: string) => {
    const body = "%far = xor %lane, 16; %x = shuffle %t, %far; store global %own, %x; return";
    return compile(new TextEncoder().encode(stage("fragment", body, fields)))[0];
  };

  test("is a located error where the code may count on empty lanes", () => {
    const result = far("padding=64");
    expect(!result.ok && result.error.message).toMatch(/outside its own quad[^]*%x = shuffle %t, %far/);
  });

  test("is a warning elsewhere", () => {
    expect(far("")).toMatchObject({ ok: true, warnings: [{ title: expect.stringMatching(/outside its own quad/) }] });
  });
});

describe("whole-quad mode", () => {
  const plan = "resources {; image 0 2d float sampled; sampler 0; }";
  /** As ACO writes `if (c) discard; rest`: the wave ends early once no fragment is left. */
  const killing = (rest: string) =>
    lines(`kernel @k waveSize=64 padding=64 stage=fragment {; ${plan}; ^entry:; %h: i1 = builtIn helper; %exact = not %h
      %quad = quadBallot %exact; %whole = ne %quad, 0; %u = input 0.x perspective; %v = select %whole, %u, undef
      %c = flt 0.5, %v; %live = and %exact, %c; %some = any %live; branch %some, ^on, ^gone
      ^on:; ${rest}; %dead = not %live; discard if %dead; output 0.x %r; return
      ^gone:; discard; return; }`);
  const after = (text: string) => textAfter([narrowWave, dce, unmask, fold, dce], text);

  test("costs nothing, and a discard is an ordinary branch, if no later code needs the quad", () => {
    expect(after(killing("%r = fmul %v, 2.0"))).not.toMatch(/any|ballot|select/i);
  });

  test.each(Object.entries({
    "a sample": "%r: f32 = sample x=%v y=%v",
    "a derivative": "%r = derivative x fine %v",
    "a store by every lane": "%r = fmul %v, 2.0; store global 0, 1",
  }))("keeps the vote before %s", (_, rest) => expect(after(killing(rest))).toMatch(/= any/));

  test("leaves no vote in a loop whose counter is in a vector register", () => {
    const module = parseModule(
      lines(`kernel @k waveSize=64 padding=64 stage=fragment {; ^entry:; %h: i1 = builtIn helper
      %exact = not %h; %u = input 0.x linear; %start = select %exact, 1.0, %u; jump ^loop
      ^loop:; %old = phi [%start, ^entry], [%new, ^loop]; %half = fmul %old, 0.5; %new = select %exact, %half, %old
      %more = flt 0.1, %half; %vcc = and %exact, %more; %v = any %vcc; branch %v, ^loop, ^done; ^done:; output 0.x %new; return; }`),
    );
    runChecked(module, fullPipeline);
    expect(printModule(module)).not.toMatch(/quad|helper|input/);
  });

  test("keeps the vote if the idle lane would not be discarded", () => {
    expect(after(killing("%r = fmul %v, 2.0").replace("discard if %dead", ""))).toMatch(/= any/);
  });

  test("keeps a quad together round a sample in a masked region, and not round one at a given level", () => {
    const region = (read: string) =>
      after(lines(`kernel @k waveSize=64 padding=64 stage=fragment {; ${plan}; ^entry:; %u = input 0.x perspective
        %m = flt 0.5, %u; %v = any %m; branch %v, ^then, ^join; ^then:; %s: f32 = ${read}; %x = select %m, %s, %u; jump ^join
        ^join:; %r = phi [%u, ^entry], [%x, ^then]; output 0.x %r; return; }`));
    expect(region("sample x=%u y=%u")).toMatch(/= any/);
    expect(region("sampleAt x=%u y=%u level=1.0")).not.toMatch(/= any|select/);
  });
});

test("the LLVM back end refuses a stage at its first graphics op", () => {
  const text = lines("kernel @k stage=fragment {; %x = input 0.x flat; output 0.x %x; return; }");
  const [result] = compile(new TextEncoder().encode(text), { to: "llvm" });
  expect(!result.ok && result.error.message).toMatch(/has no fragment stages[^]*%x = input/);
});
