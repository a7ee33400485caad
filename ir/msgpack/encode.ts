/** Writes the msgpack form. docs/ir.md gives its layout. */
import { updateOf, updates } from "../atomics.ts";
import type { Fn } from "../function.ts";
import { imageFields, imageImm } from "../graphics/images.ts";
import type { Inst } from "../instruction.ts";
import { alignmentOf, isVolatile, spaceNames, spaceOf } from "../memory.ts";
import type { Module } from "../module.ts";
import { Op } from "../ops.ts";
import { choiceWords } from "../text/vocabulary.ts";
import { type Type, typeNames } from "../types.ts";
import { seal } from "./envelope.ts";

/** Numbers names in the order of their first use. */
class NameTable {
  readonly names: string[] = [];
  private readonly indices: (number | undefined)[] = [];

  index(id: number, name: string): number {
    return this.indices[id] ??= this.names.push(name) - 1;
  }
}

class Encoder {
  readonly ops = new NameTable();
  readonly types = new NameTable();
  readonly spaces = new NameTable();
  readonly updates = new NameTable();
  /** The words of the `choice` attributes, each with its index. */
  readonly words = new Map<string, number>();
  /** Each place's `where`, then its `text`. */
  readonly places: string[] = [];
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  private type(type: Type): number {
    return this.types.index(type, typeNames[type]);
  }

  private pushAttributes(code: number[], { op, imm, aux }: Inst): void {
    if (op.attribute === "choice") {
      for (const word of choiceWords(op, imm)) {
        if (!this.words.has(word)) this.words.set(word, this.words.size);
        code.push(this.words.get(word)!);
      }
    } else if (op.attribute === "image") {
      const fields = imageFields(imm), { id, name } = updates[fields.update];
      code.push(imageImm({ ...fields, update: op === Op.imageAtomic ? this.updates.index(id, name) : 0 }), aux);
    } else if (op.attribute !== "none") code.push(imm | 0);
    if (op.attribute === "bits" || op.attribute === "extent") code.push(aux);
    if (op.attribute !== "access" && op.attribute !== "atomic") return;
    code.push(this.spaces.index(spaceOf(aux), spaceNames[spaceOf(aux)]), alignmentOf(aux), +isVolatile(aux));
    if (op.attribute === "atomic") code.push(this.updates.index(updateOf(aux).id, updateOf(aux).name));
  }

  /** Gives the index in `places` of each origin in a function; -1 for none. */
  private placesOf(fn: Fn): (origin: number) => number {
    const known = new Map<number, number>();
    return (origin) => {
      let index = known.get(origin);
      if (index === undefined) {
        const place = origin < 0 ? null : this.module.origins(origin, fn);
        known.set(origin, index = place === null ? -1 : this.places.push(place.where, place.text) / 2 - 1);
      }
      return index;
    };
  }

  function(fn: Fn): object {
    const constants: number[] = [], edges: number[] = [], code: number[] = [], placeOf = this.placesOf(fn);
    // By id, a value's position among the parameters and instructions, or among the constants.
    const position = new Int32Array(fn.idLimit).fill(-1);
    let valueCount = 0, constantCount = 0, lastPlace = 0;
    for (const param of fn.params) position[param.id] = valueCount++;
    fn.forEach((inst) => position[inst.id] = valueCount++);
    const reference = (value: Inst, user: Inst): number => {
      if (!value.op.floating || value.op === Op.param) return (position[user.id] - position[value.id]) * 2;
      if (position[value.id] < 0) {
        position[value.id] = constantCount++;
        constants.push(this.ops.index(value.op.id, value.op.name), this.type(value.type));
        this.pushAttributes(constants, value);
      }
      return position[value.id] * 2 + 1;
    };
    for (const block of fn.blocks) {
      for (const neighbours of [block.successors, block.predecessors]) {
        edges.push(neighbours.length);
        for (const neighbour of neighbours) edges.push(neighbour.id - block.id);
      }
      code.push(position[block.last!.id] - position[block.first!.id] + 1);
      for (let inst = block.first; inst !== null; inst = inst.next) {
        const { op, operandCount } = inst, place = placeOf(inst.origin);
        code.push(this.ops.index(op.id, op.name), this.type(inst.type), place - lastPlace);
        lastPlace = place;
        this.pushAttributes(code, inst);
        if (op.variadic) code.push(operandCount);
        for (let i = 0; i < operandCount; i++) code.push(reference(inst.operand(i), inst));
      }
    }
    const { name, kernel } = fn, params = fn.params.map((param) => this.type(param.type));
    return { name, kernel, params, result: this.type(fn.result), blocks: fn.blocks.length, edges, constants, code };
  }
}

/** A well-formed module in the msgpack form. */
export function encodeModule(module: Module): Uint8Array {
  const encoder = new Encoder(module), functions = module.functions.map((fn) => encoder.function(fn));
  const { ops, types, spaces, updates, places } = encoder, { data } = module;
  const names = { ops: ops.names, types: types.names, spaces: spaces.names, updates: updates.names };
  return seal({ ...names, words: [...encoder.words.keys()], places, data, functions });
}
