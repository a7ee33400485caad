/** `fold`, `fold-votes`, `cse`, `merge-blocks` and `order-shared`, as text in and text out. */
import { describe, expect, test } from "vitest";
import { cse } from "../../passes/cse.ts";
import { fold } from "../../passes/fold/mod.ts";
import { foldVotes } from "../../passes/fold_votes.ts";
import { mergeBlocks } from "../../passes/merge_blocks.ts";
import { orderShared } from "../../passes/order_shared.ts";
import { expectRewrite, textAfter } from "./rewriting.ts";

const kernel = (body: string, fields = "") =>
  `kernel @k sharedBytes=256 ${fields} {\n^entry:\n%t = threadIndex\n%c = ult %t, 9\n${body}\nreturn\n}`;

describe("fold", () => {
  test("evaluates constants and drops a store that cannot happen", () => {
    const body = "%a = add 2, 3\n%b = mul %a, %t\n%never = ult %t, 0\nstore shared 0, %b if %never\nstore shared 4, %b";
    expectRewrite(fold, kernel(body), kernel("%b = mul %t, 5\nstore shared 4, %b"));
  });

  test("knows a branch's condition on each side, and not after the join", () => {
    const diamond = (yes: string, no: string) =>
      kernel(
        `%v = select %c, %t, 7\nbranch %c, ^yes, ^no\n^yes:\n${yes}\njump ^j\n^no:\n${no}\njump ^j\n^j:\nstore shared 8, %v if %c`,
      );
    expectRewrite(
      fold,
      diamond("store shared 0, %v if %c", "store shared 4, %v"),
      diamond("store shared 0, %t", "store shared 4, 7"),
    );
  });

  test("finds that the mask of a loop is true in it", () => {
    const loop = (head: string, guard: string) =>
      kernel(`jump ^loop\n^loop:\n${head}\nstore shared 0, %t ${guard}\nbranch %c, ^loop, ^done\n^done:`);
    expectRewrite(fold, loop("%m = phi [true, ^entry], [%c, ^loop]", "if %m"), loop("", ""));
  });

  test("C2: keeps phis that swap", () => {
    const phis = "%a = phi [1, ^entry], [%b, ^loop]\n%b = phi [2, ^entry], [%a, ^loop]";
    expectRewrite(fold, kernel(`jump ^loop\n^loop:\n${phis}\nbranch %c, ^loop, ^done\n^done:\nstore shared %a, %b`));
  });

  test("keeps a phi with `undef` whose other operand does not dominate it", () => {
    const body =
      "branch %c, ^a, ^j\n^a:\n%x = add %t, 1\njump ^j\n^j:\n%y = phi [undef, ^entry], [%x, ^a]\nstore shared 0, %y";
    expectRewrite(fold, kernel(body));
  });
});

describe("fold-votes", () => {
  test("removes a vote on a uniform value, and keeps one on a divergent value", () => {
    const votes = "%g = groupId x\n%u = eq %g, 0\n%w = any %c";
    expectRewrite(foldVotes, kernel(`${votes}\n%v = any %u\ntrap if %v`), kernel(`${votes}\ntrap if %u`));
  });

  test("keeps a first-lane read of a counter that lanes left at different times", () => {
    const loop = "jump ^loop\n^loop:\n%i = phi [0, ^entry], [%n, ^loop]\n%n = add %i, 1\n%more = ult %n, %t";
    expectRewrite(foldVotes, kernel(`${loop}\nbranch %more, ^loop, ^done\n^done:\n%f = first %n`));
  });

  test("keeps a shuffle of a uniform value that may read a missing lane", () => {
    const body = "%g = groupId x\n%s = shuffle %g, 31\nstore shared 0, %s";
    expectRewrite(foldVotes, kernel(body));
    expect(textAfter([foldVotes], kernel(body, "padding=32"))).not.toContain("shuffle");
  });
});

describe("cse", () => {
  test("merges equal instructions, whichever way round", () => {
    expectRewrite(
      cse,
      kernel("%g = groupId x\n%a = add %t, %g\n%b = add %g, %t\n%d = sub %g, %t\n%e = sub %t, %g\nstore shared %a, %b"),
      kernel("%g = groupId x\n%a = add %t, %g\n%d = sub %g, %t\n%e = sub %t, %g\nstore shared %a, %a"),
    );
  });

  test("keeps loads, cross-lane ops, and twins on the two sides of a branch", () => {
    const side = (name: string) =>
      `^${name}:\n%x${name} = add %t, 1\n%l${name}: i32 = load shared 0\n%b${name} = ballot %c\njump ^j`;
    expectRewrite(
      cse,
      kernel(`%l: i32 = load shared 0\n%b = ballot %c\nbranch %c, ^p, ^q\n${side("p")}\n${side("q")}\n^j:`),
    );
  });
});

describe("merge-blocks", () => {
  test("joins a chain and bypasses an empty block", () => {
    expectRewrite(
      mergeBlocks,
      kernel(
        "jump ^b\n^b:\n%x = phi [%t, ^entry]\nbranch %c, ^s, ^e\n^s:\nstore shared 0, %x\njump ^j\n^e:\njump ^j\n^j:",
      ),
      kernel("branch %c, ^s, ^j\n^s:\nstore shared 0, %t\njump ^j\n^j:"),
    );
  });

  test("keeps the empty header of an outer loop", () => {
    const nest =
      "jump ^outer\n^outer:\njump ^inner\n^inner:\nbarrier\nbranch %c, ^inner, ^latch\n^latch:\nbranch %c, ^outer, ^end\n^end:";
    expectRewrite(mergeBlocks, kernel(nest));
  });
});

describe("order-shared", () => {
  const write = "store shared %t, 1", read = (name: string) => `%${name}: i32 = load shared 0`;
  const orders = (before: string, after: string) =>
    expectRewrite(orderShared, kernel(before, "lockstep"), kernel(after));

  test("orders every pair that has a write, and no two reads", () => {
    orders(
      [read("a"), read("b"), write, write, read("d")].join("\n"),
      [read("a"), read("b"), "waveSync", write, "waveSync", write, "waveSync", read("d")].join("\n"),
    );
  });

  test("leaves atomic sums in any order, unless a result is used", () => {
    const sum = (name: string) => `%${name} = atomic add shared %t, 1`, use = "store private 0, %d";
    orders(
      [read("r"), sum("a"), sum("b"), sum("d"), use].join("\n"),
      [read("r"), "waveSync", sum("a"), sum("b"), "waveSync", sum("d"), use].join("\n"),
    );
  });

  test("adds nothing across a barrier", () =>
    orders(`${write}\nbarrier\n${read("a")}`, `${write}\nbarrier\n${read("a")}`));

  test("follows a write through empty blocks and round a loop", () => {
    const loop = (sync: string) =>
      `jump ^loop\n^loop:\n${sync}${read("a")}\nbarrier\n${write}\njump ^latch\n^latch:\nbranch %c, ^loop, ^end\n^end:`;
    orders(loop(""), loop("waveSync\n"));
  });
});
