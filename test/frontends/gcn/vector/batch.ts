/** Runs many vector instructions in one kernel, each on operands of its own, and compares them with the reference. */
import { interpret } from "../../../../executors/interpreter/mod.ts";
import { tableFor } from "../../../../isa/amd/table.ts";
import { Random } from "../../../random.ts";
import { assemble, lift } from "../assemble.ts";
import { majorOf, waveSizesOf } from "../dialect.ts";
import * as F from "./floats.ts";
import { expected, isFloat, operandsOf, registers, textOf, widthOf } from "./reference.ts";

/** Every vector ALU opcode of a processor. */
export const vectorOpcodesOf = (processor) =>
  tableFor(processor).opcodes.filter(({ format }) => format.startsWith("vop"));
/** Those of gfx1030. */
export const vectorOpcodes = vectorOpcodesOf("gfx1030");

/** The mode that clang gives a kernel. */
export const computeMode = { ieee: 1, dx10Clamp: 1, denormals32: 3, denormals16And64: 3, fp16Overflow: 0 };
/** The mode that makes `omod` work. */
export const flushingMode = { ...computeMode, ieee: 0, denormals32: 0, denormals16And64: 0 };

/** The kernel descriptor's directives for a mode. */
export function directivesOf(mode) {
  return {
    ...mode.major !== 12 && { ieee_mode: mode.ieee, dx10_clamp: mode.dx10Clamp },
    float_denorm_mode_32: mode.denormals32,
    float_denorm_mode_16_64: mode.denormals16And64,
    ...!(mode.major < 9) && { fp16_overflow: mode.fp16Overflow },
  };
}

function launchOf(words, block, groups = 1) {
  const args = [{ type: "u32", buffer: true, bytes: new Uint8Array(words.buffer), expect: null }];
  return { grid: [groups, 1, 1], block: [block, 1, 1], sharedBytes: 0, args };
}

const wordsOf = (buffers) => new Uint32Array(new Uint8Array(buffers.get(0)).buffer);

/** Runs a module with one buffer of words, and gives them back. */
export function runOnWords(module, words, block, groups) {
  return wordsOf(interpret(module, launchOf(words, block, groups)));
}

const noise = (random, words) => words === 0 ? 0n : noise(random, words - 1) << 32n | BigInt(random.word());

function integerSample(random, width) {
  const any = BigInt.asUintN(width, noise(random, Math.ceil(width / 32))), top = 1n << BigInt(width - 1);
  const power = 1n << BigInt(random.below(width)), small = BigInt(random.below(70));
  const bytes = [0, 1, 2, 3].reduce((all) => all << 8n | BigInt(random.pick([random.below(14), 0, 0x80, 0xff])), 0n);
  const choices = [0n, 1n, -1n, top, top - 1n, power, power - 1n, small, small, -small, bytes, any, any, any, any];
  return BigInt.asUintN(width, random.pick(choices));
}

function operandSample(random, opcode, operand) {
  if (operand.type === "none" || operand.type === "mask") return 0n;
  const single = /^v_dot._f32/.test(opcode.meaning) && operand === opcode.src2;
  if (operand.type.endsWith("bf16")) return F.floatSample(random, 32) >> 16n | F.floatSample(random, 32) >> 16n << 16n;
  const width = opcode.meaning.includes("_mix") && random.chance(0.5) ? 32 : widthOf(operand);
  const one = () => isFloat(operand) || single ? F.floatSample(random, width) : integerSample(random, width);
  if (opcode.meaning === "v_ldexp_f16" && operand === opcode.src1) return integerSample(random, 16);
  if (operand.type === "pk_f32") return one() | one() << 32n;
  return width === 16 ? one() | one() << 16n : one();
}

function laneSample(random, opcode) {
  const sources = [opcode.src0, opcode.src1, opcode.src2].map((operand) => operandSample(random, opcode, operand));
  const twin = random.below(8), scales = opcode.meaning.includes("div_scale");
  if (scales) sources[0] = sources[1 + twin % 2];
  else if (twin < 3 && operandsOf(opcode).length > 1 && opcode.src0.type === opcode.src1.type) {
    sources[1] = twin === 0 ? sources[0] : sources[0] ^ 1n << BigInt(twin === 1 ? 0 : widthOf(opcode.src0) - 1);
  }
  return { sources, old: opcode.src2.file === "dst" ? sources[2] : noise(random, 4), vcc: random.below(2) };
}

/** A lane's record is the registers from v4: the three sources, the destination, and its bit of VCC. */
const recordWords = 16, dstWord = registers.dst - 4, flagWord = 12;

function recordOf({ sources, old, vcc }) {
  const all = sources[0] | sources[1] << 64n | sources[2] << 128n | old << 256n | BigInt(vcc) << 384n;
  return Array.from({ length: recordWords }, (_, k) => Number(BigInt.asUintN(32, all >> BigInt(32 * k))));
}

function codeOf(form, address, constants, waveSize) {
  const [move, saved, exec, vcc] = waveSize === 32
    ? ["s_mov_b32", "s10", "exec_lo", "vcc_lo"]
    : ["s_mov_b64", "s[10:11]", "exec", "vcc"];
  const operands = constants?.map((word, k) => `v_mov_b32 v${4 + k}, ${word}`) ??
    [0, 4, 8, 12].map((k) => `global_load_dwordx4 v[${4 + k}:${7 + k}], v1, s[8:9] offset:${4 * k}`);
  const text = textOf(form, waveSize);
  return [
    `v_lshlrev_b32 v1, 6, v0\nv_add_nc_u32 v1, ${address}, v1`,
    ...operands,
    `v_cmp_ne_u32 ${vcc}, 0, v16`,
    .../^v_cmps?x/.test(form.opcode.meaning)
      ? [`${move} ${saved}, ${exec}`, "v_mov_b32 v16, 0", text, "v_mov_b32 v16, 1", `${move} ${exec}, ${saved}`]
      : [text, `v_cndmask_b32 v16, 0, 1, ${vcc}`],
    `global_store_dwordx4 v1, v[12:15], s[8:9] offset:${4 * dstWord}`,
    `global_store_dword v1, v16, s[8:9] offset:${4 * flagWord}`,
  ].join("\n");
}

function agrees(want, bits, flag, vcc) {
  let difference = want.bits ^ bits;
  for (const [offset, width] of want.nans) {
    const found = BigInt.asUintN(width, bits >> offset);
    if (Number.isNaN(F.decode(found, width))) difference &= ~((1n << BigInt(width)) - 1n << offset);
  }
  return difference === 0n && flag === +(want.flag ?? vcc);
}

/**
 * A code object and launch for some forms, and a check that gives the first wrong lane of each.
 * With `constant`, the operands are literals, so the builder folds the instruction;
 * otherwise each of `lanes` lanes loads its own.
 */
export function batchOf(
  forms,
  {
    processor = "gfx1030",
    mode = computeMode,
    waveSize = waveSizesOf(processor)[0],
    lanes = 64,
    constant = false,
    seed = 1,
  } = {},
) {
  const major = majorOf(processor);
  mode = { ...mode, major, ...major === 12 && { ieee: 0, dx10Clamp: 1 } };
  const random = new Random(seed), threads = constant ? 1 : lanes;
  const runs = forms.flatMap((form) => Array(constant ? lanes : 1).fill(form)).map((form) => {
    const operand = operandsOf(form.opcode).find(({ file }) => file === "literal");
    const literal = operand && F.floatSample(random, widthOf(operand)) | 0x101n;
    return {
      form: { ...form, literal },
      samples: Array.from({ length: threads }, () => laneSample(random, form.opcode)),
    };
  });
  const input = new Uint32Array(runs.length * threads * recordWords);
  const code = runs.map(({ form, samples }, index) => {
    samples.forEach((lane, k) => input.set(recordOf(lane), (index * threads + k) * recordWords));
    return codeOf(
      form,
      index * threads * recordWords * 4,
      constant ? recordOf(samples[0]).slice(0, 13) : undefined,
      waveSize,
    );
  });
  const body = `s_load_dwordx2 s[8:9], s[4:5], 0\n${code.join("\n")}`;
  return {
    bytes: assemble(body, { processor, waveSize, directives: directivesOf(mode) }),
    launch: launchOf(input, threads),
    check: (buffers) => wrongLanes(runs, wordsOf(buffers), mode, waveSize),
  };
}

/** What the check of a batch finds on the interpreter. */
export function disagreements(forms, options) {
  const { bytes, launch, check } = batchOf(forms, options);
  return check(interpret(lift(bytes), launch));
}

function wrongLanes(runs, output, mode, waveSize) {
  return runs.flatMap(({ form, samples }, index) => {
    for (const [k, own] of samples.entries()) {
      const lane = form.suffix?.endsWith("_dpp")
        ? { ...own, sources: own.sources.with(0, samples[k ^ 1].sources[0]) }
        : own;
      const record = output.subarray((index * samples.length + k) * recordWords), want = expected(form, mode, lane);
      const bits = record.subarray(dstWord, dstWord + 4).reduceRight((all, word) => all << 32n | BigInt(word), 0n);
      if (want === undefined || agrees(want, bits, record[flagWord], lane.vcc)) continue;
      const hex = (x) => BigInt.asUintN(32 * Math.max(form.opcode.dst.dwords, 1), x).toString(16);
      return `${textOf(form, waveSize)} of ${lane.sources.map((x) => x.toString(16))}, vcc ${lane.vcc}: ` +
        `${hex(bits)}, ${record[flagWord]} instead of ${hex(want.bits)}, ${want.flag}`;
    }
    return [];
  });
}
