import { describe, expect, test } from "vitest";
import { decodeLaunch } from "../../../executors/launch.ts";
import { describeWith } from "../../judges.ts";
import { useLavapipe, wordsOf } from "../../vulkan.ts";

/** In each of three turns, adds 1 and what an optional pointer leads to. */
const optionalPointer = `kernel @k {
  argument buffer
  argument value bytes=8
^entry:
  %block = arguments
  %out: i64 = load constant %block
  %optional: i64 = load constant %block + 8
  %turns: i32 = load global %out
  jump ^loop
^loop:
  %sum: i32 = phi [0, ^entry], [%next, ^loop]
  %given = ne %optional, 0
  %x: i32 = load global %optional if %given
  %more = add %x, 1
  %next = add %sum, %more
  store global %out + 4, %next
  %again = ult %next, %turns
  branch %again, ^loop, ^end
^end:
  return
}`;

describeWith(["lavapipe", "spirv-val"], "a load that no lane reaches", () => {
  describe.each([8, 16])("with subgroups of %i", (subgroupSize) => {
    const lavapipe = useLavapipe(subgroupSize);

    test("may have a null address", async () => {
      const args = [{ type: "u32[]", data: [3, 0] }, { type: "u64", value: 0 }];
      const buffers = await lavapipe.run(optionalPointer, decodeLaunch({ grid: [1], block: [9], args }));
      expect(wordsOf(buffers, 0)).toEqual([3, 3]);
    });
  });
});
