import { describe, expect, test } from "vitest";
import { updates } from "../../ir/atomics.ts";
import { Op } from "../../ir/ops.ts";
import { dce } from "../../passes/dce.ts";
import { sweep } from "../../passes/sweep.ts";
import { expectRewrite, textAfter } from "./rewriting.ts";

const kernel = (body: string) =>
  `kernel @k sharedBytes=64 privateBytes=16 {\n^entry:\n%t = threadIndex\n${body}\nreturn\n}`;
const stored = "store shared 0, %t";

describe.each([dce, sweep])("$name", (pass) => {
  test("removes unused values and loads", () => {
    expectRewrite(
      pass,
      kernel(`%a = add %t, 1\n%b: i32 = load shared %a\n%c = ballot true\n${stored}`),
      kernel(stored),
    );
  });

  test("keeps stores of every width", () => {
    expectRewrite(pass, kernel("store shared %t, 37:i8\nstore shared %t, 37:i16\nstore private 0, 37:i64"));
  });

  test.each(updates)("keeps an unused atomic $name", ({ name, op, float }) => {
    const value = float ? "1.0" : "1", operands = op === Op.atomic2 ? `${value}, ${value}` : value;
    expectRewrite(pass, kernel(`%old = ${op.name} ${name} shared %t, ${operands}`));
  });

  test("keeps barriers, fences and calls", () => {
    expectRewrite(
      pass,
      `${kernel("barrier\nwaveSync\nfence device\n%r = call @f(%t)")}\nfunction @f(%x: i32) -> i32 {\nreturn %x\n}`,
    );
  });

  test("removes a cycle of phis that nothing else uses, and keeps its loop", () => {
    const loop = (cycle: string, step: string) =>
      kernel(`jump ^loop\n^loop:\n${cycle}\n%c = eq %t, 3\n${step}\nbranch %c, ^loop, ^done\n^done:`);
    const cycle = "%x = phi [0, ^entry], [%y, ^loop]\n%z = phi [1, ^entry], [%x, ^loop]";
    expectRewrite(pass, loop(cycle, "%y = add %z, 1"), loop("", ""));
  });
});

describe("dce", () => {
  test("removes the side of a constant branch that is never taken, with its phi operand", () => {
    expectRewrite(
      dce,
      kernel(
        `branch true, ^a, ^b\n^a:\njump ^j\n^b:\n${stored}\njump ^j\n^j:\n%x = phi [1, ^a], [2, ^b]\nstore shared %t, %x`,
      ),
      kernel("jump ^a\n^a:\njump ^j\n^j:\n%x = phi [1, ^a]\nstore shared %t, %x"),
    );
  });

  test("removes a nest of empty branches with their conditions", () => {
    const heads = Array.from(
      { length: 300 },
      (_, i) => `%c${i} = ult %t, ${i + 1}\nbranch %c${i}, ^in${i}, ^out${i}\n^in${i}:`,
    );
    const joins = heads.map((_, i) => `jump ^out${i}\n^out${i}:`).reverse();
    const text = textAfter([dce], kernel([...heads, ...joins, stored].join("\n")));
    expect(text).toBe(textAfter([], kernel(`jump ^end\n^end:\n${stored}`)));
  });

  test.each(Object.entries({
    "a phi": "branch %c, ^a, ^j\n^a:\njump ^j\n^j:\n%x = phi [1, ^entry], [2, ^a]\nstore shared 0, %x",
    "an effect": `branch %c, ^a, ^j\n^a:\n${stored}\njump ^j\n^j:`,
    "an early return": `branch %c, ^a, ^j\n^a:\nreturn\n^j:\n${stored}`,
    "an endless loop": "branch %c, ^a, ^j\n^a:\njump ^a\n^j:",
  }))("keeps a branch that decides %s", (_, body) => expectRewrite(dce, kernel(`%c = eq %t, 0\n${body}`)));
});
