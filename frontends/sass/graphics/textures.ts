/** Texture instructions, as all encodings have them. A dialect says where the operands and results lie. */
import type { Builder } from "../../../ir/builder.ts";
import { Flush } from "../../../ir/evaluate/float.ts";
import { field } from "../../../ir/formulas/fields.ts";
import { type ImageAccess, readImage } from "../../../ir/graphics/images.ts";
import { hasLevels, type ImageShape, imageShapes, isCube } from "../../../ir/graphics/plan.ts";
import type { NumberType } from "../../../ir/graphics/stage.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction, Operand } from "../../../isa/sass/instruction.ts";
import type { Machine } from "../machine.ts";
import { awaited, boundHandle, handleIn } from "./handles.ts";
import type { Handle } from "./resources.ts";

const { i32, f32 } = Type;

const shapes: Readonly<Record<string, ImageShape>> = {
  "1D": "1d",
  "2D": "2d",
  "3D": "3d",
  CUBE: "cube",
  ARRAY_1D: "1dArray",
  ARRAY_2D: "2dArray",
  ARRAY_CUBE: "cubeArray",
};

/** What a texture instruction asks for. */
export interface Lookup {
  readonly name: "TEX" | "TLD" | "TLD4" | "TXD" | "TMML";
  /** As the text has it, such as `ARRAY_2D`. */
  readonly shape: string;
  /** The other modifiers, such as `LZ`, `DC` and `AOFFI`. */
  readonly modifiers: readonly string[];
  /** The handle, if the texture is bound. */
  readonly bound: Operand | null;
  /** For a scalar form, how many of its operands are in `a`, given how many it has. */
  readonly split?: (count: number) => number;
}

/** The usual `split`: the operands are shared out, and `a` gets the odd one. */
export const evenly = (count: number): number => count + 1 >> 1;

/** An instruction's operands, as words. `packed` has the layer in its low half, and a level clamp or offsets above. */
type Role = "handle" | "packed" | "at" | "level" | "offset" | "compare" | "sample" | "gradient";
type Operands = { readonly [Key in Role]?: Inst[] };

/** What the registers from `a` hold, and those from `b`. */
function layoutOf({ name, shape, modifiers, bound }: Lookup): [Role[], Role[]] {
  const { axes, layers } = imageShapes[shapes[shape]],
    has = (modifier: string): boolean => modifiers.includes(modifier);
  const some = (role: Role, count: number | boolean): Role[] => new Array<Role>(+count).fill(role);
  const handle = some("handle", bound === null), at = some("at", axes);
  if (name === "TXD") {
    return [[...handle, ...at, ...some("packed", layers || has("AOFFI"))], some("gradient", 2 * axes)];
  }
  return [[...some("packed", layers || has("LC")), ...at], [
    ...handle,
    ...some("level", ["LL", "LB", "LLA", "LBA"].some(has)),
    ...some("offset", has("PTP") ? 2 : has("AOFFI")),
    ...some("compare", has("DC")),
    ...some("sample", has("MS")),
  ]];
}

function operandsOf(m: Machine, i: Instruction, lookup: Lookup): Operands {
  const [first, second] = layoutOf(lookup), roles = [...first, ...second], found: { [Key in Role]?: Inst[] } = {};
  const inFirst = lookup.split?.(roles.length) ?? first.length, place = lookup.name === "TLD" ? i32 : f32;
  if (lookup.split !== undefined && roles.length > 4) m.refuse("a scalar form has at most four operands");
  roles.forEach((role, n) => {
    const type = role === "at" || role === "level" ? place : role === "compare" || role === "gradient" ? f32 : i32;
    (found[role] ??= []).push(n < inFirst ? m.word(i.a, n, type) : m.word(i.b, n - inFirst, type));
  });
  return found;
}

/** The bits of a word that are known to be zero, and those known to be one. */
function knownBits(word: Inst, depth = 8): [zeros: number, ones: number] {
  const { op } = word;
  if (word.isConstant) return [~word.imm, word.imm];
  if (depth === 0) return [0, 0];
  if (op === Op.zext) return [word.a.type === Type.i16 ? ~0xffff : ~0xff, 0];
  if (op === Op.and || op === Op.or) {
    const [x, y] = [knownBits(word.a, depth - 1), knownBits(word.b, depth - 1)];
    return op === Op.and ? [x[0] | y[0], x[1] & y[1]] : [x[0] & y[0], x[1] | y[1]];
  }
  if ((op !== Op.shl && op !== Op.lshr) || !word.b.isConstant) return [0, 0];
  const [zeros, ones] = knownBits(word.a, depth - 1), by = word.b.imm;
  return op === Op.shl ? [~(~zeros << by), ones << by] : [~(~zeros >>> by), ones >>> by];
}

/** Signed fields of a word. A host wants them constant, though the word may have a layer in it as well. */
function offsetsIn(m: Machine, word: Inst, start: number, stride: number, width: number, count: number): Inst[] {
  const { b } = m, [zeros, ones] = knownBits(word);
  return Array.from({ length: count }, (_, axis) => {
    const at = start + axis * stride, isKnown = (~(zeros | ones) >>> at & (1 << width) - 1) === 0;
    // Only a gather, whose fields are the wide ones, may have an offset that varies.
    if (!isKnown && width === 4) m.resources.waitFor("values");
    return field(b, isKnown ? b.i32(ones) : word, at, width, true);
  });
}

const typeOf = (texel: NumberType): Type => texel === "float" ? f32 : i32;
const toFloat = (b: Builder, x: Inst): Inst => b.emit(Op.utof, f32, x);

/** A shape that the instruction does not give: the guest's, that of another use, or a guess. Null if it has to wait. */
function shapeFor(m: Machine, handle: Handle, guess: ImageShape): ImageShape | null {
  const { resources } = m, shape = resources.shapeOf(handle) ?? resources.useOf(handle)?.shape;
  if (shape !== undefined) return shape;
  if (resources.waitFor("uses")) return null;
  resources.warnings.set(m.b.origin, `nothing says what \`shape\` this texture has, so it is taken to be ${guess}`);
  return guess;
}

function loadTexel(
  m: Machine,
  { shape: name, modifiers }: Lookup,
  operands: Operands,
  handle: Handle,
  offset?: Inst[],
): Inst[] {
  const { b, resources } = m, { level, sample, packed } = operands;
  let shape: ImageShape | null = shapes[name];
  if (isCube({ shape }) || (sample !== undefined && !shape.startsWith("2d"))) {
    m.refuse("there is no such texture to load from");
  }
  if (modifiers.includes("CL")) m.refuse("what `CL` does is not known");
  if (sample !== undefined) shape = shape === "2d" ? "2dMultisample" : "2dMultisampleArray";
  else if (shape === "1d" && level === undefined && offset === undefined) {
    shape = shapeFor(m, handle, "buffer");
    if (shape === null) return awaited(m);
    if (shape !== "buffer") shape = "1d";
  }
  const image = { shape, usage: "sampled", texel: resources.texelOf(handle) ?? "float" } as const;
  return readImage(b, Op.fetch, typeOf(image.texel), {
    image: resources.image(handle, image),
    at: operands.at!.map((x, axis) => offset === undefined ? x : b.add(x, offset[axis])),
    layer: packed && b.and(packed[0], 0xffff),
    sample: sample?.[0],
    level: hasLevels(image) ? level?.[0] ?? b.i32(0) : undefined,
  });
}

/** Whether a value is never negative, as the largest of some magnitudes. */
function isMagnitude(x: Inst, depth = 2): boolean {
  return x.op === Op.fabs ||
    (x.op === Op.fmax && depth > 0 && (isMagnitude(x.a, depth - 1) || isMagnitude(x.b, depth - 1)));
}

/**
 * The hardware wants a cube's direction divided by its longest axis. A host does that itself, and would take a wrong
 * level from the kink that it leaves at each edge, so the division is undone.
 */
function direction(b: Builder, at: Inst[]): Inst[] {
  const scale = at.flatMap((x) => x.op === Op.fmul ? [x.a, x.b] : []).find((x) => x.op === Op.rcp && isMagnitude(x.a));
  const whole = at.flatMap((x) => {
    if (x === scale || x.isZero) return b.constant(f32, +(x === scale));
    return x.op !== Op.fmul ? [] : x.a === scale ? x.b : x.b === scale ? x.a : [];
  });
  return whole.length === at.length ? whole : at;
}

/** The level before it is clamped, and then the one that is used, in 256ths. */
function levelsOf(m: Machine, { image, sampler, at }: ImageAccess): Inst[] {
  const { b } = m;
  return readImage(b, Op.imageLevel, f32, { image, sampler, at }).reverse().map((level) => {
    const fixed = b.emit(Op.ftos, i32, b.unary(Op.rint, b.binary(Op.fmul, level, 256, Flush.both), Flush.both));
    return b.binary(Op.smin, b.binary(Op.smax, fixed, -0x8000), 0x7fff);
  });
}

/** With `PTP` each texel has its own offset, and is the last of the four that a gather there gives. */
function gather(b: Builder, type: Type, access: ImageAccess, offsets: readonly Inst[] | undefined): Inst[] {
  if (offsets?.length !== 8) return readImage(b, Op.gather, type, { ...access, offset: offsets });
  return [0, 2, 4, 6].map((n) => readImage(b, Op.gather, type, { ...access, offset: offsets.slice(n, n + 2) })[3]);
}

/** `TEX`. Outside a fragment stage there are no rates of change, and the level is zero. */
function sample(
  m: Machine,
  { modifiers }: Lookup,
  { level, packed }: Operands,
  type: Type,
  access: ImageAccess,
): Inst[] {
  const { b } = m, isExplicit = ["LZ", "LL", "LLA"].some((name) => modifiers.includes(name));
  const minLevel = modifiers.includes("LC")
    ? b.binary(Op.fmul, toFloat(b, b.lshr(packed![0], 16)), 1 / 256, Flush.both)
    : undefined;
  if (!isExplicit && m.environment.stage === "fragment") {
    return readImage(b, Op.sample, type, { ...access, bias: level?.[0], minLevel });
  }
  const given = level?.[0] ?? b.constant(f32, 0);
  return readImage(b, Op.sampleAt, type, { ...access, level: minLevel ? b.binary(Op.fmax, given, minLevel) : given });
}

function offsetsOf(m: Machine, { name, shape, modifiers }: Lookup, { offset, packed }: Operands): Inst[] | undefined {
  const { axes } = imageShapes[shapes[shape]];
  if (offset === undefined && !modifiers.includes("AOFFI")) return undefined;
  if (shape.endsWith("CUBE")) m.refuse("a cube has no offsets");
  if (name === "TXD") return offsetsIn(m, packed![0], 16, 4, 4, axes);
  if (name !== "TLD4") return offsetsIn(m, offset![0], 0, 4, 4, axes);
  return offset!.flatMap((word) => offsetsIn(m, word, 0, 8, 6, 2 * offset!.length));
}

/** The components that a lookup gives. Every thread makes it, as those that the guard leaves out may be in the quad. */
export function lookUp(m: Machine, i: Instruction, lookup: Lookup): Inst[] {
  const { b, resources } = m, { name, bound } = lookup, shape = shapes[lookup.shape];
  const operands = operandsOf(m, i, lookup), offset = offsetsOf(m, lookup, operands), compare = operands.compare?.[0];
  if (name === "TMML") m.requireStage("fragment", i);
  if (name === "TLD4" && !shape.startsWith("2d") && !isCube({ shape })) {
    m.refuse(`a ${shape} texture cannot be gathered`);
  }
  if (compare !== undefined && shape === "3d") m.refuse("a 3d texture has no depth to compare");
  // No texel is missing, as there are no sparse textures.
  m.setPredicate(i.p, b.fn.false);
  const handle = bound === null ? handleIn(m, operands.handle![0]) : boundHandle(m, bound);
  if (handle === null) return awaited(m);
  if (name === "TLD") return loadTexel(m, lookup, operands, handle, offset);

  const texel = compare === undefined ? resources.texelOf(handle) ?? "float" : "float", type = typeOf(texel);
  const image = resources.image(handle, { shape, texel, usage: compare === undefined ? "sampled" : "compared" });
  const size = shape === "2d" && resources.countsTexels(handle) &&
    readImage(b, Op.imageSize, i32, { image, level: b.i32(0) });
  const scaled = (xs: Inst[]): Inst[] =>
    size ? xs.map((x, axis) => b.binary(Op.fdiv, x, toFloat(b, size[axis]), Flush.both)) : xs;
  const access: ImageAccess = {
    image,
    sampler: resources.sampler(handle, compare !== undefined),
    at: isCube({ shape }) && name !== "TXD" ? direction(b, operands.at!) : scaled(operands.at!),
    layer: imageShapes[shape].layers ? toFloat(b, b.and(operands.packed![0], 0xffff)) : undefined,
    compare,
    offset,
  };
  if (name === "TMML") return levelsOf(m, access);
  if (name === "TLD4") {
    return gather(b, type, { ...access, channel: compare ? 0 : "RGBA".indexOf(i.get("component")) }, offset);
  }
  if (name === "TXD") {
    const [dx, dy] = [0, 1].map((axis) => scaled(operands.gradient!.filter((_, n) => n % 2 === axis)));
    return readImage(b, Op.sampleAt, type, { ...access, dx, dy });
  }
  const result = sample(m, lookup, operands, type, access);
  return compare === undefined ? result : [result[0], result[0], result[0], b.constant(f32, 1)];
}

/** `TXQ`: the sizes and the number of levels, or the number of samples in the third place. */
export function query(m: Machine, i: Instruction, what: string, bound: Operand | null): (Inst | undefined)[] {
  const { b, resources } = m, isSize = what === "DIMENSION", level = isSize ? m.word(i.a, +(bound === null)) : b.i32(0);
  if (!isSize && what !== "TEXTURE_TYPE") m.refuse(`a host cannot give \`${what}\``);
  const handle = bound === null ? handleIn(m, m.word(i.a)) : boundHandle(m, bound);
  if (handle === null) return awaited(m);
  // A surface has no view to sample, so the one that it has is asked.
  if (m.survey.hasSurfaces && resources.waitFor("uses")) return awaited(m);
  let image = resources.useOf(handle);
  if (image === undefined) {
    const shape = shapeFor(m, handle, !isSize ? "2dMultisample" : i.e.value & 4 ? "3d" : "2d");
    if (shape === null) return awaited(m);
    image = { shape, usage: "sampled", texel: resources.texelOf(handle) ?? "float" };
  }
  const { axes, layers, samples } = imageShapes[image.shape], one = b.i32(1), levelled = hasLevels(image);
  const size = readImage(b, Op.imageSize, i32, {
    image: resources.image(handle, image),
    level: levelled ? level : undefined,
  });
  if (!isSize) return [undefined, undefined, samples ? size[3] : one];
  const extent = [...size.slice(0, isCube(image) ? 2 : axes), ...layers ? [size[2]] : [], one, one];
  return [...extent.slice(0, 3), levelled ? size[3] : one];
}

/** The components that a mask picks, in order. */
export function picked(m: Machine, components: readonly (Inst | undefined)[], mask: number): Inst[] {
  return [0, 1, 2, 3].filter((n) => mask >> n & 1).map((n) =>
    components[n] ?? m.refuse(`what it gives in ${"RGBA"[n]} is not known`)
  );
}
