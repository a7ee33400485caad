import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { runLanes } from "../assemble.ts";
import { models } from "./models.ts";

/** v1 to v6 start as 11 to 16. Gives them afterwards in lane 0, and checks that the inactive lane 1 keeps its own. */
function registersAfter(text, m0, constant) {
  const inputs = [11, 12, 13, 14, 15, 16, m0].map((value) => [value, value]);
  const setM0 = constant ? `s_mov_b32 m0, ${m0}` : "v_readfirstlane_b32 s20, v7\ns_mov_b32 m0, s20";
  const found = runLanes(`${setM0}\nv_cmpx_eq_u32 0, v0\n${text}`, { inputs, outputs: [1, 2, 3, 4, 5, 6] });
  expect(found.map((lanes) => lanes[1])).toEqual([11, 12, 13, 14, 15, 16]);
  return found.map((lanes) => lanes[0]);
}

describeWith(["llvm-mc-22"], "moves between registers", () => {
  test.each([
    ["v_nop\nv_pipeflush\nv_clrexcp", 0, [11, 12, 13, 14, 15, 16]],
    ["v_swap_b32 v1, v3", 2, [13, 12, 11, 14, 15, 16]],
    ["v_movrels_b32 v1, v2", 3, [15, 12, 13, 14, 15, 16]],
    ["v_movreld_b32 v2, 9", 3, [11, 12, 13, 14, 9, 16]],
    ["v_movrelsd_b32 v1, v4", 2, [11, 12, 16, 14, 15, 16]],
    ["v_movrelsd_2_b32 v1, v2", 0x8401_0403, [11, 15, 13, 14, 15, 16]],
    ["v_swaprel_b32 v1, v2", 0x0001_0003, [11, 15, 13, 14, 12, 16]],
    ["v_movrelsd_b32_sdwa v1, v4 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", 2, [11, 12, 0x100d, 14, 15, 16]],
    ["v_movrels_b32_dpp v1, v2 row_shl:1 fi:1", 1, [13, 12, 13, 14, 15, 16]],
    // Past the last register, a read gives v0 and a write is dropped.
    ["v_movrels_b32 v1, v2", 300, [0, 12, 13, 14, 15, 16]],
    ["v_movreld_b32 v2, 9", 300, [11, 12, 13, 14, 15, 16]],
  ])("%s with M0 = %i", (text, m0, want) => {
    expect(registersAfter(text, m0, true)).toEqual(want);
    expect(registersAfter(text, m0, false)).toEqual(want);
  });

  test("v_perm_b32 with constant selectors that move runs of bytes", () => {
    const random = new Random(41), runs = (first) => [first, first + 1, first + 2, first + 3];
    const selectors = Array.from({ length: 200 }, () => {
      const split = random.below(4), [before, after] = [runs(random.below(13)), runs(random.below(13))];
      return [...before.slice(0, split), ...after.slice(split)].reduceRight((all, byte) => all * 256 + byte, 0);
    });
    const text = selectors.map((word, k) => `v_perm_b32 v${10 + k}, v1, v2, ${word}`).join("\n");
    const found = runLanes(text, { inputs: [[0x78e6d5c4], [0xb3221190]], outputs: selectors.map((_, k) => 10 + k) });
    expect(found).toEqual(selectors.map((word) => [Number(models.v_perm_b32(0x78e6d5c4n, 0xb3221190n, BigInt(word)))]));
  });
});
