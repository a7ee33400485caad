import { expect, test } from "vitest";
import { describeWith } from "../../judges.ts";
import { disassemble, emitValid } from "../../vulkan.ts";

const uniformMemory = 0x40;
const read = "%x: i32 = load global %p", write = "store global %p, %t", stage = "store shared 0, %x";

/** For each barrier of the output, `G` if it orders global memory and else `s`; `f` for a fence. */
function barriersOf(...lines: string[]): string {
  const text = disassemble(
    emitValid(`kernel @k sharedBytes=16 privateBytes=4 {
      argument buffer
    ^entry:
      %block = arguments
      %p: i64 = load constant %block
      %t = threadIndex
      %g = groupId x
      %some = eq %g, 0
      ${lines.join("\n")}
      return
    }`).code,
  );
  return [...text.matchAll(/Op(Control|Memory)Barrier .*%uint_(\d+)$/gm)]
    .map(([, kind, semantics]) => kind === "Memory" ? "f" : Number(semantics) & uniformMemory ? "G" : "s").join("");
}

const loop = (...body: string[]) => ["jump ^loop", "^loop:", ...body, "branch %some, ^loop, ^end", "^end:"];
const when = (
  condition: string,
  ...body: string[]
) => [`branch ${condition}, ^if, ^on`, "^if:", ...body, "jump ^on", "^on:"];

describeWith(["spirv-val", "spirv-dis"], "a barrier orders global memory", () => {
  test.each<[string, string, string[]]>([
    ["between a write and a read", "G", [write, "barrier", read, stage]],
    ["between writes, once", "Gs", [write, "barrier", "barrier", write]],
    ["after an atomic", "G", ["%a = atomic add global %p, 1", "barrier", read, stage]],
    ["after a write on one path", "G", [...when("%some", write), "barrier", read, stage]],
    ["after the last trip's write", "G", loop("barrier", write)],
    ["not after the last access", "s", [write, "barrier"]],
    ["not between reads", "s", [read, "barrier", stage, "%y: i32 = load global %p + 4", "store shared 4, %y"]],
    ["not after a read that is over", "ss", [...loop(read, stage, "barrier", "barrier"), write]],
    ["after a read that is used later", "G", [read, "%y = add %x, 1", "barrier", "store global %p, %y"]],
    ["after a read that each trip uses", "G", [read, ...loop(stage, "barrier"), write]],
    ["after a read that the next trip uses", "G", [
      ...loop("%y: i32 = phi [0, ^entry], [%x, ^loop]", "barrier", "store shared 0, %y", read),
      write,
    ]],
    ["after a read that chose a value", "G", [
      read,
      "%c = eq %x, 0",
      ...when("%c"),
      "%y: i32 = phi [0, ^entry], [1, ^if]",
      "barrier",
      "store global %p, %y",
    ]],
    ["after a read that is kept in private memory", "G", [read, "store private 0, %x", "barrier", write]],
    ["beside a fence for the device", "Gf", ["barrier", "fence device"]],
    ["with a fence elsewhere", "Gf", ["barrier", "store shared 0, 1", "fence workgroup"]],
    ["in place of the fences beside it", "G", [write, "fence workgroup", "barrier", "fence workgroup", write]],
    ["where waves may meet at different barriers", "GG", [
      "%low = ult %t, 32",
      ...when("%low", write, "barrier"),
      "barrier",
      read,
      stage,
    ]],
    ["as does a waveSync between accesses", "GG", [read, stage, "waveSync", "waveSync", write]],
    ["unlike a waveSync before another barrier", "sG", [write, "waveSync", "barrier", write]],
  ])("%s", (_, expected, lines) => expect(barriersOf(...lines)).toBe(expected));
});
