/** A wave of gfx1030 that runs assembly text: the few instructions of `random_masks.ts`, and nothing of the compiler's. */

type Logic = (x: bigint, y: bigint) => bigint;

/** The scalar bitwise ops. Those that save EXEC take it as `y`. */
export const logics: Record<string, Logic> = {
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
  andn2: (x, y) => x & ~y,
  orn2: (x, y) => x | ~y,
  nand: (x, y) => ~(x & y),
  nor: (x, y) => ~(x | y),
  xnor: (x, y) => ~(x ^ y),
};

const comparisons: Record<string, (x: number, y: number) => boolean> = {
  lt: (x, y) => x < y,
  ge: (x, y) => x >= y,
  eq: (x, y) => x === y,
  ne: (x, y) => x !== y,
  lg: (x, y) => x !== y,
};

const vectorOps: Record<string, (x: number, y: number) => number> = {
  v_mov_b32: (x) => x,
  v_add_nc_u32: (x, y) => x + y,
  v_xor_b32: (x, y) => x ^ y,
  v_and_b32: (x, y) => x & y,
  v_mul_lo_u32: Math.imul,
};

/** The scalar registers that an operand names, low word first. */
function wordsOf(operand: string): string[] {
  const pair = /^s\[(\d+):(\d+)\]$/.exec(operand);
  if (pair) return [`s${pair[1]}`, `s${pair[2]}`];
  return operand === "exec" || operand === "vcc" ? [`${operand}_lo`, `${operand}_hi`] : [operand];
}

const bitCount = (bits: bigint) => bits.toString(2).replaceAll("0", "").length;

export class WaveModel {
  readonly vectors: Record<string, number[]> = {};
  private readonly scalars: Record<string, bigint> = {};
  private readonly lanes: number[];
  private readonly exec: string;
  private readonly vcc: string;
  private scc = false;

  /** `memory` is by word, and `shared` by byte address. */
  constructor(size: number, private readonly memory: number[], private readonly shared: number[]) {
    this.lanes = Array.from({ length: size }, (_, lane) => lane);
    [this.exec, this.vcc] = size === 32 ? ["exec_lo", "vcc_lo"] : ["exec", "vcc"];
  }

  private scalar(operand: string, bits = 32): bigint {
    if (/^-?\d/.test(operand)) return BigInt.asUintN(bits, BigInt(operand));
    return wordsOf(operand).reduceRight((all, word) => all << 32n | this.scalars[word], 0n);
  }

  /** Writes a scalar, and says whether it is not zero. */
  set(operand: string, value: bigint): boolean {
    wordsOf(operand).forEach((word, i) => this.scalars[word] = BigInt.asUintN(32, value >> BigInt(32 * i)));
    return this.scalar(operand) !== 0n;
  }

  private read(operand: string, lane: number): number {
    return /^v\d/.test(operand) ? this.vectors[operand][lane] : Number(this.scalar(operand));
  }

  private bit(mask: string, lane: number): boolean {
    return (this.scalar(mask, 64) >> BigInt(lane) & 1n) === 1n;
  }

  private get active(): number[] {
    return this.lanes.filter((lane) => this.bit(this.exec, lane));
  }

  private write(register: string, value: (lane: number) => number): void {
    const next = [...this.vectors[register] ?? []];
    for (const lane of this.active) next[lane] = value(lane) >>> 0;
    this.vectors[register] = next;
  }

  private runScalar(name: string, bits: number, [d, a, b]: string[]): void {
    const x = () => this.scalar(a, bits), y = () => this.scalar(b, bits), [stem, variant] = name.split("_");
    if (variant === "saveexec") {
      const old = this.scalar(this.exec);
      this.scc = this.set(this.exec, logics[stem](x(), old));
      this.set(d, old);
    } else if (stem in logics) this.scc = this.set(d, logics[stem](x(), y()));
    else if (stem === "cmp") {
      this.scc = comparisons[variant](+(this.scalar(d, bits) > x()), +(this.scalar(d, bits) < x()));
    } else if (stem === "mov") this.set(d, x());
    else if (stem === "cselect") this.set(d, this.scc ? x() : y());
    else if (stem === "not") this.scc = this.set(d, ~x());
    else if (stem === "lshl") this.scc = this.set(d, x() << y() % BigInt(bits));
    else if (stem === "bcnt1") this.scc = this.set(d, BigInt(bitCount(x())));
    else if (stem === "add") {
      this.scc = x() + y() >= 1n << 32n;
      this.set(d, x() + y());
    } else throw new Error(`the model lacks s_${name}`);
  }

  private runVector(name: string, [d, a, b, c]: string[]): void {
    const x = (lane: number) => this.read(a, lane), y = (lane: number) => this.read(b ?? a, lane);
    const compare = /^v_cmp(x?)_(..)_u32$/.exec(name), { active, memory, shared } = this;
    if (compare) {
      const [to, first, second] = compare[1] ? [this.exec, d, a] : [d, a, b];
      const holding = active.filter((lane) => comparisons[compare[2]](this.read(first, lane), this.read(second, lane)));
      this.set(to, holding.reduce((bits, lane) => bits | 1n << BigInt(lane), 0n));
    } else if (name in vectorOps) this.write(d, (lane) => vectorOps[name](x(lane), y(lane)));
    else if (name === "v_cndmask_b32") this.write(d, (lane) => this.bit(c, lane) ? y(lane) : x(lane));
    else if (name === "v_readfirstlane_b32") this.set(d, BigInt(x(active[0] ?? 0)));
    else if (name === "v_readlane_b32") this.set(d, BigInt(x(y(0) % this.lanes.length)));
    else if (name === "v_writelane_b32") this.vectors[d][y(0) % this.lanes.length] = x(0);
    else if (name === "ds_read_b32") this.write(d, (lane) => shared[x(lane)]);
    else if (name === "ds_write_b32") active.forEach((lane) => shared[this.read(d, lane)] = x(lane));
    else if (name === "global_atomic_add") {
      for (const lane of active) memory[this.read(d, lane) / 4] = memory[this.read(d, lane) / 4] + x(lane) >>> 0;
    } else throw new Error(`the model lacks ${name}`);
  }

  private takes(branch: string): boolean {
    if (branch === "s_branch") return true;
    if (branch.includes("scc")) return this.scc === branch.endsWith("1");
    return (this.scalar(branch.includes("exec") ? this.exec : this.vcc) !== 0n) === branch.endsWith("nz");
  }

  /** Runs some lines, and says whether they came to their end within `steps`. */
  run(lines: readonly string[], steps: number): boolean {
    for (let at = 0; at < lines.length; at++) {
      if (steps-- === 0) return false;
      const [name, ...operands] = lines[at].split(/,? /), scalar = /^s_(\w+)_[bu](32|64)$/.exec(name);
      if (scalar) this.runScalar(scalar[1], +scalar[2], operands);
      else if (name.includes("branch")) at = this.takes(name) ? lines.indexOf(`${operands[0]}:`) : at;
      else if (!name.endsWith(":")) this.runVector(name, operands);
    }
    return true;
  }
}
