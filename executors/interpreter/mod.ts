/**
 * The reference interpreter: what a module means. It runs one workgroup after another, and the waves of a workgroup in
 * turns, so that a wave which spins on another's flag gets its answer. The module must be well-formed.
 */
import type { Module } from "../../ir/module.ts";
import type { Buffers, Dimensions, Launch } from "../launch.ts";
import { type InterpreterOptions, Machine } from "./machine.ts";
import { Wave } from "./wave.ts";

export { ExecutionError } from "./errors.ts";
export type { InterpreterOptions, Write } from "./machine.ts";

// The steps in a wave's turn, and in a slice: about 0.1 and 10 ms.
const turnSteps = 20_000, sliceSteps = 2_000_000;

/**
 * A launch that runs in slices, so that its caller can be interrupted between them. The result does not depend on that.
 *
 * ```ts
 * const run = new Interpreter(module, launch);
 * while (!run.advance()) await pause();
 * console.log(run.buffers);
 * ```
 */
export class Interpreter {
  /** The most steps that any workgroup has taken. */
  mostSteps = 0;
  private readonly machine: Machine;
  private groupsStarted = 0;
  /** The steps that the running workgroup has taken. */
  private groupSteps = 0;
  /** Its waves that can run, the next one first. */
  private ready: Wave[] = [];
  /** Its waves that wait at a barrier. */
  private blocked: Wave[] = [];

  /** Throws a `LaunchError` if the launch does not fit the module. */
  constructor(module: Module, launch: Launch, options: InterpreterOptions = {}) {
    this.machine = new Machine(module, launch, options);
  }

  /** The buffers as they stand. */
  get buffers(): Buffers {
    return this.machine.memory.buffers;
  }

  /** Runs one slice, and tells whether the launch is done. Throws an `ExecutionError` if the kernel goes wrong. */
  advance(): boolean {
    for (let steps = 0; steps < sliceSteps;) {
      if (this.ready.length > 0) steps += this.runTurn(this.ready.shift()!);
      else if (this.blocked.length > 0) this.openBarrier();
      else if (this.groupsStarted < this.machine.groups) steps += this.startGroup(this.groupsStarted++);
      else return true;
    }
    return false;
  }

  /** Gives about how many steps' time it took. */
  private startGroup(turn: number): number {
    const { machine } = this, { kernel, launch, lanes } = machine, [x, y] = launch.grid;
    const backward = machine.options.schedule === "backward", index = backward ? machine.groups - 1 - turn : turn;
    const group: Dimensions = [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
    machine.memory.beginGroup();
    this.groupSteps = 0;
    for (let first = 0; first < lanes; first += kernel.waveSize) this.ready.push(new Wave(machine, group, first));
    if (backward) this.ready.reverse();
    return 200 * this.ready.length + (kernel.sharedBytes + launch.sharedBytes + kernel.privateBytes * lanes) / 64;
  }

  private runTurn(wave: Wave): number {
    const { maxSteps, schedule } = this.machine.options;
    const steps = wave.run(Math.min(schedule === "interleaved" ? 1 : turnSteps, maxSteps + 1 - this.groupSteps));
    this.groupSteps += steps;
    this.mostSteps = Math.max(this.mostSteps, this.groupSteps);
    if (wave.ended) return steps;
    if (this.groupSteps > maxSteps) {
      throw wave.errorHere(`the workgroup is still running after ${maxSteps} steps: this looks like an endless loop`);
    }
    (wave.atBarrier ? this.blocked : this.ready).push(wave);
    return steps;
  }

  private openBarrier(): void {
    this.ready = this.blocked.sort((a, b) => a.firstThread - b.firstThread);
    if (this.machine.options.schedule === "backward") this.ready.reverse();
    this.blocked = [];
    for (const wave of this.ready) wave.atBarrier = false;
  }
}

/** Runs a launch to its end, and gives its buffers. Throws a `LaunchError` or an `ExecutionError`. */
export function interpret(module: Module, launch: Launch, options: InterpreterOptions = {}): Buffers {
  const run = new Interpreter(module, launch, options);
  for (let done = false; !done;) done = run.advance();
  return run.buffers;
}
