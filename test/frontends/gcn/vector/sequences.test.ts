/** The code that `llc` makes for quotients and square roots, on a driver that flushes denormals. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { compile } from "../../../../driver/compile.ts";
import { describeWith, judge } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { useLavapipe } from "../../../vulkan.ts";
import * as F from "./floats.ts";

const count = 8192 * Number(process.env.FLOAT_SAMPLES ?? 1);

/** Each thread replaces `x` and `y` by `x / y` and `sqrt(x)`. */
function build(width: number, mode: string, processor: string): Uint8Array {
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
  return Array.from({ length: count }, () => {
    const [u, v] = [0, 1].map(() => random.pick([significand, nearPower])()), e = exponent();
    const x = u * random.pick([1, v, u, u + 2 ** -p]) * 2 ** e;
    const y = v * random.pick([1, -1]) * 2 ** random.pick([exponent(), e - exponent(), 0]);
    return random.chance(0.2) ? [sample(), sample()] : [F.round(x, width), F.round(y, width)];
  });
}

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
  )("f%i, compiled as %s, with denormals: %s", async (width, mode, denormals) => {
    const bytes = build(width, mode, process.env.FLOAT_PROCESSOR ?? "gfx1030"), pairs = hardPairs(width);
    const [kernel] = compile({ name: "k.o", bytes }, { host: lavapipe.device.host, denormals });
    if (!kernel.ok) throw kernel.error;
    const input = new BigUint64Array(pairs.flat().map((x) => F.encode(x, width)));
    const args = [{ type: "u64", buffer: true, bytes: new Uint8Array(input.buffer), expect: null }];
    const launch = { grid: [count / 64, 1, 1], block: [64, 1, 1], sharedBytes: 0, args };
    const output = new BigUint64Array(
      (await lavapipe.device.run(kernel.code, kernel.reflection, launch)).get(0)!.slice().buffer,
    );
    const wrong: string[] = [];
    let compared = 0;
    function compare(text: string, bits: bigint, exact: number, operands: number[]) {
      const wanted = F.round(exact, width), found = F.decode(bits, width);
      if (denormals === "host" && [wanted, ...operands].some((x) => F.isDenormal(x, width))) return;
      if (compared++, !Object.is(found, wanted)) wrong.push(`${text}: ${found}, not ${wanted}`);
    }
    pairs.forEach(([x, y], i) => {
      compare(`${x} / ${y}`, output[2 * i], x / y, [x, y]);
      compare(`sqrt(${x})`, output[2 * i + 1], Math.sqrt(x), [x]);
    });
    expect(wrong.slice(0, 12), `${wrong.length} wrong`).toEqual([]);
    expect(compared).toBeGreaterThan(count);
  }, 120_000);
});
