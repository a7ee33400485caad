/** What a function starts with: the registers that the hardware or its caller fills, and its arguments. */
import { accessBytes, accessesTo, argumentOffset, registerAt } from "../../../ir/accesses.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space, spaceOf } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { EXEC_LO, NONE, NULL, TTMP0, VGPR0 } from "../../../isa/amd/operand.ts";
import type { MachineBlock } from "../mir/instruction.ts";
import { File, part } from "../mir/operand.ts";
import type { Input, KernelInput, Program } from "../mir/program.ts";
import { preloadLimit } from "../prepare/arguments.ts";
import { ONES } from "./builder.ts";
import type { Rules, Selector } from "./selector.ts";
import { apply, extract, Word } from "./words.ts";

const groupIds: readonly KernelInput[] = ["groupId.x", "groupId.y", "groupId.z"];
const threadIds: readonly KernelInput[] = ["threadId.x", "threadId.y", "threadId.z"];

/** By the number of dwords, the scalar load of that many. */
export const scalarLoads: readonly (string | undefined)[] = Array.from(
  { length: 17 },
  (_, dwords) => dwords === 0 || dwords & dwords - 1 ? undefined : `s_load_dword${dwords === 1 ? "" : `x${dwords}`}`,
);

/** The register of a scalar argument. A function has implicit ones up to s15, from s4 on, or before gfx11 from s0. */
function scalarArgument({ convention, target }: Program, index: number): number {
  const free = target.major >= 11 ? 4 : 0;
  return convention === "shader" || index < free ? index : 16 + index - free;
}

/** The inputs of the function being selected. Each is asked of the hardware when it is first needed. */
export class Entry {
  private readonly s: Selector;
  /** By its index in the argument block, each dword that is in a register from the start. */
  private readonly argumentWords = new Map<number, number>();
  /** The lanes that have threads, if others were turned on to pad the wave or to fill its quads. */
  launchedLanes = ONES;
  /** The lanes in which a pixel shader leaves its results, if those are not all that started. */
  finalLanes = NONE;

  constructor(selector: Selector) {
    this.s = selector;
  }

  /** The register for an input. */
  input(from: Input["from"], file: File, dwords = 1): number {
    const { program } = this.s, known = program.inputs.find((input) => input.from === from);
    if (known !== undefined) return known.operand;
    const operand = program.register(file, dwords);
    program.inputs.push({ operand, from });
    return operand;
  }

  /** Fills the start of the first block. */
  begin(block: MachineBlock): void {
    const { s } = this, { padding, registers } = s.fn.kernel!;
    if (padding > 1) {
      s.startBlock(block.head);
      this.pad(padding);
    } else if (registers?.wholeQuads) {
      s.startBlock(block.head);
      this.launchedLanes = s.scalar(`s_mov_b${s.program.waveSize}`, EXEC_LO);
      block.head.push(s.program.real(`s_wqm_b${s.program.waveSize}`, s.origin, EXEC_LO, EXEC_LO));
    }
    s.startBlock(block.body);
    const needed = this.neededWords();
    if (registers !== undefined) {
      for (const index of needed) {
        this.argumentWords.set(index, this.input(scalarArgument(s.program, index), File.scalar));
      }
    } else if (needed.length <= preloadLimit) this.preload(needed);
  }

  /** The threads of a wave are its lowest lanes. This rounds their number up. */
  private pad(padding: number): void {
    const { s } = this, { waveSize, maskDwords } = s.program, bits = `b${waveSize}`;
    this.launchedLanes = s.scalar(`s_mov_${bits}`, EXEC_LO);
    let spare = NONE;
    if (padding < waveSize) {
      const idle = s.scalar(`s_bcnt0_i32_${bits}`, EXEC_LO);
      spare = s.scalar("s_and_b32", idle, s.constant(-padding));
    }
    const inst = s.append(spare === NONE ? `s_mov_${bits}` : `s_lshr_${bits}`);
    Object.assign(inst, { dst: EXEC_LO, dstDwords: maskDwords, src0: ONES, src1: spare });
  }

  private neededWords(): number[] {
    const words = new Set<number>();
    for (const load of accessesTo(this.s.fn, Space.constant)) {
      const offset = this.offsetOf(load);
      if (offset >= 0) words.add(offset >> 2).add(offset + accessBytes(load) - 1 >> 2);
    }
    return [...words].sort((x, y) => x - y);
  }

  /** Covers the dwords with few loads, none of which is more than half unused or passes the end of the block. */
  private preload(needed: readonly number[]): void {
    const { s } = this, end = Math.ceil(s.program.kernel!.argumentBytes / 16) * 4;
    for (let next = 0; next < needed.length;) {
      const first = needed[next];
      let dwords = 1, count = 1;
      for (let width = 2, covered = 1; width <= 16 && first + width <= end; width *= 2) {
        while (needed[next + covered] < first + width) covered++;
        if (covered > count && 2 * covered >= width) dwords = width, count = covered;
      }
      const load = s.append(scalarLoads[dwords]!);
      load.base = this.input("arguments", File.scalar, 2);
      load.soffset = NULL;
      load.offset = 4 * first;
      const result = s.defineResult(load, File.scalar);
      for (; count > 0; count--, next++) this.argumentWords.set(needed[next], part(result, needed[next] - first));
    }
  }

  /** Where a load is in the argument block, if it is aligned well enough to be served by whole dwords; else negative. */
  private offsetOf(load: Inst): number {
    const offset = load.op === Op.load && spaceOf(load.aux) === Space.constant ? argumentOffset(load) : -1;
    const inBlock = offset < Math.min((this.s.program.kernel ?? this.s.fn.kernel!).argumentBytes, 1 << 20);
    return inBlock && offset % Math.min(accessBytes(load), 4) === 0 ? offset : -1;
  }

  /** Whether an access is to a value that is in a register from the start. */
  holds(access: Inst): boolean {
    if (spaceOf(access.aux) === Space.private) return registerAt(this.s.fn.kernel!, access) >= 0;
    return this.argumentWords.size > 0 && this.offsetOf(access) >= 0;
  }

  /** Defines a load for which `holds`. */
  read(load: Inst): void {
    const { s } = this, index = registerAt(s.fn.kernel!, load);
    if (index >= 0) return s.define(load, this.input(VGPR0 + index, File.vector));
    const offset = this.offsetOf(load), word = this.argumentWords.get(offset >> 2)!;
    if (accessBytes(load) === 8) s.defineWide(load, word, this.argumentWords.get((offset >> 2) + 1)!);
    else s.define(load, apply(s, Word.lshr, word, s.constant(8 * (offset & 3))));
  }
}

/** The rules for the ops that say where a lane is. After `prepare`, `threadId` is the hardware's. */
export const entryRules: Rules = {
  arguments: (s, inst) => s.defineIn(inst, s.entry.input("arguments", File.scalar, 2)),
  groupId(s, inst) {
    const { imm: axis } = inst, { program } = s, from = groupIds[axis];
    if (!program.target.generation.idsInTrapRegisters) return s.define(inst, s.entry.input(from, File.scalar));
    if (!program.inputs.some((input) => input.from === from)) program.inputs.push({ operand: NONE, from });
    s.define(inst, axis === 0 ? s.scalar("s_mov_b32", TTMP0 + 9) : extract(s, TTMP0 + 7, 16 * (axis - 1), 16, false));
  },
  threadId(s, inst) {
    const { imm: axis } = inst, { inputs, target } = s.program, from = threadIds[axis];
    if (!target.generation.packedThreadIds) return s.define(inst, s.entry.input(from, File.vector));
    const operand = s.entry.input(threadIds[0], File.vector);
    if (!inputs.some((input) => input.from === from)) inputs.push({ operand, from });
    s.define(inst, extract(s, operand, 10 * axis, 10, false));
  },
};
