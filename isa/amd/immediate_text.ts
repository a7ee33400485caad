/** Spells the immediates that have a syntax of their own: wait counts, delays, messages and hardware registers. */
import type { Instruction } from "./instruction.ts";
import { hex, immediateText } from "./operand_text.ts";

type Counter = readonly [name: string, value: number, limit: number];

/** A counter at its limit is not waited for, and is left out unless all are. */
function countersText(counters: readonly Counter[]): string {
  const waited = counters.filter(([, value, limit]) => value !== limit);
  return (waited.length > 0 ? waited : counters).map(([name, value]) => `${name}(${value})`).join(" ");
}

/** By generation and bits. Waits are common, and programs have few different ones. */
const waitTexts = new Map<number, string>();

function waitText(bits: number, { opcode: { generation: { major } } }: Instruction): string {
  let text = waitTexts.get(major << 16 | bits);
  if (text === undefined) waitTexts.set(major << 16 | bits, text = waitCountersText(bits, major));
  return text;
}

function waitCountersText(bits: number, major: number): string {
  if (major >= 11) {
    return countersText([["vmcnt", bits >> 10, 63], ["expcnt", bits & 7, 7], ["lgkmcnt", bits >> 4 & 63, 63]]);
  }
  const [vmLimit, lgkmLimit] = [major < 9 ? 15 : 63, major < 10 ? 15 : 63];
  return countersText([
    ["vmcnt", (bits & 15 | bits >> 14 << 4) & vmLimit, vmLimit],
    ["expcnt", bits >> 4 & 7, 7],
    ["lgkmcnt", bits >> 8 & lgkmLimit, lgkmLimit],
  ]);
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
const HOLD_BIT = 0x80;

function dependencyText(bits: number, { opcode }: Instruction): string {
  const holds = !opcode.generation.name.startsWith("gfx101");
  if (bits & (UNNAMED_DEPENDENCY_BITS | (holds ? 0 : HOLD_BIT))) return hex(bits);
  const counters = DEPENDENCY_COUNTERS.slice(holds ? 0 : 1);
  return countersText(counters.map(([name, shift, limit]) => [name, bits >> shift & limit, limit]));
}

// deno-fmt-ignore
const DELAYED = [
  "NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
  "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
];
const SKIPS = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

function delayText(bits: number): string {
  const part = (name: string, value: number, names: readonly string[]): string[] =>
    value === 0 ? [] : [`${name}(${names[value] ?? `/* invalid ${name.replace(/\d/, "")} value */`})`];
  return [
    ...part("instid0", bits & 15, DELAYED),
    ...part("instskip", bits >> 4 & 7, SKIPS),
    ...part("instid1", bits >> 7 & 15, DELAYED),
  ].join(" | ") || "0";
}

const INDEXED_OPERANDS = ["SRC0", "SRC1", "SRC2", "DST"];

function indexModeText(bits: number): string {
  return bits > 15 ? hex(bits) : `gpr_idx(${INDEXED_OPERANDS.filter((_, index) => bits >> index & 1).join(",")})`;
}

const Message = { GS: 2, GS_DONE: 3, SYSTEM: 15 } as const;
const GS_OPERATIONS = ["GS_OP_NOP", "GS_OP_CUT", "GS_OP_EMIT", "GS_OP_EMIT_CUT"];
const SYSTEM_OPERATIONS: Readonly<Record<number, string>> = {
  1: "SYSMSG_OP_ECC_ERR_INTERRUPT",
  2: "SYSMSG_OP_REG_RD",
  3: "SYSMSG_OP_HOST_TRAP_ACK",
  4: "SYSMSG_OP_TTRACE_PC",
};
const HOST_TRAP_ACK = 3;
const MESSAGE_BITS = 0x37f;

function messageText(bits: number, { opcode }: Instruction): string {
  if (opcode.generation.major >= 11) {
    const name = opcode.names.messages[bits & 0xff];
    return name !== undefined ? `sendmsg(${name})` : bits > 0xff ? String(bits) : `sendmsg(${bits}, 0, 0)`;
  }
  const [id, operation, stream] = [bits & 15, bits >> 4 & 7, bits >> 8 & 3];
  const name = id === Message.GS ? "MSG_GS" : id === Message.GS_DONE ? "MSG_GS_DONE" : opcode.names.messages[id];
  if (id === Message.GS || id === Message.GS_DONE) {
    if (operation > 0 && operation < 4) return `sendmsg(${name}, ${GS_OPERATIONS[operation]}, ${stream})`;
    if (id === Message.GS_DONE && operation === 0 && stream === 0) return `sendmsg(${name}, ${GS_OPERATIONS[0]})`;
  } else if (id === Message.SYSTEM) {
    const known = operation in SYSTEM_OPERATIONS && (operation !== HOST_TRAP_ACK || opcode.generation.major < 9);
    if (known && stream === 0) return `sendmsg(MSG_SYSMSG, ${SYSTEM_OPERATIONS[operation]})`;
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
  ["s_delay_alu", delayText],
  ["s_set_gpr_idx_on", indexModeText],
  ["s_set_gpr_idx_mode", indexModeText],
  ["s_sendmsg_rtn_b32", messageText],
  ["s_sendmsg_rtn_b64", messageText],
  ["s_sendmsg", messageText],
  ["s_sendmsghalt", messageText],
  ["s_getreg_b32", hardwareRegisterText],
  ["s_setreg_b32", hardwareRegisterText],
  ["s_setreg_imm32_b32", hardwareRegisterText],
  ["s_version", versionText],
  ["s_endpgm", (bits) => bits === 0 ? "" : String(bits)],
  ["s_barrier_leave", () => ""],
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
    "s_set_gpr_idx_off",
  ].map((name) => [name, () => ""] as const),
]);

/** Whether `simm16` is the distance to `branchTarget`. */
export function hasBranchTarget({ opcode }: Instruction): boolean {
  return (opcode.format === "sopp" || opcode.format === "sopk") &&
    /^s_(c?branch|call|subvector_loop)/.test(opcode.name);
}

/** The `simm16` of a scalar instruction, or "" where none is written. */
export function simm16Text(instruction: Instruction): string {
  const bits = instruction.simm16 & 0xffff;
  const spelling = SPELLINGS.get(instruction.opcode.meaning);
  if (spelling !== undefined) return spelling(bits, instruction);
  const { format, name } = instruction.opcode;
  if (format !== "sopk" && format !== "sopp") return "";
  if (hasBranchTarget(instruction)) return String(bits);
  return format === "sopk" || name.startsWith("s_wait_") ? hex(bits) : immediateText(bits);
}
