/**
 * The MODE register. Each float instruction of the IR says how it rounds and what it flushes. The function starts in the
 * mode that most of them want, changes it before one that wants another, and is back in it at the end of each block.
 */
import { Flush, roundOf } from "../../../ir/evaluate/float.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op, ops } from "../../../ir/ops.ts";
import { int32Table } from "../../../ir/side_tables.ts";
import { isFloat, Type } from "../../../ir/types.ts";
import { LITERAL } from "../../../isa/amd/operand.ts";
import type { MachineBuilder } from "./builder.ts";

const floatOps = ops.filter((op) => op.attribute === "flush");

/** The low byte of the register has four fields of two bits: rounding for f32 and for the rest, then denormals likewise. */
const DENORMALS = 4, keepingAll = 0xf0;
/** `hwreg(HW_REG_MODE, 0, 8)`. */
const modeByte = 1 | 7 << 11;

const fieldOf = (type: Type): number => type === Type.f32 ? 0 : 2;

/** The bits of the register that an instruction depends on, shifted left by 8, and their values. */
function wishOf({ op, type, a, imm }: Inst): number {
  // These f32 instructions flush in every mode.
  if (op.approximate && type === Type.f32 && op !== Op.sin && op !== Op.cos) return 0;
  let cares = 0, bits = 0;
  if (isFloat(a.type)) {
    cares |= 1 << DENORMALS + fieldOf(a.type);
    bits |= imm & Flush.operands ? 0 : cares;
  }
  if (isFloat(type)) {
    const keepsResult = 2 << DENORMALS + fieldOf(type);
    cares |= keepsResult;
    bits |= imm & Flush.result ? 0 : keepsResult;
  }
  if (op.rounds) {
    // A conversion between the two kinds of float is given the direction in both fields.
    const fields = 1 << fieldOf(type) | (isFloat(a.type) ? 1 << fieldOf(a.type) : 0);
    cares |= 3 * fields;
    bits |= (roundOf(imm) >> 2) * fields;
  }
  return cares << 8 | bits;
}

function mostWanted(fn: Fn): number {
  const votes = int32Table(8);
  for (const inst of fn.find(...floatOps)) {
    const wish = wishOf(inst);
    for (let bit = DENORMALS; bit < 8; bit++) if (wish >> 8 + bit & 1) votes[bit] += wish >> bit & 1 ? 1 : -1;
  }
  return votes.reduce((mode, vote, bit) => vote < 0 ? mode & ~(1 << bit) : mode, keepingAll);
}

/** Knows the mode at the place that selection has reached. */
export class ModeTracker {
  private readonly builder: MachineBuilder;
  private readonly usual: number;
  private current: number;

  constructor(builder: MachineBuilder, fn: Fn) {
    const { program } = builder, { registers } = fn.kernel!;
    this.builder = builder;
    // Only a kernel's descriptor can choose. Other code starts as its attributes say.
    this.usual = this.current = registers === undefined
      ? mostWanted(fn)
      : (3 - registers.flush32) << DENORMALS | (3 - registers.flush64) << DENORMALS + 2;
    // Outside IEEE mode a signalling NaN loses to a number in a minimum, as the IR has it.
    const ieee = program.convention === "function";
    program.mode = { ...program.mode, denormals32: this.usual >> DENORMALS & 3, denormals64: this.usual >> 6, ieee };
  }

  /** Sets the mode for a float instruction. */
  suit(inst: Inst): void {
    this.grant(wishOf(inst));
  }

  /** Sets the mode for an atomic sum, which keeps denormals and rounds to nearest. */
  keepDenormals(type: Type): void {
    this.grant((0x33 << 8 | 0x30) << fieldOf(type));
  }

  private grant(wish: number): void {
    const cares = wish >> 8;
    if ((this.current ^ wish) & cares) this.set(this.usual & ~cares | wish & cares);
  }

  /** Goes back to the mode in which every block starts. */
  restore(): void {
    if (this.current !== this.usual) this.set(this.usual);
  }

  private set(mode: number): void {
    const { builder } = this, changed = mode ^ this.current;
    this.current = mode;
    if (builder.major < 10) {
      Object.assign(builder.append("s_setreg_imm32_b32"), { simm16: modeByte, src0: LITERAL, literal: mode });
      return;
    }
    if (changed & 15) builder.append("s_round_mode").simm16 = mode & 15;
    if (changed >> DENORMALS) builder.append("s_denorm_mode").simm16 = mode >> DENORMALS;
  }
}
