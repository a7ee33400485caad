/** `alloca` becomes a `slot` in the entry block. */
import { printType } from "../../ir/general/print/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { maxBytes } from "./globals.ts";
import type { Lowering } from "./lowering.ts";
import { genericAddress, spaceOfPointer } from "./pointers.ts";

/** The inlined copies of a smaller `alloca` keep a slot each, so that each may become values whatever the others do. */
const leastSharedSlot = 256;

/** A new slot's private address. */
export function allocate(cx: Lowering, bytes: number, align: number): Inst {
  if (Math.max(bytes, align) > maxBytes) cx.refuse(`a stack slot may have ${maxBytes} bytes at most`);
  cx.prologue.origin = cx.b.origin;
  return cx.prologue.create(Op.slot, Type.i32, null, null, null, null, Math.max(bytes, 1), align);
}

/** A slot's address as a private or generic pointer. */
export function slotPointer(cx: Lowering, slot: Inst, type: Type): Inst {
  const space = spaceOfPointer(cx, type);
  if (space === Space.private) return slot;
  if (space !== Space.generic) cx.refuse(`${printType(type)} cannot point to the stack`);
  return genericAddress(cx, { space: Space.private, address: slot });
}

/** The pointer that an `alloca` gives. */
export function lowerAlloca(cx: Lowering, alloca: Inst): Inst {
  const { elementType, align, slot: number } = alloca.detail!, layout = cx.target.layout.of(elementType);
  const [count] = alloca.operandCount === 0
    ? [cx.b.i32(1)]
    : cx.ints.resize(cx.int(cx.value(alloca.operand(0))), 64).pieces;
  if (!count.isConstant) cx.refuse("the size of this `alloca` is not a constant", "give the array a fixed size");
  const bytes = layout.size * ((count.aux >>> 0) * 2 ** 32 + (count.imm >>> 0));
  const key = number !== 0 && bytes >= leastSharedSlot ? `${number} ${bytes}` : null;
  const slot = (key === null ? undefined : cx.calleeSlots.get(key)) ?? allocate(cx, bytes, align || layout.align);
  if (key !== null) cx.calleeSlots.set(key, slot);
  return slotPointer(cx, slot, alloca.type);
}
