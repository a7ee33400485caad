/** Loads and stores of any type, as one access for each scalar. */
import { shapeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../ir/types.ts";
import { regroup, retype, widthsOf } from "./bits.ts";
import { isFatPointer, type Locator, locatorOf } from "./buffer_pointers.ts";
import type { Lowering } from "./lowering.ts";
import type { Pieces, Value } from "./pieces.ts";
import { locate, type Location } from "./pointers.ts";

/** How to reach memory through a pointer. */
export interface AccessOptions {
  /** Of the pointer, in bytes; 0 for the type's own. */
  readonly align: number;
  readonly volatile?: boolean;
  /** In bytes from the pointer. */
  readonly offset?: number;
}

/** The largest constant that moves from an address into an access, leaving room for the offsets of its parts. */
const maxDisplacement = 2 ** 30;

/** The accesses at constant offsets from one address. */
export class Window {
  protected readonly cx: Lowering;
  private readonly space: Space;
  private readonly base: Inst;
  private readonly displacement: number = 0;
  private readonly align: number;
  protected readonly volatile: boolean;

  constructor(cx: Lowering, { space, address }: Location, align: number, volatile = false) {
    this.cx = cx;
    this.space = space;
    this.base = address;
    this.align = Math.min(align, 16);
    this.volatile = volatile;
    if (address.op !== Op.add || !address.b.isConstant) return;
    const { imm, aux } = address.b;
    if (Math.abs(imm) > maxDisplacement || (address.type === Type.i64 && aux !== imm >> 31)) return;
    this.base = address.a;
    this.displacement = imm;
  }

  /** Loads a scalar. */
  read(type: Type, offset: number): Inst {
    const { b } = this.cx;
    return b.load(type, b.fn.true, this.base, this.displacement + offset, this.accessAt(offset));
  }

  /** Stores a scalar. */
  write(value: Inst, offset: number): void {
    const { b } = this.cx;
    expectWritable(this.cx, this.space);
    b.store(b.fn.true, this.base, this.displacement + offset, value, this.accessAt(offset));
  }

  /** Loads a value of any type. */
  load(type: Type, start = 0): Pieces {
    if (fillsItsBytes(type)) return [this.read(type, start)];
    const { cx } = this, pieces: Inst[] = [];
    forEachLeaf(cx, type, start, (leaf, offset) => {
      if (isStoredAsIs(cx, leaf)) return void pieces.push(this.read(cx.piecesOf(leaf)[0], offset));
      const chunks = chunksOf(cx.target.layout.of(leaf).storeSize, 4);
      const loaded = chunks.map((chunk) => this.read(chunk.type, offset + chunk.offset));
      const regrouped = regroup(cx.b, loaded, chunks.map((chunk) => bitWidth(chunk.type)), widthsOf(cx, leaf));
      for (const piece of retype(cx, regrouped, leaf)) pieces.push(piece);
    });
    return pieces;
  }

  /** Stores a value of any type. Padding between its parts is left alone. */
  store({ type, pieces }: Value, start = 0): void {
    if (fillsItsBytes(type)) return this.write(pieces[0], start);
    const { cx } = this;
    let next = 0;
    forEachLeaf(cx, type, start, (leaf, offset) => {
      if (isStoredAsIs(cx, leaf)) return this.write(pieces[next++], offset);
      const chunks = chunksOf(cx.target.layout.of(leaf).storeSize, 4), widths = widthsOf(cx, leaf);
      const parts = pieces.slice(next, next += widths.length);
      regroup(cx.b, parts, widths, chunks.map((chunk) => bitWidth(chunk.type)))
        .forEach((part, i) => this.write(part, offset + chunks[i].offset));
    });
  }

  protected accessAt(offset: number): number {
    const either = this.align | offset;
    return access(this.space, either & -either, this.volatile);
  }
}

/** Refuses to write constant memory. */
export function expectWritable(cx: Lowering, space: Space): void {
  if (space === Space.constant) cx.refuse("constant memory cannot be written");
}

/** Integers that cover some bytes: as many of `widest` bytes as fit, and then ever narrower ones. */
export function chunksOf(bytes: number, widest: number): { type: Type; offset: number }[] {
  const chunks = [];
  for (let offset = 0, size = widest; offset < bytes; offset += size) {
    while (size > bytes - offset) size /= 2;
    chunks.push({ type: intType(size * 8), offset });
  }
  return chunks;
}

const fillsItsBytes = (type: Type): boolean => type > Type.i1 && type <= Type.f64;

/** Whether a type has one piece, which fills its bytes. */
function isStoredAsIs(cx: Lowering, type: Type): boolean {
  if (fillsItsBytes(type)) return true;
  const [piece] = cx.piecesOf(type);
  return shapeOf(type).kind !== "vector" && piece !== Type.i1 && bitWidth(piece) === cx.target.layout.bitsOf(type);
}

/** Visits the numbers and pointers in a type, in order. A vector whose elements share bytes counts as one. */
function forEachLeaf(cx: Lowering, type: Type, offset: number, visit: (leaf: Type, offset: number) => void): void {
  const { layout } = cx.target, shape = shapeOf(type);
  if (cx.piecesOf(type).length === 0) return;
  if (shape.kind === "struct") {
    const { offsets } = layout.of(type);
    shape.fields!.forEach((field, i) => forEachLeaf(cx, field, offset + offsets[i], visit));
  } else if (shape.kind === "array" || (shape.kind === "vector" && layout.bitsOf(shape.element) % 8 === 0)) {
    const { size, storeSize } = layout.of(shape.element), stride = shape.kind === "array" ? size : storeSize;
    for (let i = 0; i < shape.count; i++) forEachLeaf(cx, shape.element, offset + i * stride, visit);
  } else {
    visit(type, offset);
  }
}

/** The accesses through a buffer descriptor, which checks each dword against its bounds. A volatile one stays whole. */
class BufferWindow extends Window {
  private readonly placeOf: Locator;

  constructor(cx: Lowering, pointer: Value, align: number, volatile = false) {
    super(
      cx,
      { space: Space.global, address: cx.b.fn.constant(Type.i64, 0) },
      Math.min(align, volatile ? 8 : 4),
      volatile,
    );
    this.placeOf = locatorOf(cx, pointer);
  }

  override read(type: Type, offset: number): Inst {
    const { b } = this.cx, bytes = bitWidth(type) / 8;
    if (bytes === 8 && !this.volatile) {
      return b.bitcast(b.pack(this.read(Type.i32, offset), this.read(Type.i32, offset + 4)), type);
    }
    const { inside, address } = this.placeOf(offset, bytes);
    return b.load(type, inside, address, 0, this.accessAt(offset));
  }

  override write(value: Inst, offset: number): void {
    const { b } = this.cx, bytes = bitWidth(value.type) / 8;
    if (bytes === 8 && !this.volatile) {
      const bits = b.bitcast(value, Type.i64);
      return [b.low(bits), b.high(bits)].forEach((word, i) => this.write(word, offset + 4 * i));
    }
    const { inside, address } = this.placeOf(offset, bytes);
    b.store(inside, address, 0, value, this.accessAt(offset));
  }
}

function windowAt(cx: Lowering, type: Type, pointer: Value, options: AccessOptions): Window {
  const align = options.align || cx.target.layout.of(type).align;
  return isFatPointer(cx, pointer.type)
    ? new BufferWindow(cx, pointer, align, options.volatile)
    : new Window(cx, locate(cx, pointer), align, options.volatile);
}

/** Loads a value through a pointer of any address space. */
export function load(cx: Lowering, type: Type, pointer: Value, options: AccessOptions): Pieces {
  return windowAt(cx, type, pointer, options).load(type, options.offset);
}

/** Stores a value through a pointer of any address space. */
export function store(cx: Lowering, value: Value, pointer: Value, options: AccessOptions): void {
  windowAt(cx, value.type, pointer, options).store(value, options.offset);
}

/** Notes a volatile access, which is how source code counts on a wave running in step through shared memory. */
export function noteVolatile(cx: Lowering, pointer: Value): void {
  const space = isFatPointer(cx, pointer.type) ? Space.global : locate(cx, pointer).space;
  if (space === Space.shared || space === Space.generic) cx.lockstep = true;
}
