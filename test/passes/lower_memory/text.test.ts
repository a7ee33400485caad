import { expect, test } from "vitest";
import { parseModule } from "../../../ir/text/mod.ts";
import { lowerMemory } from "../../../passes/lower_memory/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { plainMemory } from "../../../pipeline/invariants/plain_memory.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { expectRewrite, textAfter } from "../rewriting.ts";

const wrap = (body: string) =>
  `kernel @k privateBytes=16 {
    argument buffer
    %args = arguments
    %p: i64 = load constant %args
    %a = groupId x
    %g = ult %a, 5
    ${body}
    return
  }`;
const lowered = (body: string, host = defaultHost) => textAfter([lowerMemory], wrap(body), host);
const count = (text: string, pattern: RegExp) => text.match(new RegExp(pattern, "g"))?.length ?? 0;

test("a run under one guard shares an if, and its pure instructions keep their value outside", () => {
  expectRewrite(
    lowerMemory,
    `function @f(%g: i1, %p: i64, %i: i32) -> i32 {
      %x: i32 = load global %p if %g
      %k = add %i, 1
      %y = add %x, %k
      %kept = select %g, %y, %i
      store global %p + 4, %kept if %g
      return %kept
    }`,
    `function @f(%g: i1, %p: i64, %i: i32) -> i32 {
    ^entry:
      %k = add %i, 1
      branch %g, ^then, ^join
    ^join:
      %x = phi [0, ^entry], [%x1, ^then]
      %y = add %x, %k
      %kept = select %g, %y, %i
      return %kept
    ^then:
      %x1: i32 = load global %p
      %y1 = add %x1, %k
      store global %p + 4, %y1
      jump ^join
    }`,
  );
});

test.each(["%m = ballot %g", "barrier", "waveSync", "fence device", "store global %p, 3"])(
  "`%s` ends a run",
  (between) => {
    expect(count(lowered(`store global %p, 1 if %g\n${between}\nstore global %p, 2 if %g`), /branch/)).toBe(2);
  },
);

test.each([
  ["constant %args + 4", 0],
  ["shared %a + 4", 0],
  ["private %a + 12", 0],
  ["constant %args + 8", 1],
  ["private %a + 16", 1],
  ["shared %a volatile", 1],
  ["global %p", 1],
])("a guarded load from `%s` needs %i branches", (place, branches) => {
  expect(count(lowered(`%x: i32 = load ${place} if %g`), /branch/)).toBe(branches);
});

test("dwords off one base have one test, and one more load where it fails", () => {
  const loads = lowered(
    [0, 4, 8, 12].map((offset) => `%x${offset}: i32 = load global %p + ${offset} align=1`).join("\n"),
  );
  expect([count(loads, /branch/), count(loads, /i32 = load global/)]).toEqual([1, 5]);
  const stores = lowered([0, 4, 8, 12].map((offset) => `store global %p + ${offset}, %a align=1`).join("\n"));
  expect(count(stores, /branch/)).toBe(1);
});

test("a volatile i64 is read whole where it is aligned", () => {
  expect(lowered("%x: i64 = load global %p align=4 volatile")).toMatch(/i64 = load global %\d+ volatile/);
});

test("an atomic that the host lacks is a compare-exchange loop on its bits", () => {
  expectRewrite(
    lowerMemory,
    `function @f(%p: i64, %v: f32) -> f32 {
      %x = atomic fmax global %p, %v
      return %x
    }`,
    `function @f(%p: i64, %v: f32) -> f32 {
    ^entry:
      %first: i32 = load global %p volatile
      jump ^loop
    ^done:
      %x: f32 = bitcast %seen
      return %x
    ^loop:
      %old: i32 = phi [%first, ^entry], [%seen, ^loop]
      %float: f32 = bitcast %old
      %greater = fmax %float, %v
      %new: i32 = bitcast %greater
      %seen = atomic2 compareExchange global %p, %new, %old
      %again = ne %seen, %old
      branch %again, ^loop, ^done
    }`,
  );
});

test("an f32 add is the host's own only in global memory, and only if it has one", () => {
  const adds = "%x = atomic fadd global %p, 1.0\n%y = atomic fadd shared %a, 1.0";
  expect(count(lowered(adds), /compareExchange/)).toBe(2);
  expect(lowered(adds, { ...defaultHost, floatAtomicAdd: true })).toMatch(
    /atomic fadd global[^]*compareExchange shared/,
  );
});

test("a 64-bit shared atomic makes every shared word an i64", () => {
  const text = lowered("%x = atomic add shared %a, 1:i64\n%y: i32 = load shared %a + 12");
  expect(text).toMatch(/atomic add shared[^]*i64 = load shared/);
});

test("a trap goes, and a demote is refused where it stands", () => {
  expectRewrite(lowerMemory, wrap("trap if %g"), wrap(""));
  const module = parseModule(wrap("demote if %g")), [fn] = module.functions;
  const run = () => lowerMemory.run!(fn, { module, host: defaultHost, warn() {} });
  expect(run).toThrow(Refusal);
  expect(run).toThrow(
    expect.objectContaining({ problems: [expect.objectContaining({ inst: fn.entry.last!.previous })] }),
  );
});

test.each([
  ["store global %p, 1 if %g", "has a guard"],
  ["store generic %p, 1", "has a generic address"],
  ["store global %p, 1 align=2", "is not aligned to its size"],
  ["store global %p, 1.0", "moves a float, not its bits"],
  ["store private %a, 1:i64", "is not an i32 word of private memory"],
  ["store shared %a, 1\nstore shared %a, 1:i64", "is not an i32 word of shared memory"],
  ["%x = atomic add private %a, 1", "is an atomic on private memory"],
  ["%x = atomic inc global %p, 1", "is an atomic that the host lacks"],
  ["trap if %g", "has no counterpart on the host"],
])("plain-memory finds that `%s` %s", (body, message) => {
  const module = parseModule(wrap(body));
  expect(plainMemory.check(module.functions[0], { module, host: defaultHost, warn() {} })).toMatchObject([{ message }]);
});
