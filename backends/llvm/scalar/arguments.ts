/**
 * The argument block. The explicit arguments become the kernel's parameters, and an HSA runtime lays out the rest in its
 * own way, so a load at a known offset is answered field by field. Code that computes with the block's address gets the
 * real one if the two layouts agree, and otherwise a copy of the block in private memory.
 */
import { implicitBytes, implicitFields } from "../../../ir/formulas/dispatch_packet.ts";
import { argumentOffset } from "../../../ir/accesses.ts";
import { defineAnalysis } from "../../../ir/analyses/analysis.ts";
import type { Fn } from "../../../ir/function.ts";
import { printType } from "../../../ir/general/print/types.ts";
import { typeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { ArgumentField, Kernel } from "../../../ir/kernel.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";
import { alignUp } from "../../../isa/elf.ts";
import { kernargSegment, launchFact } from "./launch.ts";
import { integer, Pointer, type Value, type Writer, zero } from "./writer.ts";

const { i32, i64 } = Type;

/** The high word of the address that stands for a copied block. Like an `Aperture`, it is in no host's global memory. */
export const copyAperture = 0x30000000;

/** An explicit argument as a parameter. */
interface Parameter {
  readonly field: ArgumentField;
  /** Where LLVM puts it. */
  readonly offset: number;
  readonly text: string;
}

/** How a kernel's block relates to the segment that it gets. */
export interface BlockLayout {
  readonly parameters: readonly Parameter[];
  /** The fields of the segment, and its size. */
  readonly segment: Pick<Kernel, "arguments" | "argumentBytes">;
  /** Whether loads through a computed address may have to read the copy. */
  readonly copied: boolean;
  /** Where each explicit field is in the segment. */
  readonly offsets: ReadonlyMap<ArgumentField, number>;
  /** For each 8 bytes of the block, the fields that overlap them. */
  readonly fieldsAt: ReadonlyMap<number, readonly ArgumentField[]>;
}

const isExplicit = ({ holds }: ArgumentField): boolean => holds === "value" || holds === "buffer" || holds === "packed";

function parametersOf(fields: readonly ArgumentField[]): Parameter[] {
  let end = 0;
  return fields.map((field) => {
    const { holds, bytes } = field, scalar = holds !== "packed" && [1, 2, 4, 8].includes(bytes);
    const natural = scalar ? bytes : 1,
      keeps = (alignment: number): boolean => alignUp(end, alignment) === field.offset;
    const alignment = holds === "buffer" ? 8 : [natural, 1, 2, 4, 8, 16, 32, 64, 128, 256].find(keeps) ?? natural;
    const offset = alignUp(end, alignment);
    end = offset + bytes;
    if (holds === "buffer") return { field, offset, text: printType(Pointer.global) };
    if (scalar && alignment === natural) return { field, offset, text: `i${8 * bytes}` };
    return { field, offset, text: `${printType(Pointer.constant)} byref([${bytes} x i8]) align ${alignment}` };
  });
}

/** Whether an instruction is a load from the block at a known offset. */
export function readsField(inst: Inst): boolean {
  return inst.op === Op.load && argumentOffset(inst) >= 0;
}

/** Whether a value is the block's address, or that plus a constant. */
function isBlockAddress(value: Inst): boolean {
  return value.op === Op.arguments || (value.op === Op.add && value.a.op === Op.arguments && value.b.isConstant);
}

function addressEscapes(fn: Fn, { arguments: fields }: Kernel): boolean {
  const pointers = fields.filter(({ holds }) => holds === "argumentsAddress");
  let escapes = false;
  fn.forEach((inst) => {
    if (readsField(inst)) {
      const start = argumentOffset(inst), end = start + bitWidth(inst.type) / 8;
      escapes ||= pointers.some(({ offset, bytes }) => offset < end && start < offset + bytes);
    } else if (!isBlockAddress(inst)) {
      for (let i = 0; i < inst.operandCount; i++) escapes ||= isBlockAddress(inst.operand(i));
    }
  });
  return escapes;
}

/** The layout of a kernel's arguments. */
export const blockLayout: (fn: Fn) => BlockLayout = defineAnalysis("code", (fn) => {
  const kernel = fn.kernel!, parameters = parametersOf(kernel.arguments.filter(isExplicit)), last = parameters.at(-1);
  const start = last === undefined ? 0 : alignUp(last.offset + last.field.bytes, 8);
  const implicit = implicitFields.map((field) => ({ ...field, offset: start + field.offset }));
  const agrees = parameters.every(({ field, offset }) => offset === field.offset) &&
    kernel.arguments.every((field) =>
      isExplicit(field) ||
      implicit.some(({ offset, bytes, holds }) =>
        offset === field.offset && bytes === field.bytes && holds === field.holds
      )
    );
  const fieldsAt = new Map<number, ArgumentField[]>();
  for (const field of kernel.arguments) {
    for (let word = field.offset >> 3; word << 3 < field.offset + field.bytes; word++) {
      fieldsAt.get(word)?.push(field) ?? fieldsAt.set(word, [field]);
    }
  }
  return {
    parameters,
    segment: {
      arguments: [...parameters.map(({ field, offset }) => ({ ...field, offset })), ...implicit],
      argumentBytes: start + implicitBytes,
    },
    copied: !agrees && addressEscapes(fn, kernel),
    offsets: new Map(parameters.map(({ field, offset }) => [field, offset])),
    fieldsAt,
  };
});

/** The value of the `arguments` op. */
export function blockAddress(w: Writer): Value {
  if (blockLayout(w.fn).copied) return integer(i64, copyAperture * 2 ** 32);
  return w.once("arguments", () => w.cast("ptrtoint", kernargSegment(w), i64));
}

/** Where byte `skip` of an explicit field is in the segment, and the alignment there. */
function place(w: Writer, field: ArgumentField, skip: number): [pointer: Value, alignment: number] {
  const offset = blockLayout(w.fn).offsets.get(field)! + skip;
  return [w.offset(kernargSegment(w), offset), offset === 0 ? 16 : Math.min(offset & -offset, 16)];
}

/** The number in a field that is not explicit, as an i64. */
function hiddenValue(w: Writer, { holds, value }: ArgumentField): Value {
  if (holds === "constant") return integer(i64, value!);
  return holds === "argumentsAddress" ? blockAddress(w) : w.resize(launchFact(w, holds), i64);
}

/** The bytes of a field from `start` up to `end`, which are at most 8, in the low bits of an i64. */
function part(w: Writer, field: ArgumentField, start: number, end: number): Value {
  const skip = start - field.offset, bits = 8 * (end - start), type = typeOf({ kind: "int", bits });
  const bytes = isExplicit(field)
    ? w.load(type, ...place(w, field, skip))
    : w.cast("trunc", skip === 0 ? hiddenValue(w, field) : w.binary("lshr", hiddenValue(w, field), 8 * skip), type);
  return w.cast("zext", bytes, i64);
}

/** The result of a load for which `readsField` holds. Bytes in no field are zero. */
export function loadField(w: Writer, load: Inst): Value {
  const { type } = load,
    start = argumentOffset(load),
    end = start + bitWidth(type) / 8,
    { fieldsAt } = blockLayout(w.fn);
  return w.once(`field ${start} ${type}`, () => {
    const near = new Set([start, end - 1].flatMap((offset) => fieldsAt.get(Math.floor(offset / 8)) ?? []));
    let bits: Value | null = null;
    for (const field of near) {
      const from = Math.max(start, field.offset), to = Math.min(end, field.offset + field.bytes);
      if (from >= to) continue;
      if (isExplicit(field) && to - from === end - start) return w.load(type, ...place(w, field, from - field.offset));
      const piece = part(w, field, from, to),
        placed = from === start ? piece : w.binary("shl", piece, 8 * (from - start));
      bits = bits === null ? placed : w.binary("or", bits, placed);
    }
    return bits === null ? zero(type) : w.cast("bitcast", w.resize(bits, intType(bitWidth(type))), type);
  });
}

/** The private copy of the block. Compilers widen scalar loads up to a 64-byte boundary, so it ends at one. */
export function blockCopy(w: Writer): Value {
  return w.once("copy", () => {
    const size = alignUp(Math.max(w.kernel.argumentBytes, 1), 64), plain = zero(Type.i1);
    const copy = w.op(Pointer.private, `alloca [${size} x i8], align 16, addrspace(5)`);
    w.intrinsic("memset.p5.i32", Type.void, copy, zero(Type.i8), integer(i32, size), plain);
    for (const field of w.kernel.arguments) {
      const target = w.offset(copy, field.offset), { bytes } = field;
      if (isExplicit(field)) {
        w.intrinsic("memcpy.p5.p4.i32", Type.void, target, place(w, field, 0)[0], integer(i32, bytes), plain);
      } else {
        const value = w.cast("trunc", hiddenValue(w, field), typeOf({ kind: "int", bits: 8 * bytes }));
        w.put(`store ${value}, ${target}, align 1`);
      }
    }
    return copy;
  });
}
