/**
 * Random assembly that starts from a compiler's idioms for branches and loops, and departs from them: masks are computed
 * as integers, skipped regions change scalars or reach inactive lanes, and branches go anywhere.
 */
import type { LaneOptions } from "../frontends/gcn/assemble.ts";
import { Random } from "../random.ts";
import { logics, WaveModel } from "./wave_model.ts";

const vectors = ["v1", "v2", "v3", "v4"], scalars = ["s40", "s41", "s42"];
const branches = ["execz", "execnz", "vccz", "vccnz", "scc0", "scc1"];
/** The threads of a last wave that is not full. Only their lanes may be read. */
const fewLanes = 5;
const maxDepth = 3;

class Writer {
  readonly lines: string[] = [];
  /** The copy of the first EXEC that `laneKernel` keeps. */
  readonly live: string;
  readonly exec: string;
  private readonly vcc: string;
  private readonly masks: string[];
  private readonly wildness: number;
  private readonly labels: string[] = [];

  constructor(private readonly random: Random, private readonly size: number, private readonly padded: boolean) {
    [this.exec, this.vcc] = size === 32 ? ["exec_lo", "vcc_lo"] : ["exec", "vcc"];
    this.masks = [this.vcc, this.maskAt(8), this.maskAt(10), this.maskAt(12)];
    this.live = this.maskAt(104);
    this.wildness = random.pick([0, 0.03, 0.1, 0.3]);
  }

  private maskAt(register: number): string {
    return this.size === 32 ? `s${register}` : `s[${register}:${register + 1}]`;
  }

  /** `#` stands for the wave's size. */
  private emit(...lines: string[]): void {
    this.lines.push(...lines.map((line) => line.replace("#", `${this.size}`)));
  }

  private choose(...choices: (() => void)[]): void {
    this.random.pick(choices)();
  }

  private label(): string {
    this.labels.push(`L${this.labels.length}`);
    return this.labels.at(-1)!;
  }

  private wild(): boolean {
    return this.random.chance(this.wildness);
  }

  private mask(): string {
    return this.random.pick([...this.masks, ...this.masks, this.exec, this.exec, "0", "-1"]);
  }

  /** Padding lanes hold nothing that is defined, so they are never switched on. */
  private setExec(line: string): void {
    this.emit(line, ...this.padded ? [`s_and_b# ${this.exec}, ${this.exec}, ${this.live}`] : []);
  }

  /** A comparison that is often the same for a whole wave. Without a destination it writes EXEC. */
  private compare(to?: string): void {
    const { random } = this, source = random.pick([...vectors, ...vectors, "v0", ...scalars]);
    const operands = `${random.pick(["lt", "ge", "eq", "ne"])}_u32 ${to ? `${to}, ` : ""}${random.pick([0, 1, 3])}, v5`;
    this.emit(`v_and_b32 v5, ${random.pick([1, 3, 7, 32, 63])}, ${source}`, `v_cmp${to ? "" : "x"}_${operands}`);
  }

  private plain(): void {
    const { random, exec } = this, v = () => random.pick(vectors), s = () => random.pick(scalars);
    const to = random.pick(this.masks), op = random.pick(["v_add_nc_u32", "v_xor_b32", "v_add_nc_u32", "v_mul_lo_u32"]);
    this.choose(
      () => this.emit(`${op} ${v()}, ${random.pick([v(), s(), "7"])}, ${v()}`),
      () => this.emit(`v_add_nc_u32 ${v()}, ${random.pick([v(), s(), "1"])}, ${v()}`),
      () => this.emit(`v_mov_b32 ${v()}, ${random.pick([v(), s(), "0"])}`),
      () => this.emit(`v_cndmask_b32 ${v()}, ${v()}, ${v()}, ${to}`),
      () => this.emit(`global_atomic_add v255, ${v()}, s[102:103]`),
      () => this.compare(to),
      () => {
        this.compare(this.maskAt(14));
        this.emit(`s_andn2_b# ${to}, ${to}, ${exec}`, `s_or_b# ${to}, ${to}, ${this.maskAt(14)}`);
      },
      () => this.emit(random.pick([`s_add_u32 ${s()}, ${s()}, 3`, `s_or_b# ${to}, ${to}, ${exec}`])),
    );
  }

  private abuse(): void {
    const { random, exec } = this, v = random.pick(vectors), s = random.pick(scalars), to = random.pick(this.masks);
    const logic = random.pick(Object.keys(logics)), lane = random.below(this.padded ? fewLanes : this.size);
    const half = `s${random.pick([8, 10, 12]) + random.below(this.size / 32)}`;
    const line = random.pick([
      `s_${logic}_b# ${to}, ${this.mask()}, ${this.mask()}`,
      `s_${logic}_b# ${to}, ${this.mask()}, ${this.mask()}`,
      `s_${logic}_b32 ${half}, ${half}, ${s}`,
      `s_mov_b# ${to}, ${this.mask()}`,
      `s_mov_b32 ${half}, ${random.pick([s, "0", "-1", "1", "exec_lo"])}`,
      `s_mov_b32 ${s}, ${half}`,
      `s_not_b# ${to}, ${this.mask()}`,
      `s_lshl_b# ${to}, ${this.mask()}, 1`,
      `s_cselect_b# ${to}, ${this.mask()}, ${this.mask()}`,
      `s_cselect_b32 ${s}, ${s}, 5`,
      `s_bcnt1_i32_b# ${s}, ${this.mask()}`,
      `s_cmp_${random.pick(["eq", "lg"])}_u# ${to}, ${this.mask()}`,
      `v_readfirstlane_b32 ${s}, ${v}`,
      `v_readlane_b32 ${random.pick([s, half])}, ${v}, ${lane}`,
      `v_writelane_b32 ${v}, ${random.pick([s, half])}, ${lane}`,
      `ds_write_b32 v255, ${v}`,
      `ds_read_b32 ${v}, v6`,
    ]);
    if (random.chance(0.75)) return this.emit(line);
    this.choose(
      () => this.setExec(`s_${logic}_b# ${exec}, ${this.mask()}, ${this.mask()}`),
      () => this.setExec(`s_${logic}_saveexec_b# ${to}, ${this.mask()}`),
      () => {
        this.setExec(`s_or_saveexec_b# ${this.maskAt(16)}, -1`);
        this.plain();
        this.emit(`s_mov_b# ${exec}, ${this.maskAt(16)}`);
      },
      () => this.emit(`s_cbranch_${random.pick(branches)} ?`),
    );
  }

  private branch(condition: string, label: string): void {
    this.emit(`s_cbranch_${this.wild() ? this.random.pick(branches) : condition} ${label}`);
  }

  private skippable(depth: number, condition: string): void {
    const end = this.label();
    if (this.random.chance(0.85)) this.branch(condition, end);
    this.block(depth + 1);
    this.emit(`${end}:`);
  }

  private divergentIf(depth: number): void {
    const { random, exec } = this, saved = this.maskAt(20 + 4 * depth), condition = random.pick(this.masks);
    if (random.chance(0.2)) {
      this.emit(`s_mov_b# ${saved}, ${exec}`);
      this.compare();
    } else {
      if (random.chance(0.7)) this.compare(condition);
      this.emit(`s_and_saveexec_b# ${saved}, ${condition}`);
    }
    if (random.chance(0.4)) {
      this.emit(`s_xor_b# ${saved}, ${exec}, ${saved}`);
      this.skippable(depth, "execz");
      this.emit(`s_andn2_saveexec_b# ${saved}, ${saved}`);
    }
    this.skippable(depth, "execz");
    if (!this.wild()) this.emit(`s_or_b# ${exec}, ${exec}, ${saved}`);
  }

  private uniformIf(depth: number): void {
    const { random } = this, onMask = random.chance(0.6);
    if (onMask) this.emit(`s_${random.pick(["and", "andn2"])}_b# ${this.vcc}, ${this.exec}, ${this.mask()}`);
    else this.emit(`s_and_b32 s43, ${random.pick(scalars)}, 1`);
    this.skippable(depth, random.pick(onMask ? ["vccz", "vccz", "vccnz", "scc0"] : ["scc0", "scc1"]));
  }

  /** Lanes leave after a few trips, which a scalar or a vector register counts. */
  private loop(depth: number): void {
    const { random, exec, vcc } = this, top = this.label(), end = this.label(), left = this.maskAt(22 + 4 * depth);
    const scalar = random.chance(0.5), trips = scalar ? `s${50 + depth}` : `v${10 + depth}`, limit = `v${20 + depth}`;
    this.emit(
      `s_mov_b# ${left}, 0`,
      `${trips[0]}_mov_b32 ${trips}, 0`,
      `v_and_b32 ${limit}, 3, ${random.pick(vectors)}`,
    );
    this.emit(`${top}:`);
    this.block(depth + 1);
    this.emit(
      `${scalar ? "s_add_u32" : "v_add_nc_u32"} ${trips}, 1, ${trips}`,
      `v_cmp_lt_u32 ${vcc}, ${limit}, ${trips}`,
    );
    this.emit(`s_or_b# ${left}, ${vcc}, ${left}`, `s_andn2_b# ${exec}, ${exec}, ${left}`);
    if (random.chance(0.5)) this.branch("execnz", top);
    else {
      this.branch("execz", end);
      if (random.chance(0.6)) this.block(depth + 1);
      this.emit(`s_branch ${top}`);
    }
    this.emit(`${end}:`, `s_or_b# ${exec}, ${exec}, ${left}`);
    if (random.chance(0.2)) this.emit(`v_add_nc_u32 v1, ${trips}, v1`);
  }

  private block(depth: number): void {
    for (let count = 1 + this.random.below(depth === 0 ? 5 : 3); count > 0; count--) {
      if (this.wild()) this.abuse();
      else if (depth === maxDepth || this.random.chance(0.2 + 0.2 * depth)) this.plain();
      else this.random.pick([this.divergentIf, this.divergentIf, this.uniformIf, this.loop]).call(this, depth);
    }
  }

  /** Defines every register first. Only some of the scalars are results, so that the others may be left behind. */
  program(): void {
    const { random, exec } = this;
    for (let depth = 0; depth < maxDepth; depth++) {
      this.emit(...[20, 22].map((first) => `s_mov_b# ${this.maskAt(first + 4 * depth)}, 0`));
      this.emit(`s_mov_b32 s${50 + depth}, 0`, `v_mov_b32 v${10 + depth}, 0`, `v_mov_b32 v${20 + depth}, 0`);
    }
    this.emit(...scalars.map((s, i) => `s_add_u32 ${s}, s6, ${i}`), "v_xor_b32 v6, 12, v255");
    if (this.padded) this.emit("v_and_b32 v6, -17, v6");
    if (this.wildness > 0) this.emit("ds_write_b32 v255, v1");
    for (const mask of this.masks) this.compare(mask);
    this.block(0);
    this.emit(`${this.label()}:`, `s_mov_b# ${exec}, ${this.live}`);
    for (const s of [...scalars, "s8"]) if (random.chance(0.15)) this.emit(`v_xor_b32 v2, ${s}, v2`);
    for (const mask of this.masks) if (random.chance(0.25)) this.emit(`v_cndmask_b32 v3, v3, v4, ${mask}`);
    this.lines.forEach((line, i) => this.lines[i] = line.replace("?", () => random.pick(this.labels)));
  }
}

/** A program for `runLanes`, with what the model says that it gives. */
export interface MaskProgram {
  readonly body: string;
  readonly options: LaneOptions;
  readonly expected: number[][];
}

/** The program of a seed, or null if it does not end. */
export function randomMaskProgram(seed: number): MaskProgram | null {
  const random = new Random(seed), waveSize = random.pick([32, 64] as const), padded = random.chance(0.4);
  const threads = padded ? waveSize + fewLanes : random.pick([1, 2]) * waveSize;
  const writer = new Writer(random, waveSize, padded), ids = Array.from({ length: threads }, (_, thread) => thread);
  writer.program();
  const inputs = vectors.map(() => ids.map(() => random.word())), memory = ids.map(() => 0);
  const rows: number[][] = vectors.map(() => []), finalMemory = [...memory], shared: number[] = [];
  for (let first = 0; first < threads; first += waveSize) {
    const wave = new WaveModel(waveSize, finalMemory, shared),
      own = (row: number[]) => row.slice(first, first + waveSize);
    for (const mask of [writer.exec, writer.live]) wave.set(mask, (1n << BigInt(own(ids).length)) - 1n);
    wave.set("s6", 0n);
    Object.assign(wave.vectors, { v0: own(ids), v255: own(ids).map((id) => 4 * id) });
    vectors.forEach((name, k) => wave.vectors[name] = own(inputs[k]));
    if (!wave.run(writer.lines, 3000)) return null;
    vectors.forEach((name, k) => rows[k].push(...wave.vectors[name]));
  }
  const options = { waveSize, inputs, memory, outputs: [1, 2, 3, 4], sharedBytes: 512 };
  return { body: writer.lines.join("\n"), options, expected: [...rows, finalMemory] };
}
