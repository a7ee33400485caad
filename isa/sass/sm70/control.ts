/** Control flow, barriers, and the instructions that work across a warp. */
import { Kind } from "../instruction.ts";
import { choice, condition, flag, immediate, type OperandField, predicate, register, type Row } from "../row.ts";
import {
  always,
  arithmetic,
  assemblers,
  both,
  d,
  nak,
  nbas,
  nouveau,
  onUniformSide,
  p,
  plain,
  s,
  single,
  unconfirmed,
  uniform,
  uniformGuard,
} from "./forms.ts";

const when = condition(87, { optional: true }), a = register(24), nothing = { meaning: "NOP" };
const barrier = (position: number): OperandField => ({ kind: Kind.barrier, index: [position, 4] });

function flowRows(): Row[] {
  const b: OperandField = { kind: Kind.target, value: [-1, 2, 34, 32, 66, 16], signed: true };
  const absolute: OperandField = { kind: Kind.target, value: [-1, 2, 34, 32, 66, 16] };
  const depth = choice("depth", [85, 2], "- INC DEC"), noInc = flag(86, "NOINC"), noDec = flag(86, "NODEC");
  const onUniform = { s: when, t: onUniformSide(condition(24)), b }, clear = flag(84, "CLEAR"), bits32 = always("32");
  return [
    single("BRA", 0x947, both, [depth, flag(32, "U")], { s: when, b }),
    single("BRA", 0x547, nak, [depth, flag(32, "U")], onUniform, { fixed: [91, 1, 1], since: 80 }),
    single("BRX", 0x949, nbas, [depth], { s: when, a, b }),
    single("CALL", 0x944, nbas, [always("REL"), noInc], { s: when, b }),
    single("CALL", 0x344, unconfirmed, [always("REL"), noInc], { s: when, a, b }),
    single("CALL", 0x943, nbas, [always("ABS"), noInc], { s: when, b: absolute }),
    single("CALL", 0x343, unconfirmed, [always("ABS"), noInc], { s: when, a, b: absolute }),
    single("RET", 0x950, nbas, [always("REL"), noDec], { s: when, a, b }),
    single("RET", 0x950, nbas, [always("ABS"), noDec], { s: when, a, b: absolute }, { fixed: [85, 1, 1] }),
    single("EXIT", 0x94d, both, [flag(84, "KEEPREFCOUNT")], { s: when }),
    single("BSSY", 0x945, nak, [], { s: when, a: barrier(16), b: { ...b, value: [-1, 2, 34, 30] } }),
    single("BSYNC", 0x941, nak, [], { s: when, a: barrier(16) }, nothing),
    single("BREAK", 0x942, nak, [], { s: when, a: barrier(16) }, nothing),
    single("BMOV", 0x355, both, [bits32, clear], { d, a: barrier(24) }),
    single("BMOV", 0x356, both, [bits32, flag(84, "PQUAD")], { a: barrier(24), b: register(32) }, nothing),
    single("BMOV", 0xf56, nouveau, [bits32], { a: barrier(24), b: barrier(16) }, nothing),
    ...arithmetic("WARPSYNC", 0x148, both, [], { s: when, b: plain }),
    single("YIELD", 0x946, assemblers, [], { s: when }, nothing),
    single("DEPBAR", 0x91a, assemblers, [], {}, { ...nothing, ignored: [32, 16] }),
    single("NOP", 0x918, both, [], {}),
  ];
}

function barrierRows(): Row[] {
  const id = immediate([54, 4]), count = immediate([42, 12], { optional: true }), shared = register(32);
  const defer = flag(80, "DEFER_BLOCKING"), reduction = choice("reduction", [74, 2], "POPC AND OR");
  const forms = [[0xb1d, id, count], [0x91d, id, shared], [0x51d, shared, count], [0x31d, shared, shared]] as const;
  return [
    ...forms.flatMap(([opcode, a, b]) => [
      single("BAR", opcode, opcode === 0xb1d ? both : nouveau, [choice("mode", [77, 2], "SYNC ARV ? SCAN"), defer], {
        a,
        b,
      }, { ignored: [87, 4] }),
      single("BAR", opcode, nouveau, [always("RED", "mode"), reduction, defer], { a, b, s }, { fixed: [77, 2, 2] }),
    ]),
    single("B2R", 0x31c, unconfirmed, [always("RESULT")], { d, p: predicate(81, { optional: true }) }, {
      fixed: [78, 2, 1],
    }),
  ];
}

function warpRows(): Row[] {
  const mode = choice("mode", [58, 2], "IDX UP DOWN BFLY"), lane = immediate([53, 5]), control = immediate([40, 13]);
  const shuffles = [[0x389, register(32), register(64)], [0x589, register(32), control], [0x989, lane, register(64)], [
    0xf89,
    lane,
    control,
  ]] as const;
  const vote = choice("mode", [72, 2], "ALL ANY EQ"), special: OperandField = { kind: Kind.special, index: [72, 8] };
  const reduction = [choice("reduction", [78, 3], "(AND) OR XOR SUM MIN MAX"), choice("type", [73, 1], "(U32) S32")];
  const result = predicate(81, { optional: true }), toUniform = { ...uniform(16), optional: true } as const;
  return [
    ...shuffles.map(([opcode, b, c]) => single("SHFL", opcode, both, [mode], { p, d, a, b, c })),
    single("VOTE", 0x806, both, [vote], { d: register(16, { optional: true }), p, s }),
    single("VOTEU", 0x886, nak, [vote], { d: toUniform, p: onUniformSide(p), s }, { meaning: "VOTE", since: 75 }),
    single("MATCH", 0x3a1, nak, [choice("mode", [79, 1], "ALL ANY"), flag(73, "U64")], { p: result, d, a }),
    single("REDUX", 0x3c4, nak, reduction, { d: uniform(16), a }, { since: 80 }),
    single("R2UR", 0x3c2, nak, [], { p: result, d: uniform(16), a }, { since: 75 }),
    single("S2R", 0x919, both, [], { d, a: special }),
    single("S2UR", 0x9c3, nak, [], { d: uniform(16), a: special }, { meaning: "S2R", since: 75, guard: uniformGuard }),
    single("CS2R", 0x805, both, [choice("size", [80, 1], "32 (64)")], { d, a: special }),
  ];
}

/** The rows of this family. */
export function controlRows(): Row[] {
  return [...flowRows(), ...barrierRows(), ...warpRows()];
}
