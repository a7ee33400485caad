import { expect, test } from "vitest";
import { printModule } from "../../../../ir/text/mod.ts";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { laneKernel, lift, runLanes } from "../assemble.ts";

const random = new Random(21);
const range = (count, from = 0) => Array.from({ length: count }, (_, k) => from + k);
const old = 7;

/** Each DPP16 control, with the lane of its own row that each place reads; outside 0 to 15 there is none. */
const controls = [
  ...[[1, 0, 3, 2], [3, 2, 1, 0], [0, 1, 2, 3], [2, 2, 2, 2], [1, 2, 3, 0], [0, 0, 3, 1]]
    .map((picks) => [`quad_perm:[${picks}]`, (k) => k - k % 4 + picks[k % 4]]),
  ...range(15, 1).flatMap((n) => [
    [`row_shl:${n}`, (k) => k + n],
    [`row_shr:${n}`, (k) => k - n],
    [`row_ror:${n}`, (k) => (k + 16 - n) % 16],
  ]),
  ...range(16).flatMap((n) => [[`row_share:${n}`, () => n], [`row_xmask:${n}`, (k) => k ^ n]]),
  ["row_mirror", (k) => 15 - k],
  ["row_half_mirror", (k) => k < 8 ? 7 - k : 23 - k],
];

for (const waveSize of [32, 64]) {
  const lanes = range(waveSize), values = range(waveSize, 100);
  const [move, exec, vcc] = waveSize === 32 ? ["s_mov_b32", "exec_lo", "vcc_lo"] : ["s_mov_b64", "exec", "vcc"];
  const masks = {
    full: lanes.map(() => true),
    alternating: lanes.map((lane) => lane % 2 === 1),
    random: lanes.map(() => random.chance(0.6)),
    last: lanes.map((lane) => lane === waveSize - 1),
    empty: lanes.map(() => false),
  };

  /** Runs each text with `$` as its result register, v1 = 100 + lane, and only the lanes of `active` enabled. */
  const results = (texts, active, constantExec = false) => {
    const outputs = range(texts.length, 10);
    const word = (first) => range(32).reduce((bits, k) => bits + (active[first + k] ? 2 ** k : 0), 0);
    const enable = constantExec
      ? `s_mov_b32 exec_lo, ${word(0)}\ns_mov_b32 exec_hi, ${word(32)}`
      : "v_cmpx_ne_u32 0, v2";
    const body = [
      ...outputs.map((register) => `v_mov_b32 v${register}, ${old}`),
      `v_readfirstlane_b32 s20, v3\nv_readfirstlane_b32 s21, v4\n${enable}`,
      ...texts.map((text, k) => text.replaceAll("$", `v${outputs[k]}`)),
    ];
    const inputs = [values, active.map(Number), lanes.map(() => 0x3a91c0f7), lanes.map(() => 0x5e2b64d8)];
    return runLanes(body.join("\n"), { waveSize, inputs, outputs });
  };

  /** `cases` are pairs of a text and what it leaves in an active lane. */
  const check = (cases) => {
    for (const [name, active] of Object.entries(masks)) {
      for (const constantExec of name === "full" || name === "random" ? [false, true] : [false]) {
        const found = results(cases.map(([text]) => text), active, constantExec);
        cases.forEach(([text, want], k) => {
          expect(found[k], `${text}, ${name} mask`).toEqual(
            lanes.map((lane) => active[lane] ? want(lane, active) : old),
          );
        });
      }
    }
  };

  /** What a lane reads from another: undefined when it is not written. */
  const fetched = (from, active, fetchInactive, boundControl) =>
    from !== undefined && (active[from] || fetchInactive) ? values[from] : boundControl ? 0 : undefined;

  describeWith(["llvm-mc-22"], `across a wave of ${waveSize}`, () => {
    test("DPP16 with every control, masks, bound_ctrl and fi", () => {
      check([...controls, ...controls].map(([control, place]) => {
        const [rows, banks] = [0, 1].map(() => random.chance(0.5) ? 15 : random.below(16));
        const bound = random.chance(0.5), fi = random.chance(0.5);
        const flags = `row_mask:${rows} bank_mask:${banks} ${bound ? "bound_ctrl:1" : ""} ${fi ? "fi:1" : ""}`;
        return [`v_add_nc_u32_dpp $, v1, v0 ${control} ${flags}`, (lane, active) => {
          const k = place(lane % 16),
            value = fetched(k >= 0 && k < 16 ? lane - lane % 16 + k : undefined, active, fi, bound);
          return value !== undefined && rows >> (lane >> 4) & 1 && banks >> (lane >> 2) % 4 & 1 ? value + lane : old;
        }];
      }));
    });

    test("a carry under DPP is 0 in the lanes that are not written", () => {
      const text = `${move} ${vcc}, -1\nv_sub_co_ci_u32_dpp v5, ${vcc}, v0, v1, ${vcc} row_shr:1 bank_mask:0xd`;
      check([[
        `${text}\nv_cndmask_b32 $, 0, 1, ${vcc}`,
        (lane, active) => +(lane % 16 > 0 && active[lane - 1] && (lane >> 2) % 4 !== 1),
      ]]);
    });

    test("DPP8", () => {
      const tables = [
        range(8),
        range(8).reverse(),
        Array(8).fill(5),
        ...range(4).map(() => range(8).map(() => random.below(8))),
      ];
      check(tables.flatMap((picks) =>
        [0, 1].map((fi) => [
          `v_mov_b32_dpp $, v1 dpp8:[${picks}] fi:${fi}`,
          (lane, active) => fetched(lane - lane % 8 + picks[lane % 8], active, fi, true),
        ])
      ));
    });

    test("v_permlane16 and v_permlanex16", () => {
      const tables = [["s20, s21", 0x5e2b64d83a91c0f7n], ["s22, 0xfedcba98", 0xfedcba9876543210n], [
        "-1, -1",
        2n ** 64n - 1n,
      ], ["s22, 9", 0x976543210n]];
      check(tables.flatMap(([operands, table]) =>
        range(8).map((bits) => [
          `s_mov_b32 s22, 0x76543210\nv_permlane${bits & 4 ? "x" : ""}16_b32 $, v1, ${operands} op_sel:[${bits & 1},${
            bits >> 1 & 1
          }]`,
          (lane, active) => {
            const row = lane >> 4 ^ bits >> 2, place = Number(table >> BigInt(lane % 16 * 4) & 15n);
            return fetched(row * 16 + place, active, bits & 1, bits & 2) ?? old;
          },
        ])
      ));
    });

    test("v_readlane and v_readfirstlane", () => {
      check([
        ["v_readlane_b32 s30, v1, 17\nv_mov_b32 $, s30", () => 117],
        ["v_readlane_b32 s30, v1, s20\nv_mov_b32 $, s30", () => 100 + 0xf7 % waveSize],
        ["v_readfirstlane_b32 s30, v1\nv_mov_b32 $, s30", (_, active) => 100 + active.indexOf(true)],
      ]);
      const [first] = results([`v_readfirstlane_b32 s30, v1\n${move} ${exec}, -1\nv_mov_b32 $, s30`], masks.empty);
      expect(first).toEqual(lanes.map(() => 100));
    });

    test("v_writelane writes an inactive lane too", () => {
      expect(results(["v_writelane_b32 $, 55, 18", "v_writelane_b32 $, 56, s20"], masks.empty)).toEqual([
        lanes.map((lane) => lane === 18 ? 55 : old),
        lanes.map((lane) => lane === 0xf7 % waveSize ? 56 : old),
      ]);
    });

    test("v_mbcnt", () => {
      const below = (lane, first, mask) => range(32).filter((k) => first + k < lane && mask >> k & 1).length;
      check([
        ["v_mbcnt_lo_u32_b32 $, s20, v1", (lane) => values[lane] + below(lane, 0, 0x3a91c0f7)],
        ["v_mbcnt_hi_u32_b32 $, s21, v1", (lane) => values[lane] + below(lane, 32, 0x5e2b64d8)],
        ["v_mbcnt_lo_u32_b32 $, -1, 3", (lane) => 3 + Math.min(lane, 32)],
        ["v_mbcnt_hi_u32_b32 $, -1, 3", (lane) => 3 + Math.max(lane - 32, 0)],
        ["v_mbcnt_lo_u32_b32 $, -1, 0\nv_mbcnt_hi_u32_b32 $, -1, $", (lane) => lane],
        [
          "v_mbcnt_lo_u32_b32 $, exec_lo, 0\nv_mbcnt_hi_u32_b32 $, exec_hi, $",
          (lane, active) => active.slice(0, lane).filter(Boolean).length,
        ],
      ]);
    });

    test("counting all ones gives the lane's number itself", () => {
      const { bytes } = laneKernel("v_mbcnt_lo_u32_b32 v1, -1, 0\nv_mbcnt_hi_u32_b32 v1, -1, v1", {
        waveSize,
        outputs: [1],
      });
      const text = printModule(lift(bytes), { origins: false }), [, lane] = /(%\w+) = laneId/.exec(text);
      expect(text).toMatch(new RegExp(`store global .*, ${lane}\\b`));
    });
  });
}
