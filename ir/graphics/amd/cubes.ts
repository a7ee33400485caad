/**
 * Finds the direction that a cube's coordinates were made from. A host takes its level from the direction's derivatives,
 * which stay smooth where a quad lies on two faces.
 */
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import type { ImageUse } from "./image_use.ts";

/** What one of the four `v_cube` instructions made of a direction. */
export interface CubePart {
  readonly meaning: string;
  readonly direction: readonly Inst[];
}

function isSame(x: Inst, y: Inst): boolean {
  return x === y || x.op === y.op && (x.op === Op.fneg || x.op === Op.fabs || x.op === Op.bitcast) && isSame(x.a, y.a);
}

const bothWays = (x: Inst): Inst[][] => [[x.a, x.b], [x.b, x.a]];

/** The ways to read a value as `product + addend`. */
function sums(value: Inst): { product: Inst; addend: Inst }[] {
  if (value.op === Op.fma) return [{ product: value, addend: value.c }];
  if (value.op !== Op.fadd) return [];
  return bothWays(value).filter(([product]) => product.op === Op.fmul).map(([product, addend]) => ({
    product,
    addend,
  }));
}

/** The direction, if `s` and `t` are `1.5 + sc / |ma|` and `1.5 + tc / |ma|`, and `slice` has its face. */
export function directionOf(i: ImageUse, [s, t, slice]: readonly Inst[]): readonly Inst[] | undefined {
  const partOf = (value: Inst, meaning: string): readonly Inst[] | undefined => {
    const part = i.cubePart(value);
    return part?.meaning === meaning ? part.direction : undefined;
  };
  const faces = [slice, ...slice.op === Op.fma ? [slice.c] : slice.op === Op.fadd ? [slice.a, slice.b] : []];
  const direction = faces.map((face) => partOf(face, "v_cubeid_f32")).find((found) => found !== undefined);
  const is = (value: Inst, meaning: string): boolean =>
    partOf(value, meaning)?.every((each, axis) => isSame(each, direction![axis])) ?? false;
  const isScale = (x: Inst): boolean => x.op === Op.rcp && x.a.op === Op.fabs && is(x.a.a, "v_cubema_f32");
  const isOnFace = (value: Inst, meaning: string): boolean =>
    sums(value).some(({ product, addend }) =>
      addend.isConstant && addend.imm === 0x3fc00000 && bothWays(product).some(([x, y]) => is(x, meaning) && isScale(y))
    );
  return direction && isOnFace(s, "v_cubesc_f32") && isOnFace(t, "v_cubetc_f32") ? direction : undefined;
}
