import { describe, expect, test } from "vitest";
import { dce } from "../../passes/dce.ts";
import { narrowWave } from "../../passes/fit_wave/narrow.ts";
import { fold } from "../../passes/fold/mod.ts";
import { resolveInputs } from "../../passes/resolve_inputs.ts";
import { textAfter } from "./rewriting.ts";

const stage = (body: string) => `kernel @k stage=fragment {\n${body.replaceAll("; ", "\n")}\nreturn\n}`;
const resolved = (body: string) => textAfter([narrowWave, fold, resolveInputs, dce], stage(body));
const expectSame = (before: string, after: string) =>
  expect(resolved(before)).toBe(textAfter([narrowWave], stage(after)));

const weights = (mode: string, name = "") => `%i${name} = barycentric i ${mode}; %j${name} = barycentric j ${mode}`;
const byHand = (i = "%i", j = "%j") =>
  `%p0 = parameter 2.y p0; %p10 = parameter 2.y p10; %p20 = parameter 2.y p20
  %t = fma %p10, ${i}, %p0; %v = fma %p20, ${j}, %t; output 0.x %v`;

test.each(["perspective", "perspective.centroid", "linear.sample"])("the two steps are an input: %s", (mode) => {
  expectSame(`${weights(mode)}; ${byHand()}`, `%v = input 2.y ${mode}; output 0.x %v`);
});

test("the provoking vertex's value is a flat input", () => {
  expectSame("%v = parameter 3.w p0; output 0.x %v", "%v = input 3.w flat; output 0.x %v");
});

test("a step with no slope adds nothing", () => {
  const flat = "%u = input 1.x flat";
  expectSame(`${weights("linear")}; ${flat}; %v = fma 0.0, %j, %u; output 0.x %v`, `${flat}; output 0.x %u`);
});

test("parameters that are spread over a quad need no quad op", () => {
  const from = (lane: number) => `%b${lane} = quadBroadcast ${lane} %bits; %f${lane}: f32 = bitcast %b${lane}`;
  expectSame(
    `${weights("linear")}; %q = parameter 1.x quad; %bits: i32 = bitcast %q; ${[0, 1, 2].map(from).join("; ")}
    %t = fma %f1, %i, %f0; %v = fma %f2, %j, %t; output 0.x %v`,
    "%v = input 1.x linear; output 0.x %v",
  );
});

test("a choice of weights is a choice of inputs", () => {
  const chosen = `${weights("perspective")}; ${weights("perspective.centroid", "c")}; %c: i1 = builtIn frontFacing
    %si = select %c, %i, %ic; %sj = select %c, %j, %jc`;
  expectSame(
    `${chosen}; ${byHand("%si", "%sj")}`,
    `%c: i1 = builtIn frontFacing; %a = input 2.y perspective; %b = input 2.y perspective.centroid
    %v = select %c, %a, %b; output 0.x %v`,
  );
});

const moved = (x: string, by: string) => `%d${x} = derivative x coarse %${x}; %m${x} = fma %d${x}, ${by}, %${x}`;

test("weights that are moved alike move the input", () => {
  const text = resolved(`${weights("linear")}; ${moved("i", "0.25")}; ${moved("j", "0.25")}; ${byHand("%mi", "%mj")}`);
  expect(text).toMatch(/input 2.y linear[^]*derivative x coarse[^]*fma %\d+, 0.25/);
  expect(text).not.toMatch(/barycentric|parameter/);
});

test.each(Object.entries({
  "weights that are moved differently": `${moved("i", "0.25")}; ${moved("j", "0.5")}; ${byHand("%mi", "%mj")}`,
  "weights that are scaled": `%si = fmul %i, 2.0; %sj = fmul %j, 2.0; ${byHand("%si", "%sj")}`,
  "a sum of weights": `%si = fadd %i, %i; %sj = fadd %j, %j; ${byHand("%si", "%sj")}`,
  "swapped weights": byHand("%j", "%i"),
  "a location that is also read flat": `${byHand()}; %f = parameter 2.x p0; output 0.y %f`,
}))("%s stay by hand", (_, body) => {
  const text = resolved(`${weights("linear")}; ${body}`);
  expect(text).toMatch(/parameter 2.y p20/);
  expect(text).not.toMatch(/= input/);
});

test("a product with 1 / w and then with w is the input", () => {
  expectSame(
    `%iw: f32 = builtIn fragCoord.w; %w = rcp %iw; %a = input 0.x perspective; %over = fmul %a, %iw
    %v = fmul %w, %over flush=both round=zero; output 0.x %v`,
    "%v = input 0.x perspective; output 0.x %v",
  );
});

describe("what a register held before", () => {
  const start = `^entry:; ${weights("linear")}; %h: i1 = builtIn helper; %u = input 0.x linear; %c = flt %u, 0.5`;
  /** Sums a weight in the iterations that follow a false flag, and discards by the flag's last value. */
  const flagged = (update: string) =>
    `jump ^a; ^a:; %was = phi [true, ^entry], [%lives, ^a]; %n = phi [0.0, ^entry], [%m, ^a]
    %sum = phi [0.0, ^entry], [%next, ^a]; %x = select %was, %u, %i; %next = fadd %sum, %x; %m = fadd %n, 1.0
    %k = flt %m, %u; %lives = ${update}; %more = flt %m, 9.0; branch %more, ^a, ^b
    ^b:; %dead = not %lives; discard if %dead; output 0.x %next`;

  test.each(Object.entries({
    "a helper": "%x = select %h, %i, %u; %y = fmul %x, 2.0; output 0.x %y",
    "a discarded lane": "%x = select %c, %i, %u; discard if %c; output 0.x %x",
    "a lane that a later write replaces":
      "%x = select %c, %u, %i; %y = fneg %x; %z = select %c, %y, 1.0; output 0.x %z",
    "a helper that goes round a loop": `%x = select %h, %i, %u; jump ^a; ^a:; %sum = phi [%x, ^entry], [%next, ^a]
      %next = fadd %sum, %x; branch %c, ^a, ^b; ^b:; output 0.x %next`,
    "a lane that some iteration discards": flagged("and %was, %k"),
    "the lanes of the other side": `branch %c, ^a, ^b; ^a:; jump ^b; ^b:; %reused = phi [%i, ^entry], [%u, ^a]
      %n = not %c; branch %n, ^c, ^d; ^c:; ${byHand("%reused")}; jump ^d; ^d:`,
  }))("is dropped in %s", (_, body) => expect(resolved(`${start}; ${body}`)).not.toMatch(/barycentric|parameter/));

  test.each(Object.entries({
    "a derivative": "%x = select %h, %i, %u; %y = derivative x fine %x; output 0.x %y",
    "a store before the discard": "%x = select %c, %i, %u; store global 0, %x; discard if %c",
    "an output that the discard does not precede":
      `%x = select %c, %i, %u; %f: i1 = builtIn frontFacing; branch %f, ^a, ^b
      ^a:; discard if %c; jump ^b; ^b:; output 0.x %x`,
    "the next iteration": `jump ^a; ^a:; %last = phi [%u, ^entry], [%x, ^a]; %k = flt %last, 9.0; %x = select %k, %u, %i
      output 0.x %last if %k; branch %c, ^a, ^b; ^b:`,
    "a flag that may become true again": flagged("xor %was, %k"),
    "a flag that says nothing of the iterations before": flagged("and %c, %k"),
    "a real choice of weights": `%si = select %c, %i, 0.25; %sj = select %c, %j, 0.25; ${byHand("%si", "%sj")}`,
  }))("is kept for %s", (_, body) => expect(resolved(`${start}; ${body}`)).toMatch(/barycentric i/));
});
