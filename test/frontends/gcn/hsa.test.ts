import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { gcn } from "../../../frontends/gcn/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { describeWith } from "../../judges.ts";
import { assemble, lift } from "./assemble.ts";
import { problemsOf, times } from "./settings.ts";

/** Metadata for a buffer and then these arguments, each `[kind, offset, size]`. */
function metadata(args, more = {}) {
  const kernel = {
    ".name": "test",
    ".symbol": "test.kd",
    ".args": [["global_buffer", 0, 8], ...args]
      .map(([kind, offset, size]) => ({ ".value_kind": kind, ".offset": offset, ".size": size })),
    ".kernarg_segment_size": 72,
    ".kernarg_segment_align": 8,
    ".group_segment_fixed_size": 0,
    ".private_segment_fixed_size": 0,
    ".wavefront_size": 32,
    ".sgpr_count": 0,
    ".vgpr_count": 0,
    ".max_flat_workgroup_size": 256,
    ...more,
  };
  return `.amdgpu_metadata\n${
    JSON.stringify({ "amdhsa.version": [1, 2], "amdhsa.kernels": [kernel] })
  }\n.end_amdgpu_metadata`;
}

/** Gives s[16:31] after `body`. The address of the arguments is in `kernarg`. */
function registersAfter(body, kernarg, options, moreArgs = []) {
  const report = times(16, (k) => `v_mov_b32 v1, s${16 + k}\nglobal_store_dword v2, v1, s[40:41] offset:${4 * k}`);
  const bytes = assemble(
    `${body}\ns_load_dwordx2 s[40:41], ${kernarg}, 0\nv_mov_b32 v2, 0\n${report.join("\n")}`,
    options,
  );
  const launch = {
    grid: [2, 3],
    block: [4, 5, 1],
    sharedBytes: 48,
    args: [{ type: "u32[]", length: 16 }, ...moreArgs],
  };
  return [...new Uint32Array(interpret(lift(bytes), decodeLaunch(launch)).get(0).slice().buffer)];
}

describeWith(["llvm-mc-22"], "the HSA ABI", () => {
  test("hidden arguments describe the launch, and those that no host fills may go unread", () => {
    const after = metadata([
      ..."xyz".split("").flatMap((axis, k) => [
        [`hidden_block_count_${axis}`, 8 + 4 * k, 4],
        [`hidden_group_size_${axis}`, 20 + 2 * k, 2],
        [`hidden_remainder_${axis}`, 26 + 2 * k, 2],
      ]),
      ["hidden_global_offset_x", 32, 8],
      ["hidden_grid_dims", 40, 2],
      ["hidden_dynamic_lds_size", 44, 4],
      ["hidden_shared_base", 48, 4],
      ["hidden_private_base", 52, 4],
      ["hidden_hostcall_buffer", 56, 8],
    ]);
    const body = `s_load_dwordx16 s[16:31], s[4:5], 8\ns_mov_b64 s[28:29], src_shared_base\ns_sub_u32 s26, s26, s29
      s_mov_b64 s[28:29], src_private_base\ns_sub_u32 s27, s27, s29`;
    expect(registersAfter(body, "s[4:5]", { after }).slice(0, 12)).toEqual([2, 3, 1, 0x50004, 1, 0, 0, 0, 2, 48, 0, 0]);
  });

  test("every user register is in its place, and the dispatch packet is filled", () => {
    const directives = Object.fromEntries(
      ["dispatch_ptr", "queue_ptr", "dispatch_id", "flat_scratch_init", "private_segment_size"].map((
        name,
      ) => [`user_sgpr_${name}`, 1]),
    );
    const body =
      `s_load_dwordx16 s[16:31], s[4:5], 0\ns_sub_u32 s26, s26, s8\ns_sub_u32 s27, s27, s9\ns_mov_b32 s28, s14
      s_load_dword s29, s[6:7], 0x40\ns_mov_b64 s[30:31], src_shared_base\ns_sub_u32 s29, s29, s31`;
    expect(
      registersAfter(body, "s[8:9]", { directives, privateBytes: 12, sharedBytes: 16, after: metadata([]) }).slice(
        0,
        14,
      ),
    )
      .toEqual([0x20002, 0x50004, 1, 8, 15, 1, 12, 64, 0, 0, 0, 0, 12, 0]);
  });

  test("gfx90a preloads arguments after the other user registers, and skips the code for firmware that cannot", () => {
    const directives = { user_sgpr_kernarg_preload_length: 2, user_sgpr_kernarg_preload_offset: 3 };
    const body = "s_trap 2\n.p2align 8\ns_mov_b64 s[16:17], s[6:7]\ns_mov_b32 s18, s8";
    const args = [5, 6, 7].map((value) => ({ type: "u32", value }));
    expect(registersAfter(body, "s[4:5]", { processor: "gfx90a", directives }, args).slice(0, 3)).toEqual([6, 7, 1]);
    expect(problemsOf(`${body}\ns_sethalt 1`, { processor: "gfx90a", directives })).toMatchObject([{
      place: { where: "+0x108" },
    }]);
  });

  test("without metadata, arguments lie at their natural alignment", () => {
    const args = [{ type: "u8", value: 1 }, { type: "u16", value: 2 }, { type: "u64", value: 3 }];
    expect(registersAfter("s_load_dwordx16 s[16:31], s[4:5], 8", "s[4:5]", {}, args).slice(0, 4)).toEqual([
      0x20001,
      0,
      3,
      0,
    ]);
  });

  const hostcall = { after: metadata([["hidden_hostcall_buffer", 8, 8]]) };
  test.each([
    [
      "s_load_dword s8, s[4:5], 12\nv_mov_b32 v1, s8\nds_write_b32 v1, v1",
      hostcall,
      /hidden_hostcall_buffer.*HSA runtime/,
    ],
    [
      "s_add_u32 s4, s4, 8\ns_addc_u32 s5, s5, 0\nv_mov_b32 v1, 0\nglobal_load_dword v1, v1, s[4:5]\nds_write_b32 v1, v1",
      hostcall,
      /HSA runtime/,
    ],
    ["", { after: metadata([["image", 8, 8]]) }, /`image` are not supported/],
    ["", { after: metadata([["global_buffer", 8, 4]]) }, /must have 8 bytes/],
    ["", { after: metadata([], { ".reqd_workgroup_size": [64, 64, 1] }) }, /block is 64 by 64/],
    ["", { after: metadata([], { ".kernarg_segment_size": 1 << 20 }) }, /limit is 65536/],
    ["", { sharedBytes: 65540 }, /shared memory; the limit/],
    ["", { privateBytes: 1 << 20 }, /private memory; the limit/],
    ["", { directives: { exception_fp_ieee_div_zero: 1 } }, /exceptions/],
  ])("a kernel is refused: case %#", (body, options, message) => {
    expect(problemsOf(body, options)).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  test("a stack with no bound gets `stackBytes`, and a warning", () => {
    const bytes = assemble("", { privateBytes: 16, directives: { uses_dynamic_stack: 1 } }), warnings = [];
    const context = { host: defaultHost, warn: (problem) => warnings.push(problem) };
    const [{ kernel }] = gcn({ stackBytes: 100 }).open({ name: "test.o", bytes }).load(["test"], context).functions;
    expect(kernel.privateBytes).toBe(116);
    expect(warnings).toMatchObject([{ kernel: "test", message: expect.stringContaining("100 bytes") }]);
    expect(() => gcn({ stackBytes: -1 })).toThrow(/stackBytes/);
  });
});
