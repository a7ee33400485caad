/** Exports: positions and parameters from a vertex stage, and colours, depth and the valid mask from a fragment stage. */
import { field } from "../../formulas/fields.ts";
import { type ChannelKind, halfToFloat, unpackChannel } from "../../formulas/texel_formats.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { discard, output, setBuiltIn } from "../ports.ts";
import type { BuiltInOutput } from "../stage.ts";
import type { Site } from "./site.ts";
import { ExportFormat, InputControl, interpolatesHalves, type StageSetup, targetOf } from "./stage_setup.ts";

const { i32, f32 } = Type;
/** The targets, or the first of each kind. */
export const ExportTarget = { depth: 8, null: 9, position: 12, primitive: 20, dualSource: 21, parameter: 32 } as const;

/** What a vertex stage that builds its own primitives is told. */
export const nggMessage = "this is a vertex shader in NGG form, which is not supported";

/** A value for each channel that is sent. */
type Channels = (Inst | undefined)[];

/** One export. */
export interface Export {
  readonly target: number;
  /** A bit for each channel that is sent. */
  readonly enabled: number;
  readonly compressed: boolean;
  /** Whether the lanes that do not take part are pixels to drop. */
  readonly saysValid: boolean;
  /** Whether the only lanes that do not take part are helpers. */
  readonly inAllPixels: boolean;
  /** The register of each channel. Of an export of halves before gfx11, each is named twice. */
  registers(type: Type, inAllLanes?: boolean): Channels;
}

/** The two registers of an export of halves. */
function pairs(i: Export): Channels {
  const [x, y, z, w] = i.registers(i32);
  return i.compressed ? [x ?? y, z ?? w] : [x, y];
}

/** The bits of PA_CL_VS_OUT_CNTL, whose low bytes enable the clip and the cull distances. */
export const Out = {
  pointSize: 1 << 16,
  layer: 1 << 18,
  viewport: 1 << 19,
  unsupported: 1 << 17 | 1 << 20,
  vectors: 21,
};

function exportPosition(m: Site, i: Export, { vsOutCntl }: StageSetup): void {
  const { b } = m, values = i.registers(f32), index = i.target - ExportTarget.position;
  const set = (name: string, value?: Inst): void => value && setBuiltIn(b, m.exec(), name as BuiltInOutput, value);
  if (index === 0) return values.forEach((value, k) => set(`position.${"xyzw"[k]}`, value));
  // The further positions are those of these three vectors that are enabled.
  const vector = [0, 1, 2].filter((k) => vsOutCntl >> Out.vectors + k & 1)[index - 1] ??
    m.refuse(`the environment's \`vsOutCntl\` does not say what position ${index} holds`);
  if (vector > 0) {
    const clips = vsOutCntl & 255, culls = vsOutCntl >> 8 & 255 & ~clips;
    return values.forEach((value, channel) => {
      const k = 4 * (vector - 1) + channel, [name, mask] = clips >> k & 1 ? ["clip", clips] : ["cull", culls];
      const rank = (mask & (1 << k) - 1).toString(2).replaceAll("0", "").length;
      if (mask >> k & 1) set(`${name}Distance.${rank}`, value);
    });
  }
  if (vsOutCntl & Out.unsupported) m.refuse("edge flags and kill flags are not supported");
  const [, , z, w] = i.registers(i32), isPacked = m.generation.major >= 9;
  if (vsOutCntl & Out.pointSize) set("pointSize", values[0]);
  if (vsOutCntl & Out.layer) set("layer", z && isPacked ? b.and(z, 0xffff) : z);
  if (vsOutCntl & Out.viewport) set("viewport", isPacked ? z && field(b, z, 16, 4) : w);
}

function exportParameter(m: Site, i: Export, { psInputCntl, copies }: StageSetup): void {
  const { b } = m, own = i.target - ExportTarget.parameter;
  const readers = psInputCntl?.filter((control) => (control & (InputControl.useDefault | 31)) === own);
  if (readers?.length === 0) return;
  const halves = readers?.some(interpolatesHalves), high = copies?.high[own];
  if (halves && !readers!.every(interpolatesHalves)) m.refuse("this parameter is read both as halves and whole");
  i.registers(halves ? i32 : f32).forEach((value, channel) => {
    if (value === undefined) return;
    const sent = halves ? halfToFloat(b, value) : value;
    for (const location of [own, copies?.flat[own], copies?.linear[own]]) {
      if (location !== undefined) output(b, m.exec(), 4 * location + channel, sent);
    }
    if (high !== undefined) output(b, m.exec(), 4 * high + channel, halfToFloat(b, b.lshr(value, 16)));
  });
}

const packedKinds: Readonly<Record<number, ChannelKind | undefined>> = {
  [ExportFormat.float16]: "float",
  [ExportFormat.unorm16]: "unorm",
  [ExportFormat.snorm16]: "snorm",
  [ExportFormat.uint16]: "uint",
  [ExportFormat.sint16]: "sint",
};

/** Red, green, blue and alpha from the registers of an export, or from its two of halves. */
function colourOf(m: Site, i: Export, { colFormat }: StageSetup, exported: number, across = false): Channels {
  const { b, generation: { major } } = m, { compressed } = i;
  if (colFormat === undefined && major >= 11) m.refuse("from gfx11 the environment must give `colFormat`");
  const fallback = compressed ? ExportFormat.float16 : ExportFormat.abgr32;
  const format = colFormat === undefined ? fallback : colFormat >>> 4 * exported & 15, kind = packedKinds[format];
  if (format === ExportFormat.zero) return [];
  if (format > ExportFormat.abgr32 || major < 11 && compressed !== (kind !== undefined)) {
    m.refuse(`the environment's \`colFormat\` has ${format} for this export, which does not suit it`);
  }
  const sent = across
    ? i.registers(i32, true).map((value) => value && b.create(Op.quadSwap, i32, value))
    : kind === undefined
    ? i.registers(f32)
    : pairs(i);
  if (kind !== undefined) {
    return [0, 1, 2, 3].map((k) => sent[k >> 1] && unpackChannel(b, sent[k >> 1]!, 16 * (k & 1), 16, kind));
  }
  if (format === ExportFormat.ar32) return [sent[0], undefined, undefined, sent[major < 10 ? 3 : 1]];
  return sent.slice(0, format === ExportFormat.abgr32 ? 4 : format);
}

function setColour(m: Site, guard: Inst, location: number, colour: Channels): void {
  colour.forEach((value, channel) => value && output(m.b, guard, 4 * location + channel, value));
}

/** From gfx11, the first export has both sources of the even pixel of each pair, and the second those of the odd one. */
function exportDualSource(m: Site, i: Export, setup: StageSetup, lanes: Inst): void {
  if (!setup.dualSource) m.refuse("the environment must give `dualSource` for this export");
  const { b } = m,
    odd = i.target - ExportTarget.dualSource,
    guard = b.and(lanes, b.eq(b.and(b.nullary(Op.quadLane), 1), odd));
  setColour(m, guard, odd, colourOf(m, i, setup, 0));
  setColour(m, guard, 1 - odd, colourOf(m, i, setup, 0, true));
}

/** The bits of DB_SHADER_CONTROL that enable the depth, the stencil and the sample mask. */
const depthEnables = [1 << 0, 1 << 1, 1 << 8];

function exportDepth(m: Site, i: Export, { zFormat, dbShaderControl = -1 }: StageSetup, guard: Inst): void {
  const { b } = m, names = ["depth", "stencil", "sampleMask"] as const;
  let values = i.registers(i32);
  if (zFormat === ExportFormat.uint16 || i.compressed) {
    const [first, second] = pairs(i);
    values = [undefined, first && b.lshr(first, 16), second];
  } else if (zFormat === ExportFormat.zero) return;
  else if (values[3] !== undefined || zFormat === ExportFormat.ar32) {
    m.refuse("an alpha for coverage that is exported with the depth is not supported");
  }
  names.forEach((name, k) => {
    const value = values[k];
    if (value !== undefined && dbShaderControl & depthEnables[k]) {
      setBuiltIn(b, guard, name, k === 0 ? value : b.and(value, k === 1 ? 0xff : 0xffff));
    }
  });
}

function exportFragment(m: Site, i: Export, setup: StageSetup): void {
  const { b } = m, { target } = i;
  let guard = m.exec();
  // A helper's outputs go nowhere. With the flag, EXEC is the mask of the pixels that are valid.
  if (i.inAllPixels) guard = b.fn.true;
  else if (i.saysValid) discard(b, b.not(guard));
  if (target === ExportTarget.null || i.enabled === 0 || guard.isZero) return;
  if (target === ExportTarget.depth) return exportDepth(m, i, setup, guard);
  if (target === ExportTarget.dualSource || target === ExportTarget.dualSource + 1) {
    return exportDualSource(m, i, setup, guard);
  }
  if (target > ExportTarget.depth) m.refuse("a fragment stage cannot export to this target");
  const location = setup.dualSource ? target : targetOf(setup, target);
  if (location !== undefined) setColour(m, guard, location, colourOf(m, i, setup, target));
}

/** Does an export. */
export function performExport(m: Site, i: Export): void {
  const setup = m.stage ?? m.refuse("only a vertex or fragment stage exports"), { target } = i;
  if (target === ExportTarget.primitive) m.refuse(nggMessage);
  if (setup.kind === "fragment") return exportFragment(m, i, setup);
  if (target < ExportTarget.position) m.refuse("a vertex stage cannot export to this target");
  if (i.compressed) m.refuse("a vertex stage cannot export halves");
  if (target < ExportTarget.parameter) exportPosition(m, i, setup);
  else exportParameter(m, i, setup);
}
