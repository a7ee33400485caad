/**
 * Chooses the shortest encoding of each instruction, now that its registers are known.
 *
 *     v_sub_f32 v0, v1, s2             v_subrev_f32_e32 v0, s2, v1
 *     v_fma_f32 v0, v1, v2, v0    =>   v_fmac_f32_e32 v0, v1, v2
 *     s_mov_b32 s0, 0x1234             s_movk_i32 s0, 0x1234
 */
import { hasLiteral } from "../../../isa/amd/encoder.ts";
import { Flag, type Opcode } from "../../../isa/amd/instruction.ts";
import {
  constantHigh,
  constantLow,
  INLINE_64,
  INLINE_ZERO,
  LITERAL,
  NONE,
  NULL,
  VCC_LO,
  VGPR0,
} from "../../../isa/amd/operand.ts";
import { Kind, type MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import type { Target } from "../mir/target.ts";

const COMMUTES =
  /^v_((add|mul|mac|fmac|min|max|and|or|xor|xnor)_(nc_|co_|co_ci_|hi_|lo_)?[bfiu]\d\d(_[iu]24)?|mul_legacy_f32|cmpx?_(eq|ne|neq|lg|nlg|o|u)_\w+)$/;
const MIRRORS: Readonly<Record<string, string>> = { lt: "gt", gt: "lt", le: "ge", ge: "le" };
/** The short forms of a multiply-add: into its addend, with a constant factor, and with a constant addend. */
const MULTIPLY_ADDS: Readonly<Record<string, readonly string[]>> = {
  v_fma_f32: ["v_fmac_f32", "v_fmamk_f32", "v_fmaak_f32"],
  v_mad_f32: ["v_mac_f32", "v_madmk_f32", "v_madak_f32"],
};
const WITH_IMMEDIATE: Readonly<Record<string, string>> = {
  s_mov_b32: "s_movk_i32",
  s_add_i32: "s_addk_i32",
  s_mul_i32: "s_mulk_i32",
};

/** What else an opcode can be written as. */
interface Choices {
  readonly short: boolean;
  readonly long: boolean;
  /** The short opcode that does the same with the first two sources exchanged. */
  readonly commuted: Opcode | undefined;
  readonly multiplyAdds: readonly (Opcode | undefined)[] | undefined;
  readonly immediate: Opcode | undefined;
}

function commutedMeaning(meaning: string): string {
  if (COMMUTES.test(meaning)) return meaning;
  if (/^v_sub(rev)?_/.test(meaning)) return meaning.replace(/^v_sub(rev)?/, (_, rev) => rev ? "v_sub" : "v_subrev");
  const [, before, order, after] = /^(v_cmpx?_n?)([lg][te])(_\w+)$/.exec(meaning) ?? [];
  return order === undefined ? "" : before + MIRRORS[order] + after;
}

function choicesOf(target: Target, { meaning, variants }: Opcode): Choices {
  const find = (wanted = ""): Opcode | undefined => target.has(wanted) ? target.opcode(wanted) : undefined;
  const commuted = find(commutedMeaning(meaning));
  return {
    short: variants.includes("e32"),
    long: variants.includes("e64"),
    commuted: commuted?.variants.includes("e32") ? commuted : undefined,
    multiplyAdds: MULTIPLY_ADDS[meaning]?.map((wanted) => find(wanted)),
    immediate: find(WITH_IMMEDIATE[meaning]),
  };
}

const choicesByTarget = new Map<string, (Choices | undefined)[]>();

function exchange(inst: MachineInst): void {
  [inst.src0, inst.src1] = [inst.src1, inst.src0];
}

function shortenMultiplyAdd(
  inst: MachineInst,
  [accumulating, withFactor, withAddend]: readonly (Opcode | undefined)[],
): boolean {
  const { dst, src0, src1, src2 } = inst, hasVector = src0 >= VGPR0 || src1 >= VGPR0;
  const byFactor = (src0 === LITERAL) !== (src1 === LITERAL) && src2 >= VGPR0;
  const byAddend = hasVector && src2 === LITERAL && src0 !== LITERAL && src1 !== LITERAL;
  const opcode = hasVector && src2 === dst ? accumulating : byFactor ? withFactor : byAddend ? withAddend : undefined;
  if (opcode === undefined) return false;
  if (opcode === withFactor ? src1 !== LITERAL : src1 < VGPR0) exchange(inst);
  inst.opcode = opcode;
  return true;
}

/** Rewrites a vector instruction for its short encoding, if it fits that. */
function shorten(inst: MachineInst, { short, commuted, multiplyAdds }: Choices): boolean {
  const { opcode, dst, sdst, src0, src1, src2 } = inst;
  if ((inst.abs | inst.neg | inst.opSel | inst.omod) !== 0 || inst.clamp) return false;
  if (multiplyAdds !== undefined) return shortenMultiplyAdd(inst, multiplyAdds);
  if (!short || sdst !== NONE && sdst !== VCC_LO || opcode.src2.type === "mask" && src2 !== VCC_LO) return false;
  if ((opcode.dst.half || opcode.src0.half) && Math.max(dst, src0, src1) >= VGPR0 + 128) return false;
  if (src1 === NONE || src1 >= VGPR0) return true;
  if (commuted === undefined || src0 < VGPR0) return false;
  exchange(inst);
  inst.opcode = commuted;
  return true;
}

function useImmediate(inst: MachineInst, opcode: Opcode): void {
  const { dst, src0, src1, literal } = inst;
  if (literal << 16 >> 16 !== literal || inst.fixup !== null) return;
  if (src1 === NONE ? src0 !== LITERAL : !(src0 === dst && src1 === LITERAL || src0 === LITERAL && src1 === dst)) {
    return;
  }
  inst.opcode = opcode;
  inst.simm16 = literal;
  inst.src0 = src1 === NONE ? NONE : dst;
  inst.src1 = NONE;
}

/** A scalar load of gfx9 says whether its offset is a constant, a register or both. */
function offsetFlags({ soffset, offset }: MachineInst): number {
  return soffset === NULL || soffset === NONE ? Flag.IMM : offset === 0 ? 0 : Flag.IMM | Flag.SOE;
}

/** The long encodings of gfx9 have no literal, so it goes through the spare registers. */
function moveLiteralOut(program: Program, inst: MachineInst, out: MachineInst[]): void {
  const { spare } = program.allocation!, { opcode, literal } = inst;
  const { type, dwords } = inst.src0 === LITERAL ? opcode.src0 : inst.src1 === LITERAL ? opcode.src1 : opcode.src2;
  [constantLow(LITERAL, literal, type), constantHigh(LITERAL, literal, type)].slice(0, dwords).forEach((bits, half) => {
    const inline = bits >= 0 && bits <= 64 ? INLINE_ZERO + bits : bits < 0 && bits >= -16 ? INLINE_64 - bits : LITERAL;
    out.push(program.real("s_mov_b32", inst.origin, spare + half, inline));
    out.at(-1)!.literal = bits;
  });
  if (inst.src0 === LITERAL) inst.src0 = spare;
  if (inst.src1 === LITERAL) inst.src1 = spare;
  if (inst.src2 === LITERAL) inst.src2 = spare;
}

/** Sets `variant` and `long` in every vector instruction. */
export function chooseEncodings(program: Program): void {
  const { target } = program, { name, table, major } = target;
  if (!choicesByTarget.has(name)) choicesByTarget.set(name, new Array(table.opcodes.length).fill(undefined));
  const known = choicesByTarget.get(name)!;
  for (const block of program.blocks) {
    // Only gfx9 gains instructions.
    const out: MachineInst[] | null = major < 10 ? [] : null;
    for (const inst of block.body) {
      if (inst.kind === Kind.real && inst.variant === "plain") {
        const choices = known[inst.opcode.id] ??= choicesOf(target, inst.opcode);
        if (choices.immediate !== undefined) useImmediate(inst, choices.immediate);
        else if (major < 10 && inst.opcode.format === "smem") inst.flags |= offsetFlags(inst);
        else if (choices.short || choices.long) {
          inst.long = choices.long && !shorten(inst, choices);
          inst.variant = inst.long ? "e64" : "e32";
          if (inst.long && out !== null && hasLiteral(inst)) moveLiteralOut(program, inst, out);
        }
      }
      out?.push(inst);
    }
    if (out !== null) block.body = out;
  }
}
