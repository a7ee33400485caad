/** Address spaces, the casts between them, and `getelementptr`. */
import { pointerType } from "../../ir/general/builder.ts";
import { printType } from "../../ir/general/print/types.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { addressType, Aperture, Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { isFatPointer } from "./buffer_pointers.ts";
import type { Lowering } from "./lowering.ts";
import type { Pieces, Value } from "./pieces.ts";

/** Where a pointer points. */
export interface Location {
  readonly space: Space;
  readonly address: Inst;
}

/** The null pointer of shared and private memory on AMDGPU, where 0 is an address like any other. */
const segmentNull = -1;

/** How many sums deep an address is searched for its slot. */
const searchDepth = 8;

/** Whether a type is AMDGPU's pointer of 32 bits to constant memory, in address space 6. */
function isShortPointer(cx: Lowering, type: Type): boolean {
  const shape = shapeOf(type);
  return shape.kind === "pointer" && shape.space === 6 && cx.target.family === "amdgcn";
}

/** The whole address of such a pointer. The function gives the high word. */
function lengthen(cx: Lowering, { pieces: [address] }: Value): Inst {
  if (address.type === Type.i64) return address;
  const { b } = cx, high = Number(cx.source.detail!.attributes.get("amdgpu-32bit-address-high-bits") ?? 0) | 0;
  // LLVM takes it that a short offset does not wrap, which lets an access hold it.
  const displaced = address.op === Op.add && address.b.isConstant && address.b.imm > 0;
  return displaced ? b.add(b.pack(address.a, high), address.b.imm) : b.pack(address, high);
}

/** The memory that a pointer type is for. */
export function spaceOfPointer(cx: Lowering, type: Type): Space {
  const shape = shapeOf(type), space = shape.kind === "pointer" ? cx.target.spaceOf(shape.space) : undefined;
  return space ?? cx.refuse(`${printType(type)} is not in a supported address space`, "use one of 0, 1, 3, 4 and 5");
}

/** Where a pointer points. One that was plainly cast from shared or private memory is seen through. */
export function locate(cx: Lowering, pointer: Value): Location {
  if (isShortPointer(cx, pointer.type)) return { space: Space.constant, address: lengthen(cx, pointer) };
  const { b } = cx, space = spaceOfPointer(cx, pointer.type), [address] = pointer.pieces;
  if (space === Space.generic) {
    const displaced = address.op === Op.add && address.b.isConstant, base = displaced ? address.a : address;
    const high = base.isConstant ? base.aux : base.op === Op.pack && base.b.isConstant ? base.b.imm : 0;
    if (high === Aperture.shared || high === Aperture.private) {
      const inner = high === Aperture.shared ? Space.shared : Space.private;
      return { space: inner, address: b.add(b.low(base), displaced ? address.b.imm : 0) };
    }
  }
  return { space, address };
}

/** The generic address of a place that is known not to be null. */
export function genericAddress(cx: Lowering, { space, address }: Location): Inst {
  if (address.type === Type.i64) return address;
  return cx.b.pack(address, space === Space.shared ? Aperture.shared : Aperture.private);
}

function isInSlot(address: Inst): boolean {
  for (let depth = 0; address.op === Op.add && depth < searchDepth; depth++) address = address.a;
  return address.op === Op.slot;
}

/** `addrspacecast`. On AMDGPU it takes null to null; NVPTX's `cvta` does not look. */
export function castPointer(cx: Lowering, pointer: Value, type: Type): Inst {
  if (isShortPointer(cx, type)) return cx.b.resize(pointer.pieces[0], cx.piecesOf(type)[0]);
  if (isShortPointer(cx, pointer.type)) {
    return castPointer(cx, { type: pointerType(4), pieces: [lengthen(cx, pointer)] }, type);
  }
  const { b } = cx, from = spaceOfPointer(cx, pointer.type), to = spaceOfPointer(cx, type), [address] = pointer.pieces;
  if (from === to || (address.type === Type.i64 && addressType(to) === Type.i64)) return address;
  const keepsNull = cx.target.family === "amdgcn";
  if (to === Space.generic) {
    const generic = genericAddress(cx, { space: from, address });
    return keepsNull && !isInSlot(address) ? b.select(b.eq(address, segmentNull), 0, generic) : generic;
  }
  if (from !== Space.generic) cx.refuse(`${printType(pointer.type)} cannot be cast to ${printType(type)}`);
  const known = locate(cx, pointer);
  if (known.space === to) return known.address;
  return keepsNull ? b.select(b.eq(address, 0), segmentNull, b.low(address)) : b.low(address);
}

/** An i64 as a constant offset from the start of the module's data, if it is one. */
export function offsetInData(cx: Lowering, address: Inst): Inst | null {
  if (address.op === Op.data) return cx.b.fn.constant(Type.i64, 0);
  return address.op === Op.add && address.a.op === Op.data && address.b.isConstant ? address.b : null;
}

/** The difference of two addresses in the module's data is a constant, and so can stand in an initialiser. */
export function distanceInData(cx: Lowering, x: Value, y: Value): Pieces | null {
  const to = offsetInData(cx, x.pieces[0]), from = to && offsetInData(cx, y.pieces[0]);
  return from === null || x.type !== Type.i64 ? null : [cx.b.sub(to!, from)];
}

/** `getelementptr` on one pointer: its first piece. The constant part is added last, where an access can take it as an offset. */
export function elementAddress(cx: Lowering, type: Type, operands: readonly Value[]): Inst {
  const { b, ints } = cx, { layout } = cx.target, pointer = operands[0];
  let address = pointer.pieces[0], offset = b.fn.constant(address.type, 0);
  if (pointer.pieces.length > 1 && !isFatPointer(cx, pointer.type)) spaceOfPointer(cx, pointer.type);
  for (let i = 1; i < operands.length; i++) {
    const shape = shapeOf(type), given = operands[i];
    const index =
      (given.type === address.type ? given : ints.resize(cx.int(given), bitWidth(address.type), true)).pieces[0];
    if (i > 1 && shape.kind === "struct") {
      if (index.imm > 0 || shape.fields === null) offset = b.add(offset, layout.of(type).offsets[index.imm]);
      type = shape.fields![index.imm];
      continue;
    }
    if (i > 1 && (shape.kind === "array" || shape.kind === "vector")) type = shape.element;
    if (index.isZero) continue;
    const { size, storeSize } = layout.of(type), stride = i > 1 && shape.kind === "vector" ? storeSize : size;
    const shifts = stride > 0 && stride < 2 ** 31 && (stride & stride - 1) === 0;
    const step = shifts ? b.shl(index, 31 - Math.clz32(stride)) : b.mul(index, stride);
    if (step.isConstant) offset = b.add(offset, step);
    else address = b.add(address, step);
  }
  return b.add(address, offset);
}
