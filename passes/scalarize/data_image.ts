/** Turns initialisers into the bytes and relocations of a module's data. */
import type { Constant, Global } from "../../ir/general/detail.ts";
import { spellName } from "../../ir/general/print/names.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { Data, Relocation, Segment } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth } from "../../ir/types.ts";
import { regroup, widthsOf } from "./bits.ts";
import { lowerConstant } from "./constants.ts";
import type { Lowering } from "./lowering.ts";
import { chunksOf } from "./memory.ts";
import { offsetInData } from "./pointers.ts";

/** A segment for each variable. */
export class DataImage {
  size = 0;
  private readonly segments = new Map<number, Segment>();
  private readonly relocations: Relocation[] = [];

  /** Adds a stretch of zeros at the end. */
  reserve(offset: number, size: number, writable: boolean): void {
    this.segments.set(offset, { offset, size, bytes: new Uint8Array(0), writable });
    this.size = offset + size;
  }

  /** Fills the stretch at `start` with a variable's initialiser. */
  write(cx: Lowering, { name, value }: Global, start: number): void {
    if (isBlank(value!)) return;
    const segment = this.segments.get(start)!, bytes = new Uint8Array(segment.size), { layout } = cx.target;
    this.segments.set(start, { ...segment, bytes });
    for (const work = [{ constant: value!, offset: 0 }]; work.length > 0;) {
      const { constant, offset } = work.pop()!, shape = shapeOf(constant.type);
      const hasBytes = shape.kind !== "vector" || layout.bitsOf(shape.element) % 8 === 0;
      if (isBlank(constant)) continue;
      if (constant.kind === "bytes") {
        bytes.set(constant.bytes, offset);
      } else if (constant.kind === "bits") {
        for (let i = offset, rest = constant.bits; rest > 0n; rest >>= 8n) bytes[i++] = Number(rest & 0xffn);
      } else if (constant.kind === "aggregate" && hasBytes) {
        const { offsets } = layout.of(constant.type);
        constant.elements.forEach((element, i) => {
          const { size, storeSize } = layout.of(element.type);
          work.push({
            constant: element,
            offset: offset + (offsets[i] ?? i * (shape.kind === "array" ? size : storeSize)),
          });
        });
      } else if (!this.writeComputed(cx, constant, bytes.subarray(offset), start + offset)) {
        cx.refuse(`the initialiser of @${spellName(name)} has a value that is neither a number nor an address`);
      }
    }
  }

  /** The builder folds a constant to numbers and to offsets from `data`, if it is fit for an initialiser. */
  private writeComputed(cx: Lowering, constant: Constant, bytes: Uint8Array, start: number): boolean {
    const chunks = chunksOf(cx.target.layout.of(constant.type).storeSize, 8);
    const widths = chunks.map(({ type }) => bitWidth(type));
    return regroup(cx.b, lowerConstant(cx, constant), widthsOf(cx, constant.type), widths).every((value, index) => {
      const { type, offset } = chunks[index];
      if (value.isConstant || value.op === Op.undef) {
        for (let i = 0; i < bitWidth(type) / 8; i++) bytes[offset + i] = (i < 4 ? value.imm : value.aux) >> i % 4 * 8;
        return true;
      }
      const distance = offsetInData(cx, value);
      if (distance === null) return false;
      const target = distance.aux * 2 ** 32 + (distance.imm >>> 0);
      this.relocations.push({ offset: start + offset, target });
      return Number.isSafeInteger(target);
    });
  }

  /** The data, if there is any. */
  finish(): Data | null {
    return this.size === 0
      ? null
      : { size: this.size, segments: [...this.segments.values()], relocations: this.relocations };
  }
}

function isBlank({ kind }: Constant): boolean {
  return kind === "zero" || kind === "undef" || kind === "poison";
}
