/** The float evaluators against C, compiled by clang and run on this machine's floating point and libm. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Round } from "../../../ir/evaluate/float.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, isFloat, Type } from "../../../ir/types.ts";
import { describeWith, filterThrough, judge } from "../../judges.ts";
import { Random } from "../../random.ts";
import { describeCase, evaluate, fractionBits, isFloatArithmetic, operandSets, type Typing, typings } from "./cases.ts";

const floatTypings = typings.filter(isFloatArithmetic);
const cTypes = ["", "_Bool", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "_Float16", "float", "double"];
const smallestNormals = { [Type.f16]: "0x1p-14", [Type.f32]: "0x1p-126", [Type.f64]: "0x1p-1022" };

/** A C expression in `a`, `b` and `c`. A long double holds every operand, and any f16 multiply-add, exactly. */
function expression({ op, result, operands: [from] }: Typing): string {
  const limit = 2n ** BigInt(bitWidth(result)), wide = "(long double)a";
  return {
    fadd: "a + b",
    fsub: "a - b",
    fmul: "a * b",
    fdiv: "a / b",
    fsqrt: from === Type.f32 ? "sqrtf(a)" : "sqrt(a)",
    fma: from === Type.f16 ? "(__float128)a * b + c" : from === Type.f32 ? "fmaf(a, b, c)" : "fma(a, b, c)",
    fneg: "-a",
    fabs: `__builtin_fabs${from === Type.f16 ? "f16" : from === Type.f32 ? "f" : ""}(a)`,
    fmin: "a != a ? b : b != b ? a : a < b || (a == b && signbit((double)a)) ? a : b",
    fmax: "a != a ? b : b != b ? a : a > b || (a == b && signbit((double)b)) ? a : b",
    floor: "floor(a)",
    ceil: "ceil(a)",
    ftrunc: "trunc(a)",
    rint: "rint(a)",
    ldexp: "ldexp(a, (int32_t)b)",
    rcp: `1 / ${wide}`,
    rsqrt: "1 / sqrtl(a)",
    sqrt: "sqrtl(a)",
    exp2: "exp2l(a)",
    log2: "log2l(a)",
    sin: "a == 0 ? a : fmodl(a, 0.5) == 0 ? 0 : sinl(fmodl(a, 1) * 2 * M_PIl)",
    cos: "fabsl(fmodl(a, 0.5)) == 0.25 ? 0 : cosl(fmodl(a, 1) * 2 * M_PIl)",
    feq: "a == b",
    fne: "a < b || a > b",
    flt: "a < b",
    fle: "a <= b",
    unordered: "a != a || b != b",
    fconvert: "a",
    ftos: `a != a ? 0 : (int64_t)fmaxl(-${limit / 2n}.0L, fminl(a, ${limit / 2n - 1n}.0L))`,
    ftou: `a != a ? 0 : (uint64_t)fmaxl(0, fminl(a, ${limit - 1n}.0L))`,
    stof: `(int${bitWidth(from)}_t)a`,
    utof: "a",
  }[op.name]!;
}

function cFunction(typing: Typing): string {
  const flush = (name: string, type: Type, bit: number): string =>
    type in smallestNormals
      ? `if (v[3] & ${bit} && fabs(${name}) < ${smallestNormals[type as 6]}) ${name} = copysign(0, ${name});`
      : "";
  const loads = typing.operands.map((type, i) =>
    `${cTypes[type]} ${"abc"[i]}; memcpy(&${"abc"[i]}, v + ${i}, sizeof ${"abc"[i]}); ${flush("abc"[i], type, 1)}`
  );
  return `static void ${typing.name}(uint64_t *v, uint64_t *out) { ${loads.join(" ")}
    ${cTypes[typing.result]} r = ${expression(typing)}; ${flush("r", typing.result, 2)} memcpy(out, &r, sizeof r); }`;
}

/** Reads rows of three operands and the `imm`, and writes each result, for the typing that its argument picks. */
const program = `#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
${floatTypings.map(cFunction).join("\n")}
static void (*const table[])(uint64_t *, uint64_t *) = { ${floatTypings.map(({ name }) => name)} };
int main(int argc, char **argv) {
  for (uint64_t v[4], out; fread(v, 8, 4, stdin) == 4; fwrite(&out, 8, 1, stdout)) {
    fesetround((int[]){ FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO }[v[3] >> 2]);
    out = 0, table[atoi(argv[1])](v, &out);
  }
}`;

function canonical({ op, result }: Typing, bits: bigint): bigint {
  if (!isFloat(result) || op === Op.fneg || op === Op.fabs) return bits;
  const fraction = BigInt(fractionBits(result)), magnitude = (1n << BigInt(bitWidth(result) - 1)) - 1n;
  const infinity = magnitude >> fraction << fraction;
  return (bits & magnitude) > infinity ? infinity | 1n << fraction - 1n : bits;
}

describeWith(["clang-22"], "float evaluators", () => {
  let folder: string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "crosslane-floats-"));
    const flags = [
      "-xc",
      "-",
      "-ffp-contract=off",
      "-fexcess-precision=16",
      "-frounding-math",
      "-fno-builtin",
      "-lm",
      "-o",
      join(folder, "judge"),
    ];
    execFileSync(judge("clang-22")!, flags, { input: program });
  }, 60_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(floatTypings)("$name", (typing) => {
    const { op } = typing, random = new Random(op.id), sets = operandSets(typing, random, op.rounds ? 3000 : 1500);
    for (const values of sets.slice(-700)) {
      if (op === Op.ldexp) values[1] = BigInt.asUintN(32, BigInt((random.below(81) - 40) * random.pick([1, 4, 55])));
      // An addend that cancels the rounded product leaves only the bits that an unfused result would lose.
      if (op === Op.fma) {
        values[2] = evaluate({ ...typing, op: Op.fneg }, [evaluate({ ...typing, op: Op.fmul }, values)]);
      }
    }
    const flushes = sets.map(() => op.attribute === "flush" && random.chance(0.3) ? random.below(4) : 0)
      .map((flush) => op.rounds ? flush | random.pick(Object.values(Round)) : flush);
    const input = new BigUint64Array(sets.flatMap(([a, b = 0n, c = 0n], i) => [a, b, c, BigInt(flushes[i])]));
    const output = filterThrough(join(folder, "judge"), [String(floatTypings.indexOf(typing))], input);
    const wrong = sets.flatMap((values, i) => {
      const wanted = canonical(typing, output.readBigUInt64LE(8 * i)), got = evaluate(typing, values, flushes[i]);
      const agrees = got === wanted || (op.approximate && (got - wanted) ** 2n === 1n);
      return agrees ? [] : [`${describeCase(typing, values, got, wanted)}, imm ${flushes[i]}`];
    });
    expect(wrong.slice(0, 5)).toEqual([]);
  });
});
