/** Random programs on lane masks, run against a wave whose registers are plain integers. */
import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { runLanes } from "../assemble.ts";
import { settings, times } from "../settings.ts";
import { logic } from "./models.ts";

const vcc = 106, exec = 126, pairs = [10, 12, 14, vcc], spillLanes = 6;
const names = { 106: "vcc_lo", 107: "vcc_hi", 126: "exec_lo", 127: "exec_hi" };
const nameOf = (code, bits) =>
  bits === 32 ? names[code] ?? `s${code}` : names[code]?.slice(0, -3) ?? `s[${code}:${code + 1}]`;

class Wave {
  words = times(128, () => 0n);
  scc = false;
  spilled = times(spillLanes, () => 0n);
  constructor(readonly size, readonly input, readonly sums = times(size, () => 0)) {}

  read(code, bits) {
    return bits === 32 ? this.words[code] : this.words[code] | this.words[code + 1] << 32n;
  }

  /** Gives whether the value is not zero. */
  write(code, bits, value) {
    for (let k = 0; k < bits / 32; k++) this.words[code + k] = BigInt.asUintN(32, value >> BigInt(32 * k));
    return BigInt.asUintN(bits, value) !== 0n;
  }

  has(code, lane) {
    return (this.read(code, this.size) >> BigInt(lane) & 1n) === 1n;
  }

  get active() {
    return times(this.size, (lane) => lane).filter((lane) => this.has(exec, lane));
  }
}

const sequence = (steps) => [steps.map(([text]) => text).join("\n"), (w) => steps.forEach(([, run]) => run(w))];

/** Makes steps: pairs of assembly and what it does to a `Wave`. */
function generator(random, size, memory) {
  let labels = 0;
  const register = (bits, execChance = 0.15) =>
    (random.chance(execChance) ? exec : random.pick(pairs)) + (bits === 32 && random.chance(size / 160) ? 1 : 0);
  const mask = (execChance?) => register(64, execChance);
  const operand = (bits) => {
    const code = register(bits), constant = random.pick([0, -1, 5, -16]);
    return random.chance(0.2) ? [constant, () => BigInt(constant)] : [nameOf(code, bits), (w) => w.read(code, bits)];
  };
  const observe = (code, weight) => [
    `v_cndmask_b32 v3, 1, ${weight}, ${nameOf(code, size)}\nv_mad_u32_u24 v2, v2, 3, v3`,
    (w) => w.active.forEach((lane) => w.sums[lane] = (w.sums[lane] & 0xffffff) * 3 + (w.has(code, lane) ? weight : 1)),
  ];
  const compare = (limit, code) => [
    code === exec ? `v_cmpx_gt_u32 ${limit}, v1` : `v_cmp_gt_u32 ${nameOf(code, size)}, ${limit}, v1`,
    (w) => w.write(code, size, w.active.reduce((all, lane) => all | BigInt(limit > w.input[lane]) << BigInt(lane), 0n)),
  ];

  function step(depth) {
    const bits = random.chance(0.75) ? size : 96 - size, to = register(bits), dst = nameOf(to, bits);
    const [x, readX] = operand(bits), [y, readY] = operand(bits), word = register(32), lane = random.below(spillLanes);
    const name = random.pick(Object.keys(logic)), f = logic[name], label = `l${labels++}`;
    const kinds = [
      () => compare(random.below(64), mask()),
      () => compare(random.below(64), mask()),
      () => observe(mask(), 2 + random.below(60)),
      () => observe(mask(), 2 + random.below(60)),
      () => [`s_mov_b${bits} ${dst}, ${x}`, (w) => w.write(to, bits, readX(w))],
      () => [`s_mov_b${bits} ${nameOf(exec, bits)}, -1`, (w) => w.write(exec, bits, -1n)],
      () => [`s_not_b${bits} ${dst}, ${x}`, (w) => w.scc = w.write(to, bits, ~readX(w))],
      () => [`s_cselect_b${bits} ${dst}, ${x}, ${y}`, (w) => w.write(to, bits, w.scc ? readX(w) : readY(w))],
      () => [`s_cselect_b${bits} ${dst}, -1, 0`, (w) => w.write(to, bits, w.scc ? -1n : 0n)],
      () => [`s_lshl_b${bits} ${dst}, ${x}, 3`, (w) => w.scc = w.write(to, bits, readX(w) << 3n)],
      () => [`s_load_dword s11, s[102:103], ${lane * 4}`, (w) => w.write(11, 32, BigInt(memory[lane]))],
      () => [`s_load_dword s12, s[102:103], ${lane * 4}`, (w) => w.write(12, 32, BigInt(memory[lane]))],
      () => [`v_writelane_b32 v4, ${nameOf(word, 32)}, ${lane}`, (w) => w.spilled[lane] = w.words[word]],
      () => [`v_readlane_b32 s${10 + lane}, v4, ${lane}`, (w) => w.words[10 + lane] = w.spilled[lane]],
      () => {
        const from = mask(), at = lane & ~1;
        return [
          times(2, (k) => `v_writelane_b32 v4, ${nameOf(from + k, 32)}, ${at + k}`).join("\n"),
          (w) => w.spilled.splice(at, 2, w.words[from], w.words[from + 1]),
        ];
      },
      () => {
        const into = mask(0), at = lane & ~1;
        return [
          times(2, (k) => `v_readlane_b32 ${nameOf(into + k, 32)}, v4, ${at + k}`).join("\n"),
          (w) => w.words.splice(into, 2, w.spilled[at], w.spilled[at + 1]),
        ];
      },
      () => {
        const saved = register(bits, 0);
        return [`s_${name}_saveexec_b${bits} ${nameOf(saved, bits)}, ${x}`, (w) => {
          const old = w.read(exec, bits);
          w.scc = w.write(exec, bits, f(readX(w), old));
          w.write(saved, bits, old);
        }];
      },
      ...times(4, () => () => {
        const binary = name.replace("n1", "n2");
        return [
          `s_${binary}_b${bits} ${dst}, ${x}, ${y}`,
          (w) => w.scc = w.write(to, bits, logic[binary](readX(w), readY(w))),
        ];
      }),
    ];
    const branch = () => {
      const [condition, taken] = random.pick([
        ["scc0", (w) => !w.scc],
        ["scc1", (w) => w.scc],
        ["vccz", (w) => w.read(vcc, size) === 0n],
        ["vccnz", (w) => w.read(vcc, size) !== 0n],
        ["execz", (w) => w.active.length === 0],
        ["execnz", (w) => w.active.length > 0],
      ]);
      const [text, run] = block(depth + 1, 4);
      return [`s_cbranch_${condition} ${label}\n${text}\n${label}:`, (w) => taken(w) || run(w)];
    };
    const loop = () => {
      const [text, run] = block(depth + 1, 5), counter = `s${30 + depth}`;
      return [
        `s_mov_b32 ${counter}, 2\n${label}:\n${text}\ns_sub_u32 ${counter}, ${counter}, 1\ns_cbranch_scc0 ${label}`,
        (w) =>
          times(3, (round) => {
            run(w);
            w.scc = round === 2;
          }),
      ];
    };
    return random.pick(depth < 2 ? [...kinds, branch, branch, branch, loop] : kinds)();
  }

  const block = (depth, length) => sequence(times(length, () => step(depth)));
  return () =>
    sequence([
      ["s_mov_b64 exec, -1\ns_cmp_eq_u32 0, 1\nv_mov_b32 v2, 0\nv_mov_b32 v4, 0", (w) => w.write(exec, 64, -1n)],
      ...pairs.map((code) => [`s_mov_b64 ${nameOf(code, 64)}, 0`, () => {}]),
      ...pairs.map((code) => compare(random.below(64), code)),
      block(0, 14),
      ["s_mov_b64 s[16:17], exec\ns_mov_b64 exec, -1", (w) => {
        w.write(16, 64, w.read(exec, 64));
        w.write(exec, 64, -1n);
      }],
      ...[...pairs, 16].map((code) => observe(code, 2)),
    ]);
}

describeWith(["llvm-mc-22"], "lane masks", () => {
  test.each(settings)("are the same as integers and as bits, whatever made them: %s", (title, options) => {
    const { waveSize } = options, random = new Random(title.length + waveSize), programs = 40;
    const memory = times(spillLanes, () => random.word()), input = times(waveSize, () => random.below(64));
    const steps = times(programs, generator(random, waveSize, memory));
    const outputs = times(programs * 3, (k) => 10 + k);
    const integers = times(programs, () => random.pick([...pairs, 16]));
    const body = steps.map(([text], k) =>
      `${text}\nv_add_nc_u32 v${10 + 3 * k}, src_scc, v2
      v_mov_b32 v${11 + 3 * k}, ${nameOf(integers[k], 32)}\nv_mov_b32 v${12 + 3 * k}, ${nameOf(integers[k] + 1, 32)}`
    );
    const rows = runLanes(body.join("\n"), { ...options, inputs: [input], memory, outputs });
    steps.forEach(([text, run], k) => {
      const wave = new Wave(waveSize, input), word = (code) => times(waveSize, () => Number(wave.words[code]));
      run(wave);
      expect(rows.slice(3 * k, 3 * k + 3), text)
        .toEqual([wave.sums.map((sum) => sum + +wave.scc), word(integers[k]), word(integers[k] + 1)]);
    });
  });

  test("a loop may pair one low half with several high ones", () => {
    const body = `s_mov_b64 s[10:11], 1\ns_mov_b32 s12, 2\ns_mov_b32 s13, 4\ns_mov_b32 s8, 2\nv_mov_b32 v2, 0
      again:\nv_add_co_ci_u32 v2, null, v2, v2, s[10:11]\ns_mov_b32 s10, s10
      s_mov_b32 s14, s11\ns_mov_b32 s11, s12\ns_mov_b32 s12, s13\ns_mov_b32 s13, s14
      s_sub_u32 s8, s8, 1\ns_cbranch_scc0 again`;
    expect(runLanes(body, { waveSize: 64, outputs: [2] })[0])
      .toEqual(times(64, (lane) => ({ 0: 7, 33: 2, 34: 1 })[lane] ?? 0));
  });

  test.each(settings)("a pointer that is spilled outlives a loop with a branch in it: %s", (_, options) => {
    const body = `v_writelane_b32 v4, s102, 0\nv_writelane_b32 v4, s103, 1\ns_mov_b32 s8, 0\nv_mov_b32 v2, 0
      again:\nv_readlane_b32 s10, v4, 0\nv_readlane_b32 s11, v4, 1\ns_load_dword s9, s[10:11], 0
      v_add_nc_u32 v2, s9, v2\ns_bitcmp0_b32 s8, 0\ns_cbranch_scc1 same
      s_add_u32 s10, s10, 4\ns_addc_u32 s11, s11, 0\nv_writelane_b32 v4, s10, 0\nv_writelane_b32 v4, s11, 1
      same:\ns_add_u32 s8, s8, 1\ns_cmp_lt_u32 s8, 5\ns_cbranch_scc1 again`;
    const [sums] = runLanes(body, { ...options, memory: [1, 10, 100], outputs: [2] });
    expect(sums).toEqual(times(options.waveSize, () => 122));
  });
});
