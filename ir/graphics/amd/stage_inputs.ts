/** The vector registers that the hardware sets before a vertex or fragment stage's first instruction. */
import type { Builder } from "../../builder.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { barycentric, builtIn } from "../ports.ts";
import type { BuiltInInput } from "../stage.ts";
import type { Site } from "./site.ts";
import type { StageSetup } from "./stage_setup.ts";

const { i32, f32 } = Type;

/**
 * The hardware counts from 0, and the code adds the bases that user data gives it. A host has added those already.
 *
 * @param isGiven Whether user data holds a base.
 */
export function vertexInputs(m: Site, setup: StageSetup, isGiven: (base: BuiltInInput) => boolean): (Inst | null)[] {
  const { b } = m;
  const counted = (index: BuiltInInput, base: BuiltInInput): Inst =>
    isGiven(base) ? b.sub(builtIn(b, index), builtIn(b, base)) : builtIn(b, index);
  const instance = counted("instanceIndex", "baseInstance");
  const stepped = (k: number): Inst | null => {
    const rate = setup.stepRates[k] ?? 1;
    return m.generation.major >= 10 ? null : rate === 0 ? b.i32(0) : b.binary(Op.udiv, instance, rate);
  };
  return [counted("vertexIndex", "baseVertex"), stepped(0), stepped(1), instance].slice(0, setup.lastVertexInput + 1);
}

type PixelInput = (b: Builder, setup: StageSetup) => Inst[];

const weights = (mode: Parameters<typeof barycentric>[2]): PixelInput => (b) =>
  [0, 1].map((k) => barycentric(b, k, mode));

/** The bits of SPI_BARYC_CNTL. */
const upperLeft = 1 << 20;
/** The one that makes a front face 1 and a back face 0, and not 1.0 and -1.0. */
export const frontFaceAllBits = 1 << 24;

const position = (name: BuiltInInput): PixelInput => (b, { barycCntl }) => {
  const centre = builtIn(b, name);
  return [barycCntl & upperLeft ? b.binary(Op.fsub, centre, 0.5) : centre];
};

/** The inputs that SPI_PS_INPUT_ADDR gives registers to, in order. */
const pixelInputs: readonly (readonly [registers: number, values: PixelInput])[] = [
  [2, weights("perspective.sample")],
  [2, weights("perspective")],
  [2, weights("perspective.centroid")],
  [3, (b, setup) => {
    const inverseW = builtIn(b, "fragCoord.w");
    return [...weights("perspective")(b, setup).map((weight) => b.binary(Op.fmul, weight, inverseW)), inverseW];
  }],
  [2, weights("linear.sample")],
  [2, weights("linear")],
  [2, weights("linear.centroid")],
  // A host does not stipple lines. Drivers enable this in a shader that interpolates nothing, as some input must be.
  [1, (b) => [b.i32(0)]],
  [1, position("fragCoord.x")],
  [1, position("fragCoord.y")],
  [1, (b) => [builtIn(b, "fragCoord.z")]],
  [1, (b) => [b.unary(Op.rcp, builtIn(b, "fragCoord.w"))]],
  [1, (b, { barycCntl }) => {
    const front = builtIn(b, "frontFacing");
    return [barycCntl & frontFaceAllBits ? b.resize(front, i32) : b.select(front, b.constant(f32, 1), -1)];
  }],
  // Reading the sample's number would make a host shade each sample.
  [
    1,
    (b, { perSample }) => [b.or(b.shl(builtIn(b, "layer"), 16), perSample ? b.shl(builtIn(b, "sampleIndex"), 8) : 0)],
  ],
  [1, (b) => [builtIn(b, "sampleMask")]],
  [1, (b) => {
    const [x, y] = (["fragCoord.x", "fragCoord.y"] as const).map((name) => b.emit(Op.ftou, i32, builtIn(b, name)));
    return [b.or(x, b.shl(y, 16))];
  }],
];

/** A value for each register of a pixel; null for one that is not set. */
export function fragmentInputs({ b }: Site, setup: StageSetup): (Inst | null)[] {
  return pixelInputs.flatMap(([registers, values], bit): (Inst | null)[] => {
    if (!(setup.psInputAddr >> bit & 1)) return [];
    return setup.psInputEna >> bit & 1 ? values(b, setup) : new Array(registers).fill(null);
  });
}
