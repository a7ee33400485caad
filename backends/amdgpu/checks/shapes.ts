/**
 * Remembers which ALU instructions were found legal. The rules cannot tell v3 from v4, so a program has few *shapes*:
 * an opcode, its modifiers, the class of each operand, and which operands are the same. Looking one up is several times
 * quicker than applying the rules, which are checked after every stage.
 */
import { isInlineInteger, NONE, VGPR0 } from "../../../isa/amd/operand.ts";
import type { MachineInst } from "../mir/instruction.ts";
import { dwordsOf, isVirtual, offsetOf, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";

const [SLOT_BITS, WORDS] = [11, 4];
const CLASS_BITS = 10;
/** The class of what has none. */
const UNCLASSED = -1;

/** Up to 16 registers from these on are all there, on every target. */
const [LAST_PLAIN_SGPR, LAST_PLAIN_VGPR] = [84, VGPR0 + 240];

function classOf(operand: number, { files, fixed }: Program): number {
  if (isVirtual(operand)) {
    const register = registerOf(operand);
    return fixed[register] !== NONE
      ? UNCLASSED
      : 512 | files[register] << 6 | (offsetOf(operand) & 3) << 4 | dwordsOf(operand) - 1;
  }
  if (operand < NONE || operand >= LAST_PLAIN_VGPR) return UNCLASSED;
  // Scalars differ in their alignment, and vectors in whether a short encoding reaches their halves.
  if (operand >= VGPR0) return operand & ~127;
  return operand === NONE ? 4 : operand < LAST_PLAIN_SGPR ? operand & 3 : isInlineInteger(operand) ? 5 : operand;
}

/** A cache of shapes for one target. */
export class Shapes {
  readonly #known = new Int32Array(WORDS << SLOT_BITS);
  /** The shape last looked up, and where it belongs, or -1 if there was none. */
  readonly #last = new Int32Array(WORDS);
  #slot = -1;

  /** Whether an instruction has a shape that was added. */
  has(inst: MachineInst, program: Program): boolean {
    const { opcode, variant, dst, sdst, src0, src1, src2, simm16 } = inst;
    this.#slot = -1;
    const isAlu = (inst.src3 & inst.addr & inst.data & inst.data1 & inst.base & inst.soffset & inst.sampler) === NONE &&
      (inst.offset | inst.offset1 | inst.flags | inst.scope | inst.hint | inst.dmask | inst.target | inst.attribute) ===
        0;
    const encoding = variant === "plain" ? 1 : variant === "e32" ? 2 : variant === "e64" ? 3 : 0;
    if (
      !isAlu || encoding === 0 || simm16 + 0x8000 >>> 0 >= 0x18000 || opcode.generation !== program.target.generation
    ) return false;
    if ((inst.abs | inst.neg | inst.opSel | inst.omod | inst.dstDwords | inst.sdstDwords) >>> 4 !== 0) return false;
    const sources = classOf(src0, program) | classOf(src1, program) << CLASS_BITS |
      classOf(src2, program) << 2 * CLASS_BITS;
    const results = classOf(dst, program) | classOf(sdst, program) << CLASS_BITS | inst.dstDwords << 20 |
      inst.sdstDwords << 24;
    if ((sources | results) < 0) return false;
    const same = Number(src0 === src1) | Number(src0 === src2) << 1 | Number(src1 === src2) << 2 |
      Number(src2 === dst) << 3;
    const form = opcode.id << 8 | encoding << 6 | Number(inst.long) << 5 | (program.waveSize >> 6) << 4 | same;
    const modifiers = inst.abs | inst.neg << 4 | inst.opSel << 8 | inst.omod << 12 | Number(inst.clamp) << 16;
    const hash = Math.imul(
      Math.imul(Math.imul(form, 0x9e3779b1) ^ sources, 0x85ebca6b) ^ results ^ modifiers << 11,
      0xc2b2ae35,
    );
    const known = this.#known, last = this.#last, slot = WORDS * (hash >>> 32 - SLOT_BITS);
    if (
      known[slot] === form && known[slot + 1] === sources && known[slot + 2] === results &&
      known[slot + 3] === modifiers
    ) return true;
    this.#slot = slot;
    last[0] = form;
    last[1] = sources;
    last[2] = results;
    last[3] = modifiers;
    return false;
  }

  /** Adds the shape that `has` was last asked about. */
  addLast(): void {
    if (this.#slot >= 0) this.#known.set(this.#last, this.#slot);
  }
}
