/** Spells the immediates that have a syntax of their own: wait counts, messages, hardware registers and swizzles. */
import type { Instruction } from "./instruction.ts";
import { hex, immediateText } from "./operand_text.ts";

type Counter = readonly [name: string, value: number, limit: number];

/** A counter at its limit is not waited for, and is left out unless all are. */
function countersText(counters: readonly Counter[]): string {
  const waited = counters.filter(([, value, limit]) => value !== limit);
  return (waited.length > 0 ? waited : counters).map(([name, value]) => `${name}(${value})`).join(" ");
}

function waitText(bits: number): string {
  const vmcnt = bits & 15 | bits >> 14 << 4;
  return countersText([["vmcnt", vmcnt, 63], ["expcnt", bits >> 4 & 7, 7], ["lgkmcnt", bits >> 8 & 63, 63]]);
}

const DEPENDENCY_COUNTERS: readonly (readonly [name: string, shift: number, limit: number])[] = [
  ["depctr_hold_cnt", 7, 1],
  ["depctr_sa_sdst", 0, 1],
  ["depctr_va_vdst", 12, 15],
  ["depctr_va_sdst", 9, 7],
  ["depctr_va_ssrc", 8, 1],
  ["depctr_va_vcc", 1, 1],
  ["depctr_vm_vsrc", 2, 7],
];
const UNNAMED_DEPENDENCY_BITS = 0x60;

function dependencyText(bits: number): string {
  if (bits & UNNAMED_DEPENDENCY_BITS) return hex(bits);
  return countersText(DEPENDENCY_COUNTERS.map(([name, shift, limit]) => [name, bits >> shift & limit, limit]));
}

const Message = { GS: 2, GS_DONE: 3, SYSTEM: 15 } as const;
const GS_OPERATIONS = ["GS_OP_NOP", "GS_OP_CUT", "GS_OP_EMIT", "GS_OP_EMIT_CUT"];
const SYSTEM_OPERATIONS: Readonly<Record<number, string>> = {
  1: "SYSMSG_OP_ECC_ERR_INTERRUPT",
  2: "SYSMSG_OP_REG_RD",
  4: "SYSMSG_OP_TTRACE_PC",
};
const MESSAGE_BITS = 0x37f;

function messageText(bits: number, { opcode }: Instruction): string {
  const [id, operation, stream] = [bits & 15, bits >> 4 & 7, bits >> 8 & 3];
  const name = id === Message.GS ? "MSG_GS" : id === Message.GS_DONE ? "MSG_GS_DONE" : opcode.names.messages[id];
  if (id === Message.GS || id === Message.GS_DONE) {
    if (operation > 0 && operation < 4) return `sendmsg(${name}, ${GS_OPERATIONS[operation]}, ${stream})`;
    if (id === Message.GS_DONE && operation === 0 && stream === 0) return `sendmsg(${name}, ${GS_OPERATIONS[0]})`;
  } else if (id === Message.SYSTEM) {
    if (operation in SYSTEM_OPERATIONS && stream === 0) return `sendmsg(MSG_SYSMSG, ${SYSTEM_OPERATIONS[operation]})`;
  } else if (name !== undefined && operation === 0 && stream === 0) return `sendmsg(${name})`;
  return bits & ~MESSAGE_BITS ? String(bits) : `sendmsg(${id}, ${operation}, ${stream})`;
}

function hardwareRegisterText(bits: number, { opcode }: Instruction): string {
  const [id, offset, width] = [bits & 63, bits >> 6 & 31, (bits >> 11) + 1];
  const name = opcode.names.hardwareRegisters[id] ?? id;
  return offset === 0 && width === 32 ? `hwreg(${name})` : `hwreg(${name}, ${offset}, ${width})`;
}

const VERSIONS: Readonly<Record<number, string>> = { 0: "GFX7", 4: "GFX10", 6: "GFX11", 9: "GFX12" };
const VERSION_FLAGS = ["W64", "W32", "MDP"];
const UNNAMED_VERSION_BITS = 0x1f00;

function versionText(bits: number): string {
  if (bits & UNNAMED_VERSION_BITS) return hex(bits);
  const version = bits & 0xff;
  return VERSION_FLAGS.filter((_, index) => bits >> 13 + index & 1).reduce(
    (text, flag, index) => `${index > 0 ? `(${text})` : text}|UC_VERSION_${flag}_BIT`,
    version in VERSIONS ? `UC_VERSION_${VERSIONS[version]}` : String(version),
  );
}

const SPELLINGS = new Map<string, (bits: number, instruction: Instruction) => string>([
  ["s_waitcnt", waitText],
  ["s_waitcnt_depctr", dependencyText],
  ["s_sendmsg", messageText],
  ["s_sendmsghalt", messageText],
  ["s_getreg_b32", hardwareRegisterText],
  ["s_setreg_b32", hardwareRegisterText],
  ["s_setreg_imm32_b32", hardwareRegisterText],
  ["s_version", versionText],
  ["s_endpgm", (bits) => bits === 0 ? "" : String(bits)],
  ...["s_inst_prefetch", "s_clause", "s_round_mode", "s_ttracedata_imm"].map((name) => [name, hex] as const),
  ...[
    "s_wakeup",
    "s_barrier",
    "s_icache_inv",
    "s_ttracedata",
    "s_endpgm_saved",
    "s_endpgm_ordered_ps_done",
    "s_code_end",
    "s_wait_idle",
  ].map((name) => [name, () => ""] as const),
]);

/** Whether `simm16` is the distance to `branchTarget`. */
export function hasBranchTarget({ opcode }: Instruction): boolean {
  return (opcode.format === "sopp" || opcode.format === "sopk") &&
    /^s_(c?branch|call|subvector_loop)/.test(opcode.name);
}

/** The `simm16` of a SOPP or SOPK instruction, or "" where none is written. */
export function simm16Text(instruction: Instruction): string {
  const bits = instruction.simm16 & 0xffff;
  const spelling = SPELLINGS.get(instruction.opcode.name);
  if (spelling !== undefined) return spelling(bits, instruction);
  if (hasBranchTarget(instruction)) return String(bits);
  return instruction.opcode.format === "sopk" ? hex(bits) : immediateText(bits);
}

function isPowerOfTwo(value: number): boolean {
  return (value & value - 1) === 0;
}

/** The offset of `ds_swizzle_b32`. */
export function swizzleText(bits: number): string {
  if (bits >= 0xe000) return `swizzle(FFT,${bits & 31})`;
  if (bits >= 0xc000) return `swizzle(ROTATE,${bits >> 10 & 1},${bits >> 5 & 31})`;
  if (bits >= 0x8100) return String(bits);
  if (bits >= 0x8000) return `swizzle(QUAD_PERM,${[0, 2, 4, 6].map((shift) => bits >> shift & 3).join(",")})`;
  const [and, or, xor] = [bits & 31, bits >> 5 & 31, bits >> 10];
  if (and === 31 && or === 0 && xor > 0) {
    if (isPowerOfTwo(xor)) return `swizzle(SWAP,${xor})`;
    if (isPowerOfTwo(xor + 1)) return `swizzle(REVERSE,${xor + 1})`;
  }
  const group = 32 - and;
  if (group > 1 && isPowerOfTwo(group) && or < group && xor === 0) return `swizzle(BROADCAST,${group},${or})`;
  // Each bit of the lane id is forced to 0 or 1, preserved or inverted.
  const letters = [4, 3, 2, 1, 0].map((bit) => ((and & ~or) >> bit & 1 ? "pi" : "01")[(or ^ xor) >> bit & 1]);
  return `swizzle(BITMASK_PERM,"${letters.join("")}")`;
}
