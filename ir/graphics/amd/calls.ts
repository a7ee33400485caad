/**
 * Makes and reads the instructions of `ops.ts`. After any guard, the operands are four constants that hold the numbers of
 * an {@link AmdCall}, and then its lists end to end.
 */
import { dominators } from "../../analyses/dominators.ts";
import type { Builder } from "../../builder.ts";
import type { Fn } from "../../function.ts";
import type { Inst } from "../../instruction.ts";
import type { OpInfo } from "../../op_info.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { amdNames } from "./ops.ts";

/** The bits of {@link AmdCall.flags}. */
export const AmdFlag = {
  unnormalized: 1 << 0,
  /** An image's coordinates, its gradients, or the channels have 16 bits, and come in pairs. */
  a16: 1 << 1,
  g16: 1 << 2,
  d16: 1 << 3,
  /** Either adds a last word of results, which says whether the texels were resident. */
  tfe: 1 << 4,
  lwe: 1 << 5,
  /** The source gave the channels as integers. */
  integers: 1 << 6,
  /** A buffer's first address is an index. */
  indexed: 1 << 7,
  done: 1 << 8,
  validMask: 1 << 9,
  compressed: 1 << 10,
  /** The high halves of an attribute are meant. */
  high: 1 << 11,
} as const;

/** One instruction. Its lists hold words, as i32. */
export interface AmdCall {
  /** One of `amdNames`. */
  readonly name: string;
  readonly flags: number;
  /** The channels of an image, an element or an export. */
  readonly dmask: number;
  /** How many words it gives. */
  readonly results: number;
  /**
   * An image's `dim`, the bytes of an untyped access, a typed one's format, an export's target, or an attribute's slot.
   */
  readonly field: number;
  /** An access's cache policy as LLVM has it, the `ExportFormat` that an export's halves were packed in, or a parameter. */
  readonly detail: number;
  /** The generation whose numbers `field` and `detail` are, or 0 for that of the processor being compiled for. */
  readonly generation: number;
  readonly descriptor: readonly Inst[];
  readonly sampler: readonly Inst[];
  /**
   * An image's; a buffer's index, offset and scalar offset; an attribute's M0; or an i1 for the lanes that an export,
   * `kill`, `demote` or `exact` keeps.
   */
  readonly address: readonly Inst[];
  readonly data: readonly Inst[];
}

const headerLength = 4;
const indices = new Map(amdNames.map((name, index) => [name, index]));

/** The ops that hold an {@link AmdCall}. */
export const amdCallOps: readonly OpInfo[] = [Op.amdCompute, Op.amdRead, Op.amdQuad, Op.amdWrite];

/** Whether an image instruction takes its level from the quad. */
function hasImplicitLevel(name: string): boolean {
  return /^image_(sample|gather4|get_lod)/.test(name) && !/_(l|lz|c?d)(_|$)/.test(name);
}

function opFor(name: string): OpInfo {
  if (/store|atomic|^(exp|kill|demote|exact)$/.test(name)) return Op.amdWrite;
  if (hasImplicitLevel(name) || /inreg|^lds_param|^wqm/.test(name)) return Op.amdQuad;
  return /^(v_cube|v_cvt|s_buffer)/.test(name) ? Op.amdCompute : Op.amdRead;
}

/** Whether there is an instruction of this name. */
export function isAmdName(name: string): boolean {
  return indices.has(name);
}

/** Makes an instruction, and gives the words of its results. */
export function callAmd(b: Builder, call: Pick<AmdCall, "name"> & Partial<AmdCall>, guard: Inst = b.fn.true): Inst[] {
  const { name, flags = 0, dmask = 0, results = 0, field = 0, detail = 0, generation = 0 } = call;
  const { descriptor = [], sampler = [], address = [], data = [] } = call, op = opFor(name);
  const counts = descriptor.length | sampler.length << 8 | address.length << 16 | results << 24;
  const header = [dmask | generation << 4 | flags << 8, field, detail, counts].map((number) => b.i32(number));
  const inst = b.create(op, Type.i32, op.guarded ? guard : null, null, null, null, indices.get(name)!);
  inst.list = [...op.guarded ? [guard] : [], ...header, ...descriptor, ...sampler, ...address, ...data];
  return Array.from({ length: results }, (_, word) => b.create(Op.amdResult, Type.i32, inst, null, null, null, word));
}

/** What an instruction of `amdCallOps` says. */
export function amdCallOf(inst: Inst): AmdCall {
  let next = +inst.op.guarded;
  const take = (length: number): Inst[] => Array.from({ length }, () => inst.operand(next++));
  const [form, field, detail, counts] = take(headerLength).map(({ imm }) => imm);
  return {
    name: amdNames[inst.imm],
    flags: form >> 8,
    dmask: form & 15,
    results: counts >> 24,
    field,
    detail,
    generation: form >> 4 & 15,
    descriptor: take(counts & 255),
    sampler: take(counts >> 8 & 255),
    address: take(counts >> 16 & 255),
    data: take(inst.operandCount - next),
  };
}

/** The instruction that a value is a result of, through any bitcast; else undefined. */
export function producerOf(value: Inst): AmdCall | undefined {
  const word = value.op === Op.bitcast ? value.a : value;
  return word.op === Op.amdResult ? amdCallOf(word.a) : undefined;
}

/** The `amdResult`s of an instruction that are still there. */
export function resultsOf(inst: Inst): Inst[] {
  const results: Inst[] = [];
  for (let next = inst.next; next?.op === Op.amdResult && next.a === inst; next = next.next) results.push(next);
  return results;
}

/** Removes an instruction, and puts these words in the place of its results. */
export function replaceCall(fn: Fn, inst: Inst, words: readonly Inst[]): void {
  for (const result of resultsOf(inst)) fn.replace(result, words[result.imm]);
  fn.remove(inst);
}

/** A function's instructions of `amdCallOps`, each after those that dominate it. */
export function amdCallsIn(fn: Fn): Inst[] {
  const found: Inst[] = [];
  if (fn.find(...amdCallOps).length === 0) return found;
  const tree = dominators(fn);
  for (const block of [...tree.preorder, ...fn.blocks.filter((each) => !tree.contains(each))]) {
    for (let inst = block.first; inst !== null; inst = inst.next) if (amdCallOps.includes(inst.op)) found.push(inst);
  }
  return found;
}

/** Whether an access must pass by the caches: by a bit of one generation or another, or as it is volatile. */
export function isCoherentPolicy(policy: number): boolean {
  return (policy & 0x80000015) !== 0;
}

/** What is wrong with an instruction whose op `needs` AMD's hardware. */
export function amdFault(inst: Inst): string | null {
  const { op, imm, previous, operandCount } = inst, first = +op.guarded;
  if (op === Op.amdLanes) return null;
  if (op === Op.amdResult) {
    const isPlaced = (previous?.op === Op.amdResult ? previous.a : previous) === inst.a &&
      amdCallOps.includes(inst.a.op);
    if (!isPlaced) return "amdResult must follow the instruction whose result it is";
    return amdFault(inst.a) !== null || imm < amdCallOf(inst.a).results ? null : `there is no result ${imm}`;
  }
  if (opFor(amdNames[imm]) !== op) return `${amdNames[imm]} goes with ${opFor(amdNames[imm]).name}`;
  const operands = Array.from({ length: operandCount }, (_, i) => inst.operand(i));
  const header = operands.slice(first, first + headerLength), counts = header[headerLength - 1]?.imm;
  if (header.length < headerLength || !header.every(({ isConstant }) => isConstant)) {
    return `${op.name} must start with ${headerLength} constants`;
  }
  if (first + headerLength + (counts & 255) + (counts >> 8 & 255) + (counts >> 16 & 255) > operandCount) {
    return `${op.name} has fewer operands than it says`;
  }
  const isTyped = inst.type === Type.i32 && operands.every(({ type }) => type === Type.i32 || type === Type.i1);
  return isTyped && (!op.guarded || inst.a.type === Type.i1) ? null : `${op.name} works on words, which are i32`;
}
