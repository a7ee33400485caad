/**
 * Buffer instructions that convert an element, by their own format or by their descriptor's. They are decoded by hand, as
 * a host has few of these formats. An element is in bounds as a whole, or not at all.
 */
import { type ChannelKind, isIntegerKind, packChannel, unpackChannel } from "../../formulas/texel_formats.ts";
import type { Inst } from "../../instruction.ts";
import { access, Space } from "../../memory.ts";
import { intType, Type } from "../../types.ts";
import type { NumberType } from "../stage.ts";
import type { Places } from "./bound_memory.ts";
import type { ElementFormat, Site } from "./site.ts";

/** What each register gets: 0, 1, or from 4 on a channel. */
const firstChannel = 4, inOrder = 0o7654;

/** An element in memory, in parts of up to a dword. */
export class Element {
  readonly format: ElementFormat;
  private readonly bits: number;

  /**
   * @param format As a typed instruction has it.
   * @param selects Three bits for each register.
   */
  constructor(private readonly m: Site, format: number, private readonly selects: number = inOrder) {
    this.format = m.formats.ofInstruction(format) ?? m.refuse(`the buffer format ${format} is reserved`);
    this.bits = this.format.widths.reduce((sum, width) => sum + width, 0);
  }

  /**
   * The element that the last word of a V# describes.
   *
   * @param usual The field of the format that it is taken to have, if the guest cannot say.
   */
  static describedBy(m: Site, word: number, usual?: number): Element {
    const { resources, formats } = m, { first, width } = formats.bufferField;
    const bits = resources.decide(
      m,
      word,
      2 ** (first + width) - 1,
      "the buffer's format",
      usual && usual << first | inOrder,
    );
    return new Element(m, formats.inBuffer(bits >>> first), bits);
  }

  /** Before gfx810, an alpha of two bits has no sign. */
  private kindOf(channel: number): ChannelKind {
    const { number, widths } = this.format, { major, packedD16 } = this.m.generation;
    if (channel !== 3 || widths[3] !== 2 || major > 8 || packedD16) return number;
    return number.replace(/^s/, "u") as ChannelKind;
  }

  private offsetOf(channel: number): number {
    return this.format.widths.slice(0, channel).reduce((sum, width) => sum + width, 0);
  }

  /** What a store sends. */
  get numberType(): NumberType {
    const { number } = this.format;
    return number === "uint" || number === "sint" ? number : "float";
  }

  /** Each part's guard, address and type. */
  private parts(placesOf: () => Places): (readonly [Inst, Inst, Type])[] {
    const { m, bits } = this;
    if (bits === 0) return [];
    const places = placesOf(), whole = places.at(0, bits / 8), guard = m.b.and(m.exec(), whole.inside);
    return Array.from({ length: Math.ceil(bits / 32) }, (_, part) => {
      return [guard, (part === 0 ? whole : places.at(4 * part, 4)).address, intType(Math.min(bits, 32))];
    });
  }

  /** What a load puts in `count` registers. */
  load(placesOf: () => Places, coherent: boolean, count: number): Inst[] {
    const { m } = this, { b } = m, { widths, number } = this.format, parts = this.parts(placesOf);
    const words: Inst[] = [], type = isIntegerKind(number) ? Type.i32 : Type.f32;
    return Array.from({ length: count }, (_, k) => {
      const select = this.selects >> 3 * k & 7, channel = select - firstChannel;
      if (widths.length === 0) return b.i32(0);
      if (select === 2 || select === 3) m.refuse("the buffer's descriptor has a reserved `dst_sel`");
      if (channel < 0 || channel >= widths.length) return b.constant(type, +(select === 1 || channel === 3));
      const offset = this.offsetOf(channel), [guard, address, partType] = parts[offset >> 5];
      const word = words[offset >> 5] ??= b.resize(
        b.load(partType, guard, address, 0, access(Space.global, 1, coherent)),
        Type.i32,
      );
      return unpackChannel(b, word, offset & 31, widths[channel], this.kindOf(channel));
    });
  }

  /** A store writes the whole element. A channel takes the first register that a load would put it in, or else zero. */
  store(placesOf: () => Places, coherent: boolean, values: readonly Inst[]): void {
    const { b } = this.m, { widths, number } = this.format, parts = this.parts(placesOf);
    const words = parts.map(() => b.i32(0));
    widths.forEach((width, channel) => {
      const value = values.find((_, k) => (this.selects >> 3 * k & 7) === firstChannel + channel);
      const offset = this.offsetOf(channel);
      if (value === undefined) return;
      words[offset >> 5] = b.or(words[offset >> 5], b.shl(packChannel(b, value, width, number), offset & 31));
    });
    const aux = access(Space.global, 1, coherent);
    parts.forEach(([guard, address, type], part) => b.store(guard, address, 0, b.resize(words[part], type), aux));
  }
}
