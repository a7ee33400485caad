/** Kernels that apply ops to operands of every shape, and store each result in a cell of its own. */
import { decodeLaunch } from "../../../executors/launch.ts";
import { updates } from "../../../ir/atomics.ts";
import { Builder } from "../../../ir/builder.ts";
import { Flush, Round } from "../../../ir/evaluate/float.ts";
import { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { kernel } from "../../../ir/kernel.ts";
import { access, addressType, Scope, Space } from "../../../ir/memory.ts";
import type { Module } from "../../../ir/module.ts";
import type { OpInfo, TypeRule } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, isFloat, maskType, Type, typeNames } from "../../../ir/types.ts";
import { Random } from "../../random.ts";

/** Where an operand is: in vector registers, in scalar ones, or in the instruction. */
const shapes = ["vector", "scalar", "inline", "literal"] as const;
type Shape = typeof shapes[number];

const { i1, i32, i64 } = Type;

/** Few threads keep the interpreter quick. Each has a row of 8 bytes for each case. */
export const threads = 4;

/** One instruction under test. */
export interface Case {
  readonly label: string;
  readonly op: OpInfo;
  /** Builds it, and gives what shows its effect. */
  build(k: Workbench): Inst;
}

/** A kernel being built. Its input has, for each type and each of four operands, a value for each thread. */
class Workbench {
  readonly fn: Fn;
  readonly b: Builder;
  readonly thread: Inst;
  readonly buffers: Inst[];

  constructor(waveSize: number) {
    const fields = [0, 8, 16].map((offset) => ({ offset, bytes: 8, holds: "buffer" as const }));
    const record = kernel({ waveSize, argumentBytes: 24, arguments: fields, sharedBytes: 4096, privateBytes: 64 });
    const fn = this.fn = new Fn("shapes", record), b = this.b = new Builder(fn).atEnd(fn.addBlock());
    b.simplifying = false;
    this.thread = b.nullary(Op.threadId);
    this.buffers = fields.map(({ offset }) =>
      b.load(i64, fn.true, b.nullary(Op.arguments), offset, access(Space.constant, 8))
    );
  }

  /** The address of this thread's 8 bytes, counted from `base`. */
  own(base: Inst): Inst {
    return this.b.add(base, this.b.resize(this.b.shl(this.thread, 3), base.type));
  }

  operand(type: Type, index: number, shape: Shape): Inst {
    const { b, fn } = this;
    if (shape === "inline") return b.constant(type, isFloat(type) ? [2, -0.5, 4, 1][index] : [5, -3, 1, 0][index]);
    if (shape === "literal") {
      return isFloat(type)
        ? b.constant(type, 3.3 - 1.1 * index)
        : fn.constant(type, 0x9abc1245 * (index + 1), 0x7654 + index);
    }
    const address = shape === "vector" ? this.own(this.buffers[0]) : this.buffers[0];
    const loaded = b.load(
      type === i1 ? i32 : type,
      fn.true,
      address,
      (4 * type + index) * 8 * threads,
      access(Space.constant, 8),
    );
    return type === i1 ? b.slt(loaded, 0) : loaded;
  }

  /** An address in a space that is the thread's own unless its shape makes it the same for all. */
  address(space: Space, shape: Shape): Inst {
    const { b } = this, type = addressType(space);
    const base = type === i64
      ? b.add(this.buffers[space === Space.constant ? 0 : 2], shape === "literal" ? 4096 : 0)
      : shape === "scalar"
      ? b.and(this.operand(i32, 0, shape), 8)
      : b.i32(shape === "literal" && space === Space.shared ? 1024 : 8);
    return shape === "vector" ? this.own(base) : base;
  }
}

function combinations(count: number): Shape[][] {
  return count === 0 ? [[]] : combinations(count - 1).flatMap((rest) => shapes.map((shape) => [...rest, shape]));
}

function computations(op: OpInfo, waveSize: number): Case[] {
  const pairs = op.T.flatMap((t) => op.U.map((u) => [t, u])).filter(([t, u]) => op.relation?.(t, u) ?? true);
  const modes = [
    0,
    ...op.attribute === "flush" ? [Flush.both, Flush.operands] : op.attribute === "axis" ? [1, 2] : [],
    ...op.rounds ? [Round.up, Round.down | Flush.result, Round.zero] : [],
  ];
  return pairs.flatMap(([t, u]) => {
    const resolve = (rule: TypeRule) =>
      rule === "T" ? t : rule === "U" ? u : rule === "mask" ? maskType(waveSize) : rule as Type;
    const types = op.operands.map(resolve), type = resolve(op.result), all = combinations(types.length);
    // A mode does not change how operands are chosen, so each takes one shape.
    return modes.flatMap((imm, m) =>
      (imm === 0 ? all : [all[m % 2 * (all.length >> 2)]]).map((chosen): Case => ({
        label: `${op.name}.${imm} ${types.map((each, i) => `${chosen[i]} ${typeNames[each]}`).join(", ")} -> ${
          typeNames[type]
        }`,
        op,
        build(k) {
          const [x, y, z] = types.map((each, i) => k.operand(each, i, chosen[i]));
          return k.b.create(op, type, x, y, z, null, imm);
        },
      }))
    );
  });
}

/** Writes through one shape of address, and reads back. A guard or a shared address lets only the first thread write. */
function accesses(op: OpInfo): Case[] {
  const kinds = op.attribute === "atomic" ? updates.filter((update) => update.op === op) : [null];
  const spaces = [Space.global, Space.shared, Space.private, ...op === Op.load ? [Space.constant] : []];
  return kinds.flatMap((update) =>
    op.T.filter((type) =>
      update === null || (update.packed ? type === i32 : update.name === "exchange" || update.float === isFloat(type))
    )
      .flatMap((type) =>
        spaces.flatMap((space) =>
          shapes.map((shape, s): Case => ({
            label: `${op.name} ${update?.name ?? ""} ${typeNames[type]} in space ${space} at a ${shape} address`,
            op,
            build(k) {
              const { b, fn } = k, address = k.address(space, shape), offset = 8 * s;
              const guard = shape === "vector" ? fn.true : b.eq(k.thread, 0),
                aux = access(space, 8, s === 3 && space !== Space.constant);
              if (space !== Space.constant) {
                b.store(guard, address, offset, k.operand(type, 0, shapes[(s + type) % 4]), aux);
              }
              if (update === null) {
                return b.load(type, op === Op.load ? fn.true : guard, address, offset, aux);
              }
              const [c, d] = [1, 0].map((index) => k.operand(type, index, shapes[(s + type + index) % 4]));
              const old = b.atomic(update, space, guard, address, offset, c, op === Op.atomic2 ? d : undefined);
              return s === 1 ? old : b.load(type, guard, address, offset, aux);
            },
          }))
        )
      )
  );
}

/** The ops that no back end meets, or that only stand for operands and control flow. */
const untested: readonly OpInfo[] = [Op.const, Op.undef, Op.param, Op.phi, Op.slot, Op.call];

/** The cases for an op; none if other tests cover it, or if it is for graphics, which the back end refuses. */
export function casesOf(op: OpInfo, waveSize: number): Case[] {
  if (untested.includes(op) || op.terminator || op.needs !== null) return [];
  if (op.attribute === "access" || op.attribute === "atomic") return accesses(op);
  if (op === Op.arguments || op === Op.data) {
    return [{ label: op.name, op, build: ({ b }) => b.and(b.nullary(op), 15) }];
  }
  if (op.result !== Type.void) return computations(op, waveSize);
  return (op.guarded ? shapes.slice(0, 2) : [Scope.workgroup, Scope.device]).map((variant): Case => ({
    label: `${op.name} ${variant}`,
    op,
    build(k) {
      const { b } = k;
      if (typeof variant === "number") b.nullary(op, op === Op.fence ? variant : 0);
      else {b.create(
          op,
          Type.void,
          b.eq(variant === "vector" ? k.thread : k.operand(i32, 0, variant), op === Op.trap ? 99 : 2),
        );}
      return k.thread;
    },
  }));
}

/** A kernel that does the cases in turn. */
export function moduleFor(cases: readonly Case[], waveSize: number): Module {
  const k = new Workbench(waveSize), { b, fn } = k, output = k.own(k.buffers[1]);
  cases.forEach((each, index) => {
    const result = each.build(k),
      bits = isFloat(result.type) ? b.bitcast(result, intType(bitWidth(result.type))) : result;
    b.store(fn.true, output, index * 8 * threads, b.resize(bits, i64), access(Space.global, 8));
  });
  b.return();
  const data = {
    size: 4,
    segments: [{ offset: 0, size: 4, bytes: Uint8Array.of(1), writable: false }],
    relocations: [],
  };
  return { functions: [fn], data, origins: () => null };
}

/** A launch for so many cases. Its floats are ordinary numbers, for which every op has one result or nearly. */
export function launchFor(cases: number) {
  const random = new Random(cases), { b } = new Workbench(32), input: number[] = [];
  for (let cell = 0; cell < 1024; cell++) {
    const type = Math.floor(cell / (4 * threads)),
      value = isFloat(type) ? b.constant(type, (random.below(4000) + 1) / 517) : null;
    input.push((value?.imm ?? random.word()) >>> 0, (value?.aux ?? random.word() >>> random.below(32)) >>> 0);
  }
  return decodeLaunch({
    grid: [1],
    block: [threads],
    args: [{ type: "u32[]", data: input }, { type: "u32[]", length: 2 * threads * cases }, {
      type: "u32[]",
      length: 2048,
    }],
  });
}
