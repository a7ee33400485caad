import { describe, expect, test } from "vitest";
import { gcn } from "../../../../frontends/gcn/mod.ts";
import { defaultHost } from "../../../../pipeline/host.ts";
import { describeWith } from "../../../judges.ts";
import { laneKernel, runLanes } from "../assemble.ts";
import { problemsOf, settings, times } from "../settings.ts";

const addressOf = (symbol, r = 10, kind = "rel32") =>
  `s_getpc_b64 s[${r}:${r + 1}]\ns_add_u32 s${r}, s${r}, ${symbol}@${kind}@lo+4
  s_addc_u32 s${r + 1}, s${r + 1}, ${symbol}@${kind}@hi+12`;
const fromGot = (symbol, r = 10) =>
  `${addressOf(symbol, r, "gotpcrel32")}\ns_load_dwordx2 s[${r}:${r + 1}], s[${r}:${r + 1}], 0`;
const mix = (k) => `v_mad_u32_u24 v1, v1, 5, ${k}`;
const mixed = (ks) => ks.reduce((sum, k) => (sum & 0xffffff) * 5 + k, 0);
const fn = (name, body) => `.globl ${name}\n.type ${name},@function\n${name}:\n${body}\n`;
const leaf = (name, k) => fn(name, `${mix(k)}\ns_setpc_b64 s[30:31]`);

/** Runs `body` for each word of `memory`, which it finds in s8. Gives v1 and the warnings. */
function forEachWord(body, memory, options) {
  const loop = `v_mov_b32 v1, 0\ns_mov_b32 s40, 0\nnext:\ns_load_dword s8, s[102:103], s40\n${body}
    s_addk_i32 s40, 4\ns_cmpk_lt_u32 s40, ${memory.length * 4}\ns_cbranch_scc1 next`;
  const all = { ...options, memory, outputs: [1] }, warnings = [];
  const context = { host: defaultHost, warn: ({ message }) => warnings.push(message) };
  gcn().open({ name: "test.o", bytes: laneKernel(loop, all).bytes }).load(["test"], context);
  return [runLanes(loop, all)[0].at(-1), warnings];
}

/** Each keeps the index in s8 below 4, and says which case a word leads to. */
const bounds = {
  mask: ["s_and_b32 s8, s8, 3", (x) => x & 3],
  "mask of a product": ["s_mul_i32 s8, s8, 3\ns_and_b32 s8, s8, 3", (x) => x * 3 & 3],
  field: ["s_bfe_u32 s8, s8, 0x20001", (x) => x >> 1 & 3],
  minimum: ["s_min_u32 s8, s8, 3", (x) => Math.min(x, 3)],
  select: ["s_cmp_lt_u32 s8, 4\ns_cselect_b32 s8, s8, 1", (x) => x < 4 ? x : 1],
  "compare ge": ["s_cmp_ge_u32 s8, 4\ns_cbranch_scc1 case2", (x) => x < 4 ? x : 2],
  "compare le": ["s_cmpk_le_u32 s8, 3\ns_cbranch_scc0 case2", (x) => x < 4 ? x : 2],
  nothing: ["", (x) => x],
};

const entries = (count, make) => `table:\n${times(count, make).join("\n")}`;
const relative = `${addressOf("table")}\ns_lshl_b32 s8, s8, 2\ns_load_dword s12, s[10:11], s8\ns_ashr_i32 s13, s12, 31
  s_add_u32 s10, s10, s12\ns_addc_u32 s11, s11, s13\ns_setpc_b64 s[10:11]`;
const absolute = `${
  addressOf("table")
}\ns_lshl_b32 s8, s8, 3\ns_load_dwordx2 s[10:11], s[10:11], s8\ns_setpc_b64 s[10:11]`;
const inSection = (name, text) => `.pushsection ${name}\n.p2align 3\n${text}\n.popsection`;

/** Each jumps to the case that s8 names. */
const dispatches = {
  "relative entries in .rodata": (n) =>
    `${relative}\n${inSection(".rodata", entries(n, (k) => `.long case${k}-table`))}`,
  "relative entries in .text": (n) => `${relative}\n${entries(n, (k) => `.long case${k}-table`)}`,
  "absolute entries in .rodata": (n) => `${absolute}\n${inSection(".rodata", entries(n, (k) => `.quad case${k}`))}`,
  "absolute entries in .text": (n) => `${absolute}\n${entries(n, (k) => `.quad case${k}`)}`,
  "a row of branches": (n) =>
    `${addressOf("table")}\ns_lshl2_add_u32 s10, s8, s10\ns_addc_u32 s11, s11, 0\ns_setpc_b64 s[10:11]
    ${entries(n, (k) => `s_branch case${k}`)}`,
};
const cases = (n) => `${times(n, (k) => `case${k}:\n${mix(k + 1)}\ns_branch done`).join("\n")}\ndone:`;
const unproved = [expect.stringMatching(/cannot be proved/)];

describeWith(["llvm-mc-22"], "jump tables", () => {
  const rows = Object.keys(dispatches).flatMap((table) => Object.keys(bounds).map((bound) => [table, bound]));
  test.each(rows.map((row, k) => [...row, ...settings[(k + (k >> 3)) % 4]]))(
    "%s, bounded by %s: %s",
    (table, bound, _, options) => {
      const [limit, caseOf] = bounds[bound], words = bound === "nothing" ? [3, 0, 2, 1] : [3, 0, 2, 1, 6, 4, 1000];
      expect(forEachWord(`${limit}\n${dispatches[table](4)}\n${cases(4)}`, words, options))
        .toEqual([mixed(words.map((word) => caseOf(word) + 1)), bound === "nothing" ? unproved : []]);
    },
  );

  const inData = dispatches["relative entries in .rodata"];
  test("a long table with no bound is read to its end", () => {
    expect(forEachWord(`${inData(1100)}\n${cases(1100)}`, [1099, 0, 600], {})).toEqual([
      mixed([1100, 1, 601]),
      unproved,
    ]);
  });

  test("a table may be shorter than its mask", () => {
    expect(forEachWord(`s_and_b32 s8, s8, 255\n${inData(3)}\n${cases(3)}`, [2, 256], {})).toEqual([
      mixed([3, 1]),
      unproved,
    ]);
  });

  test("a target that was not found is a trap", () => {
    const body = `${dispatches["a row of branches"](2)}\n${cases(2)}`;
    expect(() => forEachWord(body, [5], {})).toThrow(/trap/);
  });

  test("a table that is jumped through with the link register is no return", () => {
    const after = fn(
      "f",
      `s_mov_b64 s[32:33], s[30:31]\n${
        inData(3).replace("s_setpc_b64 s[10:11]", "s_mov_b64 s[30:31], s[10:11]\ns_setpc_b64 s[30:31]")
      }
      ${cases(3)}\ns_setpc_b64 s[32:33]`,
    );
    expect(forEachWord("s_call_b64 s[30:31], f", [2, 0], { after })).toEqual([mixed([3, 1]), unproved]);
  });

  test("a hundred tables in a row are all found", () => {
    const one = `s_and_b32 s8, s9, 1\n${dispatches["relative entries in .text"](2)}\n${cases(2)}`;
    const body = `s_mov_b32 s9, s8\n${times(100, (k) => one.replace(/table|case|done/g, `t${k}$&`)).join("\n")}`;
    expect(forEachWord(body, [1, 0], {})).toEqual([mixed([...times(100, () => 2), ...times(100, () => 1)]), []]);
  });
});

/** Sums 1 to s8 by recursion, with the link on a stack in scratch memory. `tail` ends it. */
const recursive = (tail) =>
  fn(
    "f",
    `s_cmp_eq_u32 s8, 0\ns_cbranch_scc1 out\n${mix("s8")}\ns_sub_u32 s8, s8, 1
    v_writelane_b32 v5, s30, 0\nv_writelane_b32 v5, s31, 1\nscratch_store_dword off, v5, s32\ns_add_u32 s32, s32, 4
    ${addressOf("f")}\ns_swappc_b64 s[30:31], s[10:11]
    s_sub_u32 s32, s32, 4\nscratch_load_dword v5, off, s32\nv_readlane_b32 s30, v5, 0\nv_readlane_b32 s31, v5, 1
    out:\n${tail}`,
  );

describeWith(["llvm-mc-22"], "calls", () => {
  describe.each(settings)("%s", (_, options) => {
    const run = (body, words, after) => forEachWord(body, words, { ...options, after, privateBytes: 64 });
    const nesting = fn("g", `s_mov_b64 s[34:35], s[30:31]\ns_call_b64 s[30:31], h\n${mix(2)}\ns_setpc_b64 s[34:35]`) +
      leaf("h", 3);

    test("direct, nested, through the GOT, and as a tail", () => {
      const after = nesting + fn("t", `${mix(4)}\n${fromGot("g")}\ns_setpc_b64 s[10:11]`);
      const body = `s_call_b64 s[30:31], h\n${addressOf("g", 30)}\ns_swappc_b64 s[30:31], s[30:31]
        ${fromGot("t")}\ns_swappc_b64 s[30:31], s[10:11]`;
      expect(run(body, [0, 0], after)).toEqual([mixed([3, 3, 2, 4, 3, 2, 3, 3, 2, 4, 3, 2]), []]);
    });

    test("recursive", () => {
      expect(run("s_mov_b32 s32, 0\ns_call_b64 s[30:31], f", [2, 0, 1], recursive(`${mix(9)}\ns_setpc_b64 s[30:31]`)))
        .toEqual([mixed([2, 1, 9, 9, 9, 9, 1, 9, 9]), []]);
    });

    test("recursive, with a tail call of a function that is also called and calls on", () => {
      const body = "s_mov_b32 s32, 0\ns_call_b64 s[30:31], f\ns_call_b64 s[30:31], g";
      // `g` returns through a copy of a link that came from the stack.
      expect(run(body, [1], recursive("s_branch g") + nesting)).toEqual([mixed([1, 3, 2, 3, 2, 3, 2]), unproved]);
    });

    test("through a pointer that is chosen, or passed", () => {
      const after = leaf("a", 1) + leaf("b", 2) + fn("apply", "s_swappc_b64 s[30:31], s[10:11]\ns_setpc_b64 s[34:35]");
      const body = `${addressOf("a")}\n${
        addressOf("b", 12)
      }\ns_cmp_eq_u32 s8, 0\ns_cselect_b64 s[10:11], s[10:11], s[12:13]
        s_call_b64 s[34:35], apply\ns_mov_b64 s[10:11], s[12:13]\ns_call_b64 s[34:35], apply`;
      expect(run(body, [0, 1], after)).toEqual([mixed([1, 2, 2, 2]), []]);
    });

    test.each([".data", ".data.rel.ro"])("through a table of pointers, with a hole, in %s", (section) => {
      const after = leaf("a", 1) + leaf("b", 2) + inSection(section, "table:\n.quad a, 0, b");
      const body = absolute.replace("s_setpc_b64", "s_swappc_b64 s[30:31],");
      expect(run(body, [2, 0], after)).toEqual([mixed([2, 1]), unproved]);
    });
  });

  test("a hundred calls in a row, each known only once it is lifted", () => {
    const call = `${addressOf("h")}\ns_or_b64 s[12:13], s[10:11], 0\ns_swappc_b64 s[30:31], s[12:13]\n`;
    expect(forEachWord(call.repeat(100), [0], { after: leaf("h", 3) })).toEqual([mixed(times(100, () => 3)), []]);
  });

  test("calls that would make 2^24 copies share their functions", () => {
    const level = (k) =>
      fn(
        `f${k}`,
        `s_cmp_eq_u32 s8, ${k}\ns_cbranch_scc1 out${k}\n${
          `s_call_b64 s[${44 + 2 * k}:${45 + 2 * k}], f${k + 1}\n`.repeat(2)
        }
        out${k}:\n${mix(k + 1)}\ns_setpc_b64 s[${42 + 2 * k}:${43 + 2 * k}]`,
      );
    const after = times(24, level).join("") + fn("f24", "s_setpc_b64 s[90:91]");
    expect(forEachWord("s_call_b64 s[42:43], f0", [2], { after })).toEqual([mixed([3, 3, 2, 3, 3, 2, 1]), []]);
  });

  test("a call may be for the address of the data after it", () => {
    const body = "s_call_b64 s[10:11], over\n.long 77\nover:\ns_load_dword s8, s[10:11], 0\nv_mov_b32 v1, s8";
    expect(runLanes(body, { threads: 1, outputs: [1] })).toEqual([[77]]);
  });

  test("data is reached by relocations, the GOT and pointers", () => {
    const body = `${fromGot("pointer")}\ns_load_dwordx2 s[10:11], s[10:11], 0\ns_load_dword s9, s[10:11], 0\n${
      mix("s9")
    }
      ${addressOf("zeros")}\ns_load_dword s9, s[10:11], 4\n${mix("s9")}`;
    const after = ".data\npointer:\n.quad word+4\n.quad absent\n.rodata\nword:\n.long 6, 7\n.bss\nzeros:\n.zero 8";
    expect(forEachWord(body, [0], { after })).toEqual([mixed([7, 0]), [
      expect.stringMatching(/`absent` is undefined/),
    ]]);
  });

  test.each([addressOf, fromGot])("an undefined function is named", (take) => {
    const [problem] = problemsOf(`s_nop 0\n${take("absent")}\ns_swappc_b64 s[30:31], s[10:11]`);
    expect(problem).toMatchObject({
      message: expect.stringMatching(/`absent` is undefined/),
      place: { where: expect.stringMatching(/^\+0x[48]$/) },
    });
  });
});

describeWith(["llvm-mc-22"], "branches", () => {
  test.each(settings)("reach far, by the offset or by an address, and may go nowhere: %s", (_, options) => {
    const body = `s_branch 0x2000\n.fill 0x2000, 4, -1\n${mix(1)}\ns_cbranch_scc1 0\ns_cbranch_execz 0
      ${addressOf("far")}\ns_setpc_b64 s[10:11]\nback:\n${mix(3)}`;
    const after = `.fill 0x10000, 4, -1\nfar:\n${mix(2)}\n${addressOf("back")}\ns_setpc_b64 s[10:11]`;
    expect(forEachWord(body, [0], { ...options, after })).toEqual([mixed([1, 2, 3]), []]);
  });

  test.each(settings)("may enter a loop at either of two places: %s", (_, options) => {
    const body = `s_mov_b32 s9, 1\ns_cmp_eq_u32 s8, 1\ns_cbranch_scc1 b\na:\ns_add_u32 s9, s9, 3
      b:\ns_mul_i32 s9, s9, 2\ns_cmp_lt_u32 s9, 20\ns_cbranch_scc1 a\n${mix("s9")}`;
    expect(forEachWord(body, [0, 1], options)).toEqual([mixed([22, 26]), []]);
  });

  test.each([
    ["s_cbranch_scc1 0x1000", "", /outside the code/],
    ["s_branch -0x4000", "", /goes on to -0x[0-9a-f]+, which is outside the code/],
    ["s_branch last", "last:\ns_nop 0", /outside the code/],
    ["s_branch last", "last:\n.long 0xbe8003ff", /ends in the middle/],
    ["s_load_dwordx2 s[8:9], s[4:5], 0\ns_setpc_b64 s[8:9]", "", /cannot tell where/],
    ["s_swappc_b64 s[30:31], s[8:9]", "", /cannot tell where/],
  ])("%j then %j is refused", (body, after, message) => {
    expect(problemsOf(body, { after }).map((problem) => problem.message)).toEqual([expect.stringMatching(message)]);
  });

  test("all that is not understood is listed at once, with its address, words and text", () => {
    const body =
      "s_memtime s[8:9]\ns_call_b64 s[30:31], f\ns_call_b64 s[30:31], f\n.long 0xbe80ff00\ns_endpgm\n.long -1";
    expect(problemsOf(body, { after: fn("f", "s_sethalt 1\ns_setpc_b64 s[30:31]") })).toMatchObject([
      { message: /s_memtime.*at 0x1000: F4900200 00000000/, place: { where: "+0x0", text: "s_memtime s[8:9]" } },
      { message: /unknown opcode.*at 0x1010: BE80FF00/, place: { where: "+0x10", text: /0xbe80ff00/ } },
      { message: /s_sethalt.*BF8D0001/, place: { text: "s_sethalt 1" } },
    ].map(({ message, place }) => ({
      message: expect.stringMatching(message),
      place: { ...place, text: place.text instanceof RegExp ? expect.stringMatching(place.text) : place.text },
    })));
  });
});
