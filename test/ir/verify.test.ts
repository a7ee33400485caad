import { describe, expect, test } from "vitest";
import { Builder } from "../../ir/builder.ts";
import { earlyUses } from "../../ir/checks/dominance.ts";
import { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { parseModule, printInst, printModule } from "../../ir/text/mod.ts";
import { Type } from "../../ir/types.ts";
import { verify } from "../../ir/verify.ts";
import { defaultHost } from "../../pipeline/host.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { Random } from "../random.ts";
import { typings } from "./evaluate/cases.ts";
import { randomModule } from "./samples.ts";

const faults = (module: Module) => verify(module.functions[0], module).map(({ message }) => message);

function instructionsOf(fn: Fn): Inst[] {
  const insts: Inst[] = [];
  fn.forEach((inst) => insts.push(inst));
  return insts;
}

describe("well-formed", () => {
  test.each([
    ["add 1:i32, 1:i64", "operand 2 of add is i64, but must be i32"],
    ["fadd 1, 1", "operand 1 of fadd is i32, but must be f16, f32 or f64"],
    ["%x: i32 = eq 1, 1", "the result of eq is i32, but must be i1"],
    ["%x: i16 = zext 1", "zext cannot turn i32 into i16"],
    ["store global 0, 1\nstore shared 0:i64, 1", "operand 2 of store is i64, but must be i32"],
    ["store constant 0, 1", "store writes to constant memory"],
    ["atomic add constant 0, 1", "atomic writes to constant memory"],
    ["atomic fadd shared 0, 1", "the update fadd does not work on i32"],
    ["atomic wrap shared 0, 1", "the update wrap goes with atomic2, not atomic"],
    ["atomic add shared 0, 1 align=2", "an atomic must be aligned to its size"],
    ["%x: i64 = ballot true", "the result of ballot is i64, but must be i32 in a wave of this size"],
    ["data", "the module has no data"],
    ["call @f()", "f takes 1 argument, not 0"],
    ["call @f(1:i8)", "argument 1 of f is i8, but must be f32"],
    ["%x: i8 = call @f(1)", "f returns i32, not i8"],
    ["call @k()", "k is a kernel, which cannot be called"],
    ["return 1\n^b:", "the function's result is void, but this returns i32"],
    ["return", "return must be the last instruction of its block"],
    ["laneId\n^b:", "block ^0 does not end in a jump, branch or return"],
    ["branch true, ^b, ^b\n^b:", "block ^0 has two edges to ^1"],
    ["^a: jump ^a\n^b:", "block ^0 leads to the entry, which may have no predecessor"],
    ["^a: jump ^b\n^b: laneId\nphi [1, ^a]", "a phi follows an instruction that is not a phi"],
    ["^a: jump ^b\n^b: %x: i8 = phi [1:i32, ^a]", "the phi is i8, but its operand for ^0 is i32"],
    ["argument buffer bytes=4", "argument 1 is a buffer, so it must have 8 bytes"],
    ["argument constant", "argument 1 is a constant, but has no integer value"],
  ])("%j", (body, message) => {
    expect(faults(parseModule(`kernel @k {\n${body}\nreturn\n}\nfunction @f(f32) -> i32`))).toEqual([message]);
  });

  test.each(["waveSize=48", "padding=0", "threadsPerLane=2", "sharedBytes=-1", "maxThreads=0", "block=64,64,1"])(
    "a kernel with %s",
    (field) => expect(faults(parseModule(`kernel @k ${field} {\nreturn\n}`))[0]).toMatch(field.split("=")[0]),
  );

  const diamond = `kernel @k {
    ^a: %x = laneId
        %y = add %x, 1
        branch true, ^b, ^c
    ^b: jump ^c
    ^c: %z = phi [%x, ^a], [%y, ^b]
        return
  }`;
  const other = () => parseModule(diamond).functions[0];

  test.each<[string, (fn: Fn, insts: Inst[]) => unknown]>([
    ["has been removed", (fn, [x]) => fn.remove(x)],
    ["belongs to another function", (_, [, y]) => y.setOperand(0, other().entry.first!)],
    ["is a const of another function", (_, [, y]) => y.setOperand(1, other().constant(Type.i32, 1))],
    ["is a param of another function", (_, [, y]) => y.setOperand(1, new Fn("g", null, [Type.i32]).params[0])],
    ["gives no value", (_, [, y, branch]) => y.setOperand(0, branch)],
    ["add takes 2 operands, not 3", (_, [x, y]) => y.setOperand(2, x)],
    ["was replaced by itself", (_, [x]) => x.replacement = x],
    ["still stands in its block", (fn, [x]) => x.replacement = fn.constant(Type.i32, 0)],
    ["belongs to another instruction too", (_, [x, y]) => y.id = x.id],
    ["broken list", (_, [x, y]) => y.next = x],
    ["broken list", (fn, [x]) => fn.insert(x, fn.blocks[1], null)],
    ["out of range", (fn, [x]) => new Builder(fn).before(x).nullary(Op.threadId, 3)],
    ["the module has no function number 7", (fn, [x]) => new Builder(fn).before(x).call(7, Type.void, [])],
    ["ends in a branch, but has 1 successor", (fn) => fn.removeEdge(fn.entry, fn.blocks[2])],
    ["the phi has 1 operand, but ^2 has 2 predecessors", (fn) => fn.blocks[2].first!.list!.pop()],
    ["lacks a predecessor", (fn) => fn.blocks[2].predecessors.pop()],
    ["has the predecessor ^0 twice", (fn) => fn.blocks[2].predecessors[1] = fn.entry],
    ["which does not lead to it", (fn) => fn.blocks[1].predecessors.push(fn.blocks[2])],
    ["leads to a block that is not in the function", (fn) => fn.removeBlocks((block) => block.id === 1)],
    ["has another id", (fn) => fn.blocks.reverse()],
  ])("%s", (message, corrupt) => {
    const module = parseModule(diamond), [fn] = module.functions;
    expect(faults(module)).toEqual([]);
    corrupt(fn, instructionsOf(fn));
    expect(faults(module).join("\n")).toContain(message);
  });

  test("exactly the typings of the op table pass, whatever has been checked before", () => {
    const fn = new Fn("f"), b = new Builder(fn).atEnd(fn.addBlock()), random = new Random(5), wrong: number[] = [];
    const valid = new Set(typings.map(({ op, result, operands }) => `${op.name} ${[result, ...operands]}`));
    for (let i = 0; i < 20_000; i++) {
      const { op, result, operands } = random.pick(typings);
      const types = [result, ...operands].map((type) => random.chance(0.2) ? random.pick(Op.const.T) : type);
      const { id } = b.create(op, types[0], ...types.slice(1).map((type) => fn.undef(type)) as [Inst]);
      if (!valid.has(`${op.name} ${types}`)) wrong.push(id);
    }
    b.return();
    expect(verify(fn, { functions: [fn], data: null, origins: () => null }).map(({ inst }) => inst!.id)).toEqual(wrong);
  });

  test("no corruption of the links makes a check or a printer throw or hang", () => {
    let caught = 0;
    for (let seed = 0; seed < 400; seed++) {
      const module = randomModule(seed % 40), [fn] = module.functions, random = new Random(seed);
      const insts = instructionsOf(fn), blocks = fn.blocks.slice();
      const inst = () => random.pick(insts), block = () => random.pick(blocks);
      const link = () => random.chance(0.2) ? null : inst();
      for (let n = 1 + random.below(3); n > 0; n--) {
        random.pick([
          () => inst()[random.pick(["next", "previous", "replacement"] as const)] = link(),
          () => block()[random.pick(["first", "last"] as const)] = link(),
          () => inst().block = random.chance(0.5) ? block() : null,
          () => inst().setOperand(random.below(6), random.chance(0.5) ? link()! : undefined!),
          () => inst().list = random.chance(0.5) ? null : [inst()],
          () => random.pick([inst(), block()]).id = random.below(2000) - 2,
          () => block()[random.pick(["predecessors", "successors"] as const)][random.below(3)] = block(),
          () => fn.blocks.splice(random.below(blocks.length), 1),
        ])();
      }
      const problems = [...verify(fn, module), ...dominance.check(fn, { module, host: defaultHost, warn() {} })];
      for (const { inst } of problems) if (inst) printInst(inst);
      printModule(module);
      caught += +(problems.length > 0);
    }
    expect(caught).toBeGreaterThan(350);
  });
});

describe("dominance", () => {
  function check(body: string): string[] {
    const module = parseModule(`function @f(%c: i1) {\n${body}\n}`);
    expect(faults(module)).toEqual([]);
    return dominance.check(module.functions[0], { module, host: defaultHost, warn() {} }).map(({ message }) => message);
  }

  test("C4: a value of one arm, used after the join", () => {
    expect(check("branch %c, ^arm, ^join\n^arm:\n%x = laneId\njump ^join\n^join: not %x\nreturn")).toEqual([
      "%4 is used in ^2, but the path ^0 -> ^2 avoids its definition in ^1, `%4 = laneId` (from 4:1: %x = laneId)",
    ]);
  });

  test("C4: a use printed before the definition that dominates it", () => {
    expect(check("jump ^first\n^second: not %x\nreturn\n^first: %x = laneId\njump ^second")).toEqual([]);
  });

  test("order within a block counts, and a value does not dominate itself", () => {
    expect(check("not %x\n%x: i8 = not %x\nreturn")).toHaveLength(2);
  });

  test("a phi uses its operand at the end of the predecessor", () => {
    const loop = (start: string) => `^a: jump ^b\n^b: %i = phi [${start}, ^a], [%j, ^b]\n%j = add %i, 1\njump ^b`;
    expect(check(loop("0"))).toEqual([]);
    expect(check(loop("%j"))).toEqual([expect.stringContaining("on the edge from ^0 to ^1")]);
  });

  test("unreachable code may use anything, but defines nothing", () => {
    const dead = "^a: jump ^b\n^dead: %x: i8 = not %x\njump ^b\n^b:";
    expect(check(`${dead} phi [0, ^a], [%x, ^dead]\nreturn`)).toEqual([]);
    expect(check(`${dead} not %x\nreturn`)).toHaveLength(1);
  });

  test("random programs have it", () => {
    for (let seed = 0; seed < 40; seed++) expect(earlyUses(randomModule(seed).functions[0])).toEqual([]);
  });
});
