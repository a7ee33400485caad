/** AMD's four instructions that project a direction on a cube. */
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import type { FloatMode } from "./float_mode.ts";

/** One of them. */
export type Projection = (m: FloatMode, x: Inst, y: Inst, z: Inst) => Inst;

/** A value for the face of a cube that a direction points at, given the coordinate along that face's axis. */
type Face = (m: FloatMode, major: Inst, x: Inst, y: Inst, z: Inst) => Inst;

/** The major axis is the longest, with ties going to z and then to y. */
function cube(onX: Face, onY: Face, onZ: Face): Projection {
  return (m, x, y, z) => {
    const { b } = m, flush = m.flush(x.type);
    const lengthX = b.unary(Op.fabs, x), lengthY = b.unary(Op.fabs, y), lengthZ = b.unary(Op.fabs, z);
    const isZ = b.and(b.binary(Op.fle, lengthX, lengthZ, flush), b.binary(Op.fle, lengthY, lengthZ, flush));
    const xOrY = b.select(b.binary(Op.fle, lengthX, lengthY, flush), onY(m, y, x, y, z), onX(m, x, x, y, z));
    return b.select(isZ, onZ(m, z, x, y, z), xOrY);
  };
}

const isBelowZero = (m: FloatMode, x: Inst): Inst => m.b.binary(Op.flt, x, 0, m.flush(x.type));
const negated = (m: FloatMode, x: Inst): Inst => m.b.unary(Op.fneg, x);
const mirrored = (m: FloatMode, major: Inst, x: Inst): Inst => m.b.select(isBelowZero(m, major), negated(m, x), x);
const faceId = (id: number): Face => (m, major) =>
  m.b.select(isBelowZero(m, major), m.b.constant(Type.f32, id + 1), id);
const downward: Face = (m, _major, _x, y) => negated(m, y);
const doubled: Face = (m, major) => m.b.binary(Op.fmul, major, 2, m.rounding(major.type));

/** The face, twice the major axis, and the two coordinates on the face. */
export const cubeProjections: Readonly<Record<string, Projection>> = {
  v_cubeid_f32: cube(faceId(0), faceId(2), faceId(4)),
  v_cubema_f32: cube(doubled, doubled, doubled),
  v_cubesc_f32: cube(
    (m, major, _x, _y, z) => mirrored(m, major, negated(m, z)),
    (_m, _major, x) => x,
    (m, major, x) => mirrored(m, major, x),
  ),
  v_cubetc_f32: cube(downward, (m, major, _x, _y, z) => mirrored(m, major, z), downward),
};
