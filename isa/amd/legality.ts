/**
 * Decides whether an instruction can be written for a processor of gfx9 or later: its opcode has the encoding, every
 * operand and modifier has a field that holds it, and it keeps the rules for literals, the constant bus and alignment.
 * It reads the tables that the decoder reads.
 */
import { isDppControl } from "./decoder.ts";
import { type Encoder, encoderFor, hasLiteral, modifierIn, operandIn } from "./encoder.ts";
import { type Field, readField, type Role, ROLES } from "./encoding.ts";
import { addressGroups, imageDataDwords } from "./image_operands.ts";
import { Flag, Instruction, type Opcode, type WaveSize } from "./instruction.ts";
import type { Layout, OperandField } from "./layout.ts";
import {
  AGPR0,
  EXEC_HI,
  EXEC_LO,
  isConstant,
  isInlineFloat,
  LDS_DIRECT,
  LITERAL,
  M0,
  NONE,
  NULL,
  VCC_LO,
  VGPR0,
} from "./operand.ts";
import { lacksOperand } from "./operand_codes.ts";
import type { Table } from "./table.ts";
import { checkOperand } from "./validity.ts";

/** How many different scalar values, a literal included, a vector instruction may read. */
function constantBusLimit({ generation, meaning }: Opcode): number {
  return generation.major < 10 || /^v_(lshl|lshr|ashr)rev_[bi]64$/.test(meaning) ? 1 : 2;
}

/** Flags that the encoder works out from the operands. */
const DERIVED_FLAGS = Flag.IMM | Flag.SOE | Flag.SVE;
const HALF_LIMIT = VGPR0 + 128;
const LAST_ATTRIBUTE = 32;

/** What an opcode allows in one of its encodings, in the shape that a check reads fastest. */
interface Allowed {
  readonly layout: Layout;
  /** A bit for each of `ROLES` that it has. */
  readonly roles: number;
  /** The bits that each of these members may have. */
  readonly flags: number;
  readonly neg: number;
  readonly abs: number;
  readonly opSel: number;
  readonly omod: number;
  readonly clamp: boolean;
  readonly offset: Field | undefined;
  /** The scalar values that it may read, less those that it reads without naming them. */
  readonly bus: number;
  /** Whether it reads VCC without naming it, as a value on the bus. */
  readonly readsVcc: boolean;
}

/** For gfx12, LLVM's assembler has by default no way to write a high half in the opcodes that have short encodings. */
function hidesHalves({ generation, format, name, dst, src0 }: Opcode, { variant }: Layout): boolean {
  return generation.major === 12 && (dst.half || src0.half) && format !== "vinterp" &&
    !(format === "vopc" && variant === "e32") &&
    (format !== "vop3" || /^v_(\w+rev_[bi]16|(min|max|mul_lo)_[iu]16|(and|or|xor|cndmask)_b16)$/.test(name));
}

function allowedBy(opcode: Opcode, layout: Layout): Allowed {
  const [used0, used1, used2] = layout.used;
  const bitsOf = (wanted: string): number =>
    layout.modifiers.reduce(
      (all, { member, field }) => member === wanted ? all | readField(field, used0, used1, used2) : all,
      0,
    );
  const roles = [...layout.operands.map(({ role }) => role), ...layout.implicit];
  const halves = layout.operands.reduce((all, { highHalf }) => all | highHalf, 0);
  const readsM0 = /^v_(movrel|interp_(p1|p2|mov))/.test(opcode.name) && opcode.format !== "vinterp";
  return {
    layout,
    roles: roles.reduce((all, role) => all | 1 << ROLES.indexOf(role), 0),
    flags: bitsOf("flags") | DERIVED_FLAGS,
    neg: bitsOf("neg"),
    abs: bitsOf("abs"),
    opSel: hidesHalves(opcode, layout)
      ? 0
      : bitsOf("opSel") | halves | (opcode.src2.file === "dst" ? halves >> 1 & 4 : 0),
    omod: bitsOf("omod"),
    clamp: bitsOf("clamp") !== 0,
    offset: layout.modifiers.find(({ member }) => member === "offset")?.field,
    bus: layout.variant === "plain" ? Infinity : constantBusLimit(opcode) - (readsM0 ? 1 : 0),
    readsVcc: opcode.name.startsWith("v_div_fmas"),
  };
}

function holds({ width, upperWidth, signed, scale, flip }: Field, value: number): boolean {
  const raw = (value ^ flip) >> scale, bits = width + upperWidth;
  return (raw << scale ^ flip) === value && (signed ? raw << 32 - bits >> 32 - bits === raw : raw >>> bits === 0);
}

/** A bit for each of `ROLES` that an instruction has. `src3` counts only in an export. */
function rolesOf(i: Instruction): number {
  return ~i.dst >>> 31 | ~i.sdst >>> 31 << 1 | ~i.src0 >>> 31 << 2 | ~i.src1 >>> 31 << 3 | ~i.src2 >>> 31 << 4 |
    ~i.addr >>> 31 << 6 | ~i.data >>> 31 << 7 | ~i.data1 >>> 31 << 8 | ~i.base >>> 31 << 9 | ~i.soffset >>> 31 << 10 |
    ~i.sampler >>> 31 << 11;
}

function isOptional({ opcode: { format }, data, flags }: Instruction, role: Role): boolean {
  if (format === "exp") return true;
  if (role === "dst") return format !== "ds" && data !== NONE || (flags & Flag.LDS) !== 0;
  if (role === "base") return format === "global" || format === "scratch" || format === "flat";
  if (role === "soffset") return format === "smem";
  if (role !== "addr") return false;
  return format === "scratch" ||
    (format === "mubuf" || format === "mtbuf") && (flags & (Flag.OFFEN | Flag.IDXEN)) === 0;
}

function takesBus(code: number): boolean {
  return code !== NONE && code < VGPR0 && code !== NULL && code !== LDS_DIRECT &&
    (code === LITERAL || !isConstant(code));
}

/** The rules of one generation. */
export class Legality {
  readonly #encoder: Encoder;
  /** By opcode id, those of its encodings that have been asked about. */
  readonly #allowed: (Allowed[] | undefined)[];
  /** Takes the complaints of `checkOperand`. */
  readonly #probe: Instruction;

  constructor(table: Table) {
    this.#encoder = encoderFor(table);
    this.#allowed = new Array(table.opcodes.length).fill(undefined);
    this.#probe = new Instruction(table.opcodes[0], 0);
  }

  /** Why an instruction is not legal in the encoding that its `variant` and `long` name, or "" if it is. */
  fault(instruction: Instruction, waveSize: WaveSize): string {
    const { opcode, variant } = instruction, allowed = this.#allowedFor(instruction);
    if (allowed === undefined) {
      const { generation } = this.#encoder.table;
      if (opcode.generation !== generation) return `${opcode.name} is an opcode of ${opcode.generation.name}`;
      return `${opcode.name} has no ${variant} encoding`;
    }
    const { layout } = allowed, extra = rolesOf(instruction) & ~allowed.roles;
    if (extra !== 0) return `${opcode.name} has no operand ${ROLES[31 - Math.clz32(extra)]}`;
    const fault = this.#operandsFault(instruction, layout, waveSize);
    if (fault !== "") return fault;
    if (!layout.takesLiteral && hasLiteral(instruction)) return "this encoding takes no literal";
    return modifierFault(instruction, allowed) ||
      (variant === "plain" ? memoryFault(instruction) : vectorFault(instruction, allowed, waveSize));
  }

  #allowedFor({ opcode, variant, long }: Instruction): Allowed | undefined {
    if (opcode.generation !== this.#encoder.table.generation) return undefined;
    const known = this.#allowed[opcode.id] ??= [];
    for (let i = 0; i < known.length; i++) {
      if (known[i].layout.variant === variant && known[i].layout.long === long) return known[i];
    }
    const form = this.#encoder.formOf(opcode, variant, long);
    if (form !== undefined) known.push(allowedBy(opcode, form.usage.layout));
    return form && known.at(-1);
  }

  #operandsFault(instruction: Instruction, { operands, implicit }: Layout, waveSize: WaveSize): string {
    const { opcode } = instruction;
    for (let i = 0; i < operands.length; i++) {
      const fault = this.#operandFault(instruction, operands[i], waveSize);
      if (fault !== "") return fault;
    }
    for (let i = 0; i < implicit.length; i++) {
      const role = implicit[i] as "sdst" | "src0" | "src1" | "src2", { file } = opcode[role];
      if (operandIn(instruction, role) !== (file === "literal" ? LITERAL : file === "dst" ? instruction.dst : VCC_LO)) {
        return `${role} must be ${file === "literal" ? "the literal" : file === "dst" ? "the destination" : "VCC"}`;
      }
    }
    return "";
  }

  #operandFault(instruction: Instruction, operand: OperandField, waveSize: WaveSize): string {
    const { role, field, file } = operand, { opcode } = instruction, code = operandIn(instruction, role);
    if (code === NONE) return isOptional(instruction, role) ? "" : `${role} is missing`;
    if (code >= AGPR0 || code < 0) return `${role} is not an operand`;
    if (code < VGPR0) {
      if (code === NULL && role === "soffset" && opcode.format === "smem") return "";
      if (lacksOperand(opcode.generation, code)) {
        return `${opcode.generation.name} has no operand with the code ${code}`;
      }
      if (code > EXEC_HI && (role === "dst" || role === "sdst")) return "the destination is not a register";
      if (isInlineFloat(code) && opcode[role as "src0"]?.type === "b16") {
        return "a 16-bit integer cannot be an inline float";
      }
    } else if (operand.highHalf !== 0 && code >= HALF_LIMIT) return "a short encoding has no halves from v128 on";
    let dwords = waveSize === 64 ? operand.dwords64 : operand.dwords;
    if (role === "addr" && instruction.nsa === undefined) dwords = instruction.addrDwords;
    else if (role === "base") dwords = opcode.base.dwords;
    if (dwords > 1 || code < VGPR0 || file !== "any" && file !== "vector") {
      const probe = this.#probe;
      probe.invalid = "";
      probe.malformed = false;
      checkOperand(probe, code, file, dwords);
      if (probe.invalid !== "") return probe.invalid;
    }
    if (holds(field, code)) return "";
    return field.flip === VGPR0
      ? `${role} must be a vector register in this encoding`
      : `${role} does not fit its field`;
  }
}

function modifierFault(instruction: Instruction, allowed: Allowed): string {
  const { opcode, offset, neg, abs, opSel, omod, clamp, flags, offset1, simm16, scope, hint } = instruction;
  if (
    neg & ~allowed.neg | abs & ~allowed.abs | opSel & ~allowed.opSel | omod & ~allowed.omod || clamp && !allowed.clamp
  ) {
    return `${opcode.name} has no such modifier in this encoding`;
  }
  if (flags & ~allowed.flags) return `${opcode.name} has no such flag`;
  if (offset !== 0 && (allowed.offset === undefined || !holds(allowed.offset, offset))) {
    return `the offset ${offset} does not fit its field`;
  }
  if (simm16 < -0x8000 || simm16 > 0xffff) return `the immediate ${simm16} does not fit its field`;
  if ((offset1 | scope | hint | instruction.dmask | instruction.target) === 0) return "";
  for (const member of ["offset1", "scope", "hint", "dmask", "target"] as const) {
    const value = modifierIn(instruction, member);
    if (value !== 0 && !allowed.layout.modifiers.some((has) => has.member === member && holds(has.field, value))) {
      return `${member} cannot be ${value}`;
    }
  }
  return "";
}

function memoryFault(instruction: Instruction): string {
  const { opcode, dst, addr, addrDwords, base, soffset, offset, data, flags, hint, dmask } = instruction;
  const { format, generation: { major, flatScratch } } = opcode;
  if (format === "sopk" && major === 11 && opcode.name.startsWith("s_waitcnt") && instruction.src0 !== NULL) {
    return "gfx11 takes no register for a count";
  }
  if (format === "ds" || addr === NONE && base === NONE && format !== "scratch") return "";
  if (data !== NONE && opcode.dst.dwords > 0 && (dst !== NONE) !== ((flags & Flag.GLC | hint & 1) !== 0)) {
    return "an atomic has a destination exactly when it asks for the old value";
  }
  if (base >= EXEC_LO && (addr !== NONE || format === "scratch")) return "EXEC cannot be an address";
  switch (format) {
    case "flat":
      return major < 12 && offset >= (major === 10 ? 0x800 : 0x1000)
        ? `the offset ${offset} does not fit its field`
        : "";
    case "smem":
      if (dst === M0 || dst >= EXEC_LO) return "a scalar load cannot write M0 or EXEC";
      return offset < 0 && opcode.base.dwords > 2 ? "the offset into a buffer is negative" : "";
    case "global":
      return addr === NONE || addrDwords === (base === NONE ? 2 : 1) ? "" : "the address has the wrong width";
    case "scratch":
      if (flatScratch === "architected") return "";
      if (addr !== NONE && base !== NONE) return "a scratch address cannot have both a scalar and a vector part";
      return addr === NONE && base === NONE && major < 10 ? "a scratch access needs an address" : "";
    case "mubuf":
    case "mtbuf":
    case "mimg":
      if (format !== "mimg" && flags & Flag.TFE && data !== NONE) return "only a load can have tfe";
      if (opcode.name.includes("_gather4") && (dmask === 0 || dmask & dmask - 1)) return "a gather takes one channel";
      if (opcode.name.startsWith("image_atomic") && dmask !== 1 && dmask !== 3 && dmask !== 15) {
        return "the dmask of an image atomic must be 1, 3 or 15";
      }
      if (format === "mimg" && imageFault(instruction) !== "") return imageFault(instruction);
      if (soffset === LITERAL) return "a buffer's scalar offset cannot be a literal";
      if (offset < 0) return "the offset into a buffer is negative";
      return dst !== NONE && data !== NONE && dst !== data ? "the old value must replace the data" : "";
    default:
      return "";
  }
}

function imageFault(instruction: Instruction): string {
  const { opcode, dst, dstDwords, data, addrDwords, nsa } = instruction;
  if (dst !== NONE && data === NONE && dstDwords !== imageDataDwords(instruction)) {
    return "the result does not match the dmask";
  }
  if (nsa === undefined) return opcode.generation.major >= 12 && addrDwords > 1 ? "gfx12 must list its addresses" : "";
  if (opcode.generation.major < 10) return "gfx9 cannot list its addresses";
  if (nsa.length !== addrDwords) return `it lists ${nsa.length} of its ${addrDwords} addresses`;
  const rest = nsa.slice(-addressGroups(instruction).at(-1)!);
  return rest.every((code, i) => code === rest[0] + i) ? "" : "the last addresses must be adjacent";
}

function vectorFault(instruction: Instruction, allowed: Allowed, waveSize: WaveSize): string {
  const { opcode, variant, src0, src1, src2 } = instruction, { generation } = opcode;
  if (variant === "dpp16" && !isDppControl(generation, instruction.dppControl)) {
    return `${generation.name} has no DPP control 0x${instruction.dppControl.toString(16)}`;
  }
  if (variant !== "e64" && instruction.long && src1 !== NONE && src1 < VGPR0) {
    if (generation.name === "gfx1100" || /_mix|_dot4/.test(opcode.name)) {
      return "with DPP, src1 must be a vector register";
    }
  }
  if (instruction.attribute > LAST_ATTRIBUTE) return `there is no attribute ${instruction.attribute}`;
  if (opcode.src2.type === "mask" && isConstant(src2)) return "a lane mask must be a register";
  const on0 = takesBus(src0), on1 = takesBus(src1), on2 = takesBus(src2);
  if (!on0 && !on1 && !on2) return "";
  // One register read at two widths is two values.
  const width0 = opcode.src0.dwords, width1 = opcode.src1.dwords;
  const width2 = waveSize === 64 ? opcode.src2.dwords64 : opcode.src2.dwords;
  const new1 = on1 && (src1 !== src0 || width1 !== width0) && !(src1 === M0 && opcode.name === "v_writelane_b32");
  const new2 = on2 && (src2 !== src0 || width2 !== width0) && (src2 !== src1 || width2 !== width1);
  const reads = Number(on0) + Number(new1) + Number(new2) + Number(allowed.readsVcc);
  return reads > allowed.bus ? `it reads ${reads} scalar values, and the constant bus carries ${allowed.bus}` : "";
}

const legalities = new WeakMap<Table, Legality>();

/** The rules for a table. */
export function legalityFor(table: Table): Legality {
  if (!legalities.has(table)) legalities.set(table, new Legality(table));
  return legalities.get(table)!;
}
