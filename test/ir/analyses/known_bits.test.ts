import { expect, test } from "vitest";
import { BitFacts, transfers } from "../../../ir/analyses/bit_facts.ts";
import { knownBits } from "../../../ir/analyses/known_bits.ts";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { Builder } from "../../../ir/builder.ts";
import { Slots } from "../../../ir/evaluate/slots.ts";
import { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op, ops } from "../../../ir/ops.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { bitWidth, isFloat, Type, typeNames } from "../../../ir/types.ts";
import { randomProgram } from "../../programs.ts";
import { Random } from "../../random.ts";

test("each transfer function holds of every value that its operands' facts allow", () => {
  const random = new Random(1), s = new Slots(), out = new BitFacts(), wrong: string[] = [];
  const word = () =>
    random.pick([0, -1, random.word(), random.word() >>> random.below(32), random.word() << random.below(32)]) | 0;
  for (const op of ops.filter((op) => op.evaluate !== null && transfers[op.id] !== undefined)) {
    for (let round = 0; round < 1500; round++) {
      const T = random.pick(op.T), U = random.pick(op.U);
      if (op.relation?.(T, U) === false) continue;
      const [type, ...types] = [op.result, ...op.operands].map((rule) =>
        rule === "T" ? T : rule === "U" ? U : rule as Type
      );
      const fn = new Fn("f", null, types), [x, y, z] = fn.params;
      const inst = new Builder(fn).atEnd(fn.addBlock()).create(op, type, x, y ?? null, z ?? null);
      const facts = [0, 1, 2].map((k) => {
        const low = word(), high = word(), open = word(), openHigh = word();
        return new BitFacts().set(low & ~open, high & ~openHigh, low | open, high | openHigh).cut(types[k] ?? Type.i32);
      });
      const [a, b, c] = facts.map((each) => new BitFacts().copy(each));
      transfers[op.id]!(out, inst, a, b, c);
      out.cut(type);
      for (let sample = 0; sample < 6; sample++) {
        [s.aLow, s.aHigh, s.bLow, s.bHigh, s.cLow, s.cHigh] = facts.flatMap((each) => [
          each.must | word() & each.may,
          each.mustHigh | word() & each.mayHigh,
        ]);
        s.type = type, s.from = types[0];
        op.evaluate!(s);
        if (out.must & ~s.low | s.low & ~out.may | out.mustHigh & ~s.high | s.high & ~out.mayHigh) {
          wrong.push(`${op.name} ${typeNames[type]} ${JSON.stringify(facts)}`);
        }
      }
    }
  }
  expect(wrong.slice(0, 5)).toEqual([]);
});

test("no value of a random program ever contradicts its known bits", () => {
  let claims = 0;
  for (let seed = 0; seed < 60; seed++) {
    const { module, launch } = randomProgram(seed, { crossLane: true, deadCode: true, padding: seed % 2 ? 32 : 1 });
    const [fn] = module.functions, values: Inst[] = [], b = new Builder(fn);
    fn.kernel = { ...fn.kernel!, maxThreads: 40, block: seed % 3 ? null : [40, 1, 1] };
    const known = knownBits(fn);
    fn.forEach((inst) => inst.type !== Type.void && !isFloat(inst.type) && values.push(inst));
    for (const value of values) {
      const zeros = fn.constant(value.type, known.zeros(value), known.highZeros(value));
      const ones = fn.constant(value.type, known.ones(value), known.highOnes(value));
      if (zeros.isZero && ones.isZero) continue;
      b.atEnd(value.block!).simplifying = false;
      const refuted = b.or(b.and(value, zeros), b.and(b.not(value), ones));
      b.create(Op.trap, Type.void, bitWidth(value.type) === 1 ? refuted : b.ne(refuted, 0));
      claims++;
    }
    expect(() => interpret(module, launch), `seed ${seed}`).not.toThrow();
  }
  expect(claims).toBeGreaterThan(1000);
});

/** The low word of each stored value, with `?` for a bit that is not known and no leading zeros. */
function patterns(header: string, body: string): string[] {
  const [fn] =
    parseModule(`kernel @k ${header} {\nargument buffer\nargument value bytes=8\n${body}\nreturn\n}`).functions;
  const known = knownBits(fn), found: string[] = [];
  fn.forEach((inst) => {
    if (inst.op !== Op.store) return;
    const bit = (i: number) => known.zeros(inst.c) >>> i & 1 ? "0" : known.ones(inst.c) >>> i & 1 ? "1" : "?";
    found.push(
      Array.from({ length: 32 }, (_, i) => bit(31 - i)).join("").replace(/^0+(?=.)/, "").replace(/^\?{12,}/, "…"),
    );
  });
  return found;
}

const shown = (...values: string[]) =>
  values.map((value, i) => `%v${i} = ${value}\nstore private 0, %v${i}`).join("\n");

test("the launch bounds lane and thread numbers, padding included", () => {
  const ids = shown("laneId", "threadIndex", "threadId x", "threadId y", "threadId z");
  expect(patterns("maxThreads=256", ids)).toEqual(["?????", "????????", "????????", "????????", "????????"]);
  expect(patterns("waveSize=64 padding=64 block=4,2,1", ids)).toEqual(["??????", "??????", "??", "?", "???"]);
});

test("the argument block, the data and a buffer are aligned, and a value is not", () => {
  const loads = "%p: i64 = load constant %v0\n%low: i32 = load constant %v0\n%high: i32 = load constant %v0 + 4\n" +
    "%value: i64 = load constant %v0 + 8\n" +
    ["%p", "%low", "%high", "%value"].map((v) => `store private 0, ${v}`).join("\n");
  expect(patterns("", `${shown("arguments", "data")}\n${loads}`)).toEqual([
    "…0000",
    "…00000000",
    "…00",
    "…00",
    "…",
    "…",
  ]);
});

test("an address that moves in aligned steps stays aligned round a loop, in words with a carry", () => {
  const body = `^entry:
      %args = arguments
      %base: i32 = load constant %args
      %top: i32 = load constant %args + 4
      jump ^loop
    ^loop:
      %low = phi [%base, ^entry], [%nextLow, ^loop]
      %high = phi [%top, ^entry], [%nextHigh, ^loop]
      %odd = phi [1, ^entry], [%nextOdd, ^loop]
      %halved = phi [256, ^entry], [%nextHalved, ^loop]
      %nextLow = add %low, 12
      %carry = ult %nextLow, %low
      %one: i32 = zext %carry
      %nextHigh = add %high, %one
      %nextOdd = add %odd, 8
      %nextHalved = lshr %halved, 1
      ${shown("pack %nextLow, %nextHigh", "or %odd, 0", "and %halved, 15")}
      branch %carry, ^done, ^loop
    ^done:`;
  expect(patterns("", body)).toEqual(["…00", "…001", "????"]);
});
