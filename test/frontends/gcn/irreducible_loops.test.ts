import { expect, test } from "vitest";
import { printModule } from "../../../mod.ts";
import { describeWith } from "../../judges.ts";
import { laneKernel, lift, runLanes } from "./assemble.ts";

describeWith(["llvm-mc-22"], "a loop with two entries", () => {
  // Nothing in the loop writes s21, but the two entries bring different values of it.
  const body = (entry: number) => `
    s_mov_b32 s20, 0
    s_mov_b32 s21, 1
    v_mov_b32 v1, 0
    s_cmp_eq_u32 s6, ${entry}
    s_cbranch_scc1 first
    s_mov_b32 s21, 100
    s_branch second
  first:
    v_add_nc_u32 v1, s21, v1
  second:
    buffer_store_dword v1, off, s[0:3], 0
    v_add_nc_u32 v1, s21, v1
    s_add_u32 s20, s20, 1
    s_cmp_lt_u32 s20, 3
    s_cbranch_scc1 first`;
  const options = { outputs: [1], threads: 1, privateBytes: 4 };

  test("merges a register that its entries disagree about", () => {
    expect(runLanes(body(0), options)).toEqual([[6]]);
    expect(runLanes(body(1), options)).toEqual([[500]]);
  });

  test("still knows the scratch descriptor", () => {
    const text = printModule(lift(laneKernel(body(0), options).bytes));
    expect(text.match(/store \w+/g)).toEqual(["store private", "store global"]);
  });
});
