/** The sequences that clang emits for `n / d`, against the correctly rounded quotient. */
import { expect, test } from "vitest";
import { Builder } from "../../../../ir/builder.ts";
import { Flush } from "../../../../ir/evaluate/float.ts";
import { Op } from "../../../../ir/ops.ts";
import { bitWidth, intType } from "../../../../ir/types.ts";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { assemble, lift } from "../assemble.ts";
import { runOnWords } from "./batch.ts";
import * as F from "./floats.ts";

/** The numerator is in v[2:3] and the denominator in v[4:5]. */
const sequences = {
  32: `
    v_div_scale_f32 v6, null, v4, v4, v2
    v_div_scale_f32 v8, vcc_lo, v2, v4, v2
    v_rcp_f32 v10, v6
    v_fma_f32 v12, -v6, v10, 1.0
    v_fmac_f32 v10, v12, v10
    v_mul_f32 v12, v8, v10
    v_fma_f32 v14, -v6, v12, v8
    v_fmac_f32 v12, v14, v10
    v_fma_f32 v6, -v6, v12, v8
    v_div_fmas_f32 v6, v6, v10, v12
    v_div_fixup_f32 v2, v6, v4, v2`,
  64: `
    v_div_scale_f64 v[6:7], null, v[4:5], v[4:5], v[2:3]
    v_div_scale_f64 v[8:9], vcc_lo, v[2:3], v[4:5], v[2:3]
    v_rcp_f64 v[10:11], v[6:7]
    v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0
    v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]
    v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0
    v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]
    v_mul_f64 v[12:13], v[8:9], v[10:11]
    v_fma_f64 v[6:7], -v[6:7], v[12:13], v[8:9]
    v_div_fmas_f64 v[6:7], v[6:7], v[10:11], v[12:13]
    v_div_fixup_f64 v[2:3], v[6:7], v[4:5], v[2:3]`,
};

/** Pairs of operands: any two samples, or two whose quotient or numerator is near an end of the range. */
function operandPairs(width, count) {
  const random = new Random(width), p = F.fractionBits[width], bias = F.bias[width];
  const withExponent = (bits, exponent) =>
    bits ^ BigInt(F.exponentOf(bits, width) ^ Math.min(Math.max(exponent, 0), 2 * bias)) << BigInt(p);
  return Array.from({ length: count }, () => {
    const n = F.floatSample(random, width), d = F.floatSample(random, width), jitter = random.below(5) - 2;
    const under = bias + random.pick([-1, 0, 1, 2, random.below(p + 3)]), low = random.below(bias);
    return random.pick([
      [n, d],
      [withExponent(n, low), withExponent(d, low + under)],
      [withExponent(n, low + random.pick([bias, (bias + 1) * 3 / 4]) + jitter), withExponent(d, low)],
      [withExponent(n, random.below(3 * p)), withExponent(d, random.below(2 * bias))],
      [withExponent(n, random.below(2 * bias)), withExponent(d, 2 * bias - 2 + jitter)],
    ]);
  });
}

/** Makes every float op flush, as some hosts do whatever they are asked, and puts `rcp` some units off. */
function onRoughHost({ functions: [fn] }, error) {
  for (const block of fn.blocks) {
    for (let inst = block.first, next; inst !== null; inst = next) {
      next = inst.next;
      if (inst.op.attribute !== "flush") continue;
      const [a, b, c] = [0, 1, 2].map((k) => k < inst.operandCount ? inst.operand(k) : null);
      const builder = new Builder(fn).before(inst),
        value = builder.create(inst.op, inst.type, a, b, c, null, Flush.both);
      const moved = () => builder.add(builder.bitcast(value, intType(bitWidth(inst.type))), error);
      fn.replace(inst, inst.op === Op.rcp ? builder.bitcast(moved(), inst.type) : value);
    }
  }
}

/** The sequence with a step before its last that changes nothing, so that it is lifted instruction by instruction. */
const disguised = (sequence) => sequence.replace("v_div_fixup", "v_bfrev_b32 v6, v6\nv_bfrev_b32 v6, v6\nv_div_fixup");

function kernelOf(sequence) {
  return lift(assemble(`
    s_load_dwordx2 s[8:9], s[4:5], 0
    v_lshl_add_u32 v1, s6, 6, v0
    v_lshlrev_b32 v1, 4, v1
    global_load_dwordx4 v[2:5], v1, s[8:9]
    ${sequence}
    global_store_dwordx2 v1, v[2:3], s[8:9]`));
}

function quotientsOf(module, pairs) {
  const groups = Math.ceil(pairs.length / 64), input = new BigUint64Array(groups * 128);
  input.set(pairs.flat());
  return new BigUint64Array(runOnWords(module, new Uint32Array(input.buffer), 64, groups).buffer);
}

const divisionsIn = ({ functions: [fn] }) => fn.find(Op.fdiv).length;

function wrongQuotients(width, pairs, change = (_module) => {}) {
  const module = kernelOf(disguised(sequences[width]));
  expect(divisionsIn(module)).toBe(0);
  change(module);
  const output = quotientsOf(module, pairs);
  return pairs.flatMap(([n, d], k) => {
    const found = F.decode(output[2 * k], width), quotient = F.round(F.decode(n, width) / F.decode(d, width), width);
    return Object.is(found, quotient) ? [] : `${n.toString(16)} / ${d.toString(16)}: ${found} instead of ${quotient}`;
  }).slice(0, 10);
}

describeWith(["llvm-mc-22"], "division", () => {
  for (const width of [32, 64]) {
    // For these the sequence needs its first reciprocal to be right to the last bit.
    const delicate = width === 32
      ? [[0x3f800000n, 0x3fffffffn], [0x3fd55553n, 0xbffffffdn], [0x3fe66662n, 0x3ffffffbn]]
      : [];
    const pairs = [...delicate, ...operandPairs(width, 10_000)];

    test(`f${width} is correctly rounded, denormals included`, () => {
      expect(wrongQuotients(width, pairs)).toEqual([]);
    });

    // Where f32 denormals are flushed, compilers keep them for the steps in the middle.
    const flushing = "s_denorm_mode 12\n" +
      sequences[32].replace("v_fma_f32", "s_denorm_mode 15\n$&").replace("v_div_fmas", "s_denorm_mode 12\n$&");

    test.each([sequences[width], ...width === 32 ? [flushing] : []])(
      `f${width} as a whole is one fdiv, with the same bits: %#`,
      (sequence) => {
        const whole = kernelOf(sequence), some = pairs.slice(0, 4000);
        expect(divisionsIn(whole)).toBe(1);
        expect(quotientsOf(whole, some).join()).toBe(quotientsOf(kernelOf(disguised(sequence)), some).join());
      },
    );

    test(`f${width} with any one operand changed is no fdiv`, () => {
      const sources = [...sequences[width].matchAll(/(?<=, -?)(v\d+|v\[\d+:\d+\]|1\.0)/g)];
      const variants = sources.map(({ 0: text, index }) =>
        sequences[width].slice(0, index) + (width === 32 ? "v1" : "v[0:1]") +
        sequences[width].slice(index + text.length)
      );
      expect(variants.length).toBeGreaterThan(25);
      expect(divisionsIn(kernelOf(variants.join("")))).toBe(0);
      expect(divisionsIn(kernelOf(sequences[width].replace("v_div_fmas", "s_mov_b32 vcc_lo, 0\n$&")))).toBe(0);
    });

    test(`f${width} is so for normal numbers on a host that flushes and has a rough reciprocal`, () => {
      const isNormal = (x) => Number.isFinite(x) && x !== 0 && !F.isDenormal(x, width);
      const normal = pairs.filter((pair) => {
        const [n, d] = pair.map((bits) => F.decode(bits, width));
        return [n, d, n / d].every(isNormal);
      });
      for (const error of width === 32 ? [1, -1, 2, -2] : [1, -(2 ** 24)]) {
        expect(wrongQuotients(width, normal, (module) => onRoughHost(module, error)), `error ${error}`).toEqual([]);
      }
    });
  }
});
