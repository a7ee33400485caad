/**
 * Finds each opcode's operands. Their widths, register files and 16-bit types show in how `llvm-mc` prints registers
 * and constants; what its text cannot show (direction, signedness, implicit operands) follows from the mnemonic.
 */
import { type Role, ROLES, setRawField } from "../../isa/amd/encoding.ts";
import type { OperandFile } from "../../isa/amd/instruction.ts";
import { INLINE_HALF, LITERAL, type OperandType, VGPR0 } from "../../isa/amd/operand.ts";
import { firstLines, type FoundForm } from "./forms.ts";
import type { Disassembler } from "./llvm_mc.ts";

interface Operand {
  readonly file: OperandFile;
  readonly type: OperandType;
  readonly dwords: number;
}

/** The text of an instruction with each of these in one operand's field. */
interface Sightings {
  readonly scalar: string;
  readonly vector: string;
  readonly half: string;
  readonly halfLiteral: string;
  readonly negated: string;
}

const REGISTER = 16;
const F16_HALF = 0x3800;

function trialsFor({ encoding, words }: FoundForm, role: Role): number[][] {
  const field = encoding.fields[role]!;
  const holding = (code: number): number[] => {
    const copy = [...words];
    setRawField(field, copy, (code ^ field.flip) >> field.scale);
    return copy;
  };
  const negated = holding(VGPR0 + REGISTER);
  if (encoding.fields.neg) setRawField(encoding.fields.neg, negated, 1 << Number(role.at(-1)));
  return [holding(REGISTER), holding(VGPR0 + REGISTER), holding(INLINE_HALF), [...holding(LITERAL), F16_HALF], negated];
}

/** The width of the probing register in `text`, if it is there, is of this file, and draws no complaint. */
function widthIn(text: string, letter: string): number | undefined {
  const match = new RegExp(` ${letter}(?:${REGISTER}|\\[${REGISTER}:(\\d+)\\])(?=[, ]|$)`).exec(text);
  return match ? Number(match[1] ?? REGISTER) - REGISTER + 1 : undefined;
}

function sourceType(name: string, role: Role, dwords: number, seen: Sightings, form: FoundForm): OperandType {
  const float = form.encoding.fields.neg ? /-v|neg_lo/.test(seen.negated) : true;
  if (role === "src2" && /cndmask|_co_ci_/.test(name)) return "mask";
  if (dwords === 2) return /_f64/.test(name) && float ? "f64" : /_i64/.test(name) ? "i64" : "b64";
  if (name.startsWith("s_") || dwords > 2) return "b32";
  if (name.startsWith("v_pk_") || name.startsWith("v_dot2") && role !== "src2") {
    return /_f16/.test(name) ? "pk_f16" : "pk_b16";
  }
  if (seen.half.includes("0x3800")) return "b16";
  if (seen.halfLiteral.includes("lit(0x3800)")) return "f16";
  return /_f32|interp/.test(name) && float ? "f32" : "b32";
}

/** A mnemonic's first type is that of its result. */
function resultType(name: string, dwords: number): OperandType {
  const type = /_([biuf](?:16|32|64))/.exec(name)?.[1];
  if (dwords === 2) return type === "f64" ? "f64" : "b64";
  if (name.startsWith("s_") || /sad_|interp_p1/.test(name) || !type?.endsWith("16")) {
    return type === "f32" || /interp/.test(name) ? "f32" : "b32";
  }
  if (/^v_(cvt_)?pk/.test(name)) return type === "f16" ? "pk_f16" : "pk_b16";
  return type === "f16" ? "f16" : "b16";
}

/** Whether the mnemonic gives this role to a field that two roles share. */
function hasRole({ name, encoding: { fields } }: FoundForm, role: Role): boolean {
  if (role === "dst" && fields.dst?.bit === fields.src0?.bit) return !/cmpk|setreg|waitcnt/.test(name);
  if (role === "src0" && fields.dst?.bit === fields.src0?.bit) return !/s_movk|getreg|call/.test(name);
  if (role === "dst" && fields.dst?.bit === fields.data?.bit) return !/store/.test(name);
  if (role === "data" && fields.dst?.bit === fields.data?.bit) return /store|atomic/.test(name);
  return true;
}

function operandOf(form: FoundForm, role: Role, seen: Sightings): Operand | undefined {
  const { name, encoding } = form;
  const scalar = widthIn(seen.scalar, "s");
  const vector = widthIn(seen.vector, "v");
  let dwords = scalar ?? vector;
  if (dwords === undefined || !hasRole(form, role)) return undefined;
  const file = vector === undefined ? "scalar" : scalar === undefined ? "vector" : "any";
  if (!/^(sop|vop|vintrp)/.test(encoding.format)) {
    // A buffer compare-and-swap returns its one value into the first half of its data.
    if (role === "dst" && /^buffer.*cmpswap/.test(name)) dwords /= 2;
    return { file, type: "b32", dwords };
  }
  const type = role === "sdst"
    ? "mask"
    : role === "dst"
    ? resultType(name, dwords)
    : sourceType(name, role, dwords, seen, form);
  // LLVM also wants a register for a lane mask, but the hardware takes a constant there.
  const registerOnly = file === "scalar" && role.startsWith("src") && type !== "mask" &&
    seen.half.includes("Invalid immediate");
  return { file: registerOnly ? "register" : file, type, dwords };
}

function addImplicit({ name, encoding }: FoundForm, operands: Map<Role, Operand>): void {
  const first = operands.get("src0")!;
  // The other source of a 32-bit encoding takes no constant, which is what shows a type.
  for (const role of encoding.variant === "e32" ? ["src1", "src2"] as const : []) {
    if (operands.has(role)) operands.set(role, { ...first, file: "vector" });
  }
  if (/^v_(pk_)?f?mac_|^v_dot\dc_/.test(name)) operands.set("src2", { ...operands.get("dst")!, file: "dst" });
  if (/^v_(fma|mad)mk/.test(name)) operands.set("src1", { ...first, file: "literal" });
  if (/^v_(fma|mad)ak/.test(name)) operands.set("src2", { ...first, file: "literal" });
  if (name === "s_setreg_imm32_b32") operands.set("src0", { file: "literal", type: "b32", dwords: 1 });
}

/** For each form, the operands of an `OpcodeRow`. A form should be its opcode's most explicit one. */
export function findOperands(disassemble: Disassembler, forms: readonly FoundForm[]): string[] {
  const rolesOf = (form: FoundForm): Role[] => ROLES.filter((role) => role in form.encoding.fields);
  const answers = firstLines(
    disassemble,
    forms.flatMap((form) => rolesOf(form).flatMap((role) => trialsFor(form, role))),
  );
  let next = 0;
  return forms.map((form) => {
    const operands = new Map<Role, Operand>();
    for (const role of rolesOf(form)) {
      const [scalar, vector, half, halfLiteral, negated] = answers.slice(next, next += 5);
      const operand = operandOf(form, role, { scalar, vector, half, halfLiteral, negated });
      if (operand) operands.set(role, operand);
    }
    addImplicit(form, operands);
    return ROLES.flatMap((role) => {
      const operand = operands.get(role);
      return operand ? [`${role}:${operand.file}:${operand.type}:${operand.dwords}`] : [];
    }).join(" ");
  });
}
