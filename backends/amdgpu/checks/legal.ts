/** The invariant `legal-for-target`, from the tables that the decoder reads. */
import { Instruction, type OperandInfo } from "../../../isa/amd/instruction.ts";
import { legalityFor } from "../../../isa/amd/legality.ts";
import { LITERAL, NONE, VGPR0 } from "../../../isa/amd/operand.ts";
import { Kind, type MachineInst } from "../mir/instruction.ts";
import { dwordsOf, File, isVirtual, offsetOf, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import type { MachineInvariant, MachineViolation } from "../mir/stage.ts";
import { Shapes } from "./shapes.ts";

/** Stands for a literal that gfx9 will have to move to a register. */
const MOVED_LITERAL = 96;

/** Makes, of an instruction that still has choices open, one with the most lenient of them. */
class StandIn {
  readonly inst: Instruction;
  /** What is wrong with the width of a virtual operand. */
  fault = "";
  readonly #program: Program;
  /** The scalar virtual registers of the instruction, each of which stands at 16 times its index. */
  readonly #scalars = new Int32Array(8);
  #count = 0;

  constructor(program: Program) {
    this.#program = program;
    this.inst = new Instruction(program.target.table.opcodes[0], 0);
  }

  of(from: MachineInst): Instruction {
    const to = this.inst, { opcode, variant } = from, { variants } = opcode;
    const open = variant === "plain" && variants[0] !== "plain";
    to.opcode = opcode;
    to.long = open ? variants.includes("e64") : from.long;
    to.variant = open ? (to.long ? "e64" : "e32") : variant;
    this.#count = 0;
    this.fault = "";
    to.dst = this.#code(from.dst, from.dstDwords);
    to.sdst = this.#code(from.sdst, from.sdstDwords);
    to.src0 = this.#source(from.src0, opcode.src0, open);
    to.src1 = this.#source(from.src1, opcode.src1, open);
    to.src2 = opcode.src2.file === "dst" ? to.dst : this.#source(from.src2, opcode.src2, open);
    to.src3 = opcode.format === "exp" ? this.#code(from.src3, 1) : NONE;
    to.addr = this.#code(from.addr, from.nsa === undefined ? from.addrDwords : 1);
    to.data = this.#code(from.data, opcode.format === "mimg" ? 0 : opcode.data.dwords);
    to.data1 = this.#code(from.data1, opcode.data1.dwords);
    to.base = this.#code(from.base, opcode.base.dwords);
    to.soffset = this.#code(from.soffset, 1);
    to.sampler = this.#code(from.sampler, 4);
    if (isVirtual(from.dst) && to.data !== NONE) to.data = to.dst;
    to.dstDwords = from.dstDwords;
    to.addrDwords = from.addrDwords;
    to.nsa = from.nsa?.map((operand) => this.#code(operand, 1));
    to.simm16 = from.simm16;
    to.abs = from.abs;
    to.neg = from.neg;
    to.opSel = from.opSel;
    to.clamp = from.clamp;
    to.omod = from.omod;
    to.dppControl = from.dppControl;
    to.offset = from.offset;
    to.offset1 = from.offset1;
    to.flags = from.flags;
    to.scope = from.scope;
    to.hint = from.hint;
    to.dmask = from.dmask;
    to.target = from.target;
    to.attribute = from.attribute;
    return to;
  }

  #source(operand: number, { dwords, dwords64 }: OperandInfo, open: boolean): number {
    const { target, waveSize } = this.#program;
    if (operand === LITERAL && open && this.inst.long && target.major < 10) return MOVED_LITERAL;
    return this.#code(operand, waveSize === 64 ? dwords64 : dwords);
  }

  /** @param dwords The width that it must have, or 0 for any. */
  #code(operand: number, dwords: number): number {
    if (!isVirtual(operand)) return operand;
    const { files, fixed } = this.#program, register = registerOf(operand), offset = offsetOf(operand);
    if (dwords !== 0 && dwordsOf(operand) !== dwords) {
      this.fault = `%${register} has ${dwordsOf(operand)} dwords where ${dwords} are needed`;
    }
    if (fixed[register] !== NONE) return fixed[register] + offset;
    if (files[register] === File.vector) return VGPR0 + offset;
    let index = 0;
    while (index < this.#count && this.#scalars[index] !== register) index++;
    if (index === this.#count) this.#scalars[this.#count++] = register;
    return 16 * index + offset;
  }
}

const legalShapes = new Map<string, Shapes>();

/** Each instruction exists on the target, in an encoding that can hold its operands. */
export const legalForTarget: MachineInvariant = {
  name: "legal-for-target",
  summary:
    "Every opcode and encoding exists on the target, and operands keep the rules for literals, the constant bus and alignment.",
  check(program) {
    const { waveSize, allocation } = program, legality = legalityFor(program.target.table);
    const standIn = new StandIn(program), violations: MachineViolation[] = [];
    const { name } = program.target;
    if (!legalShapes.has(name)) legalShapes.set(name, new Shapes());
    const shapes = legalShapes.get(name)!;
    const checkList = (list: readonly MachineInst[]): void => {
      for (const inst of list) {
        if (inst.kind !== Kind.real || shapes.has(inst, program)) continue;
        const settled = allocation !== null && (inst.variant !== "plain" || inst.opcode.variants[0] === "plain");
        const message = legality.fault(settled ? inst : standIn.of(inst), waveSize) || (settled ? "" : standIn.fault);
        if (message === "") shapes.addLast();
        else violations.push({ message, inst });
      }
    };
    for (const { head, body, tail } of program.blocks) {
      checkList(head);
      checkList(body);
      checkList(tail);
    }
    return violations;
  },
};
