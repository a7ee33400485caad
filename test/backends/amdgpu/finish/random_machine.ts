/** Random programs in the machine IR: nested ifs and loops, full of tuples, ties and phis. They compute nothing of use. */
import { Kind, MachineBlock, type MachineInst } from "../../../../backends/amdgpu/mir/instruction.ts";
import { dwordsOf, File, part, registerOf } from "../../../../backends/amdgpu/mir/operand.ts";
import { Program } from "../../../../backends/amdgpu/mir/program.ts";
import { targetFor } from "../../../../backends/amdgpu/mir/target.ts";
import { kernel } from "../../../../ir/kernel.ts";
import { Flag, type WaveSize } from "../../../../isa/amd/instruction.ts";
import { EXEC_LO, INLINE_ZERO, LITERAL, NONE, NULL, VCC_LO } from "../../../../isa/amd/operand.ts";
import { Random } from "../../../random.ts";

/** A kernel with about `size` statements, which keeps about `pressure` values of each file to the end. */
export function randomMachine(
  seed: number,
  target: string,
  waveSize: WaveSize,
  size: number,
  pressure: number,
): Program {
  const random = new Random(seed), program = new Program("random", targetFor(target), waveSize, "kernel");
  const { maskDwords, files, target: { major } } = program, bits = `b${waveSize}`;
  program.kernel = kernel({ waveSize });
  let depth = 0, block = start(), values = [program.register(File.scalar, 2), program.register(File.vector, 1)];
  program.inputs = [{ operand: values[0], from: "arguments" }, { operand: values[1], from: "threadId.x" }];

  function start() {
    program.blocks.push(Object.assign(new MachineBlock(program.blocks.length), { loopDepth: depth }));
    return program.blocks.at(-1)!;
  }
  function add(meaning: string, fields: Partial<MachineInst>, list = block.body) {
    const inst = Object.assign(program.real(meaning, -1, fields.dst), fields);
    list.push(inst);
    return inst;
  }
  function edge(from: MachineBlock, to: MachineBlock, branch: string | null, logical = true) {
    if (branch !== null) {
      add(branch, { destination: to }, from.tail), from.linearSuccessors.push(to), to.linearPredecessors.push(from);
    }
    if (logical) from.logicalSuccessors.push(to), to.logicalPredecessors.push(from);
  }
  const fileOf = (value: number) => files[registerOf(value)];
  function pick(file: File, dwords = 1): number {
    const fit = values.filter((value) => fileOf(value) === file && dwordsOf(value) >= dwords);
    if (fit.length === 0 || dwords > 1 && random.chance(0.4)) return join(file, dwords);
    const value = random.pick(random.chance(0.5) ? fit.slice(-4) : fit),
      step = file === File.scalar ? Math.min(dwords, 4) : 1;
    return part(value, step * random.below(Math.floor((dwordsOf(value) - dwords) / step) + 1), dwords);
  }
  function join(file: File, dwords: number) {
    const sources = Array.from(
      { length: dwords },
      () =>
        random.chance(0.2) ? random.pick([NONE, LITERAL, INLINE_ZERO]) : pick(random.chance(0.2) ? File.scalar : file),
    );
    const inst = program.pseudo(Kind.join, define(file, dwords), sources, -1);
    inst.literals = sources.map(() => 1000 + random.below(3));
    block.body.push(inst);
    return inst.dst;
  }
  function define(file: File, dwords = 1) {
    return values[values.push(program.register(file, dwords)) - 1];
  }
  const [v, s] = [(dwords = 1) => pick(File.vector, dwords), (dwords = 1) => pick(File.scalar, dwords)];
  const address = () => ({ addr: v(2), addrDwords: 2 });
  const compare = (sdst = program.register(File.scalar, maskDwords)) =>
    add("v_cmp_lt_u32", { src0: v(), src1: v(), sdst, sdstDwords: maskDwords }).sdst;
  const statements = [
    () => add("v_sub_f32", { src0: v(), src1: s(), dst: define(File.vector) }),
    () => add("v_fma_f32", { src0: s(), src1: v(), src2: v(), dst: define(File.vector) }),
    () => add("v_fma_f64", { src0: v(2), src1: v(2), src2: s(2), dst: define(File.vector, 2) }),
    () => add("v_rcp_f32", { src0: v(), dst: define(File.vector) }),
    () =>
      add("v_mul_f32", { src0: LITERAL, literal: 77, src1: v(), neg: random.pick([0, 2]), dst: define(File.vector) }),
    () => add("v_cndmask_b32", { src0: v(), src1: v(), src2: compare(), dst: define(File.vector) }),
    () => add("v_writelane_b32", { src0: s(), src1: INLINE_ZERO, tied: v(), dst: define(File.vector) }),
    () => add("v_readlane_b32", { src0: v(), src1: s(), dst: define(File.scalar) }),
    () => add("v_mov_b32", { src0: v(), variant: "dpp16", dppControl: 0x111, dst: define(File.vector) }),
    () => {
      const sources = { src0: v(), src1: v(), src2: v() },
        src3 = compare(program.register(File.scalar, maskDwords, VCC_LO));
      add("v_div_fmas_f32", { ...sources, src3, dst: define(File.vector) });
    },
    () => add("s_add_i32", { src0: s(), src1: LITERAL, literal: 300, dst: define(File.scalar) }),
    () => add("s_xor_b64", { src0: s(2), src1: s(2), dst: define(File.scalar, 2) }),
    () => add("s_load_dwordx8", { base: s(2), soffset: NULL, dst: define(File.scalar, 8) }),
    () => add("global_load_dwordx3", { ...address(), dst: define(File.vector, 3) }),
    () => add("global_load_dword", { addr: v(), addrDwords: 1, base: s(2), dst: define(File.vector) }),
    () => add("flat_load_dword", { ...address(), dst: define(File.vector) }),
    () => add("global_store_dwordx4", { ...address(), data: v(4) }),
    () => {
      const nsa = major < 10 ? undefined : [v(), v()], addr = nsa?.[0] ?? v(2), dim = major < 10 ? 0 : 1;
      add("image_sample", {
        addr,
        nsa,
        addrDwords: 2,
        base: s(8),
        sampler: s(4),
        dmask: 7,
        dim,
        dstDwords: 3,
        dst: define(File.vector, 3),
      });
    },
    () => add("exp", { src0: v(), src3: v(), dmask: 9 }),
    () => {
      const data = v(2),
        { dwords } = program.target.opcode("buffer_atomic_cmpswap").dst,
        returns = major < 12 ? { flags: Flag.GLC } : { hint: 1 };
      add("buffer_atomic_cmpswap", { data, base: s(4), soffset: s(), ...returns, dst: define(File.vector, dwords) });
    },
    () => {
      if (major < 11) return add("v_interp_p2_f32", { src0: v(), tied: v(), attribute: 3, dst: define(File.vector) });
      const src1 = v(), src0 = add("lds_param_load", { attribute: 3, dst: define(File.vector) }).dst;
      add("v_interp_inreg_p10_f32", { src0, src1, src2: src0, dst: define(File.vector) });
    },
    () => add("ds_read_b64", { addr: v(), addrDwords: 1, dst: define(File.vector, 2) }),
    () => block.body.push(Object.assign(program.pseudo(Kind.drain, NONE, null, -1), { flags: random.below(16) })),
  ];
  /** Leaves the values before an arm, and gives some that it could hand to phis of these shapes. */
  function arm(shapes: number[], count: number) {
    const outer = values.slice();
    run(count);
    const results = shapes.map((shape) =>
      random.chance(0.15) ? random.pick([NONE, INLINE_ZERO + 70]) : pick(fileOf(shape), dwordsOf(shape))
    );
    values = outer;
    return results;
  }
  const newPhis = (scalars: boolean) =>
    Array.from(
      { length: random.below(9) },
      () => program.register(scalars && random.chance(0.5) ? File.scalar : File.vector, 1 + random.below(2)),
    );
  function setPhis(at: MachineBlock, phis: number[], ...sources: number[][]) {
    at.phis = phis.map((dst, i) => program.pseudo(Kind.phi, dst, sources.map((list) => list[i]), -1));
    values.push(...phis);
  }
  function skippable(count: number) {
    const phis = newPhis(true), skipped = arm(phis, 0), top = block;
    edge(top, block = start(), "s_cbranch_scc1");
    const taken = arm(phis, count), end = block;
    edge(top, block = start(), "s_branch"), edge(end, block, "s_branch");
    setPhis(block, phis, skipped, taken);
  }
  function divergent(count: number) {
    const phis = newPhis(false), mask = compare(), top = block, saved = program.register(File.scalar, maskDwords);
    add(`s_and_saveexec_${bits}`, { dst: saved, src0: mask }, top.tail);
    edge(top, block = start(), "s_branch");
    const first = arm(phis, count >> 1), firstEnd = block, flip = start();
    edge(firstEnd, flip, "s_branch", false);
    add(`s_xor_${bits}`, { dst: EXEC_LO, src0: EXEC_LO, src1: saved }, flip.tail);
    edge(flip, block = start(), "s_branch", false), edge(top, block, null);
    const second = arm(phis, count >> 1), secondEnd = block;
    edge(firstEnd, block = start(), null), edge(secondEnd, block, "s_branch");
    add(`s_mov_${bits}`, { dst: EXEC_LO, src0: saved }, block.head);
    setPhis(block, phis, first, second);
  }
  function loop(count: number) {
    const phis = newPhis(true), initial = arm(phis, 0), before = block;
    depth++;
    const header = block = start();
    edge(before, header, "s_branch");
    values.push(...phis);
    run(count);
    // Phis that take one another's values make cycles of moves.
    const next = arm(phis, 0).map((value, i) =>
      random.chance(0.25)
        ? value
        : random.pick(phis.filter((phi) => fileOf(phi) === fileOf(phis[i]) && dwordsOf(phi) === dwordsOf(phis[i])))
    );
    depth--;
    edge(block, header, "s_cbranch_scc1"), edge(block, block = start(), "s_branch");
    setPhis(header, phis, initial, next);
  }
  function run(count: number) {
    while (count-- > 0) {
      if (random.chance(0.88)) random.pick(statements)();
      else {
        const inner = random.below(Math.min(count, 40) + 1);
        random.pick([skippable, divergent, loop])(inner);
        count -= inner;
      }
      while (values.length > 2 * pressure + 2) values.splice(2 + random.below(values.length - 2), 1);
    }
  }

  run(size);
  for (const value of values.slice()) {
    add("v_xor_b32", { src0: part(value, 0), src1: values[1], dst: program.register(File.vector, 1) });
  }
  add("s_endpgm", {}, block.tail);
  return program;
}
