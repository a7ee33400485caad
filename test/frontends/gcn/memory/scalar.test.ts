/** Every scalar load, store and atomic, each on a cell of 96 bytes to itself. */
import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { runLanes } from "../assemble.ts";
import { everySetting, opcodesOf, times } from "../settings.ts";
import { bytesOf, describeAccess, perform, wordsOf } from "./models.ts";

const cellWords = 24, sgprs = (count) => count === 1 ? "s32" : `s[32:${31 + count}]`;

describeWith(["llvm-mc-22"], "scalar memory instructions", () => {
  test.each(everySetting)("run once, with no lane active: %s", (title, options) => {
    const random = new Random(title.length + options.generation.major), memory = [], want = [];
    const word = () => random.chance(0.4) ? random.below(3) : random.word() >>> 0;
    const trials = opcodesOf(options.processor, "smem").flatMap((opcode) => {
      const access = describeAccess(opcode.meaning), isAtomic = access?.kind === "atomic";
      // A buffer with no records leaves memory as it is, and gives zero.
      const variants = [[isAtomic, false], ...isAtomic ? [[false, false]] : []];
      if (opcode.meaning.startsWith("s_buffer")) variants.push([isAtomic, true]);
      return access === undefined ? [] : variants.map(([glc, outside]) => ({ opcode, access, glc, outside }));
    });
    const body = trials.map(({ opcode: { name, meaning, dst, data }, access, glc, outside }, index) => {
      const words = times(cellWords, word), registers = times(4, word), start = index * cellWords * 4;
      const at = access.bytes < 4 ? 8 + access.bytes : 8, size = Math.ceil(access.bytes / 4);
      if (random.chance(0.5)) words.splice(2, size, ...times(size, (k) => registers[size + k] ?? 0));
      const cell = bytesOf(words), result = bytesOf([...registers, ...times(12, () => 0)]);
      const returns = glc || access.kind === "load", shown = Math.max(size, 4);
      if (!outside) perform(access, cell, at, bytesOf(registers), returns ? result : []);
      else if (returns) result.fill(0, 0, size * 4);
      memory.push(...words);
      want.push({ name, cell: wordsOf(cell), registers: wordsOf(result).slice(0, shown) });
      const [base, offset] = meaning.startsWith("s_scratch") ? [start + at - 128, 2] : [start, at];
      return `${registers.map((value, k) => `s_mov_b32 s${32 + k}, ${value}\n`).join("")}
        s_add_u32 s8, s102, ${base}\ns_addc_u32 s9, s103, ${base >> 31}\ns_mov_b32 s10, ${outside ? 0 : 96}
        s_mov_b32 s12, ${offset}\ns_mov_b64 exec, 0
        ${name} ${sgprs(data.dwords || dst.dwords)}, s[8:${meaning.startsWith("s_buffer") ? 11 : 9}], s12 ${
        glc ? "glc" : ""
      }
        s_mov_b64 exec, 0x80\n${
        times(shown, (k) => `v_mov_b32 v1, s${32 + k}\nglobal_store_dword v2, v1, s[102:103] offset:${4 * k}\n`).join(
          "",
        )
      }v_add_nc_u32 v2, 64, v2`;
    });
    const end = memory.length, code = [`v_mov_b32 v2, ${end * 4}`, ...body].join("\n");
    const [after] = runLanes(code, {
      ...options,
      memory: [...memory, ...times(trials.length * 16, () => 0)],
      outputs: [],
    });
    expect(want.map(({ name, registers }, k) => ({
      name,
      cell: after.slice(k * cellWords, (k + 1) * cellWords),
      registers: after.slice(end + 16 * k, end + 16 * k + registers.length),
    }))).toEqual(want);
  });
});
