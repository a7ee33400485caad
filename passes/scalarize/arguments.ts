/** A kernel's parameters become fields of its argument block, each at its natural alignment. */
import { alignUp } from "../../ir/general/layout.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { addressType, Space } from "../../ir/memory.ts";
import { Type } from "../../ir/types.ts";
import { maxBytes } from "./globals.ts";
import type { Lowering } from "./lowering.ts";
import { Window } from "./memory.ts";
import type { Pieces } from "./pieces.ts";
import { spaceOfPointer } from "./pointers.ts";
import { allocate, slotPointer } from "./stack.ts";
import { copyMemory } from "./transfers.ts";

/** The host aligns the argument block to this. */
const blockAlignment = 16;

/** Lays out the explicit arguments, and defines each parameter. */
export function lowerArguments(cx: Lowering): void {
  for (const param of cx.source.params) {
    const attributes = param.detail?.attributes, inPlace = attributes?.byref || attributes?.byval || Type.void;
    const { size: bytes, align: natural } = cx.target.layout.of(inPlace || param.type);
    const align = (inPlace !== Type.void && attributes!.align) || natural, offset = alignUp(cx.argumentBytes, align);
    const shape = shapeOf(param.type), isPointer = inPlace === Type.void && shape.kind === "pointer";
    const space = isPointer ? cx.target.spaceOf(shape.space) : undefined;
    // A pointer to shared memory is passed as a number, its address there.
    const isBuffer = space !== undefined && addressType(space) === Type.i64;
    if (bytes > 0) cx.fields.push({ offset, bytes, holds: isBuffer ? "buffer" : "value" });
    cx.argumentBytes = offset + bytes;
    if (cx.argumentBytes > maxBytes) cx.refuse(`the arguments have over ${maxBytes} bytes`);
    const block = { space: Space.constant, address: cx.base("arguments") };
    cx.define(
      param,
      inPlace === Type.void
        ? new Window(cx, block, blockAlignment).load(param.type, offset)
        : pointerToField(cx, param, offset, bytes, align),
    );
  }
}

/** A `byval` argument is the thread's own to change, so it is copied to a slot unless it is only read. */
function pointerToField(cx: Lowering, param: Inst, offset: number, bytes: number, align: number): Pieces {
  const { b } = cx, { byref, text } = param.detail!.attributes!, space = spaceOfPointer(cx, param.type);
  const address = b.add(cx.base("arguments"), offset);
  const onlyRead = byref !== Type.void || space === Space.constant ||
    /\b(readonly|readnone|grid_constant)\b/.test(text);
  if (onlyRead && addressType(space) === Type.i64) return [address];
  const slot = allocate(cx, bytes, align);
  const field = { space: Space.constant, address, align: Math.min(align, blockAlignment) };
  copyMemory(cx, { space: Space.private, address: slot, align }, field, b.i32(bytes));
  return [slotPointer(cx, slot, param.type)];
}
