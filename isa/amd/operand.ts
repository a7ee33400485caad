/**
 * The one numbering of operands that decoded instructions use, whatever their encoding or generation, and the values
 * of constant operands. The numbers are those of a gfx10 source field; other generations are mapped onto them.
 */

/** The instruction has no such operand (`off`, in a memory instruction). */
export const NONE = -1;
/** Codes from 0 up to this are s0 to s105. */
export const SGPR_COUNT = 106;
/** On gfx8 and gfx9, the low half of XNACK_MASK. No generation has both it and s102. */
export const XNACK_MASK_LO = 102;
/** Before gfx10, the low half of FLAT_SCRATCH. No generation has both it and s104. */
export const FLAT_SCRATCH_LO = 104;
/** Before gfx10, the high half of FLAT_SCRATCH. */
export const FLAT_SCRATCH_HI = 105;
/** The low half of VCC; as a wide operand, all of it. */
export const VCC_LO = 106;
/** The high half of VCC. */
export const VCC_HI = 107;
/** ttmp0; the other trap temporaries follow it. */
export const TTMP0 = 108;
/** The number of trap temporaries. Before gfx9, TBA and TMA have the codes of the last four. */
export const TTMP_COUNT = 16;
/** The M0 register. */
export const M0 = 124;
/** Reads as zero and drops writes, at any width. */
export const NULL = 125;
/** The low half of EXEC; as a wide operand, all of it. */
export const EXEC_LO = 126;
/** The high half of EXEC. */
export const EXEC_HI = 127;
/** The inline constant 0. The constants 1 to 64 follow it, and then -1 to -16. */
export const INLINE_ZERO = 128;
/** The inline constant 64. */
export const INLINE_64 = 192;
/** The inline constant -16. */
export const INLINE_MINUS_16 = 208;
/** The 64-bit base of the shared aperture. */
export const SHARED_BASE = 235;
/** The 64-bit limit of the shared aperture. */
export const SHARED_LIMIT = 236;
/** The 64-bit base of the private aperture. */
export const PRIVATE_BASE = 237;
/** The 64-bit limit of the private aperture. */
export const PRIVATE_LIMIT = 238;
/** The id of the wave that is leaving a primitive-ordered section. */
export const POPS_EXITING_WAVE_ID = 239;
/** The inline constant 0.5. Then come -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0 and 1/(2*pi). */
export const INLINE_HALF = 240;
/** The inline constant 1/(2*pi). */
export const INLINE_INV_2PI = 248;
/** 1 if VCC is zero, else 0. */
export const VCCZ = 251;
/** 1 if EXEC is zero, else 0. */
export const EXECZ = 252;
/** The scalar condition code, as 0 or 1. */
export const SCC = 253;
/** A value read from shared memory at the address in M0. */
export const LDS_DIRECT = 254;
/** The instruction's `literal`. */
export const LITERAL = 255;
/** v0; vN is `VGPR0 + N`. */
export const VGPR0 = 256;
/** The number of vector registers. */
export const VGPR_COUNT = 256;
/** a0, the first accumulation register. They follow the vector registers, and are as many. */
export const AGPR0 = VGPR0 + VGPR_COUNT;

/**
 * How an instruction reads an operand, which decides how constants widen. `b` is an integer or plain bits, `i64` an
 * integer whose literal is sign-extended, `pk_` two values, and `mask` a lane mask: one dword in wave 32, two in wave
 * 64. Operands of more than two dwords, and the data of memory instructions, are `b32` with a larger width.
 */
export type OperandType =
  | "none"
  | "b16"
  | "f16"
  | "bf16"
  | "pk_b16"
  | "pk_bf16"
  | "pk_f16"
  | "b32"
  | "f32"
  | "pk_f32"
  | "b64"
  | "i64"
  | "f64"
  | "mask";

/** Whether the code names a vector or an accumulation register. */
export function isVgpr(code: number): boolean {
  return code >= VGPR0;
}

/** Whether the code names a scalar register that can be written: an SGPR, VCC, a TTMP, M0, NULL or EXEC. */
export function isScalarRegister(code: number): boolean {
  return code >= 0 && code <= EXEC_HI;
}

/** Whether the code is one of the inline constants -16 to 64. */
export function isInlineInteger(code: number): boolean {
  return code >= INLINE_ZERO && code <= INLINE_MINUS_16;
}

/** Whether the code is one of the nine inline floats. */
export function isInlineFloat(code: number): boolean {
  return code >= INLINE_HALF && code <= INLINE_INV_2PI;
}

/** Whether the code is an inline constant or the literal. */
export function isConstant(code: number): boolean {
  return isInlineInteger(code) || isInlineFloat(code) || code === LITERAL;
}

/** The value of an inline integer. */
export function inlineInteger(code: number): number {
  return code <= INLINE_64 ? code - INLINE_ZERO : INLINE_64 - code;
}

/** The inline floats as f16 bits, from `INLINE_HALF` on. */
export const INLINE_F16: readonly number[] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];

// deno-fmt-ignore
/** The inline floats as f32 bits, from `INLINE_HALF` on. */
export const INLINE_F32: readonly number[] = [
  0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983,
];

// deno-fmt-ignore
/** The high halves of the inline floats as f64 bits, from `INLINE_HALF` on. */
export const INLINE_F64_HIGH: readonly number[] = [
  0x3fe00000, 0xbfe00000, 0x3ff00000, 0xbff00000, 0x40000000, 0xc0000000, 0x40100000, 0xc0100000, 0x3fc45f30,
];
const INV_2PI_F64_LOW = 0x6dc9c882;

/**
 * The low dword, as a signed int, that a constant operand supplies; a `mask` in wave 64 is read as `b64`. A 16-bit
 * operand uses its low half. An inline float is an f16 with a zero high half for `f16` and `pk_f16`, and an f32 for
 * the 16-bit integer types and `pk_f32`.
 */
export function constantLow(code: number, literal: number, type: OperandType): number {
  if (code === LITERAL) return type === "f64" ? 0 : literal;
  if (code <= INLINE_MINUS_16) return inlineInteger(code);
  if (type === "f16" || type === "pk_f16") return INLINE_F16[code - INLINE_HALF];
  if (type === "bf16" || type === "pk_bf16") return INLINE_F32[code - INLINE_HALF] >>> 16;
  if (type === "b64" || type === "i64" || type === "f64") return code === INLINE_INV_2PI ? INV_2PI_F64_LOW : 0;
  return INLINE_F32[code - INLINE_HALF] | 0;
}

/** The high dword, as a signed int, that a constant supplies to a 64-bit operand. */
export function constantHigh(code: number, literal: number, type: OperandType): number {
  if (code === LITERAL) return type === "f64" ? literal : type === "i64" ? literal >> 31 : 0;
  if (code <= INLINE_MINUS_16) return inlineInteger(code) >> 31;
  return type === "pk_f32" ? 0 : INLINE_F64_HIGH[code - INLINE_HALF] | 0;
}
