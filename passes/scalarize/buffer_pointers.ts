/**
 * AMDGPU's buffer pointers. One in address space 8 is a descriptor's four words, and one in 7 has an offset below them.
 * Out of the descriptor's bounds a load gives zero, and a store or an atomic does nothing.
 */
import { type BufferPlace, BufferResource } from "../../ir/formulas/amd_buffer.ts";
import { pointerType } from "../../ir/general/builder.ts";
import { Op } from "../../ir/ops.ts";
import type { Type } from "../../ir/types.ts";
import { choose } from "./control.ts";
import type { Lowering } from "./lowering.ts";
import type { Pieces, Value } from "./pieces.ts";

/** Gives the place of some bytes of an access. */
export type Locator = (offset: number, bytes: number) => BufferPlace;

const fatPointer = pointerType(7), descriptorPointer = pointerType(8);

/** Whether a type is that of a descriptor with an offset. */
export function isFatPointer(cx: Lowering, type: Type): boolean {
  return type === fatPointer && cx.target.family === "amdgcn" && cx.piecesOf(type).length === 5;
}

/** `addrspacecast` from a descriptor to its first byte; null for any other cast. */
export function castDescriptor(cx: Lowering, { type, pieces }: Value, to: Type): Pieces | null {
  return type === descriptorPointer && pieces.length === 4 && isFatPointer(cx, to) ? [cx.b.i32(0), ...pieces] : null;
}

/** The generation whose descriptors the kernel uses. Where no processor is named, it is gfx9. */
function descriptorGeneration(cx: Lowering): number {
  const processor = cx.source.detail!.attributes.get("target-cpu") ?? "";
  if (/^gfx125/.test(processor)) cx.refuse(`the buffer descriptors of ${processor} are not supported`);
  return Math.max(7, Number(/^gfx(\d+?)(\w\w$|-)/.exec(processor)?.[1] ?? 9));
}

/** Where the accesses through a fat pointer go. */
export function locatorOf(cx: Lowering, { pieces: [offset, ...words] }: Value): Locator {
  const { b } = cx, laneId = () => b.nullary(Op.laneId), refuse = (message: string): never => cx.refuse(message);
  const wave = { b, waveSize: cx.kernel.waveSize, laneId, refuse };
  const resource = new BufferResource(wave, words, descriptorGeneration(cx), null, offset, b.i32(0));
  return (part, bytes) => resource.at(part, bytes);
}

/** Makes an atomic update of a `type` through any pointer. If it is out of bounds, it gives `outside`. */
export function updateThrough(
  cx: Lowering,
  pointer: Value,
  type: Type,
  update: (pointer: Value) => Pieces,
  outside: (zero: Pieces) => Pieces = (zero) => zero,
): Pieces {
  if (!isFatPointer(cx, pointer.type)) return update(pointer);
  const { b } = cx, { address, inside } = locatorOf(cx, pointer)(0, cx.target.layout.of(type).storeSize);
  const zero = cx.piecesOf(type).map((piece) => b.fn.constant(piece, 0));
  return choose(b, inside, () => update({ type: pointerType(1), pieces: [address] }), () => outside(zero));
}
