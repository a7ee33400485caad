import { expect, test } from "vitest";
import { decodeLaunch } from "../../../executors/launch.ts";
import { describeWith } from "../../judges.ts";
import { useLavapipe, wordsOf } from "../../vulkan.ts";

describeWith(["lavapipe", "spirv-val"], "on lavapipe", () => {
  const lavapipe = useLavapipe(8);

  test.each(["0.0", "-0.0"])("a flushed denormal that was loaded as an integer equals %s", async (zero) => {
    const text = `kernel @k {
      argument buffer
      %args = arguments
      %cells: i64 = load constant %args
      %t = threadIndex
      %offset = mul %t, 12
      %wide: i64 = zext %offset
      %own = add %cells, %wide
      %bits: i32 = load global %own
      %yes: i32 = load global %own + 4
      %no: i32 = load global %own + 8
      %x: f32 = bitcast %bits
      %equal = feq %x, ${zero} flush=both
      %chosen = select %equal, %yes, %no
      store global %own, %chosen
      return
    }`;
    const launch = decodeLaunch({ grid: [1], block: [2], args: [{ type: "u32[]", data: [1, 7, 9, 0x800000, 7, 9] }] });
    expect(wordsOf(await lavapipe.run(text, launch), 0)).toEqual([7, 7, 9, 9, 7, 9]);
  });
});
