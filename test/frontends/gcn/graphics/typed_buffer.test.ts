/** Every format and every typed instruction, on the interpreter, against the conversions worked out in doubles. */
import { expect, test } from "vitest";
import { tableFor } from "../../../../isa/amd/table.ts";
import { describeWith } from "../../../judges.ts";
import { runLanes } from "../assemble.ts";
import { majorOf } from "../dialect.ts";

/** By the assembler's name, each channel's bits from x on, and the kinds of number that every generation has for it. */
const all = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT"], whole = ["UINT", "SINT", "FLOAT"];
const layouts = {
  "8": [[8], all],
  "8_8": [[8, 8], all],
  "8_8_8_8": [[8, 8, 8, 8], all],
  "16": [[16], [...all, "FLOAT"]],
  "16_16": [[16, 16], [...all, "FLOAT"]],
  "16_16_16_16": [[16, 16, 16, 16], [...all, "FLOAT"]],
  "32": [[32], whole],
  "32_32": [[32, 32], whole],
  "32_32_32": [[32, 32, 32], whole],
  "32_32_32_32": [[32, 32, 32, 32], whole],
  "10_11_11": [[11, 11, 10], ["FLOAT"]],
  "11_11_10": [[10, 11, 11], ["FLOAT"]],
  "10_10_10_2": [[2, 10, 10, 10], ["UNORM", "SNORM", "UINT", "SINT"]],
  "2_10_10_10": [[10, 10, 10, 2], all],
};
const formats = Object.entries(layouts).flatMap(([data, [widths, kinds]]) =>
  (kinds as string[]).map((kind) => ({ data, kind, widths: widths as number[] }))
);

const bitsOf = (x: number) => new Uint32Array(Float32Array.of(x).buffer)[0];
const lanes = Array.from({ length: 8 }, (_, lane) => lane);
/** Four words for each lane. The exponents of the small floats among them are not all ones. */
const memory = [
  0,
  0,
  0,
  0,
  0x80008000,
  0x80808080,
  0x7b7b7bff,
  0x1,
  ...Array.from({ length: 24 }, (_, k) => Math.imul(k + 3, 0x9e3779b9) & 0xb7debbdf),
]
  .map((word) => word >>> 0);

function smallFloat(bits: number, width: number): number {
  const fraction = width === 16 ? 10 : width - 5,
    exponent = bits >> fraction & 31,
    low = bits % 2 ** fraction / 2 ** fraction;
  const size = exponent === 31 ? (low ? NaN : Infinity) : exponent ? (1 + low) * 2 ** (exponent - 15) : low * 2 ** -14;
  return bits >> 15 ? -size : size;
}

function channelBits(words: number[], widths: number[], channel: number): number {
  const start = widths.slice(0, channel).reduce((sum, width) => sum + width, 0);
  return (words[start >> 5] >>> start) % 2 ** widths[channel];
}

function register(bits: number, width: number, kind: string): number {
  const signed = bits >= 2 ** (width - 1) ? bits - 2 ** width : bits;
  if (kind.endsWith("INT") || width === 32) return (kind === "SINT" ? signed : bits) >>> 0;
  return bitsOf(
    {
      UNORM: bits / (2 ** width - 1),
      SNORM: Math.max(signed / (2 ** (width - 1) - 1), -1),
      SNORM_OGL: (2 * signed + 1) / (2 ** width - 1),
      USCALED: bits,
      SSCALED: signed,
      FLOAT: smallFloat(bits, width),
    }[kind]!,
  );
}

/** A descriptor in s[8:11] for records of 16 bytes in the test's memory. */
function descriptor(processor: string, records: number, word3 = 0): string {
  const count = majorOf(processor) === 8 ? 16 * records : records, check = majorOf(processor) < 10 ? 0 : 1 << 28;
  return `s_mov_b32 s8, s102\ns_or_b32 s9, s103, 0x100000\ns_mov_b32 s10, ${count}\ns_mov_b32 s11, ${
    check | word3
  }\ns_mov_b32 s12, 0`;
}

const formatText = (data: string, kind: string) => `format:[BUF_DATA_FORMAT_${data},BUF_NUM_FORMAT_${kind}]`;
const typed = (name: string, registers: string, { data, kind }, index = "v0") =>
  `tbuffer_${name} ${registers}, ${index}, s[8:11], s12 ${formatText(data, kind)} idxen`;
const range = (first: number, count: number) => count === 1 ? `v${first}` : `v[${first}:${first + count - 1}]`;
const upTo = (count: number, first = 0) => Array.from({ length: count }, (_, k) => first + k);

describeWith(["llvm-mc-22"], "typed buffers", () => {
  test.each(["gfx700", "gfx900", "gfx1030", "gfx1100"])(
    "load every format, and zeros past the end: %s",
    (processor) => {
      const isOld = processor === "gfx700",
        tried = [...formats, ...isOld ? [{ data: "8_8", kind: "SNORM_OGL", widths: [8, 8] }] : []];
      for (const some of [tried.slice(0, 40), tried.slice(40)]) {
        const body = some.map((format, k) => typed("load_format_xyzw", range(4 + 4 * k, 4), format));
        const options = { processor, threads: 8, memory, outputs: upTo(4 * some.length, 4) };
        const rows = runLanes([descriptor(processor, 7), ...body].join("\n"), options);
        some.forEach(({ data, kind, widths }, k) => {
          const expected = upTo(4).map((channel) =>
            lanes.map((lane) => {
              if (channel >= widths.length) return channel < 3 ? 0 : kind.endsWith("INT") ? 1 : bitsOf(1);
              const own = isOld && channel === 3 && widths[3] === 2 ? kind.replace(/^S/, "U") : kind;
              return register(
                lane === 7 ? 0 : channelBits(memory.slice(4 * lane), widths, channel),
                widths[channel],
                own,
              );
            })
          );
          expect(rows.slice(4 * k, 4 * k + 4), `${data} ${kind}`).toEqual(expected);
        });
      }
    },
  );

  test("store every format as it was loaded, and nothing else", () => {
    const body = formats.flatMap((format, k) => [
      typed("load_format_xyzw", "v[4:7]", format),
      `v_add_nc_u32 v1, ${8 * (k + 1)}, v0`,
      typed("store_format_xyzw", "v[4:7]", format, "v1"),
    ]);
    const before = [...memory, ...new Array(32 * formats.length).fill(0x55555555)];
    const [after] = runLanes([descriptor("gfx1030", before.length / 4), ...body].join("\n"), {
      threads: 8,
      memory: before,
      outputs: [],
    });
    formats.forEach(({ data, kind, widths }, k) => {
      const bits = widths.reduce((sum, width) => sum + width);
      for (const lane of lanes) {
        const stored = after.slice(32 * (k + 1) + 4 * lane), old = memory.slice(4 * lane);
        // Two patterns mean -1.
        const kept = (bits: number, width: number) => kind === "SNORM" && bits === 2 ** (width - 1) ? bits + 1 : bits;
        const expected = widths.map((width, channel) => kept(channelBits(old, widths, channel), width));
        expect(widths.map((_, channel) => channelBits(stored, widths, channel)), `${data} ${kind}`).toEqual(expected);
        if (bits < 128) expect(stored[bits >> 5] >>> bits).toBe(0x55555555 >>> bits);
      }
    });
  });

  test("round and saturate what they store", () => {
    const cases = [
      ["8_8_8_8", "UNORM", [-1, 0.5, 2, NaN].map(bitsOf), 0x00ff8000],
      ["8_8_8_8", "SNORM", [-2, -0.5, 0.251, 9].map(bitsOf), 0x7f20c081],
      ["8_8_8_8", "UINT", [256, 255, -1, 3], 0x03ffffff],
      ["8_8_8_8", "SINT", [128, -129, -2, 3], 0x03fe807f],
      ["10_11_11", "FLOAT", [-1, 1e9, Infinity, 0].map(bitsOf), 0xf83df800],
    ] as const;
    const body = cases.flatMap(([data, kind, values], k) => [
      ...values.map((value, n) => `v_mov_b32 v${4 + n}, ${value}`),
      `v_mov_b32 v1, ${k}`,
      typed("store_format_xyzw", "v[4:7]", { data, kind }, "v1"),
    ]);
    const [after] = runLanes([descriptor("gfx1030", 8), ...body].join("\n"), { threads: 1, memory, outputs: [] });
    expect(cases.map((_, k) => after[4 * k])).toEqual(cases.map((each) => each[3]));
  });

  test.each(["gfx700", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"])(
    "move the registers that each name says: %s",
    (processor) => {
      const major = majorOf(processor),
        opcodes = tableFor(processor)!.opcodes.filter(({ meaning }) => /_format_/.test(meaning));
      // Four unsigned shorts, in order.
      const word3 = (major < 10 ? 12 << 15 | 4 << 12 : (major === 10 ? 69 : 55) << 12) | 0xfac;
      const old = (k: number) => 0xa0b0c0d0 + k * 0x1010101 >>> 0, shorts = [0x1111, 0x2222, 0x3333, 0x4444];
      const body = opcodes.flatMap(({ name, format, dst, data }, n) => {
        const first = 4 + 4 * n, registers = range(first, dst.dwords + data.dwords);
        const suffix = format === "mtbuf" ? `format:${major < 10 ? 12 | 4 << 4 : word3 >> 12}` : "";
        return [
          ...upTo(4).map((k) => `v_mov_b32 v${first + k}, ${dst.dwords ? old(k) : 0x00500010 + k * 0x10001}`),
          `v_mov_b32 v1, ${dst.dwords ? 0 : n + 1}\n${name} ${registers}, v1, s[8:11], s12 ${suffix} idxen`,
        ];
      });
      const before = [0x22221111, 0x44443333, ...new Array(4 * opcodes.length + 2).fill(0x99999999)];
      const options = { processor, threads: 1, memory: before, outputs: upTo(4 * opcodes.length, 4) };
      const rows = runLanes([descriptor(processor, 99, word3), ...body].join("\n"), options), after = rows.pop()!;
      opcodes.forEach(({ meaning }, n) => {
        const count = meaning.split("_").at(-1)!.length,
          high = meaning.includes("_hi_"),
          packed = meaning.includes("d16") && major > 8;
        if (meaning.includes("load")) {
          const halves = upTo(8).map((k) => old(k >> 1) >>> 16 * (k & 1) & 0xffff);
          shorts.slice(0, count).forEach((value, k) =>
            packed ? halves[k + +high] = value : halves.splice(2 * k, 2, value, 0)
          );
          expect(rows.slice(4 * n, 4 * n + 4).flatMap(([word]) => [word & 0xffff, word >>> 16]), meaning).toEqual(
            halves,
          );
        } else {
          const sent = high
            ? [0x50]
            : packed
            ? [0x10, 0x50, 0x11, 0x51]
            : meaning.includes("d16")
            ? upTo(4, 0x10)
            : new Array(4).fill(0xffff);
          const stored = after.slice(4 * n + 4, 4 * n + 6).flatMap((word) => [word & 0xffff, word >>> 16]);
          expect(stored, meaning).toEqual(upTo(4).map((k) => k < count ? sent[k] : 0));
        }
      });
    },
  );

  test("follow a descriptor's selects, round halves by the format, and find no element in an unbound buffer", () => {
    const body = `${descriptor("gfx1030", 8, 56 << 12 | 0o1406)}
      buffer_load_format_xyzw v[4:7], v0, s[8:11], 0 idxen
      buffer_load_format_d16_x v8, v0, s[8:11], 0 idxen
      tbuffer_load_format_d16_x v9, v0, s[8:11], 0 format:[BUF_FMT_32_FLOAT] idxen offset:4
      s_and_b32 s11, s11, 0xfff80fff
      buffer_load_format_xyzw v[10:13], v0, s[8:11], 0 idxen`;
    const rows = runLanes(body, { threads: 1, memory: [0x00fe0033, 0x3f801fff], outputs: upTo(10, 4) });
    expect(rows.slice(0, 10).flat()).toEqual([
      bitsOf(254 / 255),
      0,
      bitsOf(0.2),
      bitsOf(1),
      0x3bf8,
      0x3c00,
      0,
      0,
      0,
      0,
    ]);
  });
});
