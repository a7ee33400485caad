import { expect, test } from "vitest";
import { lowerGeneric } from "../../passes/lower_generic.ts";
import { expectRewrite, textAfter } from "./rewriting.ts";

test("a load becomes three guarded loads and no branch", () => {
  expectRewrite(
    lowerGeneric,
    `function @f(%p: i64, %g: i1) -> i32 {
      %x: i32 = load generic %p + 8 if %g
      return %x
    }`,
    `function @f(%p: i64, %g: i1) -> i32 {
      %full = add %p, 8
      %high = high %full
      %shared = eq %high, 0x10000000
      %private = eq %high, 0x20000000
      %near = or %shared, %private
      %global = not %near
      %g0 = and %g, %global
      %x0: i32 = load global %p + 8 if %g0
      %g1 = and %g, %shared
      %low1: i32 = trunc %p
      %x1: i32 = load shared %low1 + 8 if %g1
      %x01 = select %shared, %x1, %x0
      %g2 = and %g, %private
      %low2: i32 = trunc %p
      %x2: i32 = load private %low2 + 8 if %g2
      %x = select %private, %x2, %x01
      return %x
    }`,
  );
});

/** The spaces of the stores that some become. `%low` and `%high` are any words, and `%small` is below 256. */
function spaces(header: string, address: string, offsets = [0]): string {
  const text = textAfter(
    [lowerGeneric],
    `kernel @k ${header} {
    %low = groupId x
    %high = groupId y
    %small = and %low, 255
    %p = ${address}
    ${offsets.map((offset) => `store generic %p + ${offset}, 1`).join("\n")}
    return
  }`,
  );
  return [...text.matchAll(/store (\w+)/g)].map((match) => match[1]).join(" ");
}

test.each([
  ["privateBytes=16", "pack %low, %high", "global shared private"],
  ["", "pack %low, %high", "global shared"],
  ["privateBytes=16", "pack %low, %small", "global"],
  ["privateBytes=16", "pack %low, 0x10000000", "shared"],
  ["privateBytes=16", "pack %low, 0x20000000", "private"],
])("in a kernel with `%s`, `%s` is in: %s", (header, address, expected) => {
  expect(spaces(header, address)).toBe(expected);
});

test("an offset that may carry into an aperture is allowed for", () => {
  expect(spaces("", "pack %low, 0x0fffffff", [4])).toBe("global shared");
  expect(spaces("", "pack %small, 0x0fffffff", [4])).toBe("global");
});

test("the parts of a vector stay side by side in each space", () => {
  expect(spaces("", "pack %low, %high", [0, 4, 8])).toBe("global global global shared shared shared");
});
