/**
 * Works out where an indirect jump can go, from the IR that computes its target: every value that the address can have,
 * through arithmetic, selects, phis and loads from tables that nothing writes. Only low words are followed, since an
 * executable is smaller than 2 GiB.
 */
import { dominators } from "../../../ir/analyses/dominators.ts";
import type { Block } from "../../../ir/block.ts";
import { Slots } from "../../../ir/evaluate/slots.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { decode } from "../../../isa/amd/decoder.ts";
import { sectionAt } from "../../../isa/amd/image.ts";
import { type Executable, pointerAt } from "../entry_point.ts";

/** Stands for the address of the executable, which is not known until launch. */
const base = 0x40000000;
const maxValues = 16384, maxSteps = 20000, maxDepth = 200;
/** How many entries to try at first of a table whose index has no bound. */
const firstEntries = 256;

/** The low words that a value can have, or null if it could be anything. */
type Values = readonly number[] | null;

/** The ops whose low word depends on their operands' low words alone. */
const lowWordOps = [Op.add, Op.sub, Op.mul, Op.shl, Op.and, Op.or, Op.xor, Op.not, Op.trunc, Op.zext, Op.sext];

const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

class Evaluation {
  /** Whether an index with no bound went into the result, which then lists a table's entries in order. */
  open = false;
  /** How many table entries it has read, and whether any lies among the code. */
  entriesRead = 0;
  readsCode = false;
  private steps = 0;
  /** The conditions that hold on the way to the jump, each with its truth. */
  private readonly facts: [Inst, boolean][] = [];
  private readonly openPhis = new Set<Inst>();
  private readonly slots = new Slots();

  constructor(private readonly executable: Executable, block: Block, private readonly openEntries: number) {
    const tree = dominators(block.fn);
    for (let at: Block | null = block, i = 0; at !== null && i < maxDepth; at = tree.parent(at), i++) {
      const [from] = at.predecessors;
      if (at.predecessors.length === 1 && from.successors.length === 2) {
        this.facts.push([from.last!.a, from.successors[0] === at]);
      }
    }
  }

  /** `seen` has the phis that the copies leading here have already gone through. */
  values(value: Inst, depth = 0, seen = new Set<Inst>()): Values {
    if (depth > maxDepth || ++this.steps > maxSteps) return null;
    const bound = this.bound(value);
    if (bound <= maxValues) return upTo(bound);
    const bits = bitWidth(value.type);
    return this.derive(value, depth + 1, seen) ?? (bits <= 8 ? upTo(1 << bits) : null);
  }

  /** A number that the facts put an i32 below. */
  private bound(value: Inst): number {
    let bound = Infinity;
    for (let [condition, truth] of this.facts) {
      if (condition.op === Op.not) [condition, truth] = [condition.a, !truth];
      if (condition.op !== Op.ult && condition.op !== Op.ule) continue;
      const [below, limit] = truth ? [condition.a, condition.b] : [condition.b, condition.a];
      const strict = (condition.op === Op.ult) === truth;
      if (below === value && limit.isConstant && limit.aux === 0) bound = Math.min(bound, (limit.imm >>> 0) + +!strict);
    }
    return bound;
  }

  private derive(value: Inst, depth: number, seen: Set<Inst>): Values {
    const { op } = value, copy = (operand: Inst): Values => this.values(operand, depth, seen);
    if (op === Op.const) return [value.imm];
    if (op === Op.undef) return [];
    if (op === Op.data) return [base];
    if (op === Op.pack || op === Op.bitcast) return copy(value.a);
    // The condition of a select says nothing of another lane.
    if (op === Op.shuffle || op === Op.first) return this.withoutFacts(() => copy(value.a));
    if ((op === Op.trunc || op === Op.zext || op === Op.sext) && bitWidth(value.type) + bitWidth(value.a.type) === 96) {
      return copy(value.a);
    }
    if (op === Op.select) {
      return union([true, false].map((truth) => {
        this.facts.push([value.a, truth]);
        const values = copy(truth ? value.b : value.c);
        this.facts.pop();
        return values;
      }));
    }
    if (op === Op.phi) {
      // Meeting a phi again through copies alone adds nothing. A cycle with arithmetic in it could give anything.
      if (seen.has(value)) return [];
      if (this.openPhis.has(value)) return null;
      seen.add(value);
      this.openPhis.add(value);
      // Facts about a loop's values are of the last iteration, not of the ones that a phi looks back to.
      const values = this.withoutFacts(() => union(value.list!.map((operand) => copy(operand.current))));
      this.openPhis.delete(value);
      return values;
    }
    if (op === Op.load) return this.load(value, this.values(value.b, depth));
    const narrow = value.operandCount > 0 && bitWidth(value.a.type) <= 32 && value.operandCount <= 2;
    return op.evaluate !== null && (narrow || lowWordOps.includes(op)) ? this.compute(value, depth) : null;
  }

  private withoutFacts(find: () => Values): Values {
    const facts = this.facts.splice(0), values = find();
    this.facts.push(...facts);
    return values;
  }

  private compute(value: Inst, depth: number): Values {
    const { op } = value, { slots } = this;
    const ys = value.operandCount === 1 ? [0] : this.values(value.b, depth), wasOpen = this.open;
    const { entriesRead } = this;
    this.open = false;
    let xs = this.values(value.a, depth);
    if ((xs === null || (this.open && this.entriesRead === entriesRead)) && ys?.length === 1) {
      const limit = ys[0] >>> 0, range = rangeOf(value, limit);
      if (range !== null) {
        this.open = wasOpen;
        return range;
      }
      const scales = (op === Op.shl && limit > 0) || (op === Op.mul && limit > 1);
      // A scalar load rounds its offset down to a dword.
      if (xs === null && (scales || (op === Op.and && ys[0] === -4 && value.type === Type.i32))) {
        xs = upTo(this.openEntries).map((index) => scales ? index : index * 4);
        this.open = true;
      }
    }
    this.open ||= wasOpen;
    if (xs === null || ys === null || xs.length * ys.length > maxValues) return null;
    slots.type = value.type;
    slots.from = value.a.type;
    slots.imm = value.imm;
    const results = new Set<number>();
    for (slots.aLow of xs) {
      for (slots.bLow of ys) {
        op.evaluate!(slots);
        results.add(slots.low);
      }
    }
    return [...results];
  }

  private load(load: Inst, addresses: Values): Values {
    const { executable } = this, bytes = Math.min(bitWidth(load.type) / 8, 4), words: number[] = [];
    if (addresses === null) return null;
    for (const low of addresses) {
      const address = low + load.imm - base, section = sectionAt(executable.sections, address);
      const offset = address - (section?.address ?? 0), target = pointerAt(executable, address);
      // The loader writes these sections, and then nothing does.
      const fixed = section !== undefined && (!section.writable || /^\.(got|data\.rel\.ro)/.test(section.name));
      if (!fixed || offset + bytes > section.bytes.length) {
        this.open = true;
        return words.length > 0 ? words : null;
      }
      if (section.executable) this.readsCode = true;
      this.entriesRead++;
      const raw = section.bytes.subarray(offset, offset + bytes).reduceRight((word, byte) => word << 8 | byte, 0);
      words.push(target === undefined ? raw : base + target);
    }
    return words;
  }
}

/** The results of an op whose second operand is `limit`, if they are few whatever the first one is. */
function rangeOf({ op, type }: Inst, limit: number): Values {
  if (op === Op.umin && limit < maxValues) return upTo(limit + 1);
  if (op === Op.lshr && type === Type.i32 && -1 >>> limit < maxValues) return upTo((-1 >>> limit) + 1);
  if (op !== Op.and) return null;
  const bits = upTo(32).filter((bit) => limit >>> bit & 1);
  if (2 ** bits.length > maxValues) return null;
  return bits.reduce((values, bit) => [...values, ...values.map((value) => value | 1 << bit)], [0]);
}

function union(parts: readonly Values[]): Values {
  if (parts.includes(null)) return null;
  const all = new Set(parts.flatMap((part) => part!));
  return all.size > maxValues ? null : [...all];
}

/** Where a jump can go. */
export interface Targets {
  readonly addresses: readonly number[];
  /** False if these are the entries of a table whose index has no bound, up to the first that is not code. */
  readonly proved: boolean;
  /** Whether they come from a table that lies among the code. */
  readonly readsCode: boolean;
}

/** The meaning of the opcode at an address: `invalid` if that is outside the code. */
function meaningAt(executable: Executable, address: number): string {
  const section = sectionAt(executable.sections, address);
  if (address % 4 !== 0 || !section?.executable) return "invalid";
  const index = (address - section.address) / 4;
  return decode(executable.table, executable.words(section), index, address, 64).opcode.meaning;
}

/**
 * Guesses the end of a table whose index has no bound. One in memory ends before an entry that leads to no instruction,
 * and a row of cases in the code ends with the first that does not jump away.
 */
function countEntries(executable: Executable, addresses: readonly number[], inMemory: boolean): number {
  const count = addresses.findIndex((address, index) =>
    /^(invalid|v_illegal|s_code_end)$/.test(meaningAt(executable, address)) ||
    (!inMemory && index > 0 && !/^s_(branch|endpgm|setpc_b64)$/.test(meaningAt(executable, address - 4)))
  );
  return count < 0 ? addresses.length : count;
}

/** The addresses in the executable that `target` can be at the end of `block`; null if they cannot be told. */
export function possibleTargets(executable: Executable, target: Inst, block: Block): Targets | null {
  const attempt = (openEntries: number): Targets | null => {
    const evaluation = new Evaluation(executable, block, openEntries), values = evaluation.values(target) ?? [];
    const { open, readsCode, entriesRead } = evaluation;
    // A null pointer is a hole in a table, not its end.
    const all = values.filter((low) => low !== 0).map((low) => low - base);
    const count = open ? countEntries(executable, all, entriesRead > 0) : all.length;
    const addresses = all.slice(0, count).filter((address) =>
      address % 4 === 0 && sectionAt(executable.sections, address)?.executable
    );
    if (addresses.length === 0) return null;
    const found = { addresses, proved: !open && addresses.length === values.length, readsCode };
    return open && count === all.length && openEntries < maxValues ? attempt(maxValues) ?? found : found;
  };
  return attempt(firstEntries);
}
