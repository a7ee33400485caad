/** The forms that are printed for a driver's sake give what the interpreter does. */
import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { describeWith } from "../../judges.ts";
import { rowKernel } from "../../row_kernels.ts";
import { disassemble, emitValid, useLavapipe, wordsOf } from "../../vulkan.ts";

const kernelOf = (body: string) => rowKernel("", body, { rowBytes: 16 });

/** A loop with a test in the middle. The latch's flag is a phi, or the test itself. */
const loopWithBreak = (sides: string, again: string) =>
  kernelOf(`jump ^loop
  ^loop:
    %n: i32 = phi [0, ^entry], [%next, ^latch]
    %going = ult %n, %t
    %stop = not %going
    branch ${sides}
  ^body:
    %more = add %n, 2
    %small = ult %more, 7
    jump ^latch
  ^latch:
    %next: i32 = phi [%n, ^loop], [%more, ^body]
    %flag: i1 = phi [false, ^loop], [%small, ^body]
    %twice = add %next, %next
    branch ${again}
  ^end:
    store global %out, %twice
    store global %out + 4, %n`);

const vectors = kernelOf(`
  ${
  [0, 4, 8, 12].map((at) => `%v${at} = add %row, ${at + 1}\nstore shared %row + ${at}, %v${at} align=${at & -at || 16}`)
    .join("\n")
}
  barrier
  %from = xor %row, 16
  ${[0, 4, 8, 12].map((at) => `%w${at}: i32 = load shared %from + ${at} align=${at & -at || 16}`).join("\n")}
  ${[0, 4, 8, 12].map((at) => `store global %out + ${at}, %w${at}`).join("\n")}`);

describeWith(["lavapipe", "spirv-val", "spirv-dis"], "on lavapipe", () => {
  const lavapipe = useLavapipe(8);
  async function expectAsInterpreted(text: string, sharedBytes = 0, device = lavapipe, module = parseModule(text)) {
    const launch = decodeLaunch({
      grid: [1],
      block: [12],
      sharedBytes,
      args: [{ type: "u32[]", length: 160, fill: "iota" }],
    });
    expect(wordsOf(await device.run(module, launch), 0)).toEqual(wordsOf(interpret(parseModule(text), launch), 0));
  }

  test.each([
    ["%going, ^body, ^latch", "%flag, ^loop, ^end"],
    ["%stop, ^latch, ^body", "%going, ^loop, ^end"],
    ["%going, ^body, ^latch", "%stop, ^end, ^loop"],
  ])("a loop that branches on %s and %s has a break", async (sides, again) => {
    const text = disassemble(emitValid(loopWithBreak(sides, again)).code), [, exit] = /OpLoopMerge (%\w+)/.exec(text)!;
    expect(text.match(new RegExp(`OpBranch.* ${exit}\\b`, "g"))).toHaveLength(2);
    await expectAsInterpreted(loopWithBreak(sides, again));
  });

  // Both take a host without the faults that rule them out. Neither fault can show in these kernels.
  const sound = useLavapipe(8, { faults: [], narrowAccesses: "shared" });

  test.each([["i32", 16, 16], ["i32", 4, 4], ["i32", 8, 8], ["i64", 8, 8]])(
    "16 bytes of %s, at a stride of %i and aligned to %i, move as vectors",
    async (type, stride, alignment) => {
      const offsets = type === "i32" ? [0, 4, 8, 12] : [0, 8];
      const fields = (at) => `align=${Math.min(at & -at || 16, alignment)}`;
      const text = kernelOf(`%step = mul %t, ${32 + stride}\n%far: i64 = zext %step\n%q = add %base, %far
        ${offsets.map((at) => `%x${at}: ${type} = load global %q + ${at} ${fields(at)}`).join("\n")}
        ${
        offsets.map((at) => `%y${at} = add %x${at}, ${at}\nstore global %q + ${16 + at}, %y${at} ${fields(at)}`).join(
          "\n",
        )
      }`);
      const asOneInstruction = () => {
        const module = parseModule(text);
        module.functions[0].forEach((inst) => void (inst.origin = 0));
        return module;
      };
      const listing = disassemble(emitValid(asOneInstruction()).code);
      expect(listing.match(/Op(Load|Store) .* Aligned.* 16$/gm)).toHaveLength(2);
      expect(listing.includes("OpSelectionMerge")).toBe(alignment < 16);
      await expectAsInterpreted(text, 0, sound, asOneInstruction());
    },
  );

  test("bytes, halves and words of shared memory overlap, with no atomics", async () => {
    const text = kernelOf(`%byte: i8 = trunc %row\nstore shared %t, %byte\nbarrier
      %two = shl %t, 1\n%half: i16 = load shared %two\n%four = shl %t, 2\n%word: i32 = load shared %four
      store global %out, %half\nstore global %out + 4, %word`).replace(
      "%t, %byte",
      "%t, %byte\nstore shared %t + 4, %byte if %last",
    )
      .replace("%byte: i8", "%last = ule 8, %t\n$&");
    const { code, reflection } = emitValid(text, { ...defaultHost, narrowAccesses: "shared" });
    expect(disassemble(code)).not.toMatch(/OpAtomic/);
    expect(reflection[0].requires.extensions).toEqual(["VK_KHR_workgroup_memory_explicit_layout"]);
    await expectAsInterpreted(text, 16, sound);
  });

  test("the host is left no maximum of a minimum to take for a clamp", () => {
    const text = kernelOf("%x: f32 = load global %out\n%y = fmin %x, 1.0\n%z = fmax %y, 0.0\nstore global %out, %z");
    expect(disassemble(emitValid(text, { ...defaultHost, exactOps: ["fmin", "fmax"] }).code)).not.toContain("NMax");
  });

  test.each([0, 8, 48, 56])("vectors stop at the end of %i bytes of shared memory", (bytes) => {
    return expectAsInterpreted(vectors, bytes);
  });
});
