/** An image instruction's operands, wherever they are held. */
import { field } from "../../formulas/fields.ts";
import { halfToFloat } from "../../formulas/texel_formats.ts";
import type { Inst } from "../../instruction.ts";
import { Type } from "../../types.ts";
import type { NumberType } from "../stage.ts";
import type { CubePart } from "./cubes.ts";
import type { ImageDescriptor } from "./image_descriptor.ts";
import type { Site } from "./site.ts";

/** One instruction. */
export interface ImageUse {
  /** Its mnemonic in gfx1030. */
  readonly meaning: string;
  readonly descriptor: ImageDescriptor;
  /** Undefined before gfx10, whose instructions leave it to the T#. */
  readonly dim: number | undefined;
  /** Whether it gives a layer. With a `dim` this matters only to a cube, and only if the guest cannot say. */
  readonly layered: boolean;
  readonly dmask: number;
  /** Whether its coordinates have 16 bits, and its gradients. */
  readonly a16: boolean;
  readonly g16: boolean;
  readonly unnormalized: boolean;
  readonly coherent: boolean;
  /** The words of its S#, as values of the plan. */
  sampler(what: string): number[];
  /** @param inAllLanes Whether inactive lanes matter, as those of a quad do to its derivatives. */
  address(index: number, type: Type, inAllLanes: boolean): Inst;
  /** The channels that it sends, as f32 or i32. */
  data(count: number, type: NumberType): Inst[];
  /** The plan's value for one of its addresses, if there is one. */
  trace(value: Inst): number | undefined;
  /** What one of the four `v_cube` instructions made a value from, if one did. */
  cubePart(value: Inst): CubePart | undefined;
}

/** Does an instruction, and gives the channels that it delivers, as f32 or i32. */
export type ImageMeaning = (m: Site, i: ImageUse) => Inst[];

/** The channels that a `dmask` has. */
export function channelsOf(dmask: number): number[] {
  return [0, 1, 2, 3].filter((channel) => dmask >> channel & 1);
}

/** Those channels of a texel. One that the texel lacks is zero. */
export function masked(m: Site, texel: readonly Inst[], dmask: number): Inst[] {
  if (dmask === 0) m.refuse("an image is read with a `dmask` of no channel");
  return channelsOf(dmask).map((channel) => texel[channel] ?? m.b.i32(0));
}

/** The channel that an instruction reads from each of four texels. */
export function onlyChannel(m: Site, i: ImageUse): number {
  const channels = channelsOf(i.dmask);
  return channels.length === 1 ? channels[0] : m.refuse("the `dmask` must have exactly one channel");
}

/** Reads an instruction's addresses in order. */
export class ImageAddress {
  private next = 0;

  constructor(private readonly m: Site, private readonly i: ImageUse) {}

  /** Another reader that goes on from here. */
  copy(): ImageAddress {
    return Object.assign(new ImageAddress(this.m, this.i), { next: this.next });
  }

  /**
   * The next values, as f32 or unsigned i32. Those of 16 bits come in pairs, and start a register.
   */
  take(count: number, type: Type, narrow: boolean, inAllLanes = false): Inst[] {
    const { b } = this.m, values: Inst[] = [];
    while (values.length < count) {
      if (!narrow) {
        values.push(this.i.address(this.next++, type, inAllLanes));
        continue;
      }
      const word = this.i.address(this.next++, Type.i32, inAllLanes);
      for (const offset of count - values.length > 1 ? [0, 16] : [0]) {
        values.push(type === Type.f32 ? halfToFloat(b, b.lshr(word, offset)) : field(b, word, offset, 16));
      }
    }
    return values;
  }
}
