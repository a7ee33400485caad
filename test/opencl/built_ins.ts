/** OpenCL's built-ins by family, each at every type and width. The error bounds are those of the specification. */
import {
  bitsOf,
  type Case,
  groupSize,
  isFloat,
  isSigned,
  kernelName,
  type Scalar,
  scalars,
  suffix,
  widths,
} from "./kernels.ts";

const floats = scalars.filter(isFloat), integers = scalars.filter((type) => !isFloat(type));
const unsigned = (type: Scalar) => (isSigned(type) ? `u${type}` : type) as Scalar;

/** A built-in at one type, at each width. */
export type Forms = readonly Case[];

const atWidths = (make: (n: string) => Omit<Case, "width">, among = widths): Forms =>
  among.map((width) => ({ width, ...make(suffix(width)) }));

/** `r = name(a, b, c)`. */
function calling(name: string, inputs: Scalar[], result: Scalar, value: string, rest: Partial<Case> = {}): Forms {
  const code = `r = ${name}(${[..."abc"].slice(0, inputs.length)})`;
  return atWidths(() => ({ name, inputs, outputs: [result], code, reference: `r = ${value}`, ...rest }));
}

/** As many inputs of a type as an expression names. */
const inputsOf = (type: Scalar, value: string): Scalar[] =>
  Array(/\bc\b/.test(value) ? 3 : /\bb\b/.test(value) ? 2 : 1).fill(type);

const within = (low: number, high: number) => (x: number) => x >= low && x <= high;

const integerValues = {
  add_sat: "SATURATE(a + b)",
  sub_sat: "SATURATE(a - b)",
  hadd: "a + b >> 1",
  rhadd: "a + b + 1 >> 1",
  min: "MIN(a, b)",
  max: "MAX(a, b)",
  clz: "a == 0 ? BITS : __builtin_clzl(RAW(a)) - 64 + BITS",
  popcount: "__builtin_popcountl(RAW(a))",
  mul_hi: "(wide)a * b >> BITS",
  mad_hi: "((wide)a * b >> BITS) + c",
  mad_sat: "SIGNED ? SATURATE(a * b + c) : MIN((wide)a * b + c, MOST)",
  rotate: "RAW(a) << (b & BITS - 1) | RAW(a) >> BITS - (b & BITS - 1)",
  bitselect: "a & ~c | b & c",
  select: "(width == 1 ? c : RAW(c) >> BITS - 1) ? b : a",
};

const integer = integers.flatMap((t): Forms[] => {
  const in24Bits = isSigned(t) ? within(-(2 ** 23), 2 ** 23 - 1) : within(0, 2 ** 24 - 1);
  const doubled = integers.find((other) => bitsOf(other) === 2 * bitsOf(t) && isSigned(other) === isSigned(t));
  return [
    ...Object.entries(integerValues).map(([name, value]) => calling(name, inputsOf(t, value), t, value)),
    calling("abs", [t], unsigned(t), "MAX(a, -a)"),
    calling("abs_diff", [t, t], unsigned(t), "MAX(a - b, b - a)"),
    calling("clamp", [t, t, t], t, "CLAMP(a, b, c)", { domains: [undefined, (x) => x < 30, (x) => x >= 30] }),
    ...doubled ? [calling("upsample", [t, unsigned(t)], doubled, `(wide)a << ${bitsOf(t)} | b`)] : [],
    ...bitsOf(t) !== 32 ? [] : [
      calling("mul24", [t, t], t, "a * b", { domains: [in24Bits, in24Bits] }),
      calling("mad24", [t, t, t], t, "a * b + c", { domains: [in24Bits, in24Bits] }),
    ],
  ];
});

/** The units in the last place that each may be off, and its value where C's function of that name is not it. */
const mathValues: Record<string, [ulp: number, value?: string]> = {
  ...Object.fromEntries([
    ..."ceil fabs floor logb rint round trunc".split(" ").map((name) => [name, [0]]),
    ..."cbrt log1p".split(" ").map((name) => [name, [2]]),
    ..."exp exp2 exp10 expm1 log log2 log10 sqrt".split(" ").map((name) => [name, [3]]),
    ..."acos acosh asin asinh cos cosh sin sinh".split(" ").map((name) => [name, [4]]),
    ..."atan atanh tan tanh".split(" ").map((name) => [name, [5]]),
    ..."erf erfc tgamma".split(" ").map((name) => [name, [16]]),
    ..."copysign fmod remainder".split(" ").map((name) => [name, [0, `${name}l(a, b)`]]),
  ]),
  acospi: [5, "acosl(a) / M_PIl"],
  asinpi: [5, "asinl(a) / M_PIl"],
  atanpi: [5, "atanl(a) / M_PIl"],
  atan2: [6, "atan2l(a, b)"],
  atan2pi: [6, "atan2l(a, b) / M_PIl"],
  cospi: [4, "cosPi(a)"],
  sinpi: [4, "sinPi(a)"],
  tanpi: [6, "sinPi(a) / cosPi(a)"],
  hypot: [4, "hypotl(a, b)"],
  pow: [16, "powl(a, b)"],
  powr: [16, "powR(a, b)"],
  rsqrt: [2, "1 / sqrtl(a)"],
  degrees: [2, "a * 180 / M_PIl"],
  radians: [2, "a * M_PIl / 180"],
  sign: [0, "isnan(a) ? 0 : a == 0 ? a : copysignl(1, a)"],
  step: [0, "b < a ? 0 : 1"],
};

/** Of two zeros these may give either. */
const extrema = {
  fmin: "fminl(a, b)",
  fmax: "fmaxl(a, b)",
  minmag: "fabsl(a) < fabsl(b) ? a : fabsl(b) < fabsl(a) ? b : fminl(a, b)",
  maxmag: "fabsl(a) > fabsl(b) ? a : fabsl(b) > fabsl(a) ? b : fmaxl(a, b)",
};

const tests = {
  isnan: "isnan(a)",
  isinf: "isinf(a)",
  signbit: "signbit(a)",
  isless: "a < b",
  isunordered: "isunordered(a, b)",
};

const math = floats.flatMap((t): Forms[] => {
  const own = t === "float" ? "f" : "", small = within(-40, 40), modest = within(0.125, 8);
  const pair = (name: string, second: Scalar, reference: string, rest: Partial<Case> = {}) => {
    const inputs = inputsOf(t, reference), code = `r = ${name}(${[..."ab"].slice(0, inputs.length)}, &s)`;
    return atWidths(() => ({ name, inputs, outputs: [t, second], code, reference, ...rest }));
  };
  const quick = (prefix: string) =>
    ["cos", "exp", "exp2", "exp10", "log", "log2", "log10", "rsqrt", "sin", "sqrt"].map((name) =>
      calling(prefix + name, [t], t, mathValues[name][1] ?? `${name}l(a)`, {
        domains: [modest],
        ulp: 8192,
        abs: 2 ** -11,
      })
    );
  return [
    ...Object.entries(mathValues).map(([name, [ulp, value = `${name}l(a)`]]) =>
      calling(name, inputsOf(t, value), t, value, { ulp })
    ),
    ...Object.entries(extrema).map(([name, value]) => calling(name, [t, t], t, value, { domains: [(x) => x !== 0] })),
    ...Object.entries(tests).map(([name, value]) =>
      calling(name, inputsOf(t, value), "int", `TRUTH(${value})`).map((one) => ({
        ...one,
        code: one.code.replace(/= (.*)/, `= convert_int${suffix(one.width)}($1)`),
      }))
    ),
    // A `long double` would round these twice. It holds a half's results exactly.
    calling("fma", [t, t, t], t, `fma${t === "half" ? "l" : own}(a, b, c)`),
    calling("fdim", [t, t], t, `fdim${own}(a, b)`),
    ...t === "half" ? [] : [calling("nextafter", [t, t], t, `nextafter${own}(a, b)`)],
    calling("mad", [t, t, t], t, "a * b + c", { domains: [modest, modest, modest], ulp: 1 }),
    calling("ldexp", [t, "int"], t, "ldexpl(a, b)"),
    calling("ilogb", [t], "int", "a == 0 ? INT_MIN : isfinite(a) ? ilogbl(a) : INT_MAX"),
    calling("pown", [t, "int"], t, "powl(a, b)", { domains: [undefined, small], ulp: 16 }),
    calling("rootn", [t, "int"], t, "rootN(a, b)", { domains: [undefined, small], ulp: 16 }),
    // The specification gives this no bound.
    calling("lgamma", [t], t, "lgammal(a)", { domains: [within(3, 1000)], ulp: 16 }),
    pair("frexp", "int", "r = frexpl(a, &s)"),
    pair("modf", t, "real whole; r = modfl(a, &whole); s = whole"),
    pair("sincos", t, "r = sinl(a); s = cosl(a)", { ulp: 4 }),
    pair("fract", t, `s = floorl(a); r = a - s`, { domains: [(x) => Number.isFinite(x) && (x > 0 || x < -0.01)] }),
    pair("remquo", "int", "r = remainderl(a, b); s = (long)rintl((a - r) / b) % 128", { domains: [small, modest] }),
    ...t === "float" ? [...quick("half_"), ...quick("native_")] : [],
  ];
});

const directions = {
  _rte: ["FE_TONEAREST", "rintl"],
  _rtz: ["FE_TOWARDZERO", "truncl"],
  _rtp: ["FE_UPWARD", "ceill"],
  _rtn: ["FE_DOWNWARD", "floorl"],
};

const conversion = scalars.flatMap((from) =>
  scalars.flatMap((to) =>
    Object.entries({ "": directions[isFloat(to) ? "_rte" : "_rtz"], ...directions }).flatMap(([way, [mode, round]]) =>
      (isFloat(to) ? [""] : ["", "_sat"]).map((sat) => {
        const whole = isFloat(from) ? `${round}(a)` : "a", limit = 2 ** (bitsOf(to) - +isSigned(to));
        const reference = isFloat(to)
          ? `ROUND(r, ${mode}, a)`
          : sat
          ? `r = a != a ? 0 : SATURATE(${whole})`
          : `r = ${whole}`;
        const fits = (x: number) => x >= (isSigned(to) ? -limit : 0) && Math.ceil(x) < limit;
        return atWidths((n) => ({
          name: `convert${sat}${way}`,
          inputs: [from],
          outputs: [to],
          code: `r = convert_${to}${n}${sat}${way}(a)`,
          reference,
          domains: isFloat(from) && !isFloat(to) && !sat ? [fits] : [],
        }));
      })
    )
  )
);

/** Memory for a workgroup's vectors in a space, one element off their alignment. `t` is the thread's place there. */
function area(space: string, type: string, n: string): string {
  const count = Number(n || 1) + 1;
  return space === "local"
    ? `local ${type} all[${groupSize * count + 1}]; local ${type} *p = all + 1; size_t t = get_local_id(0)`
    : `${type} all[${2 * count + 1}]; ${type} *p = all + 1; size_t t = i & 1`;
}

const eachElement = (n: string, statement: string) => `for (int k = 0; k < ${n || 1}; k++) ${statement}`;
const vectors = widths.slice(1);

/** Each has scalar accesses on its other side, so that a load's and a store's errors cannot cancel. */
const memory = [
  ...scalars.flatMap((t): Forms[] => {
    const copy = (name: string, code: (n: string) => string) =>
      atWidths((n) => ({ name, inputs: [t], outputs: [t], code: code(n), reference: "r = in0[i]" }), vectors);
    return [
      copy("vload_global", (n) => eachElement(n, `out0[i * ${n} + k] = a[k]`) + "; return"),
      copy("vstore_global", (n) => eachElement(n, `r[k] = in0[i * ${n} + k]`)),
      ...["local", "private"].flatMap((space) => [
        copy(
          `vload_${space}`,
          (n) => `${area(space, t, n)}; ${eachElement(n, `p[t * ${n} + k] = a[k]`)}; r = vload${n}(t, p)`,
        ),
        copy(
          `vstore_${space}`,
          (n) => `${area(space, t, n)}; vstore${n}(a, t, p); ${eachElement(n, `r[k] = p[t * ${n} + k]`)}`,
        ),
      ]),
    ];
  }),
  atWidths((n) => ({
    name: "vload_constant",
    inputs: ["int"],
    outputs: ["int"],
    code: `constant int table[] = {${
      Array.from({ length: 33 }, (_, k) => k * k)
    }}; r = a ^ vload${n}(i & 1, table + 1)`,
    reference: "int k = i % (2 * width) + 1; r = a ^ k * k",
  }), vectors),
  ...["", "a"].flatMap((aligned): Forms[] => {
    const halves = (n: string) =>
      `local half16 all[${groupSize}]; local half *p = (local half *)all; size_t t = get_local_id(0)`.concat(
        `, first = t * ${aligned && n === "3" ? 4 : n || 1}`,
      );
    const element = (name: string, n: string) => n === "" ? name : `${name}[k]`, among = aligned ? vectors : widths;
    return [
      atWidths((n) => ({
        name: `vload${aligned}_half`,
        inputs: ["half"],
        outputs: ["float"],
        code: `${halves(n)}; ${
          eachElement(n, `p[first + k] = ${element("a", n)}`)
        }; r = vload${aligned}_half${n}(t, p)`,
        reference: "r = a",
      }), among),
      ...(["float", "double"] as const).flatMap((from) =>
        Object.entries({ "": directions._rte, ...directions }).map(([way, [mode]]) =>
          atWidths((n) => ({
            name: `vstore${aligned}_half${way}`,
            inputs: [from],
            outputs: ["half"],
            code: `${halves(n)}; vstore${aligned}_half${n}${way}(a, t, p); ${
              eachElement(n, `${element("r", n)} = p[first + k]`)
            }`,
            reference: `ROUND(r, ${mode}, a)`,
          }), among)
        )
      ),
    ];
  }),
];

/** What each update leaves of `x` with the value `y`. */
const updates = {
  add: "x + y",
  sub: "x - y",
  inc: "x + 1",
  dec: "x - 1",
  min: "MIN(x, y)",
  max: "MAX(x, y)",
  and: "x & y",
  or: "x | y",
  xor: "x ^ y",
  xchg: "y",
  cmpxchg: "x == (y & 1 ? x : y) ? y : x",
};

/** A thread updates a cell of its own, and gives its old and new values; or a workgroup's threads all update one. */
const atomic = (["int", "uint", "long", "ulong"] as const).flatMap((t) =>
  Object.entries(updates).flatMap(([update, value]) =>
    ["global", "local"].flatMap((space): Forms[] => {
      const name = `${bitsOf(t) === 32 ? "atomic" : "atom"}_${update}`, types = { inputs: [t, t], outputs: [t, t] };
      const operands = /inc|dec/.test(update) ? "" : update === "cmpxchg" ? ", b & 1 ? a : b, b" : ", b";
      const cells = `size_t t = get_local_id(0); ${
        space === "local" ? `local ${t} cells[${groupSize}]` : `global ${t} *cells = out0 + i - t`
      }`;
      const sync = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
      const alone = atWidths(() => ({
        name: `${name}_${space}`,
        ...types,
        code: `${cells}; cells[t] = a; r = ${name}(cells + t${operands}); s = cells[t]`,
        reference: `${t} x = a, y = b; r = x; s = ${value}`,
      }), [1]);
      return update.endsWith("xchg") ? [alone] : [
        alone,
        atWidths(() => ({
          name: `${name}_${space}_contended`,
          ...types,
          outputs: [t],
          code: `${cells}; cells[t] = a; ${sync}; ${name}(cells${operands}); ${sync}; r = cells[0]; ${sync}`,
          reference: `int first = i - i % groupSize; ${t} x = in0[first];
          for (int k = 0; k < groupSize; k++) { ${t} y = in1[first + k]; x = ${value}; } r = x`,
        }), [1]),
      ];
    })
  )
);

const notTiny = (limit: number) => (x: number) => x === 0 || !(Math.abs(x) < limit);
const notHuge = (limit: number) => (x: number) => !Number.isFinite(x) || Math.abs(x) < limit;

/** Where libclc 22 itself misses the specification, through `llc` too, and the inputs on which it does not. */
const libraryFaults: [kernel: RegExp, domains: Case["domains"]][] = [
  // It saturates some negative sums wrongly, and misses an overflow of the sum when the product fits in 64 bits.
  [/^mad_sat_long/, [within(0, 2 ** 31), within(0, 2 ** 31), within(0, 2 ** 61)]],
  // It takes the exponential of `lgamma`, which multiplies the error.
  [/^tgamma/, [within(0.5, 4)]],
  // These flush denormals.
  [/^(fmod|remainder)_float/, [notTiny(2 ** -100), notTiny(2 ** -100)]],
  [/^remquo_float/, [(x) => notTiny(2 ** -100)(x) && Math.abs(x) < 40]],
  [/^rootn_float/, [(x) => notTiny(2 ** -100)(x) && notHuge(2 ** 100)(x)]],
  // A huge exponent overflows in the middle.
  [/^powr?_double/, [undefined, notHuge(2 ** 16)]],
  // These take what is below the least half to zero in both directions.
  [/^vstorea?_half_rt[pn]/, [notTiny(2 ** -24)]],
  // It gives -0 for a NaN whose sign bit is set.
  [/^sign_/, [(x) => !Number.isNaN(x)]],
];

function avoidingFaults(one: Case): Case {
  const name = kernelName(one), narrower = libraryFaults.find(([kernel]) => kernel.test(name))?.[1];
  return narrower === undefined ? one : { ...one, domains: one.inputs.map((_, k) => narrower[k] ?? one.domains?.[k]) };
}

/** Every built-in at every type, by family. */
export const families: Record<string, readonly Forms[]> = Object.fromEntries(
  Object.entries({ integer, math, conversion, memory, atomic })
    .map(([name, family]) => [name, family.map((forms) => forms.map(avoidingFaults))]),
);

/** One case from every `stride` forms, at each width in turn. */
export function sample(family: readonly Forms[], stride = 1, turn = 0): Case[] {
  return family.filter((_, index) => index % stride === turn % stride).map((forms, index) =>
    forms[(index + turn) % forms.length]
  );
}
