/** The traps of a language like C++: promotion, overflow, endless loops, fast math, literals and reserved names. */
import { describe, expect, test } from "vitest";
import { literal } from "../../../backends/msl/literals.ts";
import type { MslReflection } from "../../../backends/msl/mod.ts";
import { Type } from "../../../ir/types.ts";
import { compileModule } from "../../../mod.ts";
import { describeWith } from "../../judges.ts";
import { emitMsl, useMslCpu } from "../../msl.ts";
import { Random } from "../../random.ts";
import { oneRow, rowKernel } from "../../row_kernels.ts";
import { wordsOf } from "../../vulkan.ts";

function compiled(text: string) {
  const result = compileModule(new TextEncoder().encode(text), { to: "msl" });
  if (!result.ok) throw result.error;
  return { code: result.code as string, reflection: result.reflection as MslReflection[] };
}

describeWith(["clang-22"], "with clang's optimiser", () => {
  const cpu = useMslCpu({ optimize: true });

  describe.each(["constant", "loaded"])("and %s operands", (kind) => {
    /** The row after a body that has the words as `%x0`, `%x1`... */
    async function results(words: number[], body: string) {
      const operands = words.map((word, i) =>
        `%x${i}: i32 = ${kind === "loaded" ? `load global %out + ${4 * i}` : `add ${word | 0}, 0`}`
      );
      const { code, reflection } = compiled(rowKernel("", `${operands.join("\n")}\n${body}`));
      return wordsOf(await cpu.device.run(code, reflection[0], oneRow(...words)), 0);
    }

    test("M1: narrow integers are not promoted, and signed ones wrap", async () => {
      const row = await results(
        [0xffff, 0x7fffffff],
        `
        %short: i16 = trunc %x0
        %sum = add %short, 1
        %half = lshr %sum, 1
        %square = mul %short, %short
        %a: i32 = zext %half
        %b = add %x1, 1
        %wrapped = slt %b, %x1
        %c: i32 = zext %wrapped
        %d: i32 = zext %square
        store global %out, %a
        store global %out + 4, %b
        store global %out + 8, %c
        store global %out + 12, %d`,
      );
      expect(row.slice(0, 4)).toEqual([0, 0x80000000, 1, 1]);
    });

    test("M2: a product and a sum fuse only in `fma`, and a NaN is seen", async () => {
      const row = await results(
        [0x3f800800, 0xbf801000, 0x7fc00000],
        `
        %a: f32 = bitcast %x0
        %c: f32 = bitcast %x1
        %nan: f32 = bitcast %x2
        %product = fmul %a, %a
        %apart = fadd %product, %c
        %fused = fma %a, %a, %c
        %isNan = unordered %nan, %nan
        %seen: i32 = zext %isNan
        %least = fmin %nan, 2.0
        %integer: i32 = ftos %nan
        store global %out, %apart
        store global %out + 4, %fused
        store global %out + 8, %seen
        store global %out + 12, %least
        store global %out + 16, %integer`,
      );
      expect(row.slice(0, 5)).toEqual([0, 0x33800000, 1, 0x40000000, 0]);
    });

    test("M3: constants keep their bits and their types", async () => {
      const floats = [0x40490fdb, 0x7f800000, 0x7fc00001, 0x80000000, 1, 0x15ae43fd];
      const row = await results(
        [1, 0x80000000],
        `
        %yes: i1 = trunc %x0
        ${
          floats.map((bits, i) =>
            `%f${i} = select %yes, 0x${bits.toString(16)}:f32, 1.0\n store global %out + ${4 * i}, %f${i}`
          ).join("\n")
        }
        %lowest = smax %x1, -2147483648
        %fill = ashr -2147483648, %x0
        store global %out + 24, %lowest
        store global %out + 28, %fill`,
      );
      expect(row).toEqual([...floats, 0x80000000, 0xc0000000]);
    });
  });

  test("M1: a check survives a loop that could end only by passing it", async () => {
    // C++ lets a compiler conclude from this loop that the index is small.
    const { code, reflection } = compiled(rowKernel(
      "",
      `
      %index: i32 = load global %out
      jump ^spin
    ^spin:
      %outside = ule 4, %index
      branch %outside, ^spin, ^after
    ^after:
      %inside = ult %index, 4
      %bytes = shl %index, 2
      %offset: i64 = zext %bytes
      %cell = add %out, %offset
      store global %cell, 7 if %inside`,
    ));
    expect(code).toMatch(/if \(.* \|\| v\d+ == 0ul\) break;/);
    expect(wordsOf(await cpu.device.run(code, reflection[0], oneRow(2)), 0)).toEqual([2, 0, 7, 0, 0, 0, 0, 0]);
  });

  test("M3: no name from the input clashes with the language's, or with another", async () => {
    const names = [
      "signed",
      "fmod",
      "fmin3",
      "main",
      "kernel",
      "NAN",
      "_Z1f__v",
      "9 lives*/\n#é",
      "a.b",
      "a_b",
      "",
      "soft_fdiv_f32",
    ];
    const body = (i: number) => `%x: f32 = load global %out\n %y = fdiv ${i}.0, %x\n store global %out, %y`;
    const { code, reflection } = compiled(
      names.map((name, i) => rowKernel("", body(i), { name: JSON.stringify(name) })).join("\n"),
    );
    expect(reflection.map(({ name }) => name)).toEqual(names);
    expect(reflection.map(({ entryPoint }) => entryPoint.replace(/_kernel$/, ""))).toEqual(
      ["signed", "fmod", "fmin3", "main", "kernel", "NAN", "Z1f_v", "k9_lives", "a_b", "a_b_2", "k", "soft_fdiv_f32"],
    );
    expect(wordsOf(await cpu.device.run(code, reflection[9], oneRow(0x40400000)), 0)[0]).toBe(0x40400000);
  });
});

test("M3: a float's literal reads back to its bits, with no regard to the locale", () => {
  expect([0x40490fdb, 0x3f000000, 0x4f800000, 0x7f7fffff, 0x00800000].map((bits) => literal(Type.f32, bits)))
    .toEqual(["3.1415927f", "0.5f", "4294967296.0f", "3.4028235e+38f", "1.1754944e-38f"]);
  // The shortest decimal of this one is on the other side of a tie unless it is read through an f64.
  expect(literal(Type.f32, 0x15ae43fe)).not.toBe("7.038531e-26f");
  const random = new Random(3),
    floats = new Float32Array(Int32Array.from({ length: 5000 }, () => random.word()).buffer);
  new Int32Array(floats.buffer).forEach((bits, i) => {
    const text = literal(Type.f32, bits);
    if (text.startsWith("as_type")) expect(text).toBe(`as_type<float>(0x${(bits >>> 0).toString(16)}u)`);
    else expect(Math.fround(Number(/^(-?\d+(?:\.\d+|(?:\.\d+)?e[+-]\d+))f$/.exec(text)![1]))).toBe(floats[i]);
  });
});

test("a loop that is sure to end gets no counter", () => {
  const loop = (step: number, condition: string) =>
    emitMsl(rowKernel(
      "",
      `
      jump ^loop
    ^loop:
      %i = phi [0, ^entry], [%next, ^loop]
      store global %out, %i
      %next = add %i, ${step}
      %again = ${condition}
      branch %again, ^loop, ^done
    ^done:`,
    )).code.includes("0ul");
  const finite = [[1, "ult %next, %t"], [3, "ne %i, %t"], [4, "ne %next, 64"], [4, "slt %next, 99"], [
    -1,
    "slt %t, %i",
  ]] as const;
  const endless = [[1, "ule %next, %t"], [2, "ult %next, %t"], [4, "ne %next, 66"], [0, "ult %i, 9"], [
    1,
    "ule 0, %i",
  ]] as const;
  expect(finite.filter(([step, condition]) => loop(step, condition))).toEqual([]);
  expect(endless.filter(([step, condition]) => !loop(step, condition))).toEqual([]);
});
