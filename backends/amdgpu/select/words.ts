/** Integer operations on words. Each picks the scalar unit if no operand is in a vector register, and folds identities. */
import { isConstant, type MachineBuilder, ONES, ZERO } from "./builder.ts";

/** An operation's two instructions. Unless it is `reversed`, the vector one's operands may be swapped. */
export interface WordOp {
  readonly scalar: string;
  readonly vector: string;
  /** Whether the vector instruction takes the operands in the other order, as the shifts do. */
  readonly reversed?: boolean;
  /** The second operand that leaves the first as it is. */
  readonly identity?: number;
  /** The second operand that is also the result. */
  readonly absorbing?: number;
}

/** The operations. */
export const Word = {
  add: { scalar: "s_add_i32", vector: "v_add_nc_u32", identity: ZERO },
  mul: { scalar: "s_mul_i32", vector: "v_mul_lo_u32", identity: ZERO + 1, absorbing: ZERO },
  umulh: { scalar: "s_mul_hi_u32", vector: "v_mul_hi_u32", absorbing: ZERO },
  smulh: { scalar: "s_mul_hi_i32", vector: "v_mul_hi_i32", absorbing: ZERO },
  and: { scalar: "s_and_b32", vector: "v_and_b32", identity: ONES, absorbing: ZERO },
  or: { scalar: "s_or_b32", vector: "v_or_b32", identity: ZERO, absorbing: ONES },
  xor: { scalar: "s_xor_b32", vector: "v_xor_b32", identity: ZERO },
  shl: { scalar: "s_lshl_b32", vector: "v_lshlrev_b32", reversed: true, identity: ZERO },
  lshr: { scalar: "s_lshr_b32", vector: "v_lshrrev_b32", reversed: true, identity: ZERO },
  ashr: { scalar: "s_ashr_i32", vector: "v_ashrrev_i32", reversed: true, identity: ZERO },
  umin: { scalar: "s_min_u32", vector: "v_min_u32" },
  umax: { scalar: "s_max_u32", vector: "v_max_u32" },
  smin: { scalar: "s_min_i32", vector: "v_min_i32" },
  smax: { scalar: "s_max_i32", vector: "v_max_i32" },
} as const satisfies Record<string, WordOp>;

/** Applies an operation. */
export function apply(m: MachineBuilder, op: WordOp, a: number, b: number): number {
  if (b === op.identity || (op.reversed ? a === ZERO : a === op.absorbing)) return a;
  if (b === op.absorbing || (!op.reversed && a === op.identity)) return b;
  if (!m.isVector(a) && !m.isVector(b)) return m.scalar(op.scalar, a, b);
  return op.reversed ? m.vector(op.vector, b, a) : commuted(m, op.vector, a, b);
}

/** A commutative vector instruction. The short encodings take a scalar or a literal only as the first source. */
export function commuted(m: MachineBuilder, meaning: string, a: number, b: number): number {
  return m.isVector(b) ? m.vector(meaning, a, b) : m.vector(meaning, b, a);
}

/** `a - b`. */
export function subtract(m: MachineBuilder, a: number, b: number): number {
  if (b === ZERO) return a;
  if (m.isVector(b)) return m.vector("v_sub_nc_u32", a, b);
  return m.isVector(a) ? m.vector("v_subrev_nc_u32", b, a) : m.scalar("s_sub_i32", a, b);
}

/** An operation of one operand. */
export function unary(m: MachineBuilder, scalar: string, vector: string, a: number): number {
  return m.isVector(a) ? m.vector(vector, a) : m.scalar(scalar, a);
}

/** `~a`. */
export function complement(m: MachineBuilder, a: number): number {
  return isConstant(a) ? m.constant(~m.bitsOf(a)) : unary(m, "s_not_b32", "v_not_b32", a);
}

/** `width` bits of `a` from `offset` on, widened. The field has 1 to 31 bits. */
export function extract(m: MachineBuilder, a: number, offset: number, width: number, signed: boolean): number {
  return m.isVector(a)
    ? m.vector(signed ? "v_bfe_i32" : "v_bfe_u32", a, m.constant(offset), m.constant(width))
    : m.scalar(signed ? "s_bfe_i32" : "s_bfe_u32", a, m.constant(offset | width << 16));
}

/** The low word of `high:low` shifted right by 1 to 31 bits. */
export function funnel(m: MachineBuilder, high: number, low: number, count: number): number {
  const isScalar = !m.isVector(high) && !m.isVector(low);
  if (!isScalar && high !== ZERO && low !== ZERO) return m.vector("v_alignbit_b32", high, low, m.constant(count));
  const upper = apply(m, Word.shl, high, m.constant(32 - count));
  return apply(m, Word.or, upper, apply(m, Word.lshr, low, m.constant(count)));
}
