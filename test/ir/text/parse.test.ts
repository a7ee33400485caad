import { expect, test } from "vitest";
import { earlyUses } from "../../../ir/checks/dominance.ts";
import { ParseError, parseModule, printModule } from "../../../ir/text/mod.ts";
import { verify } from "../../../ir/verify.ts";
import { Random } from "../../random.ts";
import { everything, outline } from "../samples.ts";

const normalized = (text: string) => printModule(parseModule(text), { origins: false });

test("names, comments, defaults and inferred types", () => {
  expect(normalized(`
    ; Counts up.
    data {
      segment
        bytes 0102 0304
      segment size=4
    }
    kernel @count {
      argument value bytes=2
      argument buffer
      argument value
    ^entry: jump ^"the loop"
    ^done:
      %twice = add %wide, %wide   ; before its definition
      store shared %next-4, %twice volatile align=4
      store shared 0x10 +4, 1.5
      return
    ^"the loop":
      %i = phi [%next, ^"the loop"], [0, ^entry]
      %x = phi [1, ^entry], [2.5e-1, ^"the loop"]
      %next = add %i, 0
      %wide: i64 = zext %next
      %more = ne 18446744073709551615, %wide
      branch %more, ^"the loop", ^done
    }`)).toBe(`data size=8 {
  segment offset=0 size=4
    bytes 01020304
  segment offset=4 size=4
}

kernel @count {
  argument value offset=0 bytes=2
  argument buffer offset=8 bytes=8
  argument value offset=16 bytes=4
^0:
  jump ^2
^1:
  %0: i64 = add %4, %4
  store shared %3 - 4, %0 align=4 volatile
  store shared 16 + 4, 1.5
  return
^2:
  %1: i32 = phi [0, ^0], [%3, ^2]
  %2: f32 = phi [1.0, ^0], [0.25, ^2]
  %3 = add %1, 0
  %4: i64 = zext %3
  %5 = ne -1, %4
  branch %5, ^2, ^1
}
`);
});

test("an instruction with no origin gets its own place", () => {
  const { functions: [fn], origins } = parseModule("kernel @k {\n\n  %x = laneId ; why\n  return\n}");
  expect(origins(fn.entry.first!.origin, fn)).toEqual({ where: "3:3", text: "%x = laneId ; why" });
});

test("CRLF, a BOM and tabs change nothing", () => {
  const untidy = `\uFEFF${everything.replace(/^ +/gm, (indent) => "\t".repeat(indent.length))}`
    .replaceAll(" = ", "\t=\t").replaceAll("\n", "\r\n");
  expect(outline(parseModule(untidy))).toBe(outline(parseModule(everything)));
});

test.each([
  ["%x = frob 1", "2:6", "`frob` is not an op"],
  ["%x = add %y, 1", "2:10", "`%y` is not defined"],
  ["%x = add 1", "2:11", "expected `,`, found the end of the line"],
  ["%x = add 1, 2, 3", "2:14", "expected the end of the line, found `,`"],
  ["%x = laneId\n%x = laneId", "3:1", "`%x` is defined twice"],
  ["%x = load shared 0", "2:1", "this load needs its type stated"],
  ["%x = barrier", "2:1", "gives no value"],
  ["%x: i8 = add 256, 0", "2:14", "`256` is not a constant of type i8"],
  ["%x: i64 = add -9223372036854775809, 0", "2:15", "is not a constant of type i64"],
  ["%x: f16 = fneg 70000.0", "2:16", "is not a constant of type f16"],
  ["%x: i32 = add 1.5, 0", "2:15", "is not a constant of type i32"],
  ["store shared 0 + 2147483648, 1", "2:18", "the offset does not fit"],
  ["store shared 0, 1 align=3", "2:25", "expected an alignment"],
  ["store local 0, 1", "2:7", "expected a memory space"],
  ["jump ^nowhere", "2:6", "`^nowhere` is not defined"],
  ["call @g()", "2:6", "`@g` is not defined"],
  ["^a: jump ^b\n^b: %x = phi [1, ^b]", "3:18", "`^b` does not lead to the phi's block"],
  ["^a: jump ^b\n^b: %x = phi [1, ^a]\njump ^b", "3:5", "the phi has no operand for `^b`"],
  ["^a: jump ^b\n^b: %x = phi [1, ^a], [2, ^a]", "3:27", "two operands for `^a`"],
  ['return at "x" "y', "2:15", "is not closed"],
  ["}\nkernel @k {", "3:8", "`@k` is defined twice"],
  ["}\nkernel @j waveSize=8 waveSize=8 {", "3:22", "`waveSize` is given twice"],
  ["}\ndata size=4 {\nsegment size=8", "3:1", "does not lie within the 4 bytes"],
])("%j is refused", (body, where, reason) => {
  const text = `kernel @k {\n${body}\n}`, line = text.split("\n")[parseInt(where) - 1];
  expect(() => parseModule(text)).toThrow(
    expect.objectContaining({ place: { where, text: line }, reason: expect.stringContaining(reason) }),
  );
});

test("damaged text is refused with a place, or gives a module that can be checked, printed and read again", () => {
  const tokens = everything.match(/[\w%^@.]+|[^]/g)!, random = new Random(3);
  let accepted = 0;
  for (let round = 0; round < 4000; round++) {
    const changed = tokens.slice(),
      at = random.below(tokens.length),
      lookalikes = tokens.filter((t) => t[0] === tokens[at][0]);
    if (round % 10 === 0) changed.length = at;
    else if (round & 1) changed[at] = random.pick(lookalikes);
    else {changed.splice(
        at,
        random.below(3),
        random.pick([random.pick(tokens), String.fromCharCode(random.below(300))]),
      );}
    let module;
    try {
      module = parseModule(changed.join(""));
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      expect(error.place.where).toMatch(/^[1-9]\d*:[1-9]\d*$/);
      continue;
    }
    if (accepted++ % 4 !== 0) continue;
    const broken = module.functions.some((fn) => verify(fn, module).length + earlyUses(fn).length > 0);
    const text = printModule(module);
    if (!broken) expect(outline(parseModule(text))).toBe(outline(module));
  }
  expect(accepted).toBeGreaterThan(500);
});

test("a type flows back along a chain of 50,000 uses that precede their definitions", () => {
  const lines = Array.from({ length: 50_000 }, (_, i) => `%${i} = not %${i + 1}`);
  expect(normalized(`function @f(%50000: i16) {\n${lines.join("\n")}\n}`)).toContain("%1: i16 = not %2");
});
