/**
 * Makes and reads image instructions.
 *
 * Values stay scalar. A read gives one component, and the reads of one texel stand in a row, as the loads of a vector
 * do: unused ones go as any dead code does, and a back end prints the rest as one. The operands are a list, and `aux`
 * has a bit for each of {@link imageRoles} that is in it.
 */
import { type UpdateInfo, updates } from "../atomics.ts";
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op, ops } from "../ops.ts";
import { Type } from "../types.ts";

/** What an image instruction works on. Coordinates and levels are f32 with a sampler, and i32 without one. */
export interface ImageAccess {
  /** An index into the plan's `images`. */
  readonly image: number;
  /** An index into the plan's `samplers`, for `sample`, `sampleAt`, `gather` and `imageLevel`. */
  readonly sampler?: number;
  /** The channel that a `gather` reads. */
  readonly channel?: number;
  /** One for each dimension; a direction for a cube. With a sampler they run from 0 to 1. `imageSize` has none. */
  readonly at?: readonly Inst[];
  /** In an array. A sampler rounds it to the nearest, and in an array of cubes it counts cubes. */
  readonly layer?: Inst;
  /** In a multisampled image. */
  readonly sample?: Inst;
  /** `sampleAt` has this or gradients. `fetch` and `imageSize` have it if the image has levels. */
  readonly level?: Inst;
  readonly bias?: Inst;
  readonly minLevel?: Inst;
  /** The depth to compare with. A sample then has only component 0. */
  readonly compare?: Inst;
  /** The change in each coordinate for a pixel along x. */
  readonly dx?: readonly Inst[];
  readonly dy?: readonly Inst[];
  /** In texels, as an i32 for each dimension. */
  readonly offset?: readonly Inst[];
  /** The four components that a store writes, or an atomic's one operand. */
  readonly texel?: readonly Inst[];
  /** An atomic's second operand, as for `compareExchange`. */
  readonly expected?: Inst;
}

/** The operands, in the order of the list, with their names in the text form. */
const groups = {
  at: ["x", "y", "z"],
  layer: ["layer"],
  sample: ["sample"],
  level: ["level"],
  bias: ["bias"],
  minLevel: ["minLevel"],
  compare: ["compare"],
  dx: ["dx.x", "dx.y", "dx.z"],
  dy: ["dy.x", "dy.y", "dy.z"],
  offset: ["offset.x", "offset.y", "offset.z"],
  texel: ["r", "g", "b", "a"],
  expected: ["expected"],
} as const;

/** The members of {@link ImageAccess} that are operands. */
export type ImageOperand = keyof typeof groups;
/** Those members, in order. */
export const imageOperands = Object.keys(groups) as readonly ImageOperand[];
/** The name of each bit of `aux`. */
export const imageRoles: readonly string[] = Object.values(groups).flat();

/** The bits of an `aux` that stand for the values of one operand. */
export function operandsNamed(aux: number, key: ImageOperand): number {
  return aux >> imageRoles.indexOf(groups[key][0]) & (1 << groups[key].length) - 1;
}

/** The most images that a plan has, and the most samplers. */
export const maxBindings = 1024;

/** The fields of `imm`. */
export interface ImageFields {
  readonly image: number;
  readonly sampler: number;
  readonly component: number;
  readonly channel: number;
  /** The `id` of an atomic's update. */
  readonly update: number;
}

/** Packs an `imm`. */
export function imageImm(
  { image = 0, sampler = 0, component = 0, channel = 0, update = 0 }: Partial<ImageFields>,
): number {
  return image | sampler << 10 | component << 20 | channel << 22 | update << 24;
}

/** Unpacks one. */
export function imageFields(imm: number): ImageFields {
  return {
    image: imm & 1023,
    sampler: imm >> 10 & 1023,
    component: imm >> 20 & 3,
    channel: imm >> 22 & 3,
    update: imm >> 24,
  };
}

/** Every op on an image. */
export const imageOps: readonly OpInfo[] = ops.filter((op) => op.attribute === "image");

/** Whether an op takes a sampler. */
export function takesSampler(op: OpInfo): boolean {
  return op === Op.sample || op === Op.sampleAt || op === Op.gather || op === Op.imageLevel;
}

/** Which component of its texel, size or level a read gives. */
export function componentOf({ imm }: Inst): number {
  return imm >> 20 & 3;
}

/** The update of an `imageAtomic`. */
export function imageUpdateOf({ imm }: Inst): UpdateInfo {
  return updates[imm >> 24];
}

/** What an image instruction works on. */
export function imageAccessOf(inst: Inst): ImageAccess & Pick<ImageFields, "sampler" | "channel"> {
  const { image, sampler, channel } = imageFields(inst.imm);
  let next = +inst.op.guarded, bits = inst.aux;
  function one(): Inst | undefined {
    const isThere = bits & 1;
    bits >>= 1;
    return isThere ? inst.operand(next++) : undefined;
  }
  function several(length: number): Inst[] | undefined {
    const values = bits & 1 ? [] as Inst[] : undefined;
    for (let i = 0; i < length; i++) {
      const value = one();
      if (value !== undefined) values?.push(value);
    }
    return values;
  }
  const at = several(3), layer = one(), sample = one(), level = one(), bias = one(), minLevel = one(), compare = one();
  const dx = several(3), dy = several(3), offset = several(3), texel = several(4), expected = one();
  return {
    image,
    sampler,
    channel,
    at,
    layer,
    sample,
    level,
    bias,
    minLevel,
    compare,
    dx,
    dy,
    offset,
    texel,
    expected,
  };
}

/** The `aux` for an access, whose operands it appends to `list`. */
function listOperands(access: ImageAccess, list: Inst[]): number {
  let aux = 0, first = 0;
  for (const key of imageOperands) {
    const given = access[key], start = list.length;
    if (given !== undefined) list.push(..."length" in given ? given : [given]);
    aux |= (1 << list.length - start) - 1 << first;
    first += groups[key].length;
  }
  return aux;
}

/** Makes an image instruction that takes over `list`, whose first item is the guard if the op has one. */
export function createImageInst(b: Builder, op: OpInfo, type: Type, list: Inst[], imm: number, aux: number): Inst {
  const inst = b.create(op, type, op.guarded ? list[0] : null, null, null, null, imm, aux);
  inst.list = list;
  return inst;
}

/**
 * Reads an image with any op but the two that write. It gives four components: one for a sample that compares, and two
 * for `imageLevel`.
 *
 * @param type f32 for an image of floats and for `imageLevel`, else i32.
 */
export function readImage(b: Builder, op: OpInfo, type: Type, access: ImageAccess): Inst[] {
  const list: Inst[] = [], aux = listOperands(access, list), { image, sampler, channel } = access;
  const length = op === Op.imageLevel ? 2 : access.compare !== undefined && op !== Op.gather ? 1 : 4;
  return Array.from(
    { length },
    (_, component) => createImageInst(b, op, type, list.slice(), imageImm({ image, sampler, channel, component }), aux),
  );
}

/** Writes a texel in the lanes of `guard`. */
export function writeImage(b: Builder, guard: Inst, access: ImageAccess): void {
  const list = [guard], aux = listOperands(access, list);
  createImageInst(b, Op.imageStore, Type.void, list, imageImm({ image: access.image }), aux);
}

/** Updates a texel in the lanes of `guard`, and gives the old value. */
export function updateImage(b: Builder, guard: Inst, update: UpdateInfo, access: ImageAccess): Inst {
  const list = [guard], aux = listOperands(access, list);
  return createImageInst(b, Op.imageAtomic, Type.i32, list, imageImm({ image: access.image, update: update.id }), aux);
}

/** Whether a read gives another component of what the instruction just before it read. */
export function continuesRead(inst: Inst): boolean {
  const { previous, op, imm, aux } = inst;
  if (previous?.op !== op || op.writes || previous.aux !== aux || ((previous.imm ^ imm) & ~(3 << 20)) !== 0) {
    return false;
  }
  for (let i = inst.operandCount - 1; i >= 0; i--) if (inst.operand(i) !== previous.operand(i)) return false;
  return true;
}
