/** The machine IR as text, for messages and tests. It is not assembly: results come first, and few modifiers are shown. */
import * as Code from "../../../isa/amd/operand.ts";
import { Kind, type MachineInst } from "./instruction.ts";
import { dwordsOf, File, isVirtual, offsetOf, registerOf } from "./operand.ts";
import type { Program } from "./program.ts";

const kindNames = Object.keys(Kind);
const inlineFloats = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
const specials: Readonly<Record<number, string>> = {
  [Code.NONE]: "_",
  [Code.VCC_LO]: "vcc",
  [Code.VCC_HI]: "vcc_hi",
  [Code.M0]: "m0",
  [Code.NULL]: "null",
  [Code.EXEC_LO]: "exec",
  [Code.EXEC_HI]: "exec_hi",
  [Code.SCC]: "scc",
};

function printOperand({ files, widths }: Program, operand: number, literal: number): string {
  if (isVirtual(operand)) {
    const register = registerOf(operand), first = offsetOf(operand), dwords = dwordsOf(operand);
    const span = dwords === 1 ? `[${first}]` : `[${first}:${first + dwords - 1}]`;
    return `%${files[register] === File.vector ? "v" : "s"}${register}${widths[register] === 1 ? "" : span}`;
  }
  if (operand === Code.LITERAL) return `0x${(literal >>> 0).toString(16)}`;
  if (Code.isVgpr(operand)) return `v${operand - Code.VGPR0}`;
  if (Code.isInlineInteger(operand)) return `${Code.inlineInteger(operand)}`;
  if (Code.isInlineFloat(operand)) return inlineFloats[operand - Code.INLINE_HALF];
  return specials[operand] ?? (operand < Code.SGPR_COUNT ? `s${operand}` : `code${operand}`);
}

/** One instruction, as in `%v7 = v_add_f32 -%v5, %s6[1]`. */
export function printMachineInst(program: Program, inst: MachineInst): string {
  const name = (operand: number, i = 0): string => printOperand(program, operand, inst.literals?.[i] ?? inst.literal);
  const named = (operands: number[]): string[] => operands.filter((operand) => operand !== Code.NONE).map(name);
  const results = named([inst.dst, inst.sdst]);
  const sources = inst.sources?.map(name) ?? [
    ...named([inst.src0, inst.src1, inst.src2, inst.src3]).map((text, i) =>
      (inst.neg >> i & 1 ? "-" : "") + (inst.abs >> i & 1 ? `|${text}|` : text)
    ),
    ...named([inst.addr, inst.data, inst.data1, inst.base, inst.soffset]),
  ];
  const { simm16, offset, offset1, flags, clamp, dppControl } = inst, [tied] = named([inst.tied]);
  const fields = Object.entries({ simm16, offset, offset1, flags, clamp, dppControl, tied }).filter(([, set]) => set);
  return [
    results.length > 0 ? `${results.join(", ")} =` : "",
    inst.kind === Kind.real ? inst.opcode.name : kindNames[inst.kind],
    sources.join(", "),
    ...fields.map(([field, value]) => `${field}:${value}`),
    inst.destination === null ? "" : `^${inst.destination.id}`,
  ].filter((word) => word !== "").join(" ");
}
