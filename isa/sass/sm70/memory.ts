/** Loads, stores and atomics. With bit 91, an address has a uniform register added to it. */
import { Kind } from "../instruction.ts";
import { type Choice, choice, condition, flag, type OperandField, predicate, register, type Row } from "../row.ts";
import {
  always,
  both,
  d,
  nak,
  nouveau,
  onUniformSide,
  p,
  s,
  single,
  unconfirmed,
  uniform,
  uniformGuard,
} from "./forms.ts";

const size = choice("size", [73, 3], "U8 S8 U16 S16 (32) 64 128"), wide = flag(72, "E");
/** The hint for the cache. */
export const eviction: Choice = choice("eviction", [84, 3], "EF - EL LU EU NA");
const updates = "ADD MIN MAX INC DEC AND OR XOR", update = choice("update", [87, 4], `${updates} EXCH`);
const type = choice("type", [73, 3], "(U32) S32 64 F32.FTZ.RN F16x2.RN S64 F64.RN"),
  wholeType = choice("type", [73, 2], "(U32) S32 64");
const address: OperandField = { kind: Kind.address, index: [24, 8], value: [40, 24], signed: true };
const farAddress: OperandField = { ...address, value: [32, 32] }, b = register(32), c = register(64);

/** A row for each way to write the ordering, which changed with Ampere. */
export function ordered(row: Row): Row[] {
  const scopes = ["CTA", "SM", "GPU", "SYS"];
  const before = ["CONSTANT.", "", "STRONG.", "MMIO."].flatMap((order) => scopes.map((scope) => order + scope));
  const withOrder = (names: string): Choice[] => [...row.modifiers, choice("order", [77, 4], names)];
  return [
    { ...row, until: 75, modifiers: withOrder(before.join(" ")) },
    { ...row, since: 80, modifiers: withOrder("- ? ? ? CONSTANT STRONG.SM ? STRONG.GPU ? ? STRONG.SYS") },
  ];
}

/** A row, and its twin whose address has a uniform register at `position`. Bit `widthAt` says how wide the other is. */
function withUniform(row: Row, opcode: number, position: number, widthAt?: number): Row[] {
  const part = widthAt === undefined ? row.operands.a!.part : choice("width", [widthAt, 1], "U32 64");
  const a = { ...row.operands.a!, uniform: [position, 6], part };
  return [row, {
    ...row,
    fixed: [0, 12, opcode, 91, 1, 1],
    operands: { ...row.operands, a },
    since: 75,
    references: nak,
  }];
}

function globalRows(): Row[] {
  const access = [wide, eviction, size],
    atomic = [wide, update, eviction, type],
    swap = [wide, always("CAS", "update"), eviction, wholeType];
  const when = condition(64, { reversed: true, optional: true }), result = predicate(81, { optional: true });
  const reduction = [wide, choice("update", [87, 3], updates), eviction, type];
  return [
    ...withUniform(single("LDG", 0x381, nak, access, { p: result, d, a: address, s: when }), 0x981, 32, 90),
    ...withUniform(single("STG", 0x386, nak, access, { a: address, b }), 0x986, 64, 90),
    single("LD", 0x980, nouveau, access, { d, a: farAddress }),
    single("ST", 0x385, nouveau, access, { a: farAddress, b: c }),
    ...withUniform(single("ATOMG", 0x3a8, nak, atomic, { p, d, a: address, b }), 0x9a8, 64, 70),
    single("ATOMG", 0x3a9, nak, swap, { p, d, a: address, b, c }),
    single("ATOM", 0x38a, nouveau, atomic, { p, d, a: address, b }),
    single("ATOM", 0x38b, nouveau, swap, { p, d, a: address, b, c }),
    // NAK puts RZ in the place of the result.
    ...withUniform(single("RED", 0x98e, both, reduction, { a: address, b }, { ignored: [16, 8] }), 0x98e, 64, 90),
  ].flatMap(ordered);
}

function nearRows(): Row[] {
  const a = { ...address, part: choice("stride", [78, 2], "- X4 X8 X16") }, local = [eviction, size];
  return [
    ...withUniform(single("LDS", 0x984, both, [flag(76, "U"), size], { d, a }), 0x984, 32),
    ...withUniform(single("STS", 0x388, both, [size], { a, b }), 0x988, 64),
    ...withUniform(single("ATOMS", 0x38c, both, [update, type], { d, a, b }), 0x98c, 64),
    single("ATOMS", 0x38d, both, [choice("update", [87, 2], "CAS CAST ? CAST.SPIN"), wholeType], { d, a, b, c }),
    ...withUniform(single("LDL", 0x983, both, local, { d, a: address }), 0x983, 32),
    ...withUniform(single("STL", 0x387, both, local, { a: address, b }), 0x987, 64),
  ];
}

function constantRows(): Row[] {
  const constant: OperandField = { kind: Kind.constant, value: [38, 16] }, bank = { ...constant, bank: [54, 5] };
  const handle = { ...constant, uniform: [24, 6] }, byHandle = { fixed: [91, 1, 1], since: 75 };
  const onWarp = { meaning: "LDC", since: 75, guard: uniformGuard }, mode = choice("mode", [78, 2], "(IA) IL IS ISL");
  const memory: OperandField = { kind: Kind.address, uniform: [24, 6], value: [38, 32], signed: true };
  return [
    single("LDC", 0xb82, both, [size, mode], { d, b: { ...bank, index: [24, 8], signed: true } }),
    single("LDC", 0x582, nak, [size], { d, b: { ...handle, index: [64, 8], signed: true } }, byHandle),
    single("ULDC", 0xab9, nak, [size], { d: uniform(16), b: bank }, onWarp),
    single("ULDC", 0xab9, nak, [size], { d: uniform(16), b: handle }, { ...onWarp, ...byHandle }),
    single("ULDC", 0x8b8, nak, [size, always("(E)"), always("(CONSTANT)")], {
      d: uniform(16),
      a: memory,
      s: onUniformSide({ ...s, optional: true }),
    }, { ...onWarp, ...byHandle, meaning: "LDG" }),
  ];
}

function orderingRows(): Row[] {
  const operation = choice("operation", [87, 4], "PF1 PF2 WB IV IVALL RS IVALLP WBALL WBALLP");
  const fence = [flag(72, "MMIO"), choice("order", [79, 1], "SC ALL"), choice("scope", [76, 3], "CTA SM GPU SYS")];
  return [
    single("MEMBAR", 0x992, both, fence, {}),
    single("CCTL", 0x98f, both, [wide, operation], { a: { ...farAddress, optional: true } }),
    single("CCTLL", 0x990, nouveau, [wide, operation], { a: { ...farAddress, optional: true } }, { meaning: "NOP" }),
    single("ERRBAR", 0x9ab, unconfirmed, [], {}, { meaning: "NOP" }),
  ];
}

/** The rows of this family. */
export function memoryRows(): Row[] {
  return [...globalRows(), ...nearRows(), ...constantRows(), ...orderingRows()];
}
