/** LLVM's own intrinsics give what `lli` gives. */
import { afterAll, expect, test, vi } from "vitest";
import { describeWith, lavapipe } from "../../../judges.ts";
import { Batch, type Case, each, type Shape } from "./calls.ts";
import { elementsOf, floatOf } from "./numbers.ts";

async function expectAsOnCpu(cases: Case[], shape: Shape = {}, on: "interpreter" | "vulkan" = "interpreter") {
  const batch = new Batch(cases, shape);
  expect(batch.differences(await batch.run(batch.text, { on }), batch.onCpu())).toEqual([]);
}

const flags = (type: string) => type.replace(/i\d+/, "i1");

function integerCases(t: string): Case[] {
  const { bits } = elementsOf(t), belowWidth: Case["choose"] = (x, k) => k === 1 ? x % BigInt(bits) : x;
  return [
    ...each("ctpop bitreverse" + (bits % 16 === 0 ? " bswap" : ""), (name) => `${t} llvm.${name}(${t})`),
    ...each("abs ctlz cttz", (name) => `${t} llvm.${name}(${t}, i1 false)`),
    ...each("umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat", (name) => `${t} llvm.${name}(${t}, ${t})`),
    ...each("uadd usub sadd ssub umul smul", (name) => `{${t}, ${flags(t)}} llvm.${name}.with.overflow(${t}, ${t})`),
    ...each("fshl fshr", (name) => `${t} llvm.${name}(${t}, ${t}, ${t})`),
    ...each("ushl sshl", (name) => ({ call: `${t} llvm.${name}.sat(${t}, ${t})`, choose: belowWidth })),
    ...each("scmp ucmp", (name) => `${t.replace(/i\d+/, "i8")} llvm.${name}(${t}, ${t})`),
  ];
}

/** `minnum` may give either zero, and the CPU's conversions of large numbers are not defined. */
const notZero: Case["choose"] = (x) => (x & x - 1n) === 0n ? x + 1n : x;
const modest = (t: string): Case["choose"] => (x) => Math.abs(floatOf(t, x)) < 2 ** 30 ? x : 0n;

function floatCases(t: string): Case[] {
  const { element } = elementsOf(t), like = (type: string) => t.replace(element, type);
  return [
    ...each(
      "fabs sqrt floor ceil trunc rint nearbyint round roundeven",
      (name) => `${t} llvm.${name}(${t})`,
    ),
    ...each("copysign minimum maximum minimumnum maximumnum", (name) => `${t} llvm.${name}(${t}, ${t})`),
    ...each("minnum maxnum", (name) => ({ call: `${t} llvm.${name}(${t}, ${t})`, choose: notZero })),
    ...each([3, 96, 144, 264, 516, 0x155, 0x2aa], (mask) => `${like("i1")} llvm.is.fpclass(${t}, i32 ${mask})`),
    ...each("i1 i8 i17 i32 i64 i100", (to) => each("fptosi fptoui", (name) => `${like(to)} llvm.${name}.sat(${t})`)),
    { call: `${t} llvm.ldexp(${t}, ${like("i32")})` },
    { call: `{${t}, ${like("i32")}} llvm.frexp(${t})` },
  ];
}

const elementary = (t: string): Case[] => [
  ...each("exp exp2 log log2 sin cos", (name) => ({ call: `${t} llvm.${name}(${t})`, ulp: 1 })),
  // The C library's own results for these are up to two units off.
  ...each("exp10 log10 tan asin acos atan sinh cosh tanh", (name) => ({ call: `${t} llvm.${name}(${t})`, ulp: 3 })),
  { call: `${t} llvm.pow(${t}, ${t})`, ulp: 1 },
  { call: `${t} llvm.atan2(${t}, ${t})`, ulp: 3 },
  { call: `{${t}, ${t}} llvm.sincos(${t})`, ulp: 1 },
];

describeWith(["opt-22", "lli-22"], "LLVM's own intrinsics", () => {
  test.each(["i8", "i24", "i32", "i33", "i64", "i128", "<2 x i16>"])("on %s", (t) => expectAsOnCpu(integerCases(t)));

  test("on fixed-point numbers and polynomials", () =>
    expectAsOnCpu(each("i16 i32", (t) => [
      ...each("umul.fix umul.fix.sat smul.fix smul.fix.sat", (name) => `${t} llvm.${name}(${t}, ${t}, i32 5)`),
      ...each("udiv sdiv", (name): Case => ({
        call: `${t} llvm.${name}.fix.sat(${t}, ${t}, i32 5)`,
        choose: (x) => x || 1n,
      })),
      `${t} llvm.clmul(${t}, ${t})`,
    ])));

  test.each(["half", "float", "double", "<2 x float>"])("on %s", (t) => expectAsOnCpu(floatCases(t)));

  test("that the CPU has only for scalars of 32 and 64 bits", () =>
    expectAsOnCpu(each("float double", (t) => [
      `${t} llvm.fma(${t}, ${t}, ${t})`,
      `${t} llvm.canonicalize(${t})`,
      `{${t}, ${t}} llvm.modf(${t})`,
      { call: `${t} llvm.powi(${t}, i32)`, choose: (x, k) => k === 1 ? BigInt.asIntN(5, x) : x },
      ...each("lrint llrint lround llround", (name) => ({ call: `i64 llvm.${name}(${t})`, choose: modest(t) })),
    ])));

  test.each(["half", "float", "double"])(
    "for the elementary functions of %s",
    (t) => expectAsOnCpu(elementary(t), { threads: 512 }),
  );

  test("in a stated direction", () =>
    expectAsOnCpu(
      each([["towardzero", 0], ["tonearest", 1], ["upward", 2], ["downward", 3]] as const, ([way, mode]) => {
        const direction = `metadata !"round.${way}"`;
        const strict = (result: string, name: string, args: string) => ({
          call: `${result} llvm.experimental.constrained.${name}(${args}, ${direction}, metadata !"fpexcept.ignore")`,
          mode,
        });
        return [
          ...each("fadd fsub fmul fdiv", (name) => strict("float", name, "float, float")),
          ...each("sqrt rint", (name) => strict("double", name, "double")),
          ...each("sitofp uitofp", (name) => strict("float", name, "i64")),
          strict("double", "fma", "double, double, double"),
          {
            call: `float llvm.fptrunc.round(double, ${direction})`,
            like: strict("float", "fptrunc", "double").call,
            mode,
          },
        ];
      }),
    ));

  test("across a vector", () =>
    expectAsOnCpu([
      ...each("add mul and or xor umin umax smin smax", (name) => `i16 llvm.vector.reduce.${name}(<5 x i16>)`),
      ...each("fadd fmul", (name) => `float llvm.vector.reduce.${name}(float, <4 x float>)`),
      ...each(
        "fmin fmax fminimum fmaximum",
        (name) => ({ call: `float llvm.vector.reduce.${name}(<4 x float>)`, choose: notZero }),
      ),
      ...each([
        "<3 x i16> llvm.vector.reverse(<3 x i16>)",
        "<8 x i32> llvm.vector.interleave2(<4 x i32>, <4 x i32>)",
        "{<4 x i8>, <4 x i8>} llvm.vector.deinterleave2(<8 x i8>)",
        "<4 x i32> llvm.vector.splice.left(<4 x i32>, <4 x i32>, i32 1)",
        "<4 x i32> llvm.vector.splice.right(<4 x i32>, <4 x i32>, i32 1)",
        "<2 x i32> llvm.vector.extract(<8 x i32>, i64 4)",
        "<8 x i32> llvm.vector.insert(<8 x i32>, <2 x i32>, i64 2)",
        "<4 x i16> llvm.stepvector()",
        "<8 x i1> llvm.get.active.lane.mask(i32, i32)",
        "i32 llvm.expect(i32, i32 1)",
      ], (call) => call),
    ]));
});

describeWith(["opt-22", "lli-22", "lavapipe"], "the elementary functions on lavapipe", () => {
  afterAll(() => void vi.unstubAllEnvs());

  test.each(["float", "double"])("of %s", (t) => {
    vi.stubEnv("VK_DRIVER_FILES", lavapipe);
    return expectAsOnCpu(elementary(t), { threads: 256, denormals: false }, "vulkan");
  });
});
