/** Reads the msgpack form. It checks all that building the module needs, and leaves the rest to the invariants. */
import { updates } from "../atomics.ts";
import { Builder } from "../builder.ts";
import { checkGraph } from "../checks/graph.ts";
import { dataFault } from "../checks/records.ts";
import { Fn } from "../function.ts";
import { imageFields, imageImm } from "../graphics/images.ts";
import { type Inst, noOrigin } from "../instruction.ts";
import { holdings, type Kernel } from "../kernel.ts";
import { maxInstructions } from "../limits.ts";
import { access, alignments, type Space, spaceNames } from "../memory.ts";
import type { Module } from "../module.ts";
import type { OpInfo } from "../op_info.ts";
import { Op, ops } from "../ops.ts";
import { Type, typeNames } from "../types.ts";
import { damaged, DecodeError, unseal } from "./envelope.ts";
import { binary, boolean, entryOf, integer, listOf, named, number, optional, record } from "./fields.ts";
import { type Stream, stream, string } from "./fields.ts";
import { readPlan, readRegisters, readStage } from "./graphics.ts";

const readKernel = record({
  waveSize: integer,
  padding: integer,
  threadsPerLane: number,
  lockstep: boolean,
  sharedBytes: integer,
  privateBytes: integer,
  maxThreads: integer,
  block: optional(listOf(integer)),
  argumentBytes: integer,
  arguments: listOf(
    record({ offset: integer, bytes: integer, holds: named(holdings, "argument"), value: optional(integer) }),
  ),
  stage: optional(readStage),
  resources: optional(readPlan),
  registers: optional(readRegisters),
});

const readFunction = record({
  name: string,
  kernel: optional(readKernel),
  params: listOf(integer),
  result: integer,
  blocks: integer,
  edges: stream,
  constants: stream,
  code: stream,
});

const readPayload = record({
  ops: listOf(named(ops.map((op) => op.name), "op")),
  types: listOf(named(typeNames, "type")),
  spaces: listOf(named(spaceNames, "memory space")),
  updates: listOf(named(updates.map((update) => update.name), "atomic update")),
  words: optional(listOf(string)),
  places: listOf(string),
  data: optional(record({
    size: integer,
    segments: listOf(record({ offset: integer, size: integer, bytes: binary, writable: boolean })),
    relocations: listOf(record({ offset: integer, target: integer })),
  })),
  functions: listOf(readFunction),
});

type Payload = ReturnType<typeof readPayload>;

function kernelOf({ stage, resources, registers, ...stored }: ReturnType<typeof readKernel>): Kernel {
  if (stored.block !== null && stored.block.length !== 3) damaged("a kernel's block does not have three sizes");
  const fields = stored.arguments.map(({ offset, bytes, holds, value }) => {
    return { offset, bytes, holds: holdings[holds], ...value === null ? {} : { value } };
  });
  const optional = { ...stage && { stage }, ...resources && { resources }, ...registers && { registers } };
  return { ...stored, block: stored.block as Kernel["block"], arguments: fields, ...optional };
}

class Decoder {
  private readonly payload: Payload;
  private size = 0;

  constructor(payload: Payload) {
    this.payload = payload;
  }

  private type(index: number): Type {
    return entryOf(this.payload.types, index) as Type;
  }

  private grow(count: number): void {
    this.size += count;
    if (this.size > maxInstructions) throw new DecodeError(`the IR file has over ${maxInstructions} instructions`);
  }

  private readEdges(fn: Fn, blockCount: number, edges: Stream): void {
    if (blockCount < 0 || blockCount > Math.min(edges.length / 2, maxInstructions)) damaged("a count is out of range");
    for (let id = 0; id < blockCount; id++) fn.addBlock();
    for (const block of fn.blocks) {
      for (const neighbours of [block.successors, block.predecessors]) {
        for (let count = edges.count(); count > 0; count--) neighbours.push(edges.entry(fn.blocks, block.id));
      }
    }
    fn.edgesChanged();
    const [fault] = checkGraph(fn);
    if (fault !== undefined) damaged(fault.message);
  }

  private readConstants(fn: Fn, stored: Stream): Inst[] {
    const constants: Inst[] = [];
    while (!stored.done) {
      const op = ops[stored.entry(this.payload.ops)], type = this.type(stored.next());
      if ((op !== Op.const && op !== Op.undef) || type === Type.void) damaged("a constant has the wrong op or type");
      constants.push(op === Op.const ? fn.constant(type, stored.next(), stored.next()) : fn.undef(type));
    }
    return constants;
  }

  private readImm(op: OpInfo, code: Stream): number {
    if (op.attribute === "choice") {
      const [first, second = 0] = op.choices.map((words) =>
        named(words, "word")(code.entry(this.payload.words ?? []))!
      );
      return first + op.choices[0].length * second;
    }
    if (op !== Op.imageAtomic) return op.attribute === "none" ? 0 : code.next();
    const fields = imageFields(code.next());
    return imageImm({ ...fields, update: entryOf(this.payload.updates, fields.update) });
  }

  private readAux(op: OpInfo, code: Stream): number {
    if (op.attribute === "extent" || op.attribute === "image") return code.next();
    if (op.attribute !== "access" && op.attribute !== "atomic") return 0;
    const space = code.entry(this.payload.spaces) as Space, alignment = code.next(), volatile = code.next() !== 0;
    if (!alignments.includes(alignment)) damaged("an alignment is out of range");
    return access(space, alignment, volatile, op.attribute === "atomic" ? code.entry(this.payload.updates) : 0);
  }

  /** Makes the instructions, and appends them to `values`. Gives each one's operand count and references. */
  private readCode(fn: Fn, code: Stream, values: Inst[]): number[] {
    const b = new Builder(fn), references: number[] = [];
    let place = 0;
    for (const block of fn.blocks) {
      const length = code.count();
      this.grow(length);
      b.atEnd(block);
      for (let i = 0; i < length; i++) {
        const op = ops[code.entry(this.payload.ops)], type = this.type(code.next());
        if (op.floating) damaged(`a ${op.name} stands in a block`);
        b.origin = place += code.next();
        if (place < noOrigin || place >= this.payload.places.length >> 1) damaged("a place is out of range");
        const imm = this.readImm(op, code);
        const inst = b.create(op, type, null, null, null, null, imm, this.readAux(op, code));
        if (op.variadic) inst.list = [];
        values.push(inst);
        const count = op.variadic ? code.count() : op.operands.length;
        references.push(count);
        for (let k = 0; k < count; k++) references.push(code.next());
      }
    }
    return references;
  }

  function(stored: ReturnType<typeof readFunction>): Fn {
    const kernel = stored.kernel && kernelOf(stored.kernel);
    if (kernel !== null && stored.blocks === 0) damaged("a kernel has no body");
    this.grow(stored.params.length);
    const fn = new Fn(stored.name, kernel, stored.params.map((type) => this.type(type)), this.type(stored.result));
    this.readEdges(fn, stored.blocks, stored.edges);
    const values = fn.params.slice(), references = this.readCode(fn, stored.code, values);
    if (!stored.edges.done || !stored.code.done) damaged("a function has numbers left over");
    const constants = this.readConstants(fn, stored.constants);
    for (let user = fn.params.length, next = 0; user < values.length; user++) {
      for (let i = 0, count = references[next++]; i < count; i++) {
        const reference = references[next++], half = reference >> 1;
        values[user].setOperand(i, reference & 1 ? entryOf(constants, half) : entryOf(values, user - half));
      }
    }
    return fn;
  }
}

/**
 * Reads a module in the msgpack form.
 *
 * @throws DecodeError if the bytes are damaged, or need a later release.
 */
export function decodeModule(bytes: Uint8Array): Module {
  const payload = readPayload(unseal(bytes)), { data, places } = payload, decoder = new Decoder(payload);
  const fault = data && dataFault(data);
  if (fault !== null) damaged(fault);
  const functions = payload.functions.map((stored) => decoder.function(stored));
  if (new Set(functions.map((fn) => fn.name)).size < functions.length) damaged("two functions have one name");
  return {
    functions,
    data,
    origins: (origin) => 2 * origin + 1 in places ? { where: places[2 * origin], text: places[2 * origin + 1] } : null,
  };
}
