/** Makes instructions at a position in a function, simplifying as it goes. */
import type { UpdateInfo } from "./atomics.ts";
import type { Block } from "./block.ts";
import { Flush } from "./evaluate/float.ts";
import { encodeFloatHigh, encodeFloatLow } from "./evaluate/float_bits.ts";
import type { Fn } from "./function.ts";
import type { Detail } from "./general/detail.ts";
import { Inst, noOrigin } from "./instruction.ts";
import { listOf } from "./lists.ts";
import { access, type Space } from "./memory.ts";
import type { OpInfo } from "./op_info.ts";
import { Op } from "./ops.ts";
import { simplify } from "./simplify.ts";
import { bitWidth, isFloat, maskType, Type } from "./types.ts";

/** A value, or a number that stands for a constant of the other operand's type. */
export type Operand = Inst | number;

/**
 * A method that makes a value may give an existing one or a constant instead, unless `simplifying` is off.
 *
 * ```ts
 * const b = new Builder(fn).before(inst);
 * const low = b.and(b.add(inst.a, 1), 0xff);
 * ```
 */
export class Builder {
  readonly fn: Fn;
  /** The origin that new instructions get. */
  origin: number = noOrigin;
  simplifying = true;
  private target: Block | null = null;
  private next: Inst | null = null;

  constructor(fn: Fn) {
    this.fn = fn;
  }

  /** The block that instructions go into. */
  get block(): Block {
    return this.target!;
  }

  /** The instruction that new ones go before; null at the end of a block that has no terminator. */
  get position(): Inst | null {
    return this.next;
  }

  /** Goes on at the end of a block, before its terminator if it has one. */
  atEnd(block: Block): this {
    this.target = block;
    this.next = block.terminator;
    return this;
  }

  /** Goes on just before an instruction, with its origin. */
  before(inst: Inst): this {
    this.target = inst.block;
    this.next = inst;
    this.origin = inst.origin;
    return this;
  }

  /** Makes exactly this instruction. */
  create(
    op: OpInfo,
    type: Type,
    a: Inst | null = null,
    b: Inst | null = null,
    c: Inst | null = null,
    d: Inst | null = null,
    imm = 0,
    aux = 0,
  ): Inst {
    const inst = new Inst(this.fn.idLimit++, op, type, a, b, c, d, imm, aux, this.origin);
    return this.fn.adopt(inst, this.target!, this.next);
  }

  /** Makes an instruction of up to three operands and no `aux`, or a simpler value that equals it. */
  emit(op: OpInfo, type: Type, a: Inst, b: Inst | null = null, c: Inst | null = null, imm = 0): Inst {
    if (!this.simplifying) return this.create(op, type, a, b, c, null, imm);
    if (op.commutative && a.isConstant) {
      const constant = a;
      a = b!;
      b = constant;
    }
    return simplify(this, op, type, a, b, c, imm) ?? this.create(op, type, a, b, c, null, imm);
  }

  /** A number as a constant: rounded for a float type, wrapped for an integer type. */
  constant(type: Type, value: number): Inst {
    if (isFloat(type)) return this.fn.constant(type, encodeFloatLow(type, value), encodeFloatHigh(type, value));
    return this.fn.constant(type, value | 0, type === Type.i64 ? Math.floor(value / 2 ** 32) : 0);
  }

  /** An i32 constant. */
  i32(value: number): Inst {
    return this.fn.constant(Type.i32, value | 0);
  }

  private value(operand: Operand, type: Type): Inst {
    return typeof operand === "number" ? this.constant(type, operand) : operand;
  }

  /** An op of one operand whose signature gives the result's type. `flush` is for float ops. */
  unary(op: OpInfo, a: Inst, flush: number = Flush.none): Inst {
    return this.emit(op, typeof op.result === "number" ? op.result : a.type, a, null, null, flush);
  }

  /** An op of two operands whose signature gives the result's type. `flush` is for float ops. */
  binary(op: OpInfo, a: Inst, b: Operand, flush: number = Flush.none): Inst {
    const second = op.operands[1], result = op.result;
    const right = this.value(b, typeof second === "number" ? second : a.type);
    return this.emit(op, typeof result === "number" ? result : a.type, a, right, null, flush);
  }

  add(a: Inst, b: Operand): Inst {
    return this.binary(Op.add, a, b);
  }

  sub(a: Inst, b: Operand): Inst {
    return this.binary(Op.sub, a, b);
  }

  mul(a: Inst, b: Operand): Inst {
    return this.binary(Op.mul, a, b);
  }

  and(a: Inst, b: Operand): Inst {
    return this.binary(Op.and, a, b);
  }

  or(a: Inst, b: Operand): Inst {
    return this.binary(Op.or, a, b);
  }

  xor(a: Inst, b: Operand): Inst {
    return this.binary(Op.xor, a, b);
  }

  not(a: Inst): Inst {
    return this.emit(Op.not, a.type, a);
  }

  shl(a: Inst, count: Operand): Inst {
    return this.binary(Op.shl, a, count);
  }

  lshr(a: Inst, count: Operand): Inst {
    return this.binary(Op.lshr, a, count);
  }

  ashr(a: Inst, count: Operand): Inst {
    return this.binary(Op.ashr, a, count);
  }

  eq(a: Inst, b: Operand): Inst {
    return this.binary(Op.eq, a, b);
  }

  ne(a: Inst, b: Operand): Inst {
    return this.binary(Op.ne, a, b);
  }

  ult(a: Inst, b: Operand): Inst {
    return this.binary(Op.ult, a, b);
  }

  slt(a: Inst, b: Operand): Inst {
    return this.binary(Op.slt, a, b);
  }

  /** `condition ? a : b`. Two numbers give an i32. */
  select(condition: Inst, a: Operand, b: Operand): Inst {
    const type = typeof a !== "number" ? a.type : typeof b !== "number" ? b.type : Type.i32;
    return this.emit(Op.select, type, condition, this.value(a, type), this.value(b, type));
  }

  /** An integer at another width: cut, or widened with zeros or with its sign. */
  resize(a: Inst, type: Type, signed = false): Inst {
    if (a.type === type) return a;
    return this.emit(bitWidth(type) < bitWidth(a.type) ? Op.trunc : signed ? Op.sext : Op.zext, type, a);
  }

  /** The same bits as another type of the same width. */
  bitcast(a: Inst, type: Type): Inst {
    return a.type === type ? a : this.emit(Op.bitcast, type, a);
  }

  /** An i64 from two words. */
  pack(low: Inst, high: Operand): Inst {
    return this.binary(Op.pack, low, high);
  }

  /** The low word of an i64. */
  low(a: Inst): Inst {
    return this.emit(Op.trunc, Type.i32, a);
  }

  /** The high word of an i64. */
  high(a: Inst): Inst {
    return this.emit(Op.high, Type.i32, a);
  }

  /** An op with no operands, such as `laneId`, `groupId`, `fence` or `barrier`. */
  nullary(op: OpInfo, imm = 0): Inst {
    return this.create(op, op.result as Type, null, null, null, null, imm);
  }

  /** The ballot of a predicate in a wave of this size. */
  ballot(predicate: Inst, waveSize: number): Inst {
    return this.emit(Op.ballot, maskType(waveSize), predicate);
  }

  /** A load at `address + offset`; `aux` comes from `access`. */
  load(type: Type, guard: Inst, address: Inst, offset: number, aux: number): Inst {
    if (this.simplifying && guard.isZero) return this.fn.constant(type, 0);
    return this.create(Op.load, type, guard, address, null, null, offset, aux);
  }

  /** A store at `address + offset`; `aux` comes from `access`. */
  store(guard: Inst, address: Inst, offset: number, value: Inst, aux: number): void {
    if (!(this.simplifying && guard.isZero)) this.create(Op.store, Type.void, guard, address, value, null, offset, aux);
  }

  /** An atomic update at `address + offset`. `d` is for the updates that take two values. */
  atomic(update: UpdateInfo, space: Space, guard: Inst, address: Inst, offset: number, c: Inst, d?: Inst): Inst {
    if (this.simplifying && guard.isZero) return this.fn.constant(c.type, 0);
    const aux = access(space, bitWidth(c.type) / 8, false, update.id);
    return this.create(update.op, c.type, guard, address, c, d ?? null, offset, aux);
  }

  /** A call of the module's function at index `callee`. */
  call(callee: number, type: Type, operands: Inst[]): Inst {
    const inst = this.create(Op.call, type, null, null, null, null, callee);
    inst.list = operands;
    return inst;
  }

  /** One of LLVM's instructions. It takes over `operands`. For a terminator, the caller adds the edges. */
  general(op: OpInfo, type: Type, operands: Inst[], detail: Detail): Inst {
    const inst = this.create(op, type);
    inst.list = operands;
    inst.detail = detail;
    return inst;
  }

  /** A phi at the start of any block; the position stays. It takes over `operands`, which may be filled later. */
  phi(block: Block, type: Type, operands: Inst[] = listOf()): Inst {
    const inst = new Inst(this.fn.idLimit++, Op.phi, type, null, null, null, null, 0, 0, this.origin);
    inst.list = operands;
    return this.fn.adopt(inst, block, block.first);
  }

  /** Ends the block with a jump, and adds the edge. */
  jump(to: Block): void {
    this.create(Op.jump, Type.void);
    this.fn.addEdge(this.block, to);
  }

  /** Ends the block with a branch to two different blocks, and adds the edges. */
  branch(condition: Inst, ifTrue: Block, ifFalse: Block): void {
    this.create(Op.branch, Type.void, condition);
    this.fn.addEdge(this.block, ifTrue);
    this.fn.addEdge(this.block, ifFalse);
  }

  /** Ends the block with a return. */
  return(value?: Inst): void {
    this.create(Op.return, Type.void).list = value === undefined ? [] : [value];
  }
}
