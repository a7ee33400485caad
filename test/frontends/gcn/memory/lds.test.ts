import { describe, expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { runLanes } from "../assemble.ts";
import { everySetting, has, opcodesOf, times } from "../settings.ts";
import { bytesOf, describeAccess, perform, wordsOf } from "./models.ts";

/** The lane that `lane` reads under a `ds_swizzle_b32` pattern. */
function swizzled(lane, pattern, major) {
  const mask = pattern & 31, field = pattern >> 5 & 31, half = lane & 32;
  if (pattern >= 0xe000 && major >= 9) {
    const reversed = parseInt([...(lane & 31).toString(2).padStart(5, "0")].reverse().join(""), 2);
    return reversed >> mask.toString(2).replaceAll("0", "").length | lane & mask | half;
  }
  if (pattern >= 0xc000 && major >= 9) {
    return (lane & mask | lane + (pattern & 0x400 ? -field : field) & ~mask) & 31 | half;
  }
  if (pattern >= 0x8000) return lane - lane % 4 + (pattern >> lane % 4 * 2 & 3);
  return (lane & mask | field) ^ pattern >> 10 | half;
}

describeWith(["llvm-mc-22"], "DS instructions", () => {
  describe.each(everySetting)("%s", (_, options) => {
    const { waveSize, processor, generation: { major } } = options;
    const lanes = (make) => times(waveSize, make), random = new Random(waveSize);
    const active = lanes(() => +random.chance(0.8));

    /** Runs `body` in one thread, on 2 KiB in which each dword holds its own address. */
    function onAddresses(body, outputs, memory?) {
      const fill = `s_mov_b32 s8, 0\nfill:\nv_mov_b32 v1, s8\nds_write_b32 v1, v1\ns_addk_i32 s8, 4
        s_cmpk_lt_u32 s8, 2048\ns_cbranch_scc1 fill\nv_mov_b32 v1, 16`;
      return runLanes(`${fill}\n${body}`, { ...options, threads: 1, sharedBytes: 2048, outputs, memory }).flat();
    }

    test("G11: offsets have 16 bits, and paired ones count elements", () => {
      const body =
        `ds_read_b32 v2, v1 offset:0x104\nds_read_b32 v3, v1 offset:2032\nds_read2_b64 v[4:7], v1 offset0:1 offset1:2
        ds_read2_b32 v[8:9], v1 offset0:255 offset1:3\nds_read2st64_b32 v[10:11], v1 offset0:1 offset1:7
        ds_read2st64_b64 v[12:15], v1 offset0:3`;
      expect(onAddresses(body, times(14, (k) => 2 + k)))
        .toEqual([276, 0, 24, 28, 32, 36, 1036, 28, 272, 1808, 1552, 1556, 16, 20]);
    });

    test.each(["s_mov_b32 m0, 28", "s_load_dword s9, s[102:103], 0\ns_mov_b32 m0, s9"])(
      "before gfx9, M0 is the size of shared memory: %j",
      (set) => {
        const body = `${set}\nds_read2_b32 v[2:3], v1 offset0:2 offset1:3\nds_write_b32 v1, v1 offset:16
          ds_add_rtn_u32 v4, v1, v1 offset:20\ns_mov_b32 m0, 0x10000\nds_read_b64 v[6:7], v1 offset:16`;
        expect(onAddresses(body, [2, 3, 4, 6, 7], [28]).slice(0, 5))
          .toEqual(major < 9 ? [24, 0, 0, 32, 36] : [24, 28, 36, 16, 52]);
      },
    );

    const fromMemory = opcodesOf(processor, "ds").filter(({ meaning }) => meaning.includes("_src2_"));
    test.runIf(fromMemory.length > 0)("src2 forms take their operand from either side, by offset or address", () => {
      // The target is at 64, and the operand two dwords above or below it.
      const ways = [[64, 2, 72], [64, 0x7ffe, 56], [64 | 2 << 17, 0x8000, 72], [64 | -2 << 17, 0x8000, 56]], want = [];
      const body = fromMemory.flatMap(({ name, meaning }, k) =>
        times(2, (turn) => {
          const [address, offset, source] = ways[(k + 2 * turn) % 4];
          const words = times(4, () => (random.chance(0.3) ? random.below(3) : random.word() & ~0x40000000) >>> 0);
          const cell = bytesOf(words.slice(0, 2)), first = 10 + want.length;
          perform({ ...describeAccess(meaning), kind: "atomic" }, cell, 0, bytesOf(words.slice(2)), []);
          want.push(...wordsOf(cell));
          return `${words.map((word, at) => `v_mov_b32 v${2 + at}, ${word}\n`).join("")}v_mov_b32 v1, ${address}
            ds_write_b64 v0, v[2:3] offset:64\nds_write_b64 v0, v[4:5] offset:${source}
            ${name} v1 offset:${offset}\nds_read_b64 v[${first}:${first + 1}], v0 offset:64`;
        })
      );
      expect(
        runLanes(body.join("\n"), { ...options, threads: 1, sharedBytes: 128, outputs: want.map((_, k) => 10 + k) })
          .flat(),
      )
        .toEqual(want);
    });

    test.runIf(major < 9 || /^gfx(90[08]|10|11|12)/.test(processor))(
      "a direct read gives the value that M0 names",
      () => {
        const name = opcodesOf(processor, "ldsdir").find(({ meaning }) => meaning === "lds_direct_load")?.name;
        const reads = [0, 1, 2, 4, 5].map((type, k) =>
          `s_mov_b32 m0, ${type << 16 | 8}\nv_mov_b32 v${10 + k}, 7\ns_mov_b64 s[8:9], exec\ns_mov_b64 exec, 0x20
        ${name ? `${name} v${10 + k}` : `v_mov_b32 v${10 + k}, lds_direct`}\ns_mov_b64 exec, s[8:9]`
        );
        const body = `v_mov_b32 v1, 8\nv_mov_b32 v2, 0x12348586\nds_write_b32 v1, v2\n${reads.join("\n")}`;
        const written = (lane) => name ? lane >> 2 === 1 : lane === 5;
        expect(runLanes(body, { ...options, sharedBytes: 16, outputs: [10, 11, 12, 13, 14] })).toEqual(
          [0x86, 0x8586, 0x12348586, 0xffffff86, 0xffff8586].map((value) => lanes((lane) => written(lane) ? value : 7)),
        );
      },
    );

    test("paired writes and exchanges", () => {
      const forms = ["write2", "write2st64", "wrxchg2_rtn", "wrxchg2st64_rtn"]
        .flatMap((name) => [1, 2].flatMap((dwords) => [3, 1].map((second) => [name, dwords, second])));
      const want = [],
        body = forms.map(([name, dwords, second], k) => {
          const step = dwords * (name.includes("st64") ? 256 : 4), exchanges = name.includes("rtn"), base = 32 * k;
          const places = [1, second].flatMap((element) => times(dwords, (word) => base + element * step + 4 * word));
          const [a, b] = dwords === 1 ? [[1], [3]] : [[1, 2], [3, 4]], same = exchanges ? b : a;
          want.push(...exchanges ? places : [], ...second === 1 ? [...same, ...same] : [...a, ...b]);
          const first = 10 + want.length - places.length, results = `v[${first - places.length}:${first - 1}], `;
          return `${places.map((at) => `v_mov_b32 v1, ${at}\nds_write_b32 v1, v1\n`).join("")}v_mov_b32 v1, ${base}
          ds_${name}_b${32 * dwords} ${exchanges ? results : ""}v1, ${
            dwords === 1 ? "v2, v4" : "v[2:3], v[4:5]"
          } offset0:1 offset1:${second}
          ${places.map((at, word) => `ds_read_b32 v${first + word}, v0 offset:${at}\n`).join("")}`;
        });
      const data = times(4, (k) => `v_mov_b32 v${2 + k}, ${1 + k}\n`).join("");
      expect(onAddresses(data + body.join("\n"), want.map((_, k) => 10 + k))).toEqual(want);
    });

    test("a conditional exchange goes by each word's top bit", () => {
      const body = `v_mov_b32 v2, 5\nv_mov_b32 v3, 0x80000006\nds_condxchg32_rtn_b64 v[4:5], v1, v[2:3] offset:12
        ds_read_b64 v[6:7], v1 offset:8`;
      expect(onAddresses(body, [4, 5, 6, 7])).toEqual([24, 28, 24, 6]);
    });

    test.runIf(major >= 9)("addtid forms go by lane, from M0", () => {
      const body = `s_mov_b32 m0, 0x70010\nds_write_addtid_b32 v0 offset:8\nds_read_b32 v1, v255 offset:24
        ds_read_addtid_b32 v2 offset:12`;
      expect(runLanes(body, { ...options, sharedBytes: 512, outputs: [1, 2] }).map((row) => row.slice(0, -1)))
        .toEqual([times(waveSize - 1, (lane) => lane), times(waveSize - 1, (lane) => lane + 1)]);
    });

    test.runIf(has(options, "global_load_dword_addtid"))("global addtid forms go by lane", () => {
      const body =
        "global_load_dword_addtid v5, s[102:103] offset:4\nglobal_store_dword_addtid v0, s[102:103] offset:8";
      const memory = times(waveSize + 2, (k) => 0x101 * (k + 1));
      expect(runLanes(body, { ...options, memory, outputs: [5] }))
        .toEqual([lanes((lane) => memory[lane + 1]), [0x101, 0x202, ...lanes((lane) => lane)]]);
    });

    test.runIf(major < 11)("loads to LDS go by lane, from M0 and the offset", () => {
      const memory = times(waveSize + 1, (k) => 0x8181 + 0x10101 * k), bytes = bytesOf(memory), want = [];
      const sizes = ["ubyte", "sbyte", "ushort", "sshort", "dword"];
      const spell = (space, size, operands) =>
        processor === "gfx942" ? `${space}_load_lds_${size} ${operands}` : `${space}_load_${size} ${operands} lds`;
      const loads = sizes.flatMap((size) => [
        [size, `buffer_load_${size} v255, s[8:11], 0 offen offset:4 lds`],
        ...major < 9 ? [] : [
          [size, spell("global", size, "v255, s[102:103] offset:4")],
          [size, spell("scratch", size, "v3, off offset:4")],
        ],
      ]);
      const body = loads.map(([size, load], k) => {
        want.push(lanes((lane) => {
          const result = [];
          perform(describeAccess(`global_load_${size}`), bytes, 4 + 4 * lane, [], result);
          return wordsOf(result)[0];
        }));
        return `ds_write_b32 v255, v0 offset:20\ns_mov_b32 m0, 0x10010\n${load}\nds_read_b32 v${
          10 + k
        }, v255 offset:20`;
      });
      const start = `s_mov_b64 s[8:9], s[102:103]\ns_mov_b32 s10, 512\ns_mov_b32 s11, 0x31016fac\nv_mov_b32 v3, 0
        global_load_dword v2, v255, s[102:103] offset:4\n${
        major < 9 ? "" : "scratch_store_dword v3, v2, off offset:4"
      }`;
      const outputs = loads.map((_, k) => 10 + k);
      expect(runLanes([start, ...body].join("\n"), { ...options, memory, sharedBytes: 512, privateBytes: 8, outputs }))
        .toEqual([...want, memory]);
    });

    test("append and consume count the active lanes", () => {
      const body = `v_mov_b32 v2, 100\nv_mov_b32 v3, 0\nv_mov_b32 v4, 0\nds_write_b32 v3, v2 offset:12\ns_mov_b32 m0, 8
        v_cmpx_lt_u32 4, v0\nds_append v2 offset:4\nv_cmpx_gt_u32 8, v0\nds_consume v3 offset:4\ns_mov_b32 m0, -1\nds_read_b32 v4, v4 offset:12`;
      const inFew = (value) => lanes((lane) => lane > 4 && lane < 8 ? value : 0);
      expect(runLanes(body, { ...options, sharedBytes: 16, outputs: [2, 3, 4] }))
        .toEqual([lanes(() => 100), inFew(95 + waveSize), inFew(92 + waveSize)]);
    });

    test("swizzles", () => {
      const patterns = [
        0x801b,
        0x7c1f,
        0xc020,
        0xc420,
        0xe000,
        ...times(processor === "gfx1030" ? 100 : 12, () => random.below(0x10000)),
      ];
      const body = patterns.map((_, k) => `v_mov_b32 v${10 + k}, 7`).join("\n") +
        "\nv_add_nc_u32 v2, 100, v0\nds_swizzle_b32 v3, v2 offset:0x801b\nv_cmpx_ne_u32 0, v1\n" +
        patterns.map((pattern, k) => `ds_swizzle_b32 v${10 + k}, v2 offset:${pattern}`).join("\n");
      const [reversed, ...rows] = runLanes(body, {
        ...options,
        inputs: [active],
        outputs: [3, ...patterns.map((_, k) => 10 + k)],
      });
      const value = (lane) => active[lane] ? 100 + lane : 0;
      expect(reversed.slice(4, 8)).toEqual([107, 106, 105, 104]);
      expect(rows).toEqual(
        patterns.map((pattern) => lanes((lane) => active[lane] ? value(swizzled(lane, pattern, major)) : 7)),
      );
    });

    test.runIf(major > 7)("permutes stay within 32 lanes on gfx10 and gfx11, and the highest sender wins", () => {
      const width = major === 10 || major === 11 ? 32 : waveSize, addresses = lanes(() => random.word());
      const named = (lane) => addresses[lane] + 9 >> 2 & width - 1 | lane & width;
      const body = `v_add_nc_u32 v3, 100, v0\nv_mov_b32 v4, 7\nv_mov_b32 v5, 7\nv_cmpx_ne_u32 0, v1
        ds_bpermute_b32 v4, v2, v3 offset:9\nds_permute_b32 v5, v2, v3 offset:9`;
      if (has(options, "ds_bpermute_fi_b32")) {
        expect(
          runLanes(`${body}\nds_bpermute_fi_b32 v4, v2, v3 offset:9`, {
            ...options,
            inputs: [active, addresses],
            outputs: [4],
          }),
        )
          .toEqual([lanes((lane) => active[lane] ? 100 + named(lane) : 7)]);
      }
      const received = lanes(() => 0);
      for (let lane = 0; lane < waveSize; lane++) if (active[lane]) received[named(lane)] = 100 + lane;
      expect(runLanes(body, { ...options, inputs: [active, addresses], outputs: [4, 5] })).toEqual([
        lanes((lane) => !active[lane] ? 7 : active[named(lane)] ? 100 + named(lane) : 0),
        lanes((lane) => active[lane] ? received[lane] : 7),
      ]);
    });

    test.runIf(major >= 9)("64 lanes add to one word, with the result unused", () => {
      const body = `v_mov_b32 v1, 0\nv_mov_b32 v2, 1\nds_write_b32 v1, v1\ns_barrier\nds_add_rtn_u32 v3, v1, v2
        global_atomic_add v3, v1, v2, s[102:103] glc\ns_barrier\nds_read_b32 v4, v1`;
      expect(runLanes(body, { ...options, threads: 64, sharedBytes: 4, memory: [0], outputs: [4] }))
        .toEqual([times(64, () => 64), [64]]);
    });
  });
});
