/** Tracing descriptors, and evaluating what comes of it. */
import { describe, expect, test } from "vitest";
import { digestOf } from "../../../driver/cache/key.ts";
import { withGuest } from "../../../driver/guest.ts";
import { Builder } from "../../../ir/builder.ts";
import { Fn } from "../../../ir/function.ts";
import { evaluatePlan, type Guest, loadFrom } from "../../../ir/graphics/guest.ts";
import { Planner, Tracer } from "../../../ir/graphics/planner.ts";
import { output } from "../../../ir/graphics/ports.ts";
import { stage } from "../../../ir/graphics/stage.ts";
import { kernel } from "../../../ir/kernel.ts";
import { Op } from "../../../ir/ops.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { verify } from "../../../ir/verify.ts";
import { compile, defineFrontend } from "../../../mod.ts";
import { placeResources } from "../../../passes/place_resources.ts";
import { dominance } from "../../../pipeline/invariants/dominance.ts";
import { scalar, scalarValues } from "../../../pipeline/invariants/scalar.ts";
import { wellFormed } from "../../../pipeline/invariants/well_formed.ts";
import { runChecked } from "../../programs.ts";

const lines = (text: string) => text.replaceAll("; ", "\n");
const range = (address: number, ...words: number[]) => ({
  address,
  bytes: new Uint8Array(Uint32Array.from(words).buffer),
});
const table = 0x7_fffffff8, inner = 0x2_00001000;
const guest: Guest = {
  userData: [table % 2 ** 32, 7, 2],
  load: loadFrom([range(table, 11, 22, 0x1000, 2), range(inner, 100, 101, 102, 0xf0000103)]),
};

/** What the value that is stored comes to in `guest`, where `%u0` to `%u2` are its user data. */
function traced(body: string): number | undefined | "untraced" {
  const planner = new Planner(), users = [0, 1, 2].map((i) => `%u${i}: i32 = planned ${planner.userData(i)}`);
  const [fn] =
    parseModule(lines(`kernel @k {; ^entry:; ${users.join("; ")}; %table = pack %u0, %u1; ${body}; return; }`))
      .functions;
  const value = new Tracer(planner).trace(fn.find(Op.store)[0].c);
  if (value === undefined) return "untraced";
  planner.sampler({ words: [value], slot: null, compares: false });
  return evaluatePlan(JSON.parse(JSON.stringify(planner.finish())), guest).samplers[0]?.[0];
}

const reloaded = (offset: number) =>
  `%one: i32 = load constant %table + 4; %t = threadLive; branch %t, ^a, ^b; ^a:
  %other: i32 = load constant %table + ${offset}; jump ^b; ^b:; %x = phi [%one, ^entry], [%other, ^a]`;

describe("a trace follows", () => {
  test.each<[string, string, ReturnType<typeof traced>]>([
    ["a load, across 4 GiB", "%x: i32 = load constant %table + 8", 0x1000],
    [
      "a table of tables, at an index from user data",
      `%next: i64 = load constant %table + 8; %by = shl %u2, 2; %wide: i64 = zext %by; %at = add %next, %wide
      %x: i32 = load constant %at + 4`,
      0xf0000103,
    ],
    ["a signed narrow field", "%byte: i8 = trunc %u0; %x: i32 = sext %byte", 0xfffffff8],
    ["a guard that is false", "%g = eq %u2, 0; %x: i32 = load constant 0 if %g", 0],
    [
      "phis that only pass it round loops",
      `jump ^a; ^a:; %outer = phi [%u2, ^entry], [%x, ^c]; jump ^b; ^b:; %x = phi [%outer, ^a], [%x, ^b]
      %t = threadLive; branch %t, ^b, ^c; ^c:; branch %t, ^a, ^d; ^d:`,
      2,
    ],
    ["a word that is loaded again on one path", reloaded(4), 22],
    ["no choice between two words", reloaded(0), "untraced"],
    ["a load that the guest lacks, to nothing", "%x: i32 = load constant %table + 16", undefined],
    ["no lane's own value", "%l = laneId; %x = add %u0, %l", "untraced"],
    ["no memory that may be written", "%x: i32 = load global %table", "untraced"],
    [
      "no counter",
      "jump ^a; ^a:; %i = phi [%u2, ^entry], [%x, ^a]; %x = add %i, 1; branch true, ^a, ^b; ^b:",
      "untraced",
    ],
  ])("%s", (_, body, expected) => expect(traced(`${body}; store global 0, %x`)).toBe(expected));

  test("a chain of 20,000 steps", () => {
    const steps = Array.from({ length: 20_000 }, (_, i) => `%s${i + 1} = add %s${i}, 1`).join("\n");
    expect(traced(`%s0 = add %u2, 0; ${steps}; store global 0, %s20000`)).toBe(20_002);
  });
});

test("only what the code uses gets a field, and the host fills it", () => {
  const module = parseModule(lines(`kernel @k argumentBytes=4 {; resources {; value 0 userData imm=9; value 1 userData
    value 2 userData imm=1; value 3 pack of=1,2 bits=64; value 4 load of=3 imm=4; buffer 0 address=3 bytes=4; }
    %unused: i32 = planned 0; %x: i32 = planned 4; %y: i32 = planned 4; %p = bufferAddress 0; %n = bufferBytes 0
    store global %p, %x; store global %p + 4, %y; store global %p + 8, %n; return; }`));
  runChecked(module, [placeResources]);
  const { resources, argumentBytes } = module.functions[0].kernel!, block = new Uint8Array(argumentBytes);
  expect(resources!.values.map(({ op }) => op)).toEqual(["userData", "userData", "pack", "load"]);
  const evaluated = evaluatePlan(resources!, guest);
  expect(evaluated.buffers).toEqual([{ words: [], address: table, bytes: 22 }]);
  evaluated.fill(block, [{ address: 0x1234_00000040n, bytes: 24 }]);
  expect([...new Uint32Array(block.buffer)]).toEqual([0, 0, 0x40, 0x1234, 24, 22]);
});

describe("what a compile reads of the guest", () => {
  /** Writes the top four bits of the word that user data points at. */
  const asking = defineFrontend({
    name: "asking",
    establishes: [wellFormed, dominance, scalarValues, scalar],
    recognizes: () => true,
    open: (source) => ({
      kernels: ["main"],
      load() {
        const planner = new Planner(source.guest), fn = new Fn("main"), b = new Builder(fn).atEnd(fn.addBlock());
        const word = planner.load(planner.apply(Op.pack, 64, planner.userData(0), planner.constant(0)));
        output(b, fn.true, 0, b.i32(planner.assume(planner.userData(5)) ?? planner.assume(word, 0xf0000000)!));
        b.return();
        fn.kernel = kernel({ stage: stage("vertex"), resources: planner.finish() });
        return { functions: [fn], data: null, origins: () => null };
      },
    }),
  });
  const options = { plugins: [asking], from: "asking" }, source = { name: "s", bytes: new Uint8Array(4) };
  const guestWith = (address: number, word: number): Guest => ({
    userData: [address],
    load: loadFrom([range(address, word)]),
  });
  const [first, moved, other] = [guestWith(64, 0x90000001), guestWith(4096, 0x90000777), guestWith(64, 0xa0000001)];

  test("is in the key, and nothing else of the guest is", () => {
    const [a, b, c] = [first, moved, other].map((each) => digestOf(withGuest(source, each, options)));
    expect(a).toBe(b);
    expect(a).not.toBe(c);
  });

  test("gives the code that the guest itself would, and the plan says in which guests that is right", () => {
    const [direct] = compile({ ...source, guest: first }, options),
      [replayed] = compile(withGuest(source, first, options), options);
    expect(direct.ok).toBe(true);
    expect(replayed).toEqual(direct);
    expect([first, moved, other, {}].map((each) => evaluatePlan(direct.reflection.resources, each).holds))
      .toEqual([true, true, false, false]);
  });
});

test.each([
  ["", "%x = input 0.x flat", /only a vertex or fragment stage has input/],
  ["stage=vertex", "%x = input 0.x linear", /cannot be linear/],
  ["stage=vertex", "%x: f32 = sample x=0.0 y=0.0", /only a fragment stage has sample/],
  ["stage=vertex", "setBuiltIn depth 0.0", /only a fragment stage has depth/],
  ["stage=vertex", "%x = threadIndex", /no workgroup/],
  ["stage=vertex sharedBytes=4", "", /no workgroup/],
  ["stage=fragment", "output 8.x 0.0", /8 targets/],
  ["stage=fragment", "%x: f32 = builtIn frontFacing", /frontFacing is i1/],
  ["", "%x: f32 = sampleAt x=0.0 level=0.0", /takes 2 values for `at`, not 1/],
  ["", "%x: f32 = sampleAt x=0.0 z=0.0 level=0.0", /skip an axis/],
  ["", "%x: f32 = sampleAt x=0.0 y=0.0", /takes 2 values for `dx`, not 0/],
  ["", "%x: f32 = sampleAt x=0.0 y=0.0 level=0.0 compare=0.0", /takes 0 values for `compare`/],
  ["", "%x: f32 = fetch x=0.0 y=0.0 level=0", /`at` of fetch must be i32/],
  ["", "%x: i32 = fetch x=0 y=0 level=0", /must be f32/],
  ["", "%x: f32 = gather sampler=1 x=0.0 y=0.0", /no sampler 1/],
  ["", "imageStore x=0 y=0 r=0.0 g=0.0 b=0.0 a=0.0", /does not work on a sampled 2d image/],
  ["", "%x: i32 = planned 0", /no value 0/],
])("the verifier refuses, in a kernel with `%s`: %s", (fields, line, message) => {
  const module = parseModule(
    lines(`kernel @k ${fields} {; resources {; image 0 2d float sampled; sampler 0; }; ${line}; return; }`),
  );
  expect(verify(module.functions[0], module).map((each) => each.message)).toEqual([expect.stringMatching(message)]);
});
