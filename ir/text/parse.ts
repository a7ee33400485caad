/** Reads IR text. docs/ir.md describes the syntax. */
import { Fn } from "../function.ts";
import { maxTextInstructions } from "../limits.ts";
import type { Data, Module, Origins, Place } from "../module.ts";
import { Type } from "../types.ts";
import { parseInstruction, parseList, parseType, type Reference, type WrittenInst } from "./parse_instruction.ts";
import { parseData, parseKernel } from "./parse_records.ts";
import { Names, resolveBody, type WrittenBlock, type WrittenFunction } from "./resolve.ts";
import { Scanner } from "./scanner.ts";

/** Takes the lines of a body, and its `}`. `room` is how many instructions the module may still take. */
function parseBody(s: Scanner, room: number): Pick<WrittenFunction, "blocks" | "insts"> {
  const blocks: WrittenBlock[] = [], insts: WrittenInst[] = [];
  if (s.token[0] !== "^") blocks.push({ at: s.at, name: null, start: 0 });
  for (; !s.accept("}"); s.endLine()) {
    if (s.token === "") s.expected("`}`");
    if (Math.max(insts.length, blocks.length) >= room) {
      s.fail(`the module has over ${maxTextInstructions} instructions`);
    }
    if (s.token[0] === "^") {
      blocks.push({ at: s.at, name: s.name("^", "a block"), start: insts.length });
      s.expect(":");
      if (s.atLineEnd) continue;
    }
    insts.push(parseInstruction(s));
  }
  return { blocks, insts };
}

/** Takes what follows the name of a function that is not a kernel. */
function parseFunction(s: Scanner, name: string, room: number): WrittenFunction {
  const params: (Reference | null)[] = [], types: Type[] = [];
  parseList(s, () => {
    const param = s.token[0] === "%" ? { at: s.at, name: s.name("%", "a parameter") } : null;
    if (param !== null) s.expect(":");
    params.push(param);
    types.push(parseType(s));
  });
  const fn = new Fn(name, null, types, s.accept("->") ? parseType(s) : Type.void);
  if (!s.accept("{")) return { fn, params, blocks: [], insts: [] };
  s.endLine();
  return { fn, params, ...parseBody(s, room) };
}

/** An origin indexes `places`, which holds what an instruction's line states, or else the line's offset. */
function originsIn(scanner: Scanner, places: readonly (Place | number)[]): Origins {
  return (origin) => {
    const place = places[origin];
    return typeof place === "number" ? scanner.place(place) : place ?? null;
  };
}

/**
 * Reads a module exactly as it is written: nothing is simplified, and wrong types or uses that are not dominated are
 * left for the invariants to report. An instruction with no stated origin gets its own line and column.
 *
 * @throws ParseError at the first thing that is not IR.
 */
export function parseModule(text: string): Module {
  const s = new Scanner(text), written: WrittenFunction[] = [], functionNames = new Names(s, "@");
  let data: Data | null = null, room = maxTextInstructions;
  if (s.atLineEnd) s.endLine();
  for (; s.token !== ""; s.endLine()) {
    if (s.token === "data") {
      data = data === null ? parseData(s) : s.fail("a module has only one `data`");
      continue;
    }
    const isKernel = s.accept("kernel");
    if (!isKernel && !s.accept("function")) s.expected("`kernel`, `function` or `data`");
    const { at } = s, name = s.name("@", "a name");
    functionNames.define(name, written.length, { at });
    const next = isKernel
      ? { fn: new Fn(name, parseKernel(s)), params: [], ...parseBody(s, room) }
      : parseFunction(s, name, room);
    written.push(next);
    room -= Math.max(next.insts.length, next.blocks.length);
  }
  const functions = written.map(({ fn }) => fn), places: (Place | number)[] = [];
  const originOf = (inst: WrittenInst): number => places.push(inst.place ?? inst.at) - 1;
  for (const each of written) resolveBody({ scanner: s, functions, functionNames, originOf }, each);
  return { functions, data, origins: originsIn(s, places) };
}
