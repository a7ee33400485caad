/** `promote-slots`, `infer-spaces` and `place-slots`. */
import { describe, expect, test } from "vitest";
import { interpret } from "../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../executors/launch.ts";
import { Op } from "../../ir/ops.ts";
import { parseModule } from "../../ir/text/mod.ts";
import { inferSpaces } from "../../passes/infer_spaces.ts";
import { placeSlots } from "../../passes/place_slots.ts";
import { promoteSlots } from "../../passes/promote_slots/mod.ts";
import { sweep } from "../../passes/sweep.ts";
import { runChecked } from "../programs.ts";
import { Random } from "../random.ts";
import { textAfter } from "./rewriting.ts";

const kernel = (body: string, fields = "") =>
  `kernel @k sharedBytes=256 ${fields} {\nargument buffer\n^entry:\n%t = threadIndex\n${body}\nreturn\n}`;
const after = (passes: Parameters<typeof textAfter>[0], body: string) => textAfter([...passes, sweep], kernel(body));

describe("promote-slots", () => {
  const promotes = (before: string, result: string) => expect(after([promoteSlots], before)).toBe(after([], result));

  test("forwards a store to a load", () => {
    promotes(
      "%s = slot 8 align=4\nstore private %s + 4, %t\n%v: i32 = load private %s + 4\nstore shared 0, %v",
      "store shared 0, %t",
    );
  });

  test("follows a pointer that is kept in another slot", () => {
    const body = `%s = slot 4 align=4\n%holder = slot 8 align=8\n%p = pack %s, 0x20000000\nstore private %holder, %p
      %q: i64 = load private %holder\nstore generic %q, %t\n%v: i32 = load private %s\nstore shared 0, %v`;
    promotes(body, "store shared 0, %t");
  });

  test("makes no phi for a slot that a loop sets before it reads", () => {
    const loop = (inside: string) => `%c = ult %t, 3\njump ^loop\n^loop:\n${inside}\nbranch %c, ^loop, ^end\n^end:`;
    promotes(
      `%s = slot 4 align=4\n${loop("store private %s, %t\n%v: i32 = load private %s\nstore shared 0, %v")}`,
      loop("store shared 0, %t"),
    );
  });

  test.each(Object.entries({
    "is indexed": "%a = add %s, %t\nstore private %a, 1",
    "escapes": "store shared 0, %s",
    "has a volatile access": "store private %s, 1 volatile",
    "has a guarded access": "%c = eq %t, 0\nstore private %s, 1 if %c",
    "is overrun": "store private %s + 16, 1",
  }))("keeps a slot that %s", (_, use) => promotes(`%s = slot 16 align=4\n${use}`, `%s = slot 16 align=4\n${use}`));

  /** Overlapping accesses of every size, in blocks that a fuel counter, itself in a slot, sends anywhere. */
  function randomKernel(random: Random): string {
    const types = { i8: 1, i16: 2, i32: 4, i64: 8, f32: 4, f64: 8 }, blocks = 2 + random.below(7);
    let names = 0;
    const access = () => {
      const [type, bytes] = random.pick(Object.entries(types)), name = `%v${names++}`;
      const from = `%s${random.below(2)} + ${random.below(17 - bytes)}`,
        to = `%g${random.below(2)} + ${random.below(17 - bytes)}`;
      return `${name}: ${type} = load private ${from} align=1\nstore generic ${to}, ${name} align=1`;
    };
    const fill = [0, 1].flatMap((s) => [0, 4, 8, 12].map((at) => `store private %s${s} + ${at}, ${random.word()}`));
    const body = Array.from(
      { length: blocks },
      (_, i) =>
        `^b${i}:\n${Array.from({ length: random.below(3) }, access).join("\n")}
      %f${i}: i32 = load private %fuel\n%n${i} = sub %f${i}, 1\nstore private %fuel, %n${i}\n%go${i} = slt 0, %n${i}
      branch %go${i}, ^c${i}, ^end\n^c${i}:\n%bit${i} = and %n${i}, ${1 + random.below(3)}\n%odd${i} = eq %bit${i}, 0
      branch %odd${i}, ^b${(i + 1) % blocks}, ^b${(i + 2 + random.below(blocks - 1)) % blocks}`,
    );
    const out = [0, 8, 16, 24].map((at) =>
      `%o${at}: i64 = load private %s${at >> 4} + ${at & 8}\nstore global %mine + ${at}, %o${at}`
    );
    return kernel(`%s0 = slot 16 align=8\n%s1 = slot 16 align=8\n%fuel = slot 4 align=4\n%g0 = pack %s0, 0x20000000
      %g1 = pack %s1, 0x20000000\nstore private %fuel, %t\n${fill.join("\n")}\njump ^b0\n${body.join("\n")}\n^end:
      %args = arguments\n%base: i64 = load constant %args\n%row = shl %t, 5\n%wide: i64 = zext %row\n%mine = add %base, %wide
      ${out.join("\n")}`);
  }

  test("keeps the result of random overlapping accesses in random graphs", () => {
    const launch = decodeLaunch({ grid: [1], block: [16], args: [{ type: "u8[]", length: 512 }] });
    for (let seed = 0; seed < 200; seed++) {
      const text = randomKernel(new Random(seed)),
        [placed, inferred, promoted] = [0, 1, 2].map(() => parseModule(text));
      runChecked(placed, [placeSlots]);
      runChecked(inferred, [inferSpaces, placeSlots]);
      runChecked(promoted, [promoteSlots]);
      expect(promoted.functions[0].find(Op.slot), `seed ${seed}`).toEqual([]);
      expect(interpret(promoted, launch), `seed ${seed}`).toEqual(interpret(placed, launch));
      expect(interpret(inferred, launch), `seed ${seed}`).toEqual(interpret(placed, launch));
    }
  });
});

describe("infer-spaces", () => {
  const pointers =
    "%args = arguments\n%global: i64 = load constant %args\n%shared = pack %t, 0x10000000\n%c = eq %t, 0";

  test("finds a buffer argument to be global", () => {
    expect(after([inferSpaces], `${pointers}\n%p = add %global, 8\nstore generic %p, 1`)).toContain("store global");
  });

  test("walks a shared pointer through a loop in 32 bits", () => {
    const loop = (start: string, space: string) =>
      `${pointers}\njump ^loop\n^loop:\n%p = phi [${start}, ^entry], [%q, ^loop]\nstore ${space} %p, 1\n%q = add %p, 4
      branch %c, ^loop, ^end\n^end:`;
    expect(after([inferSpaces], loop("%shared", "generic"))).toBe(after([], loop("%t", "shared")));
  });

  test("follows a pointer that is rounded down", () => {
    expect(after([inferSpaces], `${pointers}\n%p = and %shared, -8\nstore generic %p, 1`)).toBe(
      after([], `${pointers}\n%p = and %t, -8\nstore shared %p, 1`),
    );
  });

  test.each(Object.entries({
    "a choice of two spaces": "%p = select %c, %global, %shared",
    "a pointer from memory": "%p: i64 = load global %global",
    "a pointer moved by its distance to another": "%d = sub %shared, %global\n%p = add %global, %d",
  }))("leaves %s generic", (_, body) => {
    expect(after([inferSpaces], `${pointers}\n${body}\nstore generic %p, 1`)).toContain("store generic");
  });
});

describe("place-slots", () => {
  test("aligns each slot, keeps them apart and leaves address 0 empty", () => {
    const body = "%a = slot 3 align=1\n%b = slot 8 align=8\nstore private %a, 1:i8\nstore private %b, 2";
    expect(textAfter([placeSlots], kernel(body))).toBe(
      textAfter([], kernel("store private 16, 1:i8\nstore private 8, 2", "privateBytes=20")),
    );
  });

  test("refuses a stack that no GPU has", () => {
    expect(() => textAfter([placeSlots], kernel("%a = slot 1000000 align=4"))).toThrow(/limit of 524288 bytes/);
  });
});
