/** What each op does to the lanes that run it together. */
import { type Algebra, updateOf } from "../../ir/atomics.ts";
import { Slots } from "../../ir/evaluate/slots.ts";
import type { Inst } from "../../ir/instruction.ts";
import { byOp, ops } from "../../ir/ops.ts";
import { bitWidth, lowMask, type Type } from "../../ir/types.ts";
import { Fault } from "./errors.ts";
import type { Frame } from "./frame.ts";
import type { Step } from "./routine.ts";
import { stageOperations, unbound } from "./stages.ts";
import type { Wave } from "./wave.ts";

/** Runs a step for the lanes that are here. There is at least one. */
export type Operation = (step: Step, frame: Frame, wave: Wave) => void;

const slots = new Slots();

/** A pure op. A lane with the same operands as the one before it takes its result, so uniform values cost little. */
const evaluate: Operation = (step, { registers, lanes, count }) => {
  const { inst, low, high, aLow, aHigh, bLow, bHigh, cLow, cHigh } = step, s = slots, evaluator = inst.op.evaluate!;
  s.type = inst.type;
  s.from = inst.a.type;
  s.imm = inst.imm;
  for (let i = 0; i < count; i++) {
    const lane = lanes[i];
    const a0 = registers[aLow + lane], b0 = registers[bLow + lane], c0 = registers[cLow + lane];
    const a1 = registers[aHigh + lane], b1 = registers[bHigh + lane], c1 = registers[cHigh + lane];
    const change = a0 ^ s.aLow | b0 ^ s.bLow | c0 ^ s.cLow | a1 ^ s.aHigh | b1 ^ s.bHigh | c1 ^ s.cHigh;
    if (change !== 0 || i === 0) {
      s.aLow = a0, s.aHigh = a1, s.bLow = b0, s.bHigh = b1, s.cLow = c0, s.cHigh = c1;
      evaluator(s);
    }
    registers[low + lane] = s.low;
    registers[high + lane] = s.high;
  }
};

/** An op whose result is an unsigned number that depends on where the lane is. */
function place(value: (wave: Wave, axis: number, lane: number) => number): Operation {
  return (step, { registers, lanes, count }, wave) => {
    for (let i = 0; i < count; i++) {
      const result = value(wave, step.inst.imm, lanes[i]);
      registers[step.low + lanes[i]] = result;
      registers[step.high + lanes[i]] = result / 2 ** 32;
    }
  };
}

function threadId({ firstThread, machine }: Wave, axis: number, lane: number): number {
  const [x, y] = machine.launch.block, thread = firstThread + lane;
  return axis === 0 ? thread % x : axis === 1 ? Math.floor(thread / x) % y : Math.floor(thread / (x * y));
}

function broadcast(step: Step, { registers, lanes, count }: Frame, word: number): void {
  for (let i = 0; i < count; i++) registers[step.low + lanes[i]] = word;
}

/** The lowest lane here in which the first operand is true, or -1. */
function firstTrue(step: Step, { registers, lanes, count }: Frame): number {
  for (let i = 0; i < count; i++) if (registers[step.aLow + lanes[i]] !== 0) return lanes[i];
  return -1;
}

/** Scratch space for a cross-lane op. */
const gathered = new Int32Array(128);

const ballot: Operation = (step, { registers, lanes, count }) => {
  gathered.fill(0, 0, 4);
  for (let i = 0; i < count; i++) gathered[lanes[i] >> 5] |= registers[step.aLow + lanes[i]] << lanes[i];
  for (let i = 0; i < count; i++) {
    const lane = lanes[i], half = lane >> 6 << 1;
    registers[step.low + lane] = gathered[half];
    registers[step.high + lane] = gathered[half + 1];
  }
};

const shuffle: Operation = (step, { registers, lanes, count }, { machine }) => {
  const { waveSize } = machine.kernel;
  gathered.fill(0, 0, waveSize);
  for (let i = 0; i < count; i++) gathered[lanes[i]] = registers[step.aLow + lanes[i]];
  for (let i = 0; i < count; i++) {
    registers[step.low + lanes[i]] = gathered[registers[step.bLow + lanes[i]] & waveSize - 1];
  }
};

/** A value as an atomic update sees it. */
interface Bits {
  readonly type: Type;
  readonly low: number;
  readonly high: number;
}

function bitsOf(value: Bits | number, type: Type): Bits {
  if (typeof value !== "number") return value;
  return { type, low: value & lowMask(type), high: bitWidth(type) === 64 ? value >> 31 : 0 };
}

const arithmetic: Algebra<Bits> = {
  binary(op, a, operand) {
    const b = bitsOf(operand, a.type), type = typeof op.result === "number" ? op.result : a.type, s = slots;
    s.type = type, s.from = a.type, s.imm = 0;
    s.aLow = a.low, s.aHigh = a.high, s.bLow = b.low, s.bHigh = b.high;
    op.evaluate!(s);
    return { type, low: s.low, high: s.high };
  },
  select: (condition, a, b) => condition.low !== 0 ? a : bitsOf(b, a.type),
};

function updated(inst: Inst, { operands }: Step, registers: Int32Array, lane: number, old: Bits): Bits {
  const [c, d] = [2, inst.operandCount - 1].map((position): Bits => ({
    type: inst.type,
    low: registers[operands[position * 2] + lane],
    high: registers[operands[position * 2 + 1] + lane],
  }));
  return updateOf(inst.aux).apply(arithmetic, old, c, d);
}

/** A load, a store, or an atomic, which is both. The lanes go in the order of the schedule. */
const accessMemory: Operation = (step, { registers, lanes, count }, { machine, group, firstThread }) => {
  const { memory, options: { schedule, onWrite } } = machine, backward = schedule === "backward";
  const { inst } = step, { reads, writes } = inst.op, size = bitWidth(reads ? inst.type : inst.c.type) >> 3;
  for (let i = 0; i < count; i++) {
    const lane = lanes[backward ? count - 1 - i : i];
    let low = 0, high = 0;
    if (registers[step.aLow + lane] !== 0) {
      memory.seek(inst, size, registers[step.bLow + lane], registers[step.bHigh + lane], firstThread + lane, lane);
      if (reads) {
        memory.read();
        low = memory.low;
        high = memory.high;
      }
      if (reads && writes) {
        const next = updated(inst, step, registers, lane, { type: inst.type, low, high });
        memory.write(next.low, next.high);
      } else if (writes) {
        memory.write(registers[step.cLow + lane], registers[step.cHigh + lane]);
      }
      const place = writes && onWrite !== null ? memory.placeInBuffer() : undefined;
      if (place !== undefined) onWrite!({ inst, group, lane: firstThread + lane, ...place });
    }
    registers[step.low + lane] = low;
    registers[step.high + lane] = high;
  }
};

/** Every access takes effect before the next begins, so there is nothing left to order. */
const alreadyOrdered: Operation = () => {};

const special = byOp<Operation>({
  arguments: place((wave) => wave.machine.memory.argumentsAddress),
  data: place((wave) => wave.machine.memory.dataAddress),
  groupId: place((wave, axis) => wave.group[axis]),
  groupCount: place((wave, axis) => wave.machine.launch.grid[axis]),
  groupSize: place((wave, axis) => wave.machine.launch.block[axis]),
  threadIndex: place((wave, _axis, lane) => wave.firstThread + lane),
  threadId: place(threadId),
  threadLive: place((wave, _axis, lane) => +(wave.firstThread + lane < wave.machine.threads)),
  laneId: place((_wave, _axis, lane) => lane),

  ballot,
  any: (step, frame) => broadcast(step, frame, +(firstTrue(step, frame) >= 0)),
  first: (step, frame) => broadcast(step, frame, frame.registers[step.aLow + frame.lanes[0]]),
  shuffle,

  load: accessMemory,
  store: accessMemory,
  atomic: accessMemory,
  atomic2: accessMemory,
  fence: alreadyOrdered,
  waveSync: alreadyOrdered,
  barrier: (_step, _frame, wave) => void (wave.atBarrier = true),
  trap(step, frame) {
    const lane = firstTrue(step, frame);
    if (lane >= 0) throw new Fault("the kernel reached a trap", lane);
  },
  demote: (step, _frame, wave) => wave.demote(step),
  call: (step, _frame, wave) => wave.call(step),

  jump: (step, frame) => frame.follow(step),
  branch: (step, frame) => frame.follow(step),
  return: (step, _frame, wave) => wave.return(step),
});

/** By op id. Phis and floating values have none: they are not steps. */
export const operations: readonly (Operation | undefined)[] = ops.map((op) =>
  op.evaluate !== null ? evaluate : op.needs !== null ? stageOperations[op.id] ?? unbound : special[op.id]
);
