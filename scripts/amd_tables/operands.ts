/**
 * Finds each opcode's operands. Their widths, register files and 16-bit types show in how `llvm-mc` prints registers
 * and constants; what its text cannot show (direction, signedness, implicit operands) follows from the mnemonic.
 */
import { type Role, ROLES, setRawField } from "../../isa/amd/encoding.ts";
import type { OperandFile } from "../../isa/amd/instruction.ts";
import { INLINE_HALF, LITERAL, type OperandType, VGPR0 } from "../../isa/amd/operand.ts";
import { type FoundForm, textsOf, type Trial } from "./forms.ts";
import type { Disassembler } from "./llvm_mc.ts";

interface Operand {
  readonly file: OperandFile;
  readonly type: OperandType;
  readonly dwords: number;
  readonly half?: boolean;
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

function trialsFor({ encoding, words }: FoundForm, role: Role): Trial[] {
  const field = encoding.fields[role]!;
  const holding = (code: number): number[] => {
    const copy = [...words];
    setRawField(field, copy, (code ^ field.flip) >> field.scale);
    return copy;
  };
  const negated = holding(VGPR0 + REGISTER);
  if (encoding.fields.neg) setRawField(encoding.fields.neg, negated, 1 << Number(role.at(-1)));
  // llvm-mc crashes on a literal in a VOP3 instruction of gfx8 or gfx9.
  const literal = encoding.takesLiteral ? [...holding(LITERAL), F16_HALF] : words;
  return [holding(REGISTER), holding(VGPR0 + REGISTER), holding(INLINE_HALF), literal, negated]
    .map((trial) => [encoding, trial]);
}

/** The width of the probing register in `text`, if it is there, is of this file, and draws no complaint. */
function widthIn(text: string, letter: string): number | undefined {
  const pattern = `[ []${letter}(?:${REGISTER}(?:\\.l)?|\\[${REGISTER}:(\\d+)\\])(?=[, \\]]|$)`;
  const match = new RegExp(pattern).exec(text);
  return match ? Number(match[1] ?? REGISTER) - REGISTER + 1 : undefined;
}

function typesIn(name: string): string[] {
  return name.match(/(?<=_)(?:bf16|[biuf](?:16|32|64))(?=_|$)/g) ?? [];
}

function scalarSourceType(name: string, dwords: number): OperandType {
  const type = typesIn(name).at(-1);
  if (dwords === 2) return /_i64/.test(name) ? "i64" : "b64";
  return type === "f32" || type === "f16" ? type : "b32";
}

function sourceType(name: string, role: Role, dwords: number, seen: Sightings, form: FoundForm): OperandType {
  const { encoding } = form;
  const float = encoding.fields.neg ? /-v|neg_lo/.test(seen.negated) : true;
  const last = typesIn(name).at(-1);
  if (role === "src2" && /cndmask|_co_ci_/.test(name)) return "mask";
  if (name.startsWith("s_")) return scalarSourceType(name, dwords);
  if (/mfma|wmma/.test(name)) return dwords === 2 && last === "f64" ? "f64" : "b32";
  if (dwords === 2 && name.startsWith("v_pk_")) return "pk_f32";
  if (dwords === 2) return /_f64/.test(name) && float ? "f64" : /_i64/.test(name) ? "i64" : "b64";
  if (dwords > 2) return "b32";
  if (name.startsWith("v_pk_") || name.startsWith("v_dot2") && role !== "src2") {
    return last === "f16" ? "pk_f16" : last === "bf16" ? "pk_bf16" : "pk_b16";
  }
  if (name === "v_dot2_bf16_bf16") return "bf16";
  if (seen.half.includes("0x3800") || /8$/.test(name) && seen.vector.includes(".l")) return "b16";
  if (encoding.format === "vinterp") return seen.vector.includes(`v${REGISTER}.l`) ? "f16" : "f32";
  // Only a literal shows that a float has 16 bits. Where the encoding takes none, the mnemonic says.
  const namedHalf = /_mix/.test(name) || last === "f16" && float && !/interp|dot/.test(name);
  if (encoding.takesLiteral ? seen.halfLiteral.includes("lit(0x3800)") : namedHalf) return "f16";
  return /_f32|interp/.test(name) && float ? "f32" : "b32";
}

/** A mnemonic's first type is that of its result. */
function resultType(name: string, dwords: number): OperandType {
  const type: string | undefined = typesIn(name)[0];
  if (/mfma|wmma/.test(name)) return "b32";
  if (dwords === 2) return /^v_(cvt_)?pk_/.test(name) ? "pk_f32" : type === "f64" ? "f64" : "b64";
  if (/^s_/.test(name) && type !== "f16" || /sad_|interp_p1/.test(name) || !type?.endsWith("16")) {
    return type === "f32" || /interp/.test(name) ? "f32" : "b32";
  }
  if (/^[sv]_(cvt_)?pk/.test(name)) return type === "f16" ? "pk_f16" : "pk_b16";
  return type === "f16" || type === "bf16" ? type : "b16";
}

/** Whether the mnemonic gives this role to a field that two roles share. */
function hasRole({ meaning: name, encoding: { fields } }: FoundForm, role: Role): boolean {
  if (role === "dst" && fields.dst?.bit === fields.src0?.bit) return !/cmpk|setreg|waitcnt|fork/.test(name);
  if (role === "src0" && fields.dst?.bit === fields.src0?.bit) return !/s_movk|getreg|call/.test(name);
  if (role === "dst" && fields.dst?.bit === fields.data?.bit) return !/store/.test(name);
  if (role === "data" && fields.dst?.bit === fields.data?.bit) return /store|atomic/.test(name);
  return true;
}

function operandOf(form: FoundForm, role: Role, seen: Sightings): Operand | undefined {
  const { meaning: name, encoding } = form;
  const scalar = widthIn(seen.scalar, "s");
  const accumulator = widthIn(seen.vector, "a");
  const vector = widthIn(seen.vector, "v") ?? accumulator;
  let dwords = scalar ?? vector;
  if (dwords === undefined || !hasRole(form, role)) return undefined;
  const file = accumulator ? "accumulator" : vector === undefined ? "scalar" : scalar === undefined ? "vector" : "any";
  if (!/^(sop|vop|vint)/.test(encoding.format)) {
    // A buffer compare-and-swap returns its one value into the first half of its data.
    if (role === "dst" && /^(buffer|s_).*cmpswap/.test(name)) dwords /= 2;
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
  if (file === "vector" && role === "src2" && dwords > 1 && / 0\.5( |$)/.test(seen.half)) {
    return { file: "addend", type, dwords };
  }
  const half = seen.vector.includes(`v${REGISTER}.l`);
  return {
    file: registerOnly ? "register" : type === "mask" ? "scalar" : file,
    type,
    dwords: type === "mask" ? 1 : dwords,
    half,
  };
}

function addImplicit({ meaning: name, encoding }: FoundForm, operands: Map<Role, Operand>): void {
  const first = operands.get("src0")!;
  // The other source of a 32-bit encoding takes no constant, which is what shows a type.
  for (const role of encoding.variant === "e32" || encoding.variant === "dual" ? ["src1", "src2"] as const : []) {
    if (operands.has(role)) operands.set(role, { ...first, file: "vector" });
  }
  const mask: Operand = { file: "scalar", type: "mask", dwords: 1 };
  if (encoding.variant === "dual" && /cndmask/.test(name)) operands.set("src2", mask);
  if (/^[sv]_(pk_)?f?mac_|^v_dot\dc_|pkaccum/.test(name)) {
    operands.set("src2", { ...operands.get("dst")!, file: "dst" });
  }
  if (/^[sv]_(fma|mad)mk/.test(name)) operands.set("src1", { ...first, file: "literal" });
  if (/^[sv]_(fma|mad)ak/.test(name)) operands.set("src2", { ...first, file: "literal" });
  if (name === "s_setreg_imm32_b32") operands.set("src0", { file: "literal", type: "b32", dwords: 1 });
}

function sightOperands(disassemble: Disassembler, forms: readonly FoundForm[]): Map<Role, Operand>[] {
  const rolesOf = (form: FoundForm): Role[] => ROLES.filter((role) => role in form.encoding.fields);
  const answers = textsOf(disassemble, forms.flatMap((form) => rolesOf(form).flatMap((role) => trialsFor(form, role))));
  let next = 0;
  return forms.map((form) => {
    const operands = new Map<Role, Operand>();
    for (const role of rolesOf(form)) {
      const [scalar, vector, half, halfLiteral, negated] = answers.slice(next, next += 5);
      const operand = operandOf(form, role, { scalar, vector, half, halfLiteral, negated });
      if (operand) operands.set(role, operand);
    }
    addImplicit(form, operands);
    return operands;
  });
}

/**
 * For each form, the operands of an `OpcodeRow`. A form should be its opcode's most explicit one. `inWave64` is asked
 * about matrices, which a larger wave holds in fewer registers.
 */
export function findOperands(disassemble: Disassembler, inWave64: Disassembler, forms: readonly FoundForm[]): string[] {
  const matrices = forms.filter(({ name }) => /wmma|_tr_/.test(name));
  const narrowed = sightOperands(inWave64, matrices);
  return sightOperands(disassemble, forms).map((operands, index) =>
    ROLES.flatMap((role) => {
      if (!operands.has(role)) return [];
      const { file, type, dwords, half } = operands.get(role)!;
      const dwords64 = narrowed[matrices.indexOf(forms[index])]?.get(role)?.dwords ?? dwords;
      return [`${role}:${file}:${type}:${dwords}${dwords64 === dwords ? "" : `/${dwords64}`}${half ? ":half" : ""}`];
    }).join(" ")
  );
}
