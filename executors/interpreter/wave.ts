/** A wave: a stack of calls that runs one step at a time, for all the lanes that are there. */
import type { Inst } from "../../ir/instruction.ts";
import type { Dimensions } from "../launch.ts";
import { ExecutionError, Fault } from "./errors.ts";
import { Frame } from "./frame.ts";
import { type Machine, maxBytes } from "./machine.ts";
import { operations } from "./operations.ts";
import type { Routine, Step } from "./routine.ts";

// What a step and a call cost beyond their lanes, so that a budget of steps takes about as long whatever runs.
const stepOverhead = 6, callOverhead = 100;

/** The lanes of a workgroup from `firstThread` on, up to the wave size. */
export class Wave {
  readonly machine: Machine;
  readonly group: Dimensions;
  readonly firstThread: number;
  /** Set by a barrier, and cleared by the workgroup when every wave has come to one. */
  atBarrier = false;
  private readonly frames: Frame[] = [];
  /** By lane, 1 if it has been demoted. */
  private readonly demoted: Int32Array;
  private spent = 0;

  constructor(machine: Machine, group: Dimensions, firstThread: number) {
    this.machine = machine;
    this.group = group;
    this.firstThread = firstThread;
    this.demoted = new Int32Array(machine.kernel.waveSize);
    const length = Math.min(machine.kernel.waveSize, machine.lanes - firstThread);
    const routine = machine.routine(machine.module.functions.indexOf(machine.entry));
    this.enter(routine, new Uint8Array(length).map((_, lane) => lane), machine.entry.entry.first!);
  }

  /** Whether every lane has returned or been demoted. */
  get ended(): boolean {
    return this.frames.length === 0;
  }

  private get frame(): Frame {
    return this.frames[this.frames.length - 1];
  }

  /** Runs until it ends, comes to a barrier or has used `steps`, and gives how many it used. */
  run(steps: number): number {
    let step: Step | undefined;
    this.spent = 0;
    try {
      while (this.settle() && this.spent < steps && !this.atBarrier) {
        const frame = this.frame;
        step = frame.routine.steps[frame.next++];
        this.spent += frame.count * step.cost + stepOverhead;
        operations[step.inst.op.id]!(step, frame, this);
      }
    } catch (error) {
      throw error instanceof Fault ? this.error(error.message, step!.inst, error.lane) : error;
    }
    return this.spent;
  }

  /** An error at the instruction that is next to run. */
  errorHere(reason: string): ExecutionError {
    const { routine, next, lanes } = this.frame;
    return this.error(reason, routine.steps[next].inst, lanes[0]);
  }

  private error(reason: string, inst: Inst, lane: number): ExecutionError {
    return new ExecutionError(reason, inst, this.group, this.firstThread + lane);
  }

  /** Finds lanes to run, leaving the calls that have none left. False if the wave has ended. */
  private settle(): boolean {
    while (!this.ended) {
      const frame = this.frame;
      if (frame.count > 0 || frame.resume()) return true;
      this.frames.pop();
      frame.routine.releaseRegisters(frame.registers);
      this.machine.registerBytes -= frame.routine.registerBytes;
      if (!this.ended) this.frame.dismiss(this.demoted, 0);
    }
    return false;
  }

  private enter(routine: Routine, lanes: Uint8Array, cause: Inst): void {
    if ((this.machine.registerBytes += routine.registerBytes) > maxBytes) {
      throw this.error(`the workgroup's values need more than the interpreter's ${maxBytes} bytes`, cause, lanes[0]);
    }
    this.frames.push(new Frame(routine, this.machine.kernel.waveSize, lanes));
  }

  /** Runs a `call`. The lanes go on together after it, once all have returned. */
  call({ inst, operands }: Step): void {
    const { machine, frame: caller } = this, callee = machine.module.functions[inst.imm];
    const { maxCallDepth } = machine.options, lane = caller.lanes[0];
    if (callee.blocks.length === 0) throw new Fault(`the function ${JSON.stringify(callee.name)} has no body`, lane);
    if (this.frames.length > maxCallDepth) throw new Fault(`calls are nested more than ${maxCallDepth} deep`, lane);
    const routine = machine.routine(inst.imm);
    this.enter(routine, caller.lanes.slice(0, caller.count), inst);
    operands.forEach((row, i) => caller.copyOut(row, this.frame.registers, routine.parameters[i]));
    this.spent += callOverhead;
  }

  /** Runs a `return`. */
  return({ aLow, aHigh }: Step): void {
    const { frame } = this, caller = this.frames.at(-2);
    if (caller !== undefined) {
      const call = caller.routine.steps[caller.next - 1];
      frame.copyOut(aLow, caller.registers, call.low);
      frame.copyOut(aHigh, caller.registers, call.high);
    }
    frame.count = 0;
  }

  /** Runs a `demote`. */
  demote({ aLow }: Step): void {
    this.frame.copyOut(aLow, this.demoted, 0);
    this.frame.dismiss(this.demoted, 0);
  }
}
