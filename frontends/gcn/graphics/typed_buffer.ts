/**
 * Buffer instructions that convert an element, by their own format or by their descriptor's. They are decoded by hand, as
 * a host has few of these formats. An element is in bounds as a whole, or not at all.
 */
import { type ChannelKind, isIntegerKind, packChannel, unpackChannel } from "../../../ir/formulas/texel_formats.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import { intType, Type } from "../../../ir/types.ts";
import { bufferFormatOf, type ElementFormat, elementFormat, formatFields } from "../../../isa/amd/formats.ts";
import { Flag, type Instruction, type Opcode } from "../../../isa/amd/instruction.ts";
import type { Machine, Semantics } from "../machine.ts";
import { placesOf } from "../memory/buffer.ts";
import { isCoherent, Location } from "../memory/transfer.ts";
import { type Packing, readChannels, writeChannels } from "./channels.ts";

/** What each register gets: 0, 1, or from 4 on a channel. */
const firstChannel = 4, inOrder = 0o7654;

/** An element in memory, in parts of up to a dword. */
class Element {
  readonly format: ElementFormat;
  /** Three bits for each register. */
  readonly selects: number = inOrder;
  private readonly bits: number;

  constructor(private readonly m: Machine, private readonly i: Instruction) {
    const { resources, generation: { major } } = m;
    let format = i.bufferFormat;
    if (i.opcode.format === "mubuf") {
      const what = "the buffer's format", word = resources.descriptor(m, i, i.base + 3, 1, what)[0];
      const { first, width } = formatFields(major).buffer,
        bits = resources.decide(m, word, 2 ** (first + width) - 1, what);
      format = bufferFormatOf(major, bits >>> first);
      this.selects = bits;
    }
    this.format = elementFormat(i.opcode, format) ?? m.refuse(`the buffer format ${format} is reserved`);
    this.bits = this.format.widths.reduce((sum, width) => sum + width, 0);
  }

  /** Before gfx810, an alpha of two bits has no sign. */
  kindOf(channel: number): ChannelKind {
    const { number, widths } = this.format, { major, packedD16 } = this.m.generation;
    if (channel !== 3 || widths[3] !== 2 || major > 8 || packedD16) return number;
    return number.replace(/^s/, "u") as ChannelKind;
  }

  offsetOf(channel: number): number {
    return this.format.widths.slice(0, channel).reduce((sum, width) => sum + width, 0);
  }

  /** Each part's place and type. */
  parts(): (readonly [Location, Type])[] {
    const { m, i, bits } = this;
    if (bits === 0) return [];
    const places = placesOf(m, i), whole = places.at(0, bits / 8), guard = m.b.and(m.exec(), whole.inside);
    return Array.from({ length: Math.ceil(bits / 32) }, (_, part) => {
      const { address } = part === 0 ? whole : places.at(4 * part, 4);
      return [new Location(m, Space.global, guard, address, 0, isCoherent(i)), intType(Math.min(bits, 32))];
    });
  }
}

const load = (count: number, packing: Packing): Semantics => (m, i) => {
  if (i.flags & Flag.LDS) m.refuse("a load of a format to shared memory is not supported");
  const { b } = m, element = new Element(m, i), { widths, number } = element.format, parts = element.parts();
  const words: Inst[] = [], type = isIntegerKind(number) ? Type.i32 : Type.f32;
  const values = Array.from({ length: count }, (_, k) => {
    const select = element.selects >> 3 * k & 7, channel = select - firstChannel;
    if (widths.length === 0) return b.i32(0);
    if (select === 2 || select === 3) m.refuse("the buffer's descriptor has a reserved `dst_sel`");
    if (channel < 0 || channel >= widths.length) return b.constant(type, +(select === 1 || channel === 3));
    const offset = element.offsetOf(channel), [location, partType] = parts[offset >> 5];
    const word = words[offset >> 5] ??= b.resize(location.load(partType, 0), Type.i32);
    return unpackChannel(b, word, offset & 31, widths[channel], element.kindOf(channel));
  });
  writeChannels(m, i, values, packing, widths[0] === 32);
};

/** A store writes the whole element. A channel takes the first register that a load would put it in, or else zero. */
const store = (count: number, packing: Packing): Semantics => (m, i) => {
  const { b } = m, element = new Element(m, i), { widths, number } = element.format, parts = element.parts();
  const values = readChannels(m, i.data, count, packing, number === "uint" || number === "sint" ? number : "float");
  const words = parts.map(() => b.i32(0));
  widths.forEach((width, channel) => {
    const value = values.find((_, k) => (element.selects >> 3 * k & 7) === firstChannel + channel);
    const offset = element.offsetOf(channel);
    if (value === undefined) return;
    words[offset >> 5] = b.or(words[offset >> 5], b.shl(packChannel(b, value, width, number), offset & 31));
  });
  parts.forEach(([location, type], part) => location.store(0, b.resize(words[part], type)));
};

/** The semantics of a MTBUF opcode, or of a MUBUF one that has `format` in its name. */
export function typedBufferSemantics({ meaning }: Opcode): Semantics | undefined {
  const [, operation, d16, high, channels] = /buffer_(load|store)_format_(d16_)?(hi_)?(\w+)$/.exec(meaning) ?? [];
  if (operation === undefined) return undefined;
  return (operation === "load" ? load : store)(channels.length, high ? "highHalf" : d16 ? "halves" : "whole");
}
