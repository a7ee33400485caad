import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { Builder } from "../../../ir/builder.ts";
import { Fn } from "../../../ir/function.ts";
import type { Module } from "../../../ir/module.ts";
import { Op, ops } from "../../../ir/ops.ts";
import { literalValue, printLiteral } from "../../../ir/text/literal.ts";
import { parseModule, printInst, printModule } from "../../../ir/text/mod.ts";
import { Type } from "../../../ir/types.ts";
import { verify } from "../../../ir/verify.ts";
import { randomProgram } from "../../programs.ts";
import { Random } from "../../random.ts";
import { edgeValues, randomValue, typings } from "../evaluate/cases.ts";
import { everything, everyUpdate, outline, randomModule } from "../samples.ts";

const constantOf = (fn: Fn, type: Type, bits: bigint) =>
  fn.constant(type, Number(BigInt.asIntN(32, bits)), Number(BigInt.asIntN(32, bits >> 32n)));

/** Parses text, and forgets the origins that are only its own lines. */
function reparse(text: string): Module {
  const module = parseModule(text), { origins } = module;
  const stated = (...key: Parameters<typeof origins>) =>
    /^\d+:\d+$/.test(origins(...key)!.where) ? null : origins(...key);
  return { ...module, origins: stated };
}

test("the sample is well formed, has every op, and prints as it is written", () => {
  const module = reparse(everything), seen = new Set(typings.map(({ op }) => op));
  expect(printModule(module)).toBe(everything);
  expect(module.functions.flatMap((fn) => verify(fn, module))).toEqual([]);
  for (const fn of module.functions) fn.forEach((inst) => seen.add(inst.op));
  expect(ops.filter((op) => !op.floating && !seen.has(op)).map((op) => op.name)).toEqual([]);
});

test("every atomic update", () => {
  const module = parseModule(everyUpdate);
  expect(verify(module.functions[0], module)).toEqual([]);
  expect(outline(parseModule(printModule(module)))).toBe(outline(module));
});

test("random programs survive, with their origins", () => {
  for (let seed = 0; seed < 80; seed++) {
    const module = randomModule(seed), text = printModule(module), copy = reparse(text);
    expect(outline(copy), `seed ${seed}`).toBe(outline(module));
    expect(printModule(copy)).toBe(text);
  }
});

test("random programs run alike after a round trip", () => {
  for (let seed = 0; seed < 20; seed++) {
    const { module, launch } = randomProgram(seed, { crossLane: true });
    expect(interpret(parseModule(printModule(module)), launch)).toEqual(interpret(module, launch));
  }
});

test("every op keeps its types, right or wrong, whichever operands are constants", () => {
  const random = new Random(1);
  for (let round = 0; round < 8; round++) {
    const fn = new Fn("f", null, Op.param.T), b = new Builder(fn).atEnd(fn.addBlock());
    const perhapsWrong = (type: Type) => round & 1 && random.chance(0.3) ? random.pick(Op.param.T) : type;
    for (const { op, result, operands } of typings) {
      const [x, y, z] = operands.map(perhapsWrong).map((type) =>
        random.pick([
          fn.params[Op.param.T.indexOf(type)],
          fn.undef(type),
          constantOf(fn, type, randomValue(random, type)),
        ])
      );
      b.create(op, perhapsWrong(result), x, y, z, null, op.attribute === "flush" ? random.below(16) : 0);
    }
    const module = { functions: [fn], data: null, origins: () => null };
    expect(outline(reparse(printModule(module)))).toBe(outline(module));
  }
});

test("constants keep their exact bits", () => {
  const fn = new Fn("f"), random = new Random(2);
  const constants = Op.const.T.flatMap((type) =>
    [...edgeValues(type), ...Array.from({ length: 2000 }, () => randomValue(random, type))]
      .map((bits) => constantOf(fn, type, bits))
  );
  for (let bits = 0; bits < 0x10000; bits++) constants.push(fn.constant(Type.f16, bits));
  expect(constants.filter((x) => literalValue(fn, printLiteral(x), x.type) !== x).map(printLiteral)).toEqual([]);
});

test.each([
  [Type.f32, 0x40490fdbn, "3.1415927"],
  [Type.f32, 0x4f800000n, "4294967296.0"],
  [Type.f32, 1n, "1e-45"],
  [Type.f32, 0xffc00000n, "0xffc00000"],
  [Type.f16, 0x7bffn, "65504.0"],
  [Type.f64, 0x3fb999999999999an, "0.1"],
  [Type.i32, 0x80000000n, "0x80000000"],
  [Type.i64, 0xffffffffn, "0xffffffff"],
  [Type.i64, -5n, "-5"],
])("type %i, bits %s: %s", (type, bits, text) => {
  expect(printLiteral(constantOf(new Fn("f"), type, bits))).toBe(text);
});

test("printInst goes by ids, and printModule by position", () => {
  const fn = new Fn("f"), b = new Builder(fn).atEnd(fn.addBlock());
  fn.idLimit = 38;
  const live = b.nullary(Op.threadLive);
  fn.idLimit = 41;
  expect(printInst(b.ballot(live, 32))).toBe("%41 = ballot %38");
  expect(printModule({ functions: [fn], data: null, origins: () => null })).toContain("%1 = ballot %0");
});
