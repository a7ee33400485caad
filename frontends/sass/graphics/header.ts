/** The program header, which tells the hardware what a vertex or fragment shader reads and writes. */
import { refuseKey, type SassEnvironment } from "../environment.ts";

/** Where the attributes lie. An address is in bytes, and each attribute is a word. */
export const Attribute = {
  primitiveId: 0x60,
  layer: 0x64,
  viewport: 0x68,
  pointSize: 0x6c,
  position: 0x70,
  generic: 0x80,
  colours: 0x280,
  backColours: 0x2a0,
  distances: 0x2c0,
  pointCoord: 0x2e0,
  fog: 0x2e8,
  instanceId: 0x2f8,
  vertexId: 0x2fc,
  textureCoordinates: 0x300,
  viewportMask: 0x3a0,
  linearWeights: 0x3a8,
  perspectiveWeights: 0x3b4,
  frontFacing: 0x3fc,
  end: 0x400,
} as const;

const shaderTypes = [undefined, "vertex", "tessellation control", "tessellation", "geometry", "fragment"];
const modes = [undefined, "flat", "perspective", "linear"] as const;
/** Where the maps start, in bits. A vertex shader's have a bit for each attribute, in order of address. */
const inputMap = 160, outputMap = 400, mappedAttributes = 240, targetMap = 576;
/** A fragment shader's has two bits for each that is interpolated: their first address, their end, and the first bit. */
const modeMaps = [
  [Attribute.generic, Attribute.colours, 192],
  [Attribute.colours, Attribute.backColours, 448],
  [Attribute.textureCoordinates, Attribute.viewportMask, 480],
] as const;

/** A header of 80 bytes, or of 128 from Turing on. */
export class Header {
  /** Throws a `Refusal` if it is not the header of this stage. */
  constructor(private readonly hex: string, stage: NonNullable<SassEnvironment["stage"]>) {
    if (hex.length !== 160 && hex.length !== 256) refuseKey("header", "it must have 160 or 256 digits");
    const type = shaderTypes[this.field(10, 4)];
    if (type !== stage) {
      refuseKey("header", `it is that of ${type ? `a ${type}` : "no known"} shader, not a ${stage} one`);
    }
  }

  private field(position: number, width: number): number {
    let value = 0;
    for (let bit = position + width - 1; bit >= position; bit--) {
      value = 2 * value + (parseInt(this.hex[bit >> 2 ^ 1], 16) >> (bit & 3) & 1);
    }
    return value;
  }

  /** The size of each thread's local memory. */
  get localBytes(): number {
    return this.field(32, 24);
  }

  /** Whether a fragment shader gives each target its own colour. If not, they all get the first. */
  get hasSeveralColours(): boolean {
    return this.field(14, 1) === 1;
  }

  get writesSampleMask(): boolean {
    return this.field(targetMap + 32, 1) === 1;
  }

  get writesDepth(): boolean {
    return this.field(targetMap + 33, 1) === 1;
  }

  /** A bit for each component that a fragment shader gives a target. */
  componentsOf(target: number): number {
    return this.field(targetMap + 4 * target, 4);
  }

  /** Whether a vertex shader reads, or writes, an attribute. */
  maps(address: number, isOutput: boolean): boolean {
    return address < 4 * mappedAttributes && this.field((isOutput ? outputMap : inputMap) + address / 4, 1) === 1;
  }

  /** How a fragment shader's varying is interpolated; undefined if it has none at this address. */
  modeOf(address: number): typeof modes[number] {
    if (address === Attribute.fog) return "perspective";
    const map = modeMaps.find(([start, end]) => address >= start && address < end);
    return map && modes[this.field(map[2] + (address - map[0]) / 2, 2)];
  }
}
