/** Reading and writing the MODE register, and lifting an instruction where it may have several values. */
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Instruction } from "../../isa/amd/instruction.ts";
import type { Machine, Semantics } from "./machine.ts";
import { Cell, Kind } from "./state/cell.ts";
import { distinct, floatModeBits, ModeQuestion, modesVarying } from "./state/mode.ts";
import { modeSlot, sccSlot } from "./state/slot.ts";

function wordCell({ b }: Machine, word: Inst): Cell {
  const cell = new Cell(Kind.word, b.block, b.origin);
  cell.word = word;
  return cell;
}

function wholeMode(m: Machine): Inst {
  return m.modes.length === 1 ? m.b.i32(m.modes[0]) : m.views.word(m.cells[modeSlot]);
}

/** Gives the register one known value. */
export function startInMode(m: Machine, mode: number): void {
  m.modes = [mode];
  m.cells[modeSlot] = wordCell(m, m.b.i32(mode));
}

/** The bits of `mask`, shifted down by `first`. */
export function readMode(m: Machine, first: number, mask: number): Inst {
  const { b } = m, values = distinct(m.modes.map((mode) => (mode & mask) >>> first));
  if (values.length === 1) return b.i32(values[0]);
  const value = b.lshr(b.and(wholeMode(m), mask), first);
  m.savedModes.set(value.id, values);
  return value;
}

/** The values that an i32 may have, if they are few and plain to see. */
function knownValues(m: Machine, value: Inst): readonly number[] | undefined {
  if (value.isConstant) return [value.imm];
  if (value.op === Op.select && value.b.isConstant && value.c.isConstant) return [value.b.imm, value.c.imm];
  return m.savedModes.get(value.id);
}

/** Sets the bits of `mask` to those of a uniform value, shifted up by `first`. */
export function writeMode(m: Machine, value: Inst, first: number, mask: number): void {
  const { b } = m, bits = b.shl(value, first), known = knownValues(m, value)?.map((each) => each << first & mask);
  if (known?.some((each) => each & ~floatModeBits)) {
    m.refuse("this enables exceptions or debugging, which are not supported");
  }
  if (known === undefined && mask & ~floatModeBits) {
    b.create(Op.trap, Type.void, b.ne(b.and(bits, mask & ~floatModeBits), 0));
  }
  const written = mask & floatModeBits, rest = distinct(m.modes.map((mode) => mode & ~written));
  const whole = b.or(rest.length === 1 ? b.i32(rest[0]) : b.and(wholeMode(m), ~written), b.and(bits, written));
  m.cells[modeSlot] = wordCell(m, whole);
  m.modes = known === undefined
    ? modesVarying(rest, written)
    : distinct(rest.flatMap((mode) => known.map((each) => mode | each)));
}

/** Runs an instruction's semantics once for each setting of the fields that it asks about, and selects the results. */
export function inEachMode(m: Machine, semantics: Semantics, instruction: Instruction): void {
  const { modes, b } = m, before = m.cells.slice(), last = b.block.last;
  try {
    return semantics(m, instruction);
  } catch (thrown) {
    if (!(thrown instanceof ModeQuestion)) throw thrown;
    const { mask } = thrown, field = b.and(wholeMode(m), mask);
    let others: Cell[] | null = null;
    try {
      for (const setting of distinct(modes.map((mode) => mode & mask))) {
        m.cells = before.slice();
        m.modes = modes.filter((mode) => (mode & mask) === setting);
        inEachMode(m, semantics, instruction);
        if (others !== null) choose(m, b.eq(field, setting), others);
        others = m.cells;
      }
    } finally {
      m.modes = modes;
    }
  }
  for (let inst = b.block.last; inst !== last; inst = inst!.previous) {
    if (inst!.op.effect) m.refuse("this access depends on the float mode, which is not the same on every path to here");
  }
}

/** Keeps the registers if a uniform condition holds, and else takes `others`. */
function choose(m: Machine, condition: Inst, others: readonly Cell[]): void {
  const { b, views, cells } = m;
  for (let slot = 0; slot < cells.length; slot++) {
    const x = cells[slot], y = others[slot];
    if (x === y) continue;
    if (x.kind === Kind.half && y.kind === Kind.half && x.index === 0 && y.index === 0) {
      m.setMask(slot, m.combine(Op.select, x.mask!, y.mask!, condition));
      slot += m.waveSize / 32 - 1;
    } else if (x.kind === Kind.masked && y.kind === Kind.masked && x.guard === y.guard && x.old === y.old) {
      const cell = cells[slot] = new Cell(Kind.masked, b.block, b.origin);
      cell.value = b.select(condition, x.value!, views.valueAs(y, x.value!.type));
      cell.guard = x.guard;
      cell.old = x.old;
    } else {
      const word = views.word(x, slot === sccSlot ? Type.i1 : Type.i32);
      cells[slot] = wordCell(m, b.select(condition, word, views.wordAs(y, word.type)));
    }
  }
}
