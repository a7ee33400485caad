import { test } from "vitest";
import { relaxLoads } from "../../passes/relax_loads.ts";
import { expectRewrite } from "./rewriting.ts";

const read = "%x: i32 = load global %p volatile", write = "store global %p + 4, %t volatile";
const kernel = (lines: string[]) =>
  `kernel @k sharedBytes=4 {\n^entry:\n%p = arguments\n%t = threadIndex\n%c = ult %t, 9\n${
    lines.join("\n")
  }\nreturn\n}`;
const loop = (
  again: string,
  ...body: string[]
) => ["jump ^loop", "^loop:", ...body, `branch ${again}, ^loop, ^end`, "^end:"];

test.each(Object.entries({
  "before a store": [read, write],
  "in a loop before a store": [...loop("%c", read), write],
  "before a loop that it bounds": [read, ...loop("%more", "%more = ult %t, %x", write)],
  "beside a fence for the workgroup": [read, "fence workgroup"],
}))("a load becomes plain %s", (_, lines) => {
  expectRewrite(relaxLoads, kernel(lines), kernel(lines).replace("%p volatile", "%p"));
});

test.each(Object.entries({
  "after a store": [write, read],
  "in a loop with a store": loop("%c", read, write),
  "beside an atomic": [read, "%old = atomic add global %p, 1"],
  "beside a fence for the device": [read, "fence device"],
  "if a loop waits for it": loop("%zero", read, "%zero = eq %x, 0"),
  "if a loop waits for it through shared memory": loop(
    "%zero",
    read,
    "store shared 0, %x\n%y: i32 = load shared 0\n%zero = eq %y, 0",
  ),
  "if a loop waits for a branch on it": loop(
    "%again",
    read,
    "%zero = eq %x, 0\nbranch %zero, ^side, ^join\n^side:\njump ^join\n^join:",
    "%again = phi [false, ^loop], [true, ^side]",
  ),
}))("a load stays volatile %s", (_, lines) => expectRewrite(relaxLoads, kernel(lines)));
