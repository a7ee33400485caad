/** The encodings of branches, the reconvergence stack, and what lanes do together. */
import { Kind, RZ } from "../instruction.ts";
import { type Choice, choice, condition, flag, immediate, type OperandField, predicate, type Row } from "../row.ts";
import { a, always, b, By, c, d, flagTests, type Operands, part, type Rest, row, word } from "./forms.ts";
import { element, slot } from "./memory.ts";

/** Compilers differ in what they leave where a guard and a test would be. */
const unguarded: Rest = { guard: null, ignored: [0, 5, 16, 4] };

/** The rows of control flow. `e` is the test of the condition codes, and `b` the target or its constant. */
export function controlRows(): Row[] {
  const tests = flagTests.replace(/\w+/g, (name) => name === "T" ? "(CC.T)" : `CC.${name}`);
  const test = (position: number) => word(part(position, 5, tests), { optional: true }), e = test(0);
  const relative = { kind: Kind.target, value: [20, 24], signed: true },
    absolute = { kind: Kind.target, value: [20, 32] };
  const limit = flag(6, "LMT"), jump = [flag(7, "U"), limit], counted = [choice("count", [6, 1], "NOINC -")];
  /** Bit 5 takes the target from a constant bank. */
  const targeted = (
    name: string,
    top: number,
    by: readonly string[],
    modifiers: Choice[],
    operands: Operands,
    rest?: Rest,
  ): Row[] => [
    row(name, top, by, modifiers, operands, { ...rest, fixed: [5, 1, 0] }),
    row(name, top, by, modifiers, { ...operands.e && { e }, b: operands.a ? element : slot }, {
      ...rest,
      fixed: [5, 1, 1],
    }),
  ];
  return [
    targeted("BRA", 0xe240, By.all, jump, { e, b: relative }),
    targeted("JMP", 0xe210, By.eden, jump, { e, b: absolute }),
    targeted("BRX", 0xe250, By.emulators, [limit], { e, a: a(), b: immediate([20, 24], { signed: true }) }),
    targeted("JMX", 0xe200, By.eden, [limit], { e, a: a(), b: immediate([20, 32], { signed: true }) }),
    targeted("CAL", 0xe260, By.emulators, counted, { b: relative }, unguarded),
    targeted("JCAL", 0xe220, By.eden, counted, { b: absolute }, unguarded),
    targeted("PRET", 0xe270, By.eden, counted, { b: relative }, unguarded),
    targeted("SSY", 0xe290, By.all, [], { b: relative }, unguarded),
    targeted("PBK", 0xe2a0, By.all, [], { b: relative }, unguarded),
    targeted("PCNT", 0xe2b0, By.all, [], { b: relative }, unguarded),
    targeted("PLONGJMP", 0xe280, By.eden, [], { b: relative }, unguarded),
    row("PEXIT", 0xe230, By.eden, [], { b: relative }, unguarded),
    row("SYNC", 0xf0f8, By.all, [], { e }),
    row("BRK", 0xe340, By.all, [], { e }),
    row("CONT", 0xe350, By.all, [], { e }),
    row("RET", 0xe320, By.emulators, [], { e }),
    row("LONGJMP", 0xe310, By.eden, [], { e }),
    row("EXIT", 0xe300, By.all, [flag(5, "KEEPREFCOUNT")], { e }),
    row("KIL", 0xe330, By.all, [], { e }),
    row("NOP", 0x50b0, By.all, [flag(13, "TRIG")], { e: test(8), b: immediate([20, 16], { optional: true }) }),
    row("BPT", 0xe3a0, By.ryujinx, [choice("mode", [6, 3], "DRAIN_ILLEGAL CAL PAUSE TRAP INT DRAIN")], {
      b: immediate([20, 20]),
    }, unguarded),
    row("RTT", 0xe360, By.ryujinx, [], {}, unguarded),
    row("SAM", 0xe370, By.ryujinx, [], {}, unguarded),
    row("RAM", 0xe380, By.ryujinx, [], {}, unguarded),
    row("IDE", 0xe390, By.ryujinx, [choice("mode", [5, 1], "EN DI")], { b: immediate([20, 16]) }),
    row("STP", 0xeea0, By.ryujinx, [flag(31, "WAIT")], { b: immediate([20, 8]) }),
    row("GETCRSPTR", 0xe2c0, By.ryujinx, [], { d }, unguarded),
    row("SETCRSPTR", 0xe2e0, By.ryujinx, [], { a: a() }, unguarded),
    row("GETLMEMBASE", 0xe2d0, By.ryujinx, [], { d }, unguarded),
    row("SETLMEMBASE", 0xe2f0, By.ryujinx, [], { a: a() }, unguarded),
  ].flat();
}

/** The rows of votes, shuffles and barriers. */
export function waveRows(): Row[] {
  /** Two bits say which of two sources are immediates. */
  const either = (
    make: (first: OperandField, second: OperandField, fixed: number[]) => Row,
    at: number,
    first: OperandField[],
    second: OperandField[],
  ): Row[] => [0, 1, 2, 3].map((form) => make(first[form & 1], second[form >> 1], [at, 2, form]));
  const shuffle = [choice("mode", [30, 2], "IDX UP DOWN BFLY")], s = condition(39, { optional: true });
  const state = choice("mode", [32, 2], "(BAR) RESULT WARP");
  const barrier = (modifiers: Choice[], mode: number[]): Row[] =>
    either((b, a, fixed) => row("BAR", 0xf0a8, By.all, modifiers, { a, b, s }, { fixed: [...fixed, ...mode] }), 43, [
      b(),
      immediate([20, 12], { optional: true }),
    ], [a(), immediate([8, 8])]);
  return [
    row("VOTE", 0x50d8, By.all, [choice("mode", [48, 2], "ALL ANY EQ")], { d, p: predicate(45), s: condition(39) }),
    either(
      (b, c, fixed) => row("SHFL", 0xef10, By.all, shuffle, { p: predicate(48), d, a: a(), b, c }, { fixed }),
      28,
      [b(), immediate([20, 5])],
      [c(), immediate([34, 13])],
    ),
    barrier([choice("mode", [32, 3], "SYNC ARV ? SCAN SYNCALL")], []),
    // NAK waits for the whole workgroup with a count of zero, but leaves the bit clear that makes it an immediate.
    row("BAR", 0xf0a8, By.nak, [always("SYNC", "mode")], { a: a(), e: b(), s }, {
      fixed: [8, 8, RZ, 20, 8, 0, 32, 3, 0, 43, 2, 0],
    }),
    barrier([always("RED", "mode"), choice("reduction", [35, 2], "POPC AND OR")], [32, 3, 2]),
    row("B2R", 0xf0b8, By.ryujinx, [state], { d, p: predicate(45, { optional: true }) }, { ignored: [8, 8] }),
    row("R2B", 0xf0c0, By.ryujinx, [state], { e: immediate([28, 4]), b: b() }),
    row("DEPBAR", 0xf0f0, By.emulators, [flag(29, "LE")], {
      a: word(part(26, 3, "SB0 SB1 SB2 SB3 SB4 SB5")),
      b: immediate([20, 6]),
      c: immediate([0, 6], { optional: true }),
    }),
  ].flat();
}
