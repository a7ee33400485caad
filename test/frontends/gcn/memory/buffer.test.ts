import { describe, expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { runLanes } from "../assemble.ts";
import { everySetting, has, times } from "../settings.ts";

const raw = 3 << 28;
const descriptor = (stride, records, flags) =>
  `s_mov_b32 s8, s102\ns_or_b32 s9, s103, ${stride << 16}\ns_mov_b32 s10, ${records}\ns_mov_b32 s11, ${flags}`;

/** The byte that a dword access goes to, or null if it is out of bounds, by the manuals of each generation. */
function locate(t, major, lane, index, offset) {
  const { records, swizzled, addsLane, idxen, scalarOffset } = t;
  const stride = t.stride * (major === 12 ? [1, 4, 8, 32][t.scale] : 1), group = 8 << t.indexStride;
  const element = major === 9 || major === 10 ? 4 : t.element;
  if (addsLane) index += lane;
  const interleaved = (Math.floor(index / group) * stride + offset - offset % element) * group +
    index % group * element + offset % element;
  const position = swizzled ? interleaved : index * stride + offset, past = (at) => at + scalarOffset >= records;
  const noRecord = index >= records, notInRecord = noRecord || offset >= stride;
  const structured = idxen || addsLane ? notInRecord : noRecord;
  const selected = (raw) => [notInRecord, noRecord, records === 0, raw][t.check];
  const outside = {
    7: stride === 0 ? past(position) : structured,
    8: stride === 0 || !swizzled ? past(position) : structured,
    9: idxen && stride !== 0 ? noRecord : (idxen || !addsLane) && past(position),
    10: selected(past(swizzled ? interleaved : offset)),
  }[major] ?? selected(swizzled && stride !== 0 ? notInRecord : past(offset));
  return outside ? null : scalarOffset + position;
}

/** The descriptor's words after the first, less the address. */
function describedBy({ swizzled, element, stride, records, check, addsLane, indexStride, scale }, major) {
  const size = Math.log2(element) - 1;
  const own = major < 9 ? size << 19 : major < 10 ? 0 : check << 28 | (major === 12 ? scale << 18 : 1 << 24);
  return [
    (major < 11 ? swizzled << 31 : swizzled * size << 30) | stride << 16,
    records,
    own | addsLane << 23 | indexStride << 21 | 0x7fac,
  ];
}

describeWith(["llvm-mc-22"], "buffers", () => {
  describe.each(everySetting)("%s", (_, options) => {
    const { waveSize, generation: { major, flatScratch } } = options, lanes = (make) => times(waveSize, make);

    test.each(["constant", "loaded"])("every bounds check and way of addressing, by a %s descriptor", (source) => {
      const random = new Random(waveSize + source.length), dataWords = major === 12 ? 16384 : 2048;
      const indices = lanes(() => random.below(12)), offsets = lanes(() => 4 * random.below(4));
      const trials = times(64, (k) => ({
        check: k & 3,
        swizzled: k >> 2 & 1,
        idxen: k >> 3 & 1,
        offen: k >> 4 & 1,
        addsLane: k >> 5,
        indexStride: random.below(4),
        stride: random.pick([0, 8, 16]),
        records: random.pick([0, 8, 12, 24, 400]),
        element: random.pick([4, 16]),
        scale: random.below(4),
        scalarOffset: random.pick([0, 0, 8]),
        immediate: random.pick([0, 4]),
      }));
      const fields = trials.map((t) => [...describedBy(t, major), t.scalarOffset]);
      const body = trials.map(({ idxen, offen, immediate }, k) => {
        const set = source === "loaded"
          ? `s_mov_b32 s12, ${dataWords * 4 + k * 16}\ns_load_dwordx4 s[12:15], s[102:103], s12`
          : fields[k].map((word, at) => `s_mov_b32 s${12 + at}, ${word}`).join("\n");
        const address = ["off", "v2", "v3", "v[2:3]"][idxen + 2 * offen];
        return `${set}\ns_mov_b32 s8, s102\ns_or_b32 s9, s103, s12\ns_mov_b32 s10, s13\ns_mov_b32 s11, s14
          buffer_load_dwordx2 v[${10 + 2 * k}:${11 + 2 * k}], ${address}, s[8:11], s15 ${idxen ? "idxen" : ""} ${
          offen ? "offen" : ""
        } offset:${immediate}`;
      });
      const memory = [...times(dataWords, (k) => 10000 + 4 * k), ...fields.flat()];
      const rows = runLanes(body.join("\n"), {
        ...options,
        inputs: [indices, indices, offsets],
        memory,
        outputs: times(128, (k) => 10 + k),
      });
      trials.forEach((t, k) => {
        const want = times(2, (word) =>
          lanes((lane) => {
            const at = locate(
              t,
              major,
              lane,
              t.idxen * indices[lane],
              t.offen * offsets[lane] + t.immediate + 4 * word,
            );
            return at === null ? 0 : 10000 + at;
          }));
        expect(rows.slice(2 * k, 2 * k + 2), JSON.stringify(t)).toEqual(want);
      });
    });

    test("G12: each dword is checked alone, and no records means no access", () => {
      const body = `${descriptor(0, 8, raw)}\nbuffer_load_dwordx2 v[8:9], off, s[8:11], 0 offset:4
        v_mov_b32 v2, 5\nv_mov_b32 v3, 6\nv_mov_b32 v4, 6\nbuffer_store_dwordx2 v[2:3], off, s[8:11], 0 offset:4
        buffer_load_ubyte v5, off, s[8:11], 0 offset:8\nv_mov_b32 v7, -4\nbuffer_load_dword v7, v7, s[8:11], 0 offen
        s_mov_b32 s10, 0\nbuffer_store_dword v4, off, s[8:11], 0\nbuffer_atomic_add v4, off, s[8:11], 0 glc
        buffer_load_dword v3, off, s[8:11], 0\ns_buffer_load_dword s12, s[8:11], 0\nv_mov_b32 v6, s12`;
      expect(runLanes(body, { ...options, threads: 1, memory: [0x11, 0x22, 0x33], outputs: [8, 9, 3, 4, 5, 6, 7] }))
        .toEqual([[0x22], [0], [0], [0], [0], [0], [0], [0x11, 5, 0x33]]);
    });

    test("scalar loads of every width run without EXEC, and round their address down", () => {
      const memory = times(40, (k) => k === 0 ? 10 : 100 + k), want = [];
      const loads = [
        ["s_load", "s[102:103], 7", 1, 40],
        major < 9 ? ["s_load", "s[102:103], s12", 2, 40] : ["s_load", "s[102:103], s12 offset:8", 4, 40],
        major < 9 ? ["s_load", "s[14:15], 4", 5, 40] : ["s_load", "s[14:15], -4", 3, 40],
        ["s_buffer_load", "s[8:11], 12", 3, 4],
        ["s_buffer_load", "s[8:11], 16", 4, 4],
        ["s_buffer_load", "s[16:19], s12", 2, 12],
      ];
      const body = loads.flatMap(([name, operands, first, end]) =>
        [1, 2, 4, 8, 16].map((count) => {
          const copies = times(count, (k) =>
            `v_mov_b32 v${want.push(first + k < end ? memory[first + k] : 0)}, s${32 + k}`);
          return `s_mov_b64 exec, 0\n${name}_dword${count === 1 ? " s32" : `x${count} s[32:${31 + count}]`}, ${operands}
            s_mov_b64 exec, 1\n${copies.join("\n")}`;
        })
      );
      const start = `${descriptor(12, 4, raw)}\ns_mov_b64 s[16:17], s[8:9]\ns_mov_b64 s[18:19], s[10:11]
        ${descriptor(0, 16, raw)}\ns_load_dword s12, s[102:103], 0\ns_add_u32 s14, s102, 17\ns_addc_u32 s15, s103, 0`;
      const rows = runLanes([start, ...body].join("\n"), {
        ...options,
        threads: 1,
        memory,
        outputs: want.map((_, k) => k + 1),
      });
      expect(rows.slice(0, -1).flat()).toEqual(want);
    });

    test.runIf(flatScratch !== "architected")(
      "a descriptor may be the scratch one or another, as the kernel decides",
      () => {
        const body = (flag) =>
          `${descriptor(0, 8, raw)}\ns_load_dword s12, s[102:103], ${4 * flag}\ns_cmp_lg_u32 s12, 0
        s_cselect_b64 s[8:9], s[0:1], s[8:9]\ns_cselect_b64 s[10:11], s[2:3], s[10:11]
        buffer_load_dword v${1 + flag}, off, s[8:11], 0 offset:4`;
        const both = `buffer_store_dword v0, off, s[0:3], s7 offset:4\n${body(0)}\n${body(1)}`;
        expect(runLanes(both, { ...options, memory: [0, 9], privateBytes: 8, outputs: [1, 2] }).slice(0, 2))
          .toEqual([lanes(() => 9), lanes((lane) => lane)]);
      },
    );

    test.runIf(major === 8 || major === 9)("with the lane as index, the format's bits extend the stride", () => {
      const body = `${descriptor(4, -1, 1 << 23 | 1 << 15)}\nbuffer_load_dword v1, off, s[8:11], 0`;
      expect(runLanes(body, { ...options, threads: 2, memory: times(4100, (k) => k), outputs: [1] })[0]).toEqual([
        0,
        4097,
      ]);
    });

    test.runIf(has(options, "global_load_block"))("a block moves the registers that M0 chooses", () => {
      const chosen = 0x80000005 | 0, isChosen = (k) => (chosen >> k & 1) === 1;
      const body = `${times(64, (k) => `v_mov_b32 v${10 + k}, 7\n`).join("")}v_mov_b32 v1, 0\ns_mov_b32 m0, -1
        scratch_store_block off, v[10:41], off\ns_load_dword s8, s[102:103], 0\ns_mov_b32 m0, s8
        global_load_block v[10:41], v1, s[102:103] offset:4\ns_mov_b32 m0, ${
        chosen | 2
      }\nscratch_store_block off, v[10:41], off
        s_mov_b32 m0, -2\nscratch_load_block v[42:73], off, off\ns_mov_b32 m0, 6\nglobal_store_block v1, v[10:41], s[102:103]`;
      const memory = times(33, (k) => k === 0 ? chosen >>> 0 : 100 + k),
        loaded = times(32, (k) => isChosen(k) ? 101 + k : 7);
      expect(
        runLanes(body, { ...options, threads: 1, memory, privateBytes: 128, outputs: times(64, (k) => 10 + k) }).flat(),
      )
        .toEqual([...loaded, ...loaded.with(0, 7), ...memory.with(1, 7).with(2, 103)]);
    });

    test("a load stays in a loop that stores to its word", () => {
      const body =
        `v_mov_b32 v1, 0\ns_mov_b32 s8, 0\nagain:\nglobal_load_dword v2, v1, s[102:103]\nv_add_nc_u32 v2, s8, v2
        global_store_dword v1, v2, s[102:103]\ns_add_u32 s8, s8, 1\ns_cmp_le_u32 s8, 16\ns_cbranch_scc1 again`;
      expect(runLanes(body, { ...options, threads: 1, memory: [0], outputs: [] })).toEqual([[136]]);
    });
  });

  test.each([["gfx906:sramecc+", 0], ["gfx906:sramecc-", 1], ["gfx906", 1]])(
    "on %s, a d16 load keeps %i halves",
    (processor, kept) => {
      const body = `v_mov_b32 v1, -1\nv_mov_b32 v2, -1\nglobal_load_short_d16 v1, v255, s[102:103]
      global_load_ubyte_d16_hi v2, v255, s[102:103]`;
      expect(runLanes(body, { processor, threads: 1, memory: [0x1234], outputs: [1, 2] }).flat())
        .toEqual([0x1234 + kept * 0xffff0000, 0x340000 + kept * 0xffff, 0x1234]);
    },
  );

  test("gfx7 takes a scalar load's offset from a literal, in dwords", () => {
    const body = "s_load_dword s8, s[102:103], 0x104\nv_mov_b32 v1, s8";
    expect(runLanes(body, { processor: "gfx700", threads: 1, memory: times(300, (k) => k), outputs: [1] })[0]).toEqual([
      260,
    ]);
  });
});
