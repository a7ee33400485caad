/** Results that take several instructions, checked against what the whole is meant to compute. */
import { describe, expect, it } from "vitest";
import { Random } from "../../../random.ts";
import { expectThreads, registersAfter } from "./programs.ts";

const random = new Random(53), edges = [0, 0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 0xffffffff];
const words = Array.from(
  { length: 128 },
  () => Array.from({ length: 8 }, () => random.chance(0.7) ? random.pick(edges) : random.word()),
);
const signed = (x: bigint) => BigInt.asIntN(64, x), low = (x: bigint) => BigInt.asUintN(32, x);

describe("a number of 64 bits", () => {
  it.each<[string, string, (x: bigint, y: bigint, z: bigint) => bigint | boolean]>([
    ["sum", "IADD R0.CC, R2, R4; IADD.X R1, R3, R5", (x, y) => x + y],
    ["difference", "IADD R0.CC, -R2, R4; IADD.X R1, -R3, R5", (x, y) => y - x],
    ["sum of three", "IADD3 R0.CC, R2, R4, R6; IADD3.X R1, R3, R5, R7", (x, y, z) => x + y + z],
    ["sum less one", "IADD3 R0.CC, R2, -R4, R6; IADD3.X R1, R3, -R5, R7", (x, y, z) => x - y + z],
    ["sum less two", "IADD3 R0.CC, -R2, R4, -R6; IADD3.X R1, -R3, R5, -R7", (x, y, z) => y - x - z],
    ["sum with a third high word", "IADD R0.CC, R2, R4; IADD3.X R1, R3, R5, R7", (x, y, z) => x + y + z - low(z)],
    ["scaled sum", "LEA R0.CC, R2, R4, 0x3; LEA.HI.X R1, R2, R5, R3, 0x3", (x, y) => 8n * x + y],
    ["scaled difference", "LEA R0.CC, -R2, R4, 0x3; LEA.HI.X R1, -R2, R5, R3, 0x3", (x, y) => y - 8n * x],
    [
      "product and sum",
      "IMAD.U32.U32 R0.CC, R2, R4, R6; IMAD.U32.U32.HI.X R1, R2, R4, R7",
      (x, y, z) => low(x) * low(y) + z,
    ],
    [
      "product of halves",
      `XMAD R8, R2, R4, RZ; XMAD R9, R2, R4.H1, RZ; XMAD R10, R2.H1, R4.H1, RZ; XMAD.CHI R11, R2.H1, R4, R8
       IADD3.RS R1, R11, R9, R10; XMAD.MRG R9, R2, R4.H1, RZ; XMAD.PSL.CBCC R0, R2.H1, R9.H1, R8`,
      (x, y) => low(x) * low(y),
    ],
    [
      "signed minimum",
      "IMNMX.XHI R1.CC, R3, R5, PT; IMNMX.XLO R0, R2, R4, PT",
      (x, y) => signed(x) < signed(y) ? x : y,
    ],
    ["unsigned maximum", "IMNMX.U32.XHI R1.CC, R3, R5, !PT; IMNMX.U32.XLO R0, R2, R4, !PT", (x, y) => x > y ? x : y],
    [
      "signed comparison",
      "IADD RZ.CC, R2, -R4; ISETP.LE.X.AND P0, PT, R3, R5, PT; SEL R0, RZ, 0x1, !P0; MOV R1, RZ",
      (x, y) => signed(x) <= signed(y),
    ],
    [
      "comparison by flags",
      "IADD RZ.CC, R2, -R4; IADD.X RZ.CC, R3, -R5; CSET.GT.AND R0, CC, PT; IADD R0, -R0, RZ; MOV R1, RZ",
      (x, y) => signed(x) > signed(y),
    ],
  ])("has the right %s", (_, body, formula) =>
    expectThreads(body, (thread) => words[thread], (thread) => {
      const [x, y, z] = new BigUint64Array(Uint32Array.from(words[thread].slice(2)).buffer);
      return [...new Uint32Array(BigUint64Array.of(BigInt(formula(x, y, z))).buffer)];
    }, { threads: words.length }));
});

describe("a special function", () => {
  const bitsOf = (x: number) => new Uint32Array(Float32Array.of(x).buffer)[0];
  const valueOf = (bits: number) => new Float32Array(Uint32Array.of(bits).buffer)[0];
  const at = (thread: number) => (thread + 1) / 8;

  it.each<[string, (x: number) => number]>([
    ["RRO.SINCOS R0, -R0; MUFU.SIN R0, R0", (x) => Math.sin(-x)],
    ["RRO.SINCOS R0, R0; MUFU.COS.SAT R0, R0", (x) => Math.max(0, Math.cos(x))],
    ["RRO.EX2 R0, -|R0|; MUFU.EX2 R0, R0", (x) => 2 ** -x],
    ["MUFU.LG2 R0, R0", Math.log2],
    ["MUFU.RCP R0, -R0", (x) => -1 / x],
    ["MUFU.RSQ R0, |R0|", (x) => x ** -0.5],
    ["MUFU.SQRT R0, R0", Math.sqrt],
    ["F2F.F64.F32 R2, R0; MUFU.RCP64H R3, R3; F2F.F32.F64 R0, R2", (x) => 1 / x],
    ["F2F.F64.F32 R2, R0; MUFU.RSQ64H R3, R3; F2F.F32.F64 R0, R2", (x) => x ** -0.5],
  ])("is close in %s", async (body, formula) => {
    const threads = await registersAfter(body, (thread) => [bitsOf(at(thread))], { threads: 32 });
    threads.forEach(([bits], thread) => expect(valueOf(bits)).toBeCloseTo(formula(at(thread)), 5));
  });
});
