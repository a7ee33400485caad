/**
 * Seeded random kernels for property tests. Each is well-formed, ends, and has one result whatever the order of its
 * threads. Its floats stay small and exact, so a real device gives the same bytes as the interpreter.
 */
import { decodeLaunch, type Launch } from "../executors/launch.ts";
import { type Loop, loops } from "../ir/analyses/loops.ts";
import { Update } from "../ir/atomics.ts";
import type { Block } from "../ir/block.ts";
import { Builder } from "../ir/builder.ts";
import { Fn } from "../ir/function.ts";
import type { Inst } from "../ir/instruction.ts";
import { kernel, laneCount } from "../ir/kernel.ts";
import { access, Space } from "../ir/memory.ts";
import type { Module } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { bitWidth, isFloat, Type } from "../ir/types.ts";
import { addGraph, type Graph, randomGraph } from "./graphs.ts";
import { Random } from "./random.ts";

const defaults = {
  /** About the most blocks that the graph has. */
  blocks: 14,
  /** The most statements in a block. */
  statements: 4,
  irreducible: true,
  /** The share of branches that are on a value which differs between lanes. */
  divergence: 0.6,
  /** Whether there are loads, stores, atomics and a barrier, besides the first loads and the last stores. */
  memory: true,
  /** Whether there are `ballot`, `any`, `first` and `shuffle`. They are never in an irreducible loop. */
  crossLane: false,
  /** Whether one predicate's ballot is taken again and again. */
  repeatedBallots: false,
  /** Whether there are unused values, a dead cycle of phis and an unreachable block. */
  deadCode: false,
  /** Whether there is a loop with no exit, which no lane enters. */
  endlessLoop: false,
  waveSize: 32,
  padding: 1,
  /** The threads in a workgroup. */
  block: 40,
  /** The workgroups in the grid. */
  groups: 2,
};

/** What a random program may contain, and how it is launched. */
export type ProgramOptions = Partial<typeof defaults>;

/** A module with one kernel, and a launch for it. */
export interface RandomProgram {
  readonly module: Module;
  readonly launch: Launch;
  /** The same launch, as its file would hold it. */
  readonly launchFile: object;
}

const { i1, i8, i16, i32, i64, f32 } = Type;

/** The variables that statements assign. The uniform ones stay so until a divergent branch parts the lanes. */
const variableTypes = {
  u: i32,
  v: i32,
  x: i32,
  y: i32,
  z: i32,
  wide: i64,
  short: i16,
  real: f32,
  flag: i1,
  trace: i32,
  fuel: i32,
  dead: i32,
};
type Name = keyof typeof variableTypes;
type Variables = Record<Name, Inst>;
const names = Object.keys(variableTypes) as Name[];
const results = names.filter((name) => name !== "fuel" && name !== "dead");

/** Each thread has this many bytes of its own in global, shared and private memory. */
const slotBytes = 16, inputWords = 64, resultBytes = 8 * results.length;

const arithmetic = [Op.add, Op.sub, Op.mul, Op.xor, Op.add, Op.xor, Op.and, Op.or, Op.umin, Op.smax, Op.udiv, Op.srem];
/** Updates whose order does not matter. Each has a counter of its own. */
const commuting = [Update.add, Update.xor, Update.umax, Update.or];

class Generator {
  readonly fn: Fn;
  private readonly b: Builder;
  private variables = {} as Variables;
  /** Values of the entry block. */
  private fixed!: Record<"live" | "input" | "counters" | "output" | "predicate", Inst>;
  private slots!: [Space, Inst][];

  constructor(private readonly random: Random, private readonly options: typeof defaults) {
    const { waveSize, padding, block, memory } = options;
    const fields = [0, 8, 16, 24].map((offset) => ({ offset, bytes: 8, holds: "buffer" as const }));
    this.fn = new Fn(
      "random",
      kernel({
        waveSize,
        padding,
        sharedBytes: memory ? laneCount({ padding, threadsPerLane: 1 }, block) * slotBytes : 0,
        privateBytes: memory ? slotBytes : 0,
        argumentBytes: 32,
        arguments: fields,
      }),
    );
    this.b = new Builder(this.fn);
    this.b.simplifying = false;
  }

  generate(): void {
    const { b, fn, random, options } = this;
    const graph = randomGraph(random, 2 + random.below(options.blocks), options.irreducible);
    this.addBlocks(graph);
    const { order, loopOf } = loops(fn), atEnd: Variables[] = [], phis: [Inst, Name][] = [];
    const reducible = (loop: Loop | null): boolean => loop === null || !loop.irreducible && reducible(loop.parent);
    for (const block of new Set([...order, ...fn.blocks])) {
      b.atEnd(block).origin = block.id;
      if (block === fn.entry) this.begin();
      else if (block.predecessors.length === 1) this.variables = { ...atEnd[block.predecessors[0].id] };
      else {
        this.variables = {} as Variables;
        for (const name of names) {
          const type = variableTypes[name];
          if (block.predecessors.length === 0) this.variables[name] = b.constant(type, 1);
          else phis.push([this.variables[name] = b.phi(block, type), name]);
        }
      }
      if (block.id < graph.successors.length) this.fill(block, graph, reducible(loopOf[block.id]));
      else if (block.successors.length === 2) block.last!.setOperand(0, b.ult(b.nullary(Op.groupCount), 1));
      atEnd[block.id] = this.variables;
    }
    for (const [phi, name] of phis) {
      phi.block!.predecessors.forEach((source, i) => phi.setOperand(i, atEnd[source.id][name]));
    }
    this.removeTrivialPhis(phis.map(([phi]) => phi));
  }

  private addBlocks({ successors }: Graph): void {
    const { b, random, options } = this, edges = successors.map((targets) => [...targets]);
    const jumping = edges.filter((targets) => targets.length === 1);
    if (options.endlessLoop && jumping.length > 0) {
      const from = random.pick(jumping), endless = edges.length + 1;
      edges.push([endless, from[0]], [endless]);
      from[0] = endless - 1;
    }
    if (options.deadCode) edges.push([1 + random.below(successors.length - 1)]);
    addGraph(b, edges);
  }

  /** Without this, every value would be passed on by a phi at each join, and none would be live across one. */
  private removeTrivialPhis(phis: Inst[]): void {
    for (let version = -1; version !== this.fn.version;) {
      version = this.fn.version;
      for (const phi of phis) {
        const others = new Set(phi.list!.map((value) => value.current).filter((value) => value !== phi));
        if (phi.block !== null && others.size === 1) this.fn.replace(phi, [...others][0]);
      }
    }
  }

  private begin(): void {
    const { b, fn, random, options } = this, block = b.nullary(Op.arguments);
    const [input, scratch, counters, output] = [0, 8, 16, 24].map((offset) =>
      b.load(i64, fn.true, block, offset, access(Space.constant, 8))
    );
    const local = b.nullary(Op.threadIndex),
      group = b.nullary(Op.groupId),
      thread = b.add(b.mul(group, options.block), local);
    const own = (base: Inst, bytes: number): Inst => b.add(base, b.resize(b.mul(thread, bytes), i64));
    const live = options.padding > 1 ? b.nullary(Op.threadLive) : fn.true;
    this.fixed = { live, input, counters, output: own(output, resultBytes), predicate: fn.true };
    const u = this.input(group, Space.constant),
      x = this.input(thread, Space.global),
      y = b.mul(b.add(thread, u), 0x9e3779b1);
    this.fixed.predicate = b.slt(y, 0);
    this.variables = {
      u,
      v: b.mul(u, random.word() | 1),
      x,
      y,
      z: b.nullary(Op.threadId),
      wide: b.pack(x, y),
      short: b.resize(y, i16),
      real: b.constant(f32, 1.5),
      flag: b.slt(x, 0),
      trace: b.i32(0),
      fuel: b.i32(3 + random.below(8)),
      dead: x,
    };
    if (!options.memory) return;
    const shared = b.mul(local, slotBytes);
    this.slots = [[Space.global, own(scratch, slotBytes)], [Space.shared, shared], [Space.private, b.i32(0)]];
    for (const [space, base] of this.slots.slice(1)) {
      for (let offset = 0; offset < slotBytes; offset += 4) {
        b.store(fn.true, base, offset, b.add(x, offset), access(space, 4));
      }
    }
    if (random.chance(0.7)) return;
    b.nullary(Op.barrier);
    const neighbour = b.mul(b.binary(Op.urem, b.add(local, 1 + random.below(options.block)), options.block), slotBytes);
    this.variables.z = b.load(i32, fn.true, neighbour, 0, access(Space.shared, 4));
    b.nullary(Op.barrier);
  }

  private input(index: Inst, space: Space): Inst {
    const { b } = this, address = b.add(this.fixed.input, b.resize(b.shl(b.and(index, inputWords - 1), 2), i64));
    return b.load(i32, this.fn.true, address, 0, access(space, 4));
  }

  private fill(block: Block, { exits }: Graph, together: boolean): void {
    const { b, random, options, variables } = this;
    // A block with nothing in it is a case of its own for most passes.
    const count = random.below(options.statements + 1);
    if (count > 0) variables.trace = b.add(b.mul(variables.trace, 31), block.id);
    for (let i = 0; i < count; i++) this.statement(together);
    if (block.successors.length === 0) {
      results.forEach((name, i) => {
        const value = name === "flag" ? b.resize(variables.flag, i32) : variables[name];
        b.store(this.fixed.live, this.fixed.output, i * 8, value, access(Space.global, bitWidth(value.type) / 8));
      });
    }
    if (block.successors.length < 2) return;
    let condition = this.condition(random.chance(options.divergence));
    if (options.crossLane && together && random.chance(0.2)) condition = b.unary(Op.any, condition);
    if (exits.has(block.id)) {
      variables.fuel = b.sub(variables.fuel, 1);
      const again = b.and(b.or(condition, this.condition(false)), b.slt(b.i32(0), variables.fuel));
      condition = block.successors[0].id === exits.get(block.id) ? b.not(again) : again;
    }
    block.last!.setOperand(0, condition);
  }

  private word(divergent = true): Inst {
    return this.variables[this.random.pick(divergent ? ["x", "y", "z", "x", "y", "u"] as const : ["u", "v"] as const)];
  }

  private condition(divergent = true): Inst {
    const { b, random } = this, word = this.word(divergent);
    if (divergent && random.chance(0.15)) return this.variables.flag;
    if (random.chance(0.3)) {
      return b.binary(random.pick([Op.ult, Op.sle]), word, b.mul(this.word(divergent), 0x2545f491));
    }
    return b.ne(b.and(b.lshr(b.mul(word, random.word() | 1), 20), random.pick([1, 1, 3])), 0);
  }

  /** Mixes a value of any type into a variable, so that it reaches the result. */
  private absorb(value: Inst): void {
    const { b, variables } = this, name = this.random.pick(["x", "y", "z"] as const);
    if (isFloat(value.type)) value = b.emit(Op.ftos, i32, value);
    const word = value.type === i64
      ? b.xor(b.low(value), b.mul(b.high(value), 5))
      : b.resize(value, i32, this.random.chance(0.5));
    variables[name] = b.add(b.mul(variables[name], 3), word);
  }

  private statement(together: boolean): void {
    const { random, options } = this;
    if (options.repeatedBallots && together && random.chance(0.5)) {
      this.absorb(this.b.ballot(this.fixed.predicate, options.waveSize));
    }
    if (options.deadCode && random.chance(0.4)) this.variables.dead = this.b.mul(this.variables.dead, this.word());
    if (options.crossLane && together && random.chance(0.4)) this.crossLane();
    else if (options.memory && random.chance(0.3)) this.access();
    else this.compute();
  }

  private compute(): void {
    const { b, random, variables: v } = this;
    const mix = (a: Inst, other: Inst): Inst =>
      b.add(
        b.binary(random.pick(arithmetic), a, random.chance(0.3) ? random.below(200) - 100 : other),
        random.word() >> 17,
      );
    random.pick([
      () => v[random.pick(["x", "y", "z"] as const)] = mix(this.word(), this.word()),
      () => v[random.pick(["u", "v"] as const)] = mix(v.u, v.v),
      () => [v.x, v.y] = [v.y, v.x],
      () => [v.u, v.v] = [v.v, v.u],
      () => v.z = b.select(this.condition(), this.word(), random.below(9)),
      () => v.flag = b.binary(random.pick([Op.and, Op.or, Op.xor]), this.condition(), this.condition()),
      () => v.wide = mix(v.wide, b.pack(this.word(), this.word())),
      () => v.short = mix(v.short, b.resize(this.word(), i16)),
      () =>
        this.absorb(
          b.binary(random.pick([Op.shl, Op.lshr, Op.ashr]), random.pick([v.wide, v.short, v.x]), this.word()),
        ),
      () => this.absorb(b.unary(random.pick([Op.popcount, Op.clz, Op.bitreverse]), random.pick([v.wide, v.y]))),
      () => this.absorb(v.real),
      () => {
        const next = b.binary(
          random.pick([Op.fadd, Op.fsub, Op.fmul]),
          v.real,
          b.emit(Op.utof, f32, b.and(this.word(), 15)),
        );
        v.real = b.binary(Op.fmin, b.binary(Op.fmax, next, -999.5), 999.5);
      },
    ])();
  }

  private access(): void {
    const { b, random, fixed } = this, [space, base] = random.pick(this.slots);
    const guard = random.chance(0.5) ? fixed.live : b.and(fixed.live, this.condition());
    const kind = random.pick(["load", "load", "store", "store", "atomic", "count", "input"]);
    const type = kind === "atomic" ? i32 : random.pick([i8, i16, i32, i32, i64]), size = bitWidth(type) / 8;
    const index = b.and(this.word(), slotBytes / 2 - size), address = b.add(base, b.resize(index, base.type));
    const offset = random.pick([0, slotBytes / 2]), value = b.resize(this.word(), type, true);
    if (kind === "input") this.absorb(this.input(this.word(), Space.global));
    else if (kind === "load") this.absorb(b.load(type, guard, address, offset, access(space, size)));
    else if (kind === "store" || space === Space.private) b.store(guard, address, offset, value, access(space, size));
    else if (kind === "atomic") this.absorb(b.atomic(random.pick(commuting), space, guard, address, offset, value));
    else {
      const counter = random.below(commuting.length);
      b.atomic(commuting[counter], Space.global, guard, fixed.counters, counter * 4, this.word());
    }
  }

  private crossLane(): void {
    const { b, fn, random, options: { waveSize } } = this;
    random.pick([
      () => this.absorb(b.ballot(fn.true, waveSize)),
      () => this.absorb(b.ballot(this.condition(), waveSize)),
      () => this.variables.flag = b.unary(Op.any, b.and(this.condition(), this.condition())),
      () => this.variables.u = b.unary(Op.first, this.word()),
      () => this.absorb(b.binary(Op.shuffle, this.word(), this.word(random.chance(0.7)))),
      () => this.absorb(b.binary(Op.shuffle, this.word(), b.xor(b.nullary(Op.laneId), random.below(waveSize)))),
    ])();
  }
}

/** The same seed and options always give the same program. */
export function randomProgram(seed: number, given: ProgramOptions = {}): RandomProgram {
  const options = { ...defaults, ...given }, random = new Random(seed), threads = options.groups * options.block;
  const generator = new Generator(random, options);
  generator.generate();
  const launchFile = {
    grid: [options.groups],
    block: [options.block],
    args: [
      { type: "u32[]", data: Array.from({ length: inputWords }, () => random.word()) },
      { type: "u32[]", length: threads * slotBytes / 4, fill: "iota" },
      { type: "u32[]", length: commuting.length },
      { type: "u32[]", length: threads * resultBytes / 4 },
    ],
  };
  const module = { functions: [generator.fn], data: null, origins: () => null };
  return { module, launch: decodeLaunch(launchFile), launchFile };
}
