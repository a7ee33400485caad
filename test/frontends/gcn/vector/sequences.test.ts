/** The code that `llc` makes for quotients and square roots, on hosts that flush denormals. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { compile } from "../../../../driver/compile.ts";
import { interpret } from "../../../../executors/interpreter/mod.ts";
import type { Buffers, Launch } from "../../../../executors/launch.ts";
import { Builder } from "../../../../ir/builder.ts";
import { Flush } from "../../../../ir/evaluate/float.ts";
import { isBetween, magnitude } from "../../../../ir/formulas/float_class.ts";
import { bitsOf, layoutOf } from "../../../../ir/formulas/float_format.ts";
import { bitWidth } from "../../../../ir/types.ts";
import { lowerFloats } from "../../../../passes/lower_floats/mod.ts";
import { defaultHost } from "../../../../pipeline/host.ts";
import { describeWith, judge } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { useLavapipe } from "../../../vulkan.ts";
import { lift } from "../assemble.ts";
import * as F from "./floats.ts";

/** A larger sample, or another processor, can be asked for by hand. */
const count = 2048 * Number(process.env.FLOAT_SAMPLES ?? 1), processor = process.env.FLOAT_PROCESSOR ?? "gfx1030";
const samples: Record<number, [number, number][]> = {};

/** Each thread replaces `x` and `y` by `x / y` and `sqrt(x)`. */
function build(width: number, mode: string): Uint8Array {
  const T = width === 32 ? "float" : "double";
  const input = `define amdgpu_kernel void @k(ptr addrspace(1) %p) "denormal-fp-math-f32"="${mode}" {
    %t = call i32 @llvm.amdgcn.workitem.id.x()
    %g = call i32 @llvm.amdgcn.workgroup.id.x()
    %first = shl i32 %g, 6
    %i = add i32 %first, %t
    %px = getelementptr [2 x i64], ptr addrspace(1) %p, i32 %i, i32 0
    %py = getelementptr [2 x i64], ptr addrspace(1) %p, i32 %i, i32 1
    %x = load ${T}, ptr addrspace(1) %px
    %y = load ${T}, ptr addrspace(1) %py
    %quotient = fdiv ${T} %x, %y
    %root = call ${T} @llvm.sqrt(${T} %x)
    store ${T} %quotient, ptr addrspace(1) %px
    store ${T} %root, ptr addrspace(1) %py
    ret void
  }`;
  const flags = ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${processor}`, "-filetype=obj"];
  return new Uint8Array(execFileSync(judge("llc-22")!, flags, { input }));
}

/** Operands near the ends of the range, and ones whose quotient or root is very near a float or a tie. */
function hardPairs(width: number): [number, number][] {
  const random = new Random(width), p = F.fractionBits[width], bias = F.bias[width];
  const sample = () => F.decode(F.floatSample(random, width), width);
  const significand = () => F.round(1 + random.word() / 2 ** 32 + random.word() / 2 ** 64, width);
  const nearPower = () => random.pick([1 + random.below(64) * 2 ** -p, 2 - (1 + random.below(64)) * 2 ** -p]);
  const exponent = () =>
    random.pick([random.below(2 * bias) - bias, random.below(4 * p) - bias - p, bias - random.below(4)]);
  return Array.from({ length: count }, (_, i) => {
    // The quotient is a tie between the largest denormal and the smallest normal number.
    if (i === 0) return [2 - 2 ** -p, 2 ** bias];
    const [u, v] = [0, 1].map(() => random.pick([significand, nearPower])()), e = exponent();
    // Compilers scale a square below 2^-96, so the residuals of a root are smallest just above that.
    if (width === 32 && i % 8 === 1) return [F.round(u * 2 ** -96, width), v];
    const x = u * random.pick([1, v, u, u + 2 ** -p]) * 2 ** e;
    const y = v * random.pick([1, -1]) * 2 ** random.pick([exponent(), e - exponent(), 0]);
    return random.chance(0.2) ? [sample(), sample()] : [F.round(x, width), F.round(y, width)];
  });
}

/** Expects the correctly rounded results: all of them, or those that involve no denormal. */
async function expectRounded(width: number, all: boolean, run: (launch: Launch) => Buffers | Promise<Buffers>) {
  const pairs = samples[width] ??= hardPairs(width),
    input = new BigUint64Array(pairs.flat().map((x) => F.encode(x, width)));
  const args = [{ type: "u64", buffer: true, bytes: new Uint8Array(input.buffer), expect: null }];
  const buffers = await run({ grid: [count / 64, 1, 1], block: [64, 1, 1], sharedBytes: 0, args } as Launch);
  const output = new BigUint64Array(buffers.get(0)!.slice().buffer), wrong: string[] = [];
  let compared = 0;
  function compare(text: string, bits: bigint, exact: number, operands: number[]) {
    const wanted = F.round(exact, width), found = F.decode(bits, width);
    if (!all && [wanted, ...operands].some((x) => F.isDenormal(x, width))) return;
    compared++;
    if (!Object.is(found, wanted)) wrong.push(`${text}: ${found}, not ${wanted}`);
  }
  pairs.forEach(([x, y], i) => {
    compare(`${x} / ${y}`, output[2 * i], x / y, [x, y]);
    compare(`sqrt(${x})`, output[2 * i + 1], Math.sqrt(x), [x]);
  });
  expect(wrong.slice(0, 12), `${wrong.length} wrong`).toEqual([]);
  expect(compared).toBeGreaterThan(count);
}

describeWith(["llc-22"], "quotients and roots on a host that flushes and has rough estimates", () => {
  test.each([[32, "ieee", 2], [32, "ieee", -2], [32, "preserve-sign", 2], [32, "preserve-sign", -2], [
    64,
    "ieee",
    2 ** 28,
  ]])(
    "f%i, compiled as %s, %i units off",
    (width, mode, error) => {
      const module = lift(build(width, mode), [lowerFloats], defaultHost, "k");
      const [fn] = module.functions, b = new Builder(fn);
      fn.forEach((inst) => {
        if (inst.op.attribute === "flush") inst.imm = Flush.both;
        if (!inst.op.approximate) return;
        const estimate = b.before(inst).unary(inst.op, inst.a, Flush.both), { normal, infinity } = layoutOf(inst.type);
        // An f64 quotient starts from an f32 estimate, in whose units this error is under one.
        const units = bitWidth(inst.type) === width ? error : Math.ceil(error / 2 ** 29);
        const moved = b.bitcast(b.add(bitsOf(b, estimate), units), inst.type);
        fn.replace(
          inst,
          b.select(isBetween(b, magnitude(b, estimate), 2 * normal, infinity - normal), moved, estimate),
        );
      });
      return expectRounded(width, false, (launch) => interpret(module, launch));
    },
    120_000,
  );
});

describeWith(["llc-22", "lavapipe"], "quotients and roots on lavapipe", () => {
  const lavapipe = useLavapipe(8);

  test.each(
    [
      [32, "ieee", "host"],
      [32, "ieee", "exact"],
      [32, "preserve-sign", "host"],
      [64, "ieee", "host"],
      [64, "ieee", "exact"],
    ] as const,
  )("f%i, compiled as %s, with denormals: %s", (width, mode, denormals) => {
    const { device } = lavapipe,
      [kernel] = compile({ name: "k.o", bytes: build(width, mode) }, { host: device.host, denormals });
    if (!kernel.ok) throw kernel.error;
    return expectRounded(width, denormals === "exact", (launch) => device.run(kernel.code, kernel.reflection, launch));
  }, 120_000);
});
