import { describe, expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { runLanes } from "../assemble.ts";
import { everySetting, has, opcodesOf, problemsOf, times } from "../settings.ts";
import { floatSample } from "../vector/floats.ts";
import { floatLiteral, modelOf } from "./models.ts";

const isFloat = ({ meaning }) => /_f(16|32)/.test(meaning);
const edges = [0, 1, 2, 31, 32, 33, 63, 64, 0x7fff, 0x8000, 0x7fffffff, 0x80000000, 0xffff8000, 0xfffffffe, 0xffffffff];
const immediates = [0, 1, 0x7fff, 0x8000, 0xffff];
const wide = (words, at) => BigInt(words[at]) | BigInt(words[at + 1]) << 32n;

/** The words of s[8:23]: the operands a and b, the old destination, EXEC, and SCC. */
function randomCase(random, floats = false) {
  const word = () =>
    random.chance(0.5)
      ? random.pick(edges)
      : random.chance(0.3)
      ? random.below(70) << 16 | random.below(64)
      : random.word();
  const words = times(16, word);
  const sample = (width) => Number(floatSample(random, width)), halves = random.chance(0.5);
  for (const k of floats ? [0, 2, 4] : []) words[k] = halves ? sample(16) + sample(16) * 0x10000 : sample(32);
  if (random.chance(0.15)) words.copyWithin(2, 0, 2);
  if (random.chance(0.1)) words.fill(random.pick([0, 0xffffffff]), 0, 2);
  words[8] = random.below(2);
  return words;
}

/** Runs one instruction on a case, and stores the destination, EXEC and SCC at v10. */
function trial({ name, format, dst, src0, src1 }, immediate) {
  const register = (first, { dwords }) =>
    dwords === 0 ? [] : dwords === 1 ? [`s${first}`] : [`s[${first}:${first + 1}]`];
  const operands = format === "sopk"
    ? [dst.dwords > 0 ? "s30" : "s8", immediate]
    : [...register(30, dst), ...register(8, src0), ...register(10, src1)];
  if (name === "s_fmaak_f32") operands.splice(1, 3, "s8", "s10", floatLiteral);
  if (name === "s_fmamk_f32") operands.splice(1, 3, "s8", floatLiteral, "s10");
  return `s_mov_b64 s[30:31], s[12:13]\ns_mov_b64 exec, s[14:15]\ns_cmp_lg_u32 s16, 0
    ${name} ${operands.join(", ")}
    s_mov_b64 s[32:33], exec\ns_mov_b64 exec, 1
    v_mov_b32 v2, s30\nv_mov_b32 v3, s31\nv_mov_b32 v4, s32\nv_mov_b32 v5, s33\nv_mov_b32 v6, src_scc
    global_store_dwordx4 v10, v[2:5], s[102:103]\nglobal_store_dword v10, v6, s[102:103] offset:16
    v_add_nc_u32 v10, 20, v10`;
}

function expected({ meaning, generation, format, dst, src0, src1 }, immediate, words) {
  const cut = (x, { dwords }) => BigInt.asUintN(32 * dwords, x), old = wide(words, 4);
  const before = {
    a: cut(wide(words, 0), src0),
    b: format === "sopk" ? BigInt(immediate) : cut(wide(words, 2), src1),
    d: cut(old, dst),
    exec: wide(words, 6),
    scc: words[8] === 1,
    n: meaning.endsWith("64") ? 64 : 32,
    major: generation.major,
  };
  const { d, exec, scc } = { ...before, ...modelOf(meaning)(before) };
  return [old - before.d + cut(d, dst), exec, +scc];
}

/** `trials` are `[opcode, immediate, words]`, in the order in which `body` runs them. */
function check(body, trials, inputs, options) {
  const memory = [...inputs, ...times(trials.length * 5, () => 0)], wrong = new Map();
  const [after] = runLanes(`v_mov_b32 v10, ${inputs.length * 4}\n${body}`, { ...options, memory, outputs: [] });
  trials.forEach(([opcode, immediate, words], index) => {
    const at = inputs.length + index * 5, show = (values) => values.map((x) => x.toString(16)).join(" ");
    const found = show([wide(after, at), wide(after, at + 2), after[at + 4]]);
    const want = show(expected(opcode, immediate, words));
    if (found !== want) wrong.set(opcode.name, `${found} instead of ${want} for ${show(words.slice(0, 9))}`);
  });
  expect(wrong).toEqual(new Map());
}

/** Runs `body` and gives these scalar operands. */
function scalars(body, operands, options) {
  const copies = operands.map((operand, k) => `v_mov_b32 v${k + 1}, ${operand}`).join("\n");
  const rows = runLanes(`${body}\n${copies}`, { ...options, outputs: operands.map((_, k) => k + 1) });
  return rows.slice(0, operands.length).map(([first]) => first);
}

describeWith(["llvm-mc-22"], "scalar ALU", () => {
  describe.each(everySetting)("%s", (title, options) => {
    const { processor } = options, isBase = processor === "gfx1030";
    const all = opcodesOf(processor, "sop1", "sop2", "sopk", "sopc").filter(({ meaning }) => modelOf(meaning));
    const floats = all.filter(isFloat), integers = all.filter((opcode) => !isFloat(opcode));
    const kinds = [["integer", integers, isBase ? 48 : 12], ["float", floats, 96]].filter(([, some]) =>
      some.length > 0
    );

    test.each(kinds)("every %s opcode, on operands loaded at run time", (kind, modelled, count) => {
      const random = new Random(parseInt(processor.slice(3), 16) + title.length + options.waveSize);
      const cases = times(count, () => randomCase(random, kind === "float"));
      const forms = modelled.flatMap((opcode) =>
        opcode.format === "sopk" ? immediates.map((immediate) => [opcode, immediate]) : [[opcode, 0]]
      );
      const body = `s_mov_b32 s40, 0\nagain:\ns_load_dwordx16 s[8:23], s[102:103], s40
        ${forms.map(([opcode, immediate]) => trial(opcode, immediate)).join("\n")}
        s_addk_i32 s40, 64\ns_cmpk_lt_u32 s40, ${cases.length * 64}\ns_cbranch_scc1 again`;
      check(body, cases.flatMap((words) => forms.map((form) => [...form, words])), cases.flat(), options);
    });

    test.runIf(isBase || floats.length > 0)("every opcode, on constants", () => {
      const random = new Random(title.length - options.waveSize);
      const trials = all.filter((opcode) => isBase || isFloat(opcode) || opcode.meaning.endsWith("u64")).flatMap((
        opcode,
      ) => times(3, () => [opcode, random.pick(immediates), randomCase(random, isFloat(opcode))]));
      const body = trials.map(([opcode, immediate, words]) =>
        times(9, (k) => `s_mov_b32 s${8 + k}, ${words[k]}\n`).join("") + trial(opcode, immediate)
      );
      check(body.join("\n"), trials, [], options);
    });

    test.each([
      ["constant", (k, value) => `s_mov_b32 s${k}, ${value}`],
      ["loaded", (k) => `s_load_dword s${k}, s[102:103], ${(k - 8) * 4}`],
    ])("with no lane active, overflow is signed and shift counts wrap: %s", (_, set) => {
      const memory = [0x7fffffff, 0xffffffff, 0x80000000, 33];
      const body = `${memory.map((value, k) => set(8 + k, value)).join("\n")}\ns_mov_b64 exec, 0
        s_add_i32 s20, s8, 1\ns_cselect_b32 s21, 1, 0\ns_add_i32 s22, s9, 1\ns_cselect_b32 s23, 1, 0
        s_addk_i32 s8, 1\ns_cselect_b32 s24, 1, 0\ns_lshr_b32 s25, s10, s11\ns_cselect_b32 s26, 1, 0\ns_mov_b64 exec, 1`;
      expect(scalars(body, times(7, (k) => `s${20 + k}`), { ...options, memory }))
        .toEqual([0x80000000, 1, 0, 0, 1, 0x40000000, 1]);
    });

    test("a constant widens by the type of its operand", () => {
      const body = `s_mov_b64 s[8:9], 0x80000000\ns_ashr_i64 s[10:11], lit(0x80000000), 4
        s_mov_b64 s[12:13], -2\ns_mov_b64 s[14:15], 1.0\ns_or_b64 s[16:17], 1.0, 0\ns_mov_b32 s18, 1.0`;
      expect(scalars(body, times(11, (k) => `s${8 + k}`), options))
        .toEqual([
          0x80000000,
          0,
          0xf8000000,
          0xffffffff,
          0xfffffffe,
          0xffffffff,
          0,
          0x3ff00000,
          0,
          0x3ff00000,
          0x3f800000,
        ]);
    });

    test.runIf(options.generation.major >= 10)("null drops what is written, but SCC is set", () => {
      const body = `s_mov_b64 s[8:9], 6\ns_mov_b32 m0, 9\ns_and_b64 null, s[8:9], 2\ns_cselect_b32 s10, 1, 0
        s_mov_b64 null, 0\ns_or_b64 s[12:13], null, null`;
      expect(scalars(body, ["s10", "s12", "s13", "m0", "exec_lo"], options)).toEqual([1, 0, 0, 9, 0xffffffff]);
    });

    test.each(["s_mov_b32 s40, 2", "s_load_dword s40, s[102:103], 0"])("relative moves after %s", (set) => {
      const hasBoth = has(options, "s_movrelsd_2_b32");
      const body = `${times(20, (k) => `s_mov_b32 s${8 + k}, ${100 + k}`).join("\n")}\n${set}\ns_mov_b32 m0, s40
        s_movrels_b32 s30, s9\ns_movrels_b64 s[32:33], s[12:13]\ns_movreld_b32 s16, 7\ns_movreld_b64 s[20:21], -3
        s_or_b32 m0, s40, 0x30000\n${hasBoth ? "s_movrelsd_2_b32 s24, s8" : ""}`;
      expect(scalars(body, [30, 32, 33, 16, 18, 20, 22, 23, 26, 27].map((k) => `s${k}`), { ...options, memory: [2] }))
        .toEqual([103, 106, 107, 108, 7, 112, 0xfffffffd, 0xffffffff, 118, hasBoth ? 102 : 119]);
    });

    test("the register of a carry is not taken for modifiers", () => {
      const body = `v_add_co_u32 v3, ${options.waveSize === 32 ? "s2" : "s[2:3]"}, v1, v2\nv_mov_b32 v4, s2`;
      expect(runLanes(body, { ...options, inputs: [[1], [0x80000000]], outputs: [3, 4] })).toEqual([[0x80000001], [0]]);
    });

    test.runIf(isBase)("a compare outlives a carry, and a carry its unused sum", () => {
      const body = `s_load_dword s8, s[102:103], 0\nv_cmp_gt_u32 ${options.waveSize === 32 ? "s10" : "s[10:11]"}, 5, v0
        s_cmp_eq_u32 s8, 7\nv_add_co_u32 v9, ${options.waveSize === 32 ? "s12" : "s[12:13]"}, -3, v0
        s_cbranch_scc0 over\ns_mov_b32 s8, 8\nover:\ns_cselect_b32 s9, 11, 22\ns_add_u32 s20, s8, -1`;
      expect(scalars(body, ["s8", "s9", "s10", "s12", "src_scc"], { ...options, memory: [7] }))
        .toEqual([8, 11, 31, 0xfffffff8, 1]);
    });
  });

  test("a relative move that leaves the numbered registers is refused", () => {
    const problems = problemsOf("s_mov_b32 m0, 100\ns_movrels_b32 s0, s8\ns_mov_b32 m0, s6\ns_movreld_b32 vcc_lo, s8");
    expect(problems.map(({ place }) => place.text)).toEqual(["s_movrels_b32 s0, s8", "s_movreld_b32 vcc_lo, s8"]);
  });
});
