/** `memcpy`, `memmove`, `memset` and their kin: unrolled when they are short, so that a slot can become values. */
import type { Inst } from "../../ir/instruction.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { choose, repeat } from "./control.ts";
import type { Lowering } from "./lowering.ts";
import { chunksOf, noteVolatile, Window } from "./memory.ts";
import { genericAddress, locate, type Location } from "./pointers.ts";

/** The longest transfer that is unrolled, in bytes. */
const maxUnrolledBytes = 512;

/** One end of a transfer. */
export interface End extends Location {
  readonly align: number;
  readonly volatile?: boolean;
}

/** Makes the accesses for `bytes` bytes at a byte offset, which is a multiple of `granule`. */
type Step = (offset: Inst, granule: number, bytes: number) => void;

/** Lowers a call if it is of one of these intrinsics, and tells whether it was. */
export function lowerTransfer(cx: Lowering, name: string, call: Inst): boolean {
  const kind = /^llvm\.(?:mem(cpy|move|set)|experimental\.memset\.(pattern))(?:\.|$)/.exec(name);
  if (kind === null) return false;
  if (call.operandCount < 5) cx.refuse(`${name} takes four arguments`);
  const { b, ints } = cx, attributes = call.detail!.call!.arguments;
  // The atomic forms have the size of an element there.
  const volatile = !cx.scalar(call.operand(4)).isZero;
  const end = (index: number): End => {
    const pointer = cx.value(call.operand(index + 1));
    if (volatile) noteVolatile(cx, pointer);
    return { ...locate(cx, pointer), align: attributes[index].align || 1, volatile };
  };
  const to = end(0), count = cx.int(cx.value(call.operand(3)));
  const [length] = ints.resize(count, Math.min(bitWidth(to.address.type), count.bits > 32 ? 64 : 32)).pieces;
  if (kind[1] === "set") fillMemory(cx, to, cx.scalar(call.operand(2)), length);
  else if (kind[1] !== undefined) copyMemory(cx, to, end(1), length, kind[1] === "move");
  else {
    const pattern = cx.value(call.operand(2)), { size } = cx.target.layout.of(pattern.type);
    loop(cx, b.mul(length, size), size, (offset) => windowOf(cx, to, offset, size & -size).store(pattern));
  }
  return true;
}

/** Copies `length` bytes. Only if `overlaps` may the two ends share some but not all. */
export function copyMemory(cx: Lowering, to: End, from: End, length: Inst, overlaps = false): void {
  const { b } = cx, align = Math.min(to.align, from.align);
  const step: Step = (offset, granule, bytes) => {
    const source = windowOf(cx, from, offset, granule), target = windowOf(cx, to, offset, granule);
    const chunks = chunksOf(bytes, align >= 8 ? 8 : 4);
    chunks.map((chunk) => source.read(chunk.type, chunk.offset))
      .forEach((value, i) => target.write(value, chunks[i].offset));
  };
  if (!overlaps || isShort(length)) return cover(cx, length, align, step);
  const either = length.isConstant ? length.imm | align | 8 : 1, unit = either & -either;
  const backward = b.ult(genericAddress(cx, from), genericAddress(cx, to)), last = b.sub(length, unit);
  loop(cx, length, unit, (offset) => step(b.select(backward, b.sub(last, offset), offset), unit, unit));
}

/** C's `memcmp`, which compilers call of their own accord. */
export function compareMemory(cx: Lowering, call: Inst): Inst {
  const { b } = cx;
  if (call.operandCount !== 4 || call.type !== Type.i32) cx.refuse("the call's types are not those of `memcmp`");
  const ends = [1, 2].map((index) => ({ ...locate(cx, cx.value(call.operand(index))), align: 1 }));
  const [length] = cx.ints.resize(cx.int(cx.value(call.operand(3))), 64).pieces;
  return choose(
    b,
    b.eq(length, 0),
    () => [b.i32(0)],
    () =>
      repeat(b, [b.i32(0), b.fn.constant(Type.i64, 0)], ([, offset]) => {
        const [x, y] = ends.map((end) => b.resize(windowOf(cx, end, offset, 1).read(Type.i8, 0), Type.i32));
        const next = b.add(offset, 1);
        return { next: [b.sub(x, y), next], again: b.and(b.eq(x, y), b.ult(next, length)) };
      }).slice(0, 1),
  )[0];
}

function fillMemory(cx: Lowering, to: End, byte: Inst, length: Inst): void {
  const { b } = cx, word = b.mul(b.resize(byte, Type.i32), 0x01010101);
  cover(cx, length, to.align, (offset, granule, bytes) => {
    const target = windowOf(cx, to, offset, granule);
    for (const { type, offset } of chunksOf(bytes, to.align >= 8 ? 8 : 4)) {
      target.write(type === Type.i64 ? b.pack(word, word) : b.resize(word, type), offset);
    }
  });
}

function isShort(length: Inst): boolean {
  return length.isConstant && length.aux === 0 && length.imm >>> 0 <= maxUnrolledBytes;
}

function windowOf(cx: Lowering, { space, address, align, volatile }: End, offset: Inst, granule: number): Window {
  const moved = cx.b.add(address, cx.b.resize(offset, address.type));
  return new Window(cx, { space, address: moved }, Math.min(align, granule), volatile);
}

/** Covers `length` bytes from the first: in one step, or in blocks of 16 and then what is left. */
function cover(cx: Lowering, length: Inst, align: number, step: Step): void {
  const { b } = cx, block = 16;
  if (isShort(length)) return step(b.fn.constant(length.type, 0), align, length.imm);
  const whole = b.and(length, -block), rest = b.and(length, block - 1);
  loop(cx, whole, block, (offset) => step(offset, block, block));
  if (rest.isConstant) step(whole, block, rest.imm);
  else loop(cx, rest, 1, (offset) => step(b.add(whole, offset), 1, 1));
}

/** Runs `body` for each multiple of `stride` below `length`, which is itself one. */
function loop(cx: Lowering, length: Inst, stride: number, body: (offset: Inst) => void): void {
  const { b } = cx;
  choose(b, b.eq(length, 0), () => [], () => {
    repeat(b, [b.fn.constant(length.type, 0)], ([offset]) => {
      body(offset);
      const next = b.add(offset, stride);
      return { next: [next], again: b.ult(next, length) };
    });
    return [];
  });
}
