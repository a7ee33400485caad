/** Every load, store and atomic, in every space that it can reach. Each lane has a cell of 32 bytes to itself. */
import { describe, expect, test } from "vitest";
import { Aperture } from "../../../../ir/memory.ts";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { runLanes } from "../assemble.ts";
import { everySetting, opcodesOf, times } from "../settings.ts";
import { bytesOf, describeAccess, perform, wordsOf } from "./models.ts";

const cellBytes = 32, active = (thread) => thread % 8 !== 5;
const vgprs = (first, dwords) => dwords === 1 ? `v${first}` : `v[${first}:${first + dwords - 1}]`;

/** By space, how to write and read 16 bytes of the cell, whose offset is in v30. */
const spaces = {
  global: [
    (v, at) => `global_store_dwordx4 v30, ${v}, s[102:103] offset:${at}`,
    (v, at) => `global_load_dwordx4 ${v}, v30, s[102:103] offset:${at}`,
  ],
  shared: [(v, at) => `ds_write_b128 v30, ${v} offset:${at}`, (v, at) => `ds_read_b128 ${v}, v30 offset:${at}`],
  swizzled: [
    (v, at) => `buffer_store_dwordx4 ${v}, off, s[0:3], s7 offset:${32 + at}`,
    (v, at) => `buffer_load_dwordx4 ${v}, off, s[0:3], s7 offset:${32 + at}`,
  ],
  private: [
    (v, at) => `scratch_store_dwordx4 off, ${v}, off offset:${32 + at}`,
    (v, at) => `scratch_load_dwordx4 ${v}, off, off offset:${32 + at}`,
  ],
};

const pointer =
  "v_add_co_u32 v32, vcc_lo, s102, v30\nv_mov_b32 v33, s103\nv_add_co_ci_u32 v33, vcc_lo, v33, v31, vcc_lo";
const aperture = (name, low) => `APERTURE_${name}\nv_mov_b32 v32, ${low}\nv_mov_b32 v33, s9`;
const descriptor = `s_mov_b64 s[8:9], s[102:103]\ns_mov_b32 s10, ${40 * cellBytes}\ns_mov_b32 s11, 0x31016fac`;
/** The base is the buffer less 2 ** 32, and with no records any checked access would be dropped. */
const farBase = "s_mov_b32 s8, s102\ns_sub_u32 s9, s103, 1\ns_mov_b64 s[10:11], 0\nv_mov_b32 v31, 1";

/** Title, format, space, what sets the address up, the operands before and after the data, and the offset of the cell. */
const routes = [
  ["ds", "ds", "shared", "v_subrev_nc_u32 v32, 0x100, v30", "v32", "", 0x100],
  ["global, by a scalar base", "global", "global", "v_add_nc_u32 v32, 64, v30", "v32", ", s[102:103]", -64],
  ["global, by a vector address", "global", "global", pointer, "v[32:33]", ", off", 0],
  ["flat, to global memory", "flat", "global", pointer, "v[32:33]", "", 0],
  ["flat, to shared memory", "flat", "shared", aperture("shared", "v30"), "v[32:33]", "", 0],
  ["flat, to private memory", "flat", "private", aperture("private", 8), "v[32:33]", "", 24],
  ["scratch, by a vector offset", "scratch", "private", "v_mov_b32 v32, 60", "v32", ", off", -28],
  ["scratch, by a scalar offset", "scratch", "private", "s_mov_b32 s8, 20", "off", ", s8", 12],
  ["buffer", "mubuf", "global", descriptor, "v30", ", s[8:11], 0 offen", 0],
  [
    "buffer, to scratch",
    "mubuf",
    "private",
    "s_mul_i32 s8, WAVE, 16\nv_mov_b32 v32, 4",
    "v32",
    ", s[0:3], s8 offen",
    12,
  ],
  ["buffer, by addr64", "mubuf", "global", `${farBase}\ns_mov_b32 s12, 0`, "v[30:31]", ", s[8:11], s12 addr64", 0],
  ["scratch, by both offsets", "scratch", "private", "s_mov_b32 s8, 20\nv_mov_b32 v32, 16", "v32", ", s8", -4],
];

function exists([route, format], { processor, generation: { major, flatScratch } }) {
  if (route.endsWith("addr64")) return major === 7;
  if (route === "buffer, to scratch") return flatScratch !== "architected";
  return route.endsWith("both offsets") ? flatScratch === "architected" : opcodesOf(processor, format).length > 0;
}

/** The data are in v[2:5] and the result goes to v[14:17]. A buffer instruction has the second for both. */
function spell({ name, format, dst, data, data1 }, returns, address, rest) {
  const glc = returns && data.dwords > 0 && format !== "ds" ? " glc" : "";
  if (format === "mubuf") return [`${name} ${vgprs(14, data.dwords || dst.dwords)}, ${address}${rest}`, glc];
  const operands = [
    returns && vgprs(14, dst.dwords),
    address,
    data.dwords && vgprs(2, data.dwords),
    data1.dwords && vgprs(2 + data1.dwords, data1.dwords),
  ];
  return [`${name} ${operands.filter(Boolean).join(", ")}${rest}`, glc];
}

/** Data and then a cell. No float is a NaN, and often the cell holds one of the operands. */
function randomLane(random) {
  const words = times(12, () => random.chance(0.4) ? random.below(3) : (random.word() & ~0x40000000) >>> 0);
  if (random.chance(0.5)) words.copyWithin(6, random.below(3), 4);
  return words;
}

describeWith(["llvm-mc-22"], "memory instructions", () => {
  describe.each(everySetting)("%s", (title, options) => {
    const { processor, waveSize, generation: { major, flatScratch } } = options, isBase = processor === "gfx1030";
    const threads = isBase ? 40 : 8;

    test.each(routes.filter((route) => exists(route, options)))(
      "%s",
      (route, format, space, setUp, address, rest, offset) => {
        const random = new Random(title.length + route.length + waveSize + major), wave64 = waveSize === 64;
        const [put, get] = spaces[space === "private" && flatScratch !== "architected" && !isBase ? "swizzled" : space];
        const lanes = times(threads, () => randomLane(random));
        const trials = opcodesOf(processor, format).flatMap((opcode) => {
          const access = describeAccess(opcode.meaning), returns = opcode.dst.dwords > 0;
          if (access === undefined || access.kind === "fromMemory") return [];
          if (access.kind !== "atomic") return [[opcode, access, returns, random.pick([4, 5, 6, 7, 8])]];
          // The float sums of gfx908 cannot return a result.
          if (processor === "gfx908" && /add_f(16|32)$/.test(opcode.name) && format !== "ds") {
            return [[opcode, access, false, 8]];
          }
          const optional = format !== "ds" && returns && !opcode.meaning.endsWith("csub");
          const forms = !optional ? [returns] : isBase || route === "buffer" ? [true, false] : [random.chance(0.8)];
          return forms.map((kept) => [opcode, access, kept, 8]);
        });
        const body = trials.map(([opcode, , returns, at]) => {
          // Before gfx9 a flat access has no offset.
          const [text, glc] = spell(opcode, returns, major < 9 && format === "flat" ? "v[34:35]" : address, rest);
          return [
            `${put("v[6:9]", 0)}\n${put("v[10:13]", 16)}`,
            ...times(4, (k) => `v_mov_b32 v${14 + k}, v${2 + k}`),
            "v_cmpx_ne_u32 5, v29",
            major < 9 && format === "flat"
              ? `v_add_nc_u32 v34, ${offset + at}, v32\nv_mov_b32 v35, v33\n${text}${glc}`
              : `${text} offset:${offset + at}${glc}`,
            `s_mov_b${waveSize} ${wave64 ? "exec, s[104:105]" : "exec_lo, s104"}`,
            `${get("v[18:21]", 0)}\n${get("v[22:25]", 16)}`,
            ...times(3, (k) => `global_store_dwordx4 v28, ${vgprs(14 + 4 * k, 4)}, s[102:103] offset:${16 * k}`),
            `v_add_nc_u32 v28, ${threads * 48}, v28`,
          ].join("\n");
        });
        const start = `v_lshlrev_b32 v30, 5, v0\nv_mov_b32 v31, 0\nv_and_b32 v29, 7, v0
        v_mul_u32_u24 v28, 48, v0\nv_add_nc_u32 v28, ${threads * cellBytes}, v28\n` +
          setUp.replace("WAVE", waveSize).replaceAll("vcc_lo", wave64 ? "vcc" : "vcc_lo")
            .replace(
              /APERTURE_(\w+)/,
              (_, name) => major < 9 ? `s_mov_b32 s9, ${Aperture[name]}` : `s_mov_b64 s[8:9], src_${name}_base`,
            );
        const [memory] = runLanes([start, ...body].join("\n"), {
          ...options,
          inputs: times(13, (k) => lanes.map((words) => words[k - 1] ?? 0)),
          outputs: [],
          memory: times(threads * (8 + trials.length * 12), () => 0),
          sharedBytes: threads * cellBytes,
          privateBytes: 64,
        });

        const wrong = new Map();
        trials.forEach(([{ name }, access, returns, at], index) =>
          lanes.forEach((words, thread) => {
            const data = bytesOf(words.slice(0, 4)), result = [...data], cell = bytesOf(words.slice(4));
            if (active(thread)) perform(access, cell, at, data, returns ? result : []);
            const first = threads * (8 + index * 12) + thread * 12, found = memory.slice(first, first + 12);
            const want = wordsOf([...result, ...cell]);
            if (`${found}` !== `${want}`) wrong.set(name, `${found} instead of ${want} for ${words}`);
          })
        );
        expect(wrong).toEqual(new Map());
      },
    );
  });
});
