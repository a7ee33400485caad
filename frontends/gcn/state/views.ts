/** Turns the recipes of `cell.ts` into IR on demand. This is where SSA form is built, with only the phis that are read. */
import type { Block } from "../../../ir/block.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { maskType, Type } from "../../../ir/types.ts";
import { Cell, isWhole, Kind, Mask } from "./cell.ts";

/** A tree of mask ops is made in both views at this height, which bounds the recursion over it. */
const maxDepth = 48;

/** Whether an integer is all zeros or all ones, as a uniform condition is when it is kept as a mask. */
function isCondition(value: Inst): boolean {
  if (value.op === Op.trunc || value.op === Op.high) value = value.a;
  if (value.op === Op.select) return (value.b.isZero || value.b.isAllOnes) && (value.c.isZero || value.c.isAllOnes);
  return value.isZero || value.isAllOnes || value.op === Op.undef;
}

/** The views of one function's cells and masks. */
export class Views {
  /** By block id, the registers at its end. */
  readonly exits: (readonly Cell[])[] = [];
  private readonly b: Builder;
  private readonly waveSize: number;
  private lane: Inst | null = null;
  private data: Inst | null = null;
  /** Phis wait here for their operands until every block has been lifted. */
  private readonly openWords: Cell[] = [];
  private readonly openBits: Mask[] = [];

  constructor(fn: Fn, waveSize: number) {
    this.b = new Builder(fn);
    this.waveSize = waveSize;
  }

  private at(place: Cell | Mask): Builder {
    this.b.origin = place.origin;
    return this.b.atEnd(place.block);
  }

  /** The lane's number in its wave. */
  laneId(): Inst {
    return this.lane ??= this.b.atEnd(this.b.fn.entry).nullary(Op.laneId);
  }

  /** The address of the module's data, which is the executable's. */
  executableAddress(): Inst {
    return this.data ??= this.b.atEnd(this.b.fn.entry).nullary(Op.data);
  }

  /** A register's whole value, as an i32 or an f32. `wanted` is the type to give a phi, if one has to be made. */
  word(cell: Cell, wanted: Type = Type.i32): Inst {
    if (cell.word !== null) return cell.word;
    if (cell.old !== null) return this.overlay(cell, wanted);
    if (cell.kind === Kind.merge) {
      this.openWords.push(cell);
      return cell.word = this.at(cell).phi(cell.block, wanted);
    }
    if (cell.kind === Kind.nonZero) {
      return cell.word = cell.mask === null ? this.at(cell).ne(cell.value!, 0) : this.nonZero(cell.mask, cell);
    }
    const integer = this.integer(cell.mask!), b = this.at(cell);
    return cell.word = this.waveSize === 32 ? integer : cell.index === 0 ? b.low(integer) : b.high(integer);
  }

  /** The same, as exactly this type. */
  wordAs(cell: Cell, type: Type): Inst {
    const word = this.word(cell, type);
    return word.type === type ? word : cell.wordCast ??= this.at(cell).bitcast(word, type);
  }

  /** What a masked write put in its lanes, as this type. */
  valueAs(cell: Cell, type: Type): Inst {
    return cell.value!.type === type ? cell.value! : cell.valueCast ??= this.at(cell).bitcast(cell.value!, type);
  }

  /** A vector register's partial writes, each laid over the one before. */
  private overlay(top: Cell, wanted: Type): Inst {
    const layers = [top];
    while (layers[layers.length - 1].old!.word === null && layers[layers.length - 1].old!.old !== null) {
      layers.push(layers[layers.length - 1].old!);
    }
    for (let i = layers.length - 1; i >= 0; i--) {
      const layer = layers[i], below = this.word(layer.old!, layer.value?.type ?? wanted);
      // Keeping the type of what lies below lets a register go round a loop with no cast.
      const type = below.op === Op.undef ? layer.value?.type ?? Type.i32 : below.type;
      const value = layer.value === null ? this.wordAs(layer.source!, type) : this.valueAs(layer, type);
      const old = this.wordAs(layer.old!, type), lane = layer.guard === null ? this.laneId() : null, b = this.at(layer);
      const guard = layer.guard ?? b.eq(lane!, layer.index);
      // Folding a select with `undef` here would hide from `unmask` that inactive lanes are left alone.
      layer.word = old.op === Op.undef ? b.create(Op.select, type, guard, value, old) : b.select(guard, value, old);
    }
    return top.word!;
  }

  /** One lane of a vector register, as a scalar. A spilled scalar register comes back as the cell that went in. */
  laneOf(cell: Cell, lane: number, reader: Block, origin: number): Cell {
    for (; cell.kind === Kind.laneWrite; cell = cell.old!) if (cell.index === lane) return cell.source!;
    if (cell.word?.op === Op.undef) return cell;
    if (cell.kind === Kind.merge) {
      let merge = (cell.lanes ??= [])[lane];
      if (merge === undefined) {
        merge = cell.lanes[lane] = new Cell(Kind.merge, cell.block, cell.origin);
        merge.register = cell.register;
        merge.index = lane;
      }
      return merge;
    }
    const word = this.word(cell), result = new Cell(Kind.word, reader, origin), b = this.at(result);
    result.word = b.binary(Op.shuffle, b.bitcast(word, Type.i32), lane);
    return result;
  }

  /** Scalar registers as a mask; `high` is null in a wave of 32. */
  maskOf(low: Cell, high: Cell | null, reader: Block, origin: number): Mask {
    if (isWhole(low, high)) return low.mask!;
    // A merge that has another high half already is read as an integer, which bounds the phis of a loop that moves halves.
    const merged = low.kind === Kind.merge && low.mask === null &&
      (high === null || (high.kind === Kind.merge && high.block === low.block));
    const mask = merged ? low.mask = new Mask(low.block, low.origin) : new Mask(reader, origin);
    mask.low = low;
    mask.high = high;
    mask.fromLanes = merged && low.holdsMask;
    mask.fromInteger = !merged && (low.word === null || !isCondition(low.word));
    return mask;
  }

  /** A bitwise op on masks, or a select between them. */
  combine(op: OpInfo, x: Mask, y: Mask, condition: Inst | null, block: Block, origin: number): Mask {
    const mask = new Mask(block, origin);
    mask.op = op;
    mask.x = x;
    mask.y = y;
    mask.condition = condition;
    mask.fromLanes = x.fromLanes || y.fromLanes;
    mask.fromInteger = x.fromInteger || y.fromInteger;
    mask.depth = Math.max(x.depth, y.depth) + 1;
    if (mask.depth >= maxDepth) {
      this.bit(mask);
      this.integer(mask);
      mask.depth = 0;
    }
    return mask;
  }

  private apply(mask: Mask, x: Inst, y: Inst): Inst {
    const b = this.at(mask), op = mask.op!;
    return op === Op.not ? b.not(x) : op === Op.select ? b.select(mask.condition!, x, y) : b.binary(op, x, y);
  }

  /** A mask as an integer of the wave's width. */
  integer(mask: Mask): Inst {
    if (mask.integer !== null) return mask.integer;
    if (mask.low !== null) {
      const low = this.word(mask.low), high = mask.high && this.word(mask.high);
      return mask.integer = high === null ? low : this.at(mask).pack(low, high);
    }
    if (mask.op !== null && (mask.fromInteger || !mask.fromLanes)) {
      return mask.integer = this.apply(mask, this.integer(mask.x!), this.integer(mask.y!));
    }
    const bit = this.bit(mask), b = this.at(mask);
    // Every lane of the wave follows the scalar control flow, so all are here to vote. A stage's wave may be short.
    const isFull = bit.isAllOnes && b.fn.kernel!.stage === undefined;
    return mask.integer = isFull ? b.constant(maskType(this.waveSize), -1) : b.ballot(bit, this.waveSize);
  }

  /** A mask as this lane's own bit. */
  bit(mask: Mask): Inst {
    if (mask.bit !== null) return mask.bit;
    if (mask.op !== null) return mask.bit = this.apply(mask, this.bit(mask.x!), this.bit(mask.y!));
    if (mask.low!.mask === mask) {
      this.openBits.push(mask);
      return mask.bit = this.at(mask).phi(mask.block, Type.i1);
    }
    if (mask.low!.word?.op === Op.undef && mask.low === (mask.high ?? mask.low)) return this.b.fn.undef(Type.i1);
    const integer = this.integer(mask);
    const lane = isCondition(integer) ? null : this.laneId(), b = this.at(mask);
    return mask.bit = lane === null ? b.ne(integer, 0) : b.resize(b.lshr(integer, lane), Type.i1);
  }

  /** Whether any bit of a mask is set, computed at `place`. */
  nonZero(mask: Mask, place: Cell | Mask): Inst {
    const view = mask.fromLanes ? this.bit(mask) : this.integer(mask), b = this.at(place);
    return mask.fromLanes ? b.unary(Op.any, view) : b.ne(view, 0);
  }

  private incoming(merge: Cell, from: Block): Cell {
    const cell = this.exits[from.id][merge.register];
    return merge.index < 0 ? cell : this.laneOf(cell, merge.index, from, merge.origin);
  }

  /** Gives every phi its operands, which may call for more phis. */
  finish(): void {
    while (this.openWords.length + this.openBits.length > 0) {
      const cell = this.openWords.pop();
      if (cell !== undefined) {
        const phi = cell.word!;
        // An array that grows by `push` keeps room for 17 operands.
        phi.list = cell.block.predecessors.map((from) => this.wordAs(this.incoming(cell, from), phi.type));
        continue;
      }
      const { block, origin, bit, low, high } = this.openBits.pop()!;
      for (const from of block.predecessors) {
        bit!.list!.push(
          this.bit(this.maskOf(this.incoming(low!, from), high && this.incoming(high, from), from, origin)),
        );
      }
    }
  }
}
