/** What all the waves of a launch share. */
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { type Kernel, laneCount } from "../../ir/kernel.ts";
import type { Module } from "../../ir/module.ts";
import { type Dimensions, type Launch, LaunchError } from "../launch.ts";
import { checkLaunch, chooseKernel, threadsInGroup } from "../launch_binding.ts";
import { Memory } from "./memory.ts";
import { Routine } from "./routine.ts";

/** The interpreter's limits, and its choices. */
export interface InterpreterOptions {
  /**
   * How much work a workgroup may do before it counts as an endless loop. An instruction costs a step for each lane
   * that runs it (an atomic, 8), and a few more for the wave. Default 250,000,000, which takes some seconds.
   */
  readonly maxSteps?: number;
  /** How deeply calls may nest. Default 1,000. */
  readonly maxCallDepth?: number;
  /** The most threads that the whole grid may have. Default 2^26. */
  readonly maxThreads?: number;
  /** The word that fills an `undef`. Default 0; another shows code that depends on one. */
  readonly undefinedWord?: number;
  /**
   * The order of what the IR leaves unordered; another shows code that depends on one. `forward`, the default, takes
   * workgroups, waves and the lanes of an access lowest first, and `backward` highest first. `interleaved` is forward,
   * but waves take turns after every instruction.
   */
  readonly schedule?: "forward" | "backward" | "interleaved";
  /** Puts buffers at other addresses, and starts shared and private memory with junk, to show code that minds. */
  readonly unsettled?: boolean;
  /** Hears of each write to a buffer of the launch, just after it. */
  readonly onWrite?: ((write: Write) => void) | null;
}

/** One lane's write to a buffer. */
export interface Write {
  readonly inst: Inst;
  /** The buffer's index among the launch's arguments. */
  readonly argument: number;
  readonly offset: number;
  readonly size: number;
  readonly group: Dimensions;
  /** The lane's place in its workgroup. */
  readonly lane: number;
}

/** The most memory that the interpreter takes for each of these: a workgroup's registers, and the kernel's own memory. */
export const maxBytes: number = 2 ** 30;

/** A module's kernel bound to a launch. Making one throws a `LaunchError` if they do not fit. */
export class Machine {
  readonly module: Module;
  readonly launch: Launch;
  readonly options: Required<InterpreterOptions>;
  readonly entry: Fn;
  readonly kernel: Kernel;
  /** The threads in a workgroup, as the launch gives them. */
  readonly threads: number;
  /** The lanes that run a workgroup. */
  readonly lanes: number;
  /** The workgroups in the grid. */
  readonly groups: number;
  readonly memory: Memory;
  /** The size of the register files in use. */
  registerBytes = 0;
  private readonly routines: (Routine | undefined)[] = [];

  constructor(module: Module, launch: Launch, options: InterpreterOptions) {
    const { maxSteps = 250e6, maxCallDepth = 1000, maxThreads = 2 ** 26, undefinedWord = 0 } = options;
    const { schedule = "forward", unsettled = false, onWrite = null } = options;
    const kernels = module.functions.filter((fn) => fn.kernel !== null && fn.blocks.length > 0);
    const names = kernels.map((fn) => fn.name);
    this.module = module;
    this.launch = launch;
    this.options = { maxSteps, maxCallDepth, maxThreads, undefinedWord, schedule, unsettled, onWrite };
    this.entry = kernels[names.indexOf(chooseKernel(names, launch))];
    const kernel = this.kernel = this.entry.kernel!;
    checkLaunch(kernel, launch);
    this.threads = threadsInGroup(launch);
    this.lanes = laneCount(kernel, this.threads);
    this.groups = launch.grid[0] * launch.grid[1] * launch.grid[2];
    if (this.groups * this.threads > maxThreads) {
      throw new LaunchError(
        "grid",
        `${this.groups * this.threads} threads, but the interpreter runs at most ${maxThreads}`,
      );
    }
    const bytes = kernel.argumentBytes + kernel.sharedBytes + kernel.privateBytes * this.lanes +
      (module.data?.size ?? 0);
    if (bytes > maxBytes) {
      throw new LaunchError("block", `the kernel needs ${bytes} bytes of memory, but the interpreter has ${maxBytes}`);
    }
    this.memory = new Memory(kernel, launch, module.data, this.lanes, unsettled);
  }

  /** The function at this index of the module, ready to run. */
  routine(index: number): Routine {
    const { module, kernel, options } = this;
    return this.routines[index] ??= new Routine(module.functions[index], kernel.waveSize, options.undefinedWord);
  }
}
