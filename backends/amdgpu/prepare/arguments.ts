/**
 * The argument block. Its fields keep their offsets, and the metadata tells the HSA runtime to fill those that it can.
 * The rest, such as the fields of a dispatch packet, are computed from those by the code that reads them.
 */
import { accessBytes, accessesTo, argumentOffset, copyAccess } from "../../../ir/accesses.ts";
import { uses } from "../../../ir/analyses/uses.ts";
import { Builder } from "../../../ir/builder.ts";
import { buildIf } from "../../../ir/control.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { implicitBytes, implicitFields } from "../../../ir/formulas/dispatch_packet.ts";
import type { ArgumentField, Holding, Kernel } from "../../../ir/kernel.ts";
import { access, Space, withSpace } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { uint8Table } from "../../../ir/side_tables.ts";
import { intType, Type } from "../../../ir/types.ts";
import { alignUp } from "../../../isa/elf.ts";

const { i32, i64 } = Type;

/** The most dwords of arguments that are loaded at the start, to stay in registers. More are loaded where they are used. */
export const preloadLimit = 40;

/** What a runtime can fill in, with its size and its place among the implicit arguments. */
const fillable: readonly ArgumentField[] = [...implicitFields, { offset: 120, bytes: 4, holds: "dynamicSharedBytes" }];

const isExplicit = ({ holds }: ArgumentField): boolean => holds === "value" || holds === "buffer" || holds === "packed";

/** Eight bytes of the block: which of their bits are computed, and those bits. */
interface Word {
  readonly mask: Inst;
  readonly value: Inst;
}

class ArgumentBlock {
  private readonly b: Builder;
  private readonly kernel: Kernel;
  /** The fields that the runtime fills, and those that it cannot. */
  readonly filled: ArgumentField[] = [];
  readonly computed: ArgumentField[] = [];
  bytes: number;
  /** Where the implicit arguments that were added start. */
  private readonly addedAt: number;

  constructor(b: Builder) {
    this.b = b;
    this.kernel = b.fn.kernel!;
    this.bytes = this.kernel.argumentBytes;
    this.addedAt = alignUp(this.bytes, 8);
    for (const field of this.kernel.arguments) {
      const isFilled = isExplicit(field) || (!this.filled.some(({ holds }) => holds === field.holds) &&
        fillable.some(({ holds, bytes }) => holds === field.holds && bytes === field.bytes));
      (isFilled ? this.filled : this.computed).push(field);
    }
  }

  /** A fact that the runtime knows, as an i32. */
  implicit(holding: Holding): Inst {
    const { b } = this, size = holding.startsWith("groupSize") ? this.kernel.block?.[axisOf(holding)] : undefined;
    if (size !== undefined) return b.i32(size);
    let field = this.filled.find(({ holds }) => holds === holding);
    if (field === undefined) {
      const usual = fillable.find(({ holds }) => holds === holding)!;
      this.filled.push(field = { ...usual, offset: this.addedAt + usual.offset });
      this.bytes = this.addedAt + implicitBytes;
    }
    const { offset, bytes } = field, aux = access(Space.constant, Math.min(bytes, (offset | 16) & -(offset | 16)));
    return b.resize(b.load(intType(8 * bytes), b.fn.true, b.nullary(Op.arguments), offset, aux), i32);
  }

  /** What a computed field holds, as an i64. */
  private valueOf({ holds, value }: ArgumentField): Inst {
    const { b } = this, wide = (holding: string): Inst => b.resize(this.implicit(holding as Holding), i64);
    if (holds === "constant") return b.constant(i64, value!);
    if (holds === "argumentsAddress") return b.nullary(Op.arguments);
    if (holds === "sharedBytes") return b.add(wide("dynamicSharedBytes"), this.kernel.sharedBytes);
    if (!holds.startsWith("gridSize")) return wide(holds);
    return b.mul(wide(holds.replace("gridSize", "groupCount")), wide(holds.replace("gridSize", "groupSize")));
  }

  /** The aligned 8-byte words of the block that some computed fields lie in, by index. */
  private wordsOf(fields: readonly ArgumentField[]): Map<number, Word> {
    const { b } = this, words = new Map<number, Word>(), zero = b.constant(i64, 0);
    for (const field of fields) {
      const whole = b.lshr(b.constant(i64, -1), 64 - 8 * field.bytes), bits = b.and(this.valueOf(field), whole);
      for (let index = field.offset >> 3; 8 * index < field.offset + field.bytes; index++) {
        const count = 8 * (field.offset - 8 * index), { mask, value } = words.get(index) ?? { mask: zero, value: zero };
        const placed = (x: Inst): Inst => count < 0 ? b.lshr(x, -count) : b.shl(x, count);
        words.set(index, { mask: b.or(mask, placed(whole)), value: b.or(value, placed(bits)) });
      }
    }
    return words;
  }

  /** The bits of a load at `start` in the block, an i32, with those of some computed fields put in. */
  private patched(bits: Inst, start: Inst, fields: readonly ArgumentField[]): Inst {
    const { b } = this, words = [...this.wordsOf(fields)], first = b.lshr(start, 3), count = b.shl(b.and(start, 7), 3);
    const gathered = (part: keyof Word): Inst => {
      const [low, high] = [0, 1].map((step) =>
        words.reduce((x, [index, word]) => b.select(b.eq(first, index - step), word[part], x), b.constant(i64, 0))
      );
      return b.resize(b.or(b.lshr(low, count), b.shl(b.shl(high, 1), b.xor(count, 63))), bits.type);
    };
    return b.or(b.and(bits, b.not(gathered("mask"))), gathered("value"));
  }

  /** Makes a load see the computed fields. `offset` is where it is in the block, or negative if that is not known. */
  patch(load: Inst, offset: number): void {
    const { b } = this, bytes = accessBytes(load), type = intType(8 * bytes);
    const near = this.computed.filter((field) =>
      offset < 0 || (field.offset < offset + bytes && offset < field.offset + field.bytes)
    );
    if (near.length === 0) return;
    b.before(load);
    const start = offset >= 0 ? b.constant(i64, offset) : b.sub(b.add(load.b, load.imm), b.nullary(Op.arguments));
    const read = b.load(type, load.a, load.b, load.imm, load.aux);
    const inBlock = offset >= 0 ? b.fn.true : b.ult(start, this.kernel.argumentBytes);
    const [bits] = buildIf(b, inBlock, () => [this.patched(read, b.low(start), near)], [read]);
    b.fn.replace(load, b.bitcast(bits, load.type));
  }
}

const axisOf = (holding: Holding): number => "xyz".indexOf(holding.at(-1)!);

/** The constant in an address that is `arguments` plus a constant plus other terms; negative for any other address. */
function constantPart(address: Inst, depth = 3): number {
  if (address.op !== Op.add || depth === 0) return address.op === Op.arguments ? 0 : -1;
  const { a, b } = address, first = constantPart(a, depth - 1);
  if (first < 0) return b.isConstant || a.isConstant ? -1 : constantPart(b, depth - 1);
  return !b.isConstant ? first : b.aux === 0 ? first + b.imm : -1;
}

/** Whether a load is at some index into an explicit argument, which it is taken to stay within. */
function indexesArgument(load: Inst, { arguments: fields }: Kernel): boolean {
  const base = constantPart(load.b), start = base + load.imm;
  return base >= 0 &&
    fields.some((field) => isExplicit(field) && start >= field.offset && start < field.offset + field.bytes);
}

/** The loads at offsets that are not known, but that may be in the block. Once its address is stored, any may be. */
function indirectLoads(fn: Fn): Inst[] {
  const { start, users } = uses(fn), kernel = fn.kernel!, derived = uint8Table(fn.idLimit), loads: Inst[] = [];
  const pointers = kernel.arguments.filter(({ holds }) => holds === "argumentsAddress");
  const isIndirect = (inst: Inst): boolean =>
    inst.op === Op.load && inst.b.type === i64 && argumentOffset(inst) < 0 && !indexesArgument(inst, kernel);
  const work = fn.find(Op.arguments);
  for (let value = work.pop(); value !== undefined; value = work.pop()) {
    for (let i = start[value.id]; i < start[value.id + 1]; i++) {
      const user = users[i], { op } = user;
      if (op.writes && user.c === value) return fn.find(Op.load).filter(isIndirect);
      if (derived[user.id] || op.writes || user.type === Type.i1) continue;
      derived[user.id] = 1;
      if (isIndirect(user)) loads.push(user);
      if (op !== Op.load || pointers.some(({ offset }) => argumentOffset(user) >> 3 === offset >> 3)) work.push(user);
    }
  }
  return loads;
}

/** Gives each use of an argument a load of its own, so that no register holds it for long. */
function sinkLoads(b: Builder, loads: readonly Inst[]): void {
  const { start, users } = uses(b.fn);
  for (const load of loads) {
    for (let i = start[load.id]; i < start[load.id + 1]; i++) {
      const user = users[i];
      for (let k = 0; k < user.operandCount; k++) {
        if (user.operand(k) !== load) continue;
        b.before(user.op === Op.phi ? user.block!.predecessors[k].last! : user);
        user.setOperand(k, copyAccess(b, load, load.a, load.b, load.imm, load.aux));
      }
    }
  }
  for (const load of loads) b.fn.remove(load);
}

/** Leaves a kernel reading only fields that the runtime fills, and gives those. It removes `groupCount` and `groupSize`. */
export function placeArguments(fn: Fn): Pick<Kernel, "arguments" | "argumentBytes"> {
  const b = new Builder(fn), block = new ArgumentBlock(b);
  const direct = (space: Space): Inst[] =>
    accessesTo(fn, space).filter((inst) => inst.op === Op.load && argumentOffset(inst) >= 0);
  const indirect = block.computed.length > 0 ? indirectLoads(fn) : [];
  for (const load of direct(Space.global)) {
    fn.replace(load, copyAccess(b.before(load), load, load.a, load.b, load.imm, withSpace(load.aux, Space.constant)));
  }
  if (block.computed.length > 0) { for (const load of direct(Space.constant)) block.patch(load, argumentOffset(load)); }
  for (const load of indirect) block.patch(load, -1);
  for (const inst of fn.find(Op.groupCount, Op.groupSize)) {
    b.before(inst);
    fn.replace(inst, block.implicit(`${inst.op.name}.${"xyz"[inst.imm]}` as Holding));
  }
  const loads = direct(Space.constant), dwords = new Set<number>();
  for (const load of 3 * loads.length > preloadLimit ? loads : []) {
    dwords.add(argumentOffset(load) >> 2).add(argumentOffset(load) + accessBytes(load) - 1 >> 2);
  }
  if (dwords.size > preloadLimit) sinkLoads(b, loads);
  return { arguments: block.filled, argumentBytes: block.bytes };
}
