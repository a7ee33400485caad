/** The vocabulary in which ops are printed: each method appends to one kernel's body and gives the result's id. */
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Kernel } from "../../ir/kernel.ts";
import type { OpName } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { bitWidth, lowMask, Type } from "../../ir/types.ts";
import type { Host, HostFault } from "../../pipeline/host.ts";
import { Decoration, Spv, Storage } from "./enums.ts";
import type { ImageVariables } from "./images.ts";
import type { ModuleWriter } from "./module_writer.ts";
import { pushed, pushOffset } from "./reflection.ts";
import type { SharedVector } from "./shared_words.ts";
import type { StageVariables } from "./stage.ts";
import { Words } from "./words.ts";

/** Prints an instruction, and gives the id of its value if it has one. */
export type Printer = (w: FunctionWriter, inst: Inst) => number | void;

/** The printers of a family of ops. */
export type Printers = { readonly [Name in OpName]?: Printer };

/** The keys of `hoist` are these, the indices of the push constants, and the built-ins' numbers, which are higher. */
const hiddenZeroKey = -1, laneZeroKey = -2;

function loadPushed(w: FunctionWriter, member: number): number {
  const block = w.module.pushConstants(pushOffset(w.kernel)),
    pointer = w.module.pointer(Storage.PushConstant, w.module.type(Type.i64));
  w.variables.add(block);
  return w.op1(Spv.Load, Type.i64, w.typed2(Spv.AccessChain, pointer, block, w.word(member)));
}

/** The argument block's address is even. */
function hiddenZero(w: FunctionWriter): number {
  return w.op2(Spv.ShiftLeftLogical, Type.i64, w.pushed("arguments"), w.word(63));
}

/** The state of one kernel while it is printed. Values and labels are SPIR-V ids; types are the IR's. */
export class FunctionWriter {
  readonly module: ModuleWriter;
  readonly fn: Fn;
  readonly kernel: Kernel;
  readonly host: Host;
  readonly faults: readonly HostFault[];
  /** What runs once, before the body: the loads of built-ins and push constants. */
  readonly prologue: Words = new Words(16);
  readonly body: Words;
  /** Where instructions go: the body, or for a moment the prologue. */
  out: Words;
  /** By instruction id, the id of its value; 0 until it is printed. */
  readonly ids: Int32Array;
  /** The module's variables that the kernel uses, which its entry point must list. */
  readonly variables: Set<number> = new Set();
  /** Set for a stage. */
  stage: StageVariables | null = null;
  /** Set for a kernel that has a resource plan. */
  images: ImageVariables | null = null;
  /** The label of the block being written. A printer that branches moves it on. */
  label = 0;
  /** How many selections the block being written is in. */
  selectionDepth = 0;
  /** How many loops it is in. */
  loopDepth = 0;
  /** The most that either depth has been. */
  nesting = 0;
  /** The ballot of true in the current IR block; 0 until it is needed. */
  lanesHere = 0;
  /** The last aligned vector in shared memory that was tested against its end. */
  sharedVector: SharedVector | null = null;
  /** The global accesses that are printed as one, from the first of them to the last. */
  globalVector: readonly Inst[] | null = null;
  /** Whether shared memory is seen through arrays of several widths; null until that matters. */
  hasSharedViews: boolean | null = null;
  /** A shared store that is to be printed with the next, and the id of its index. */
  waitingStore: { readonly store: Inst; readonly index: number } | null = null;
  /** The id kept for `threadIndex`, whose definition waits until `usesSubgroups` is known; 0 if it is not used. */
  threadIndex = 0;
  /** The id kept for the array of private memory; 0 if it is not used. */
  privateMemory = 0;
  /** Whether a barrier is in a branch or a loop, so that one wave may end while another has some to go. */
  maySkipBarrier = false;
  usesSubgroups = false;
  usesData = false;
  private readonly hoisted = new Map<number, number>();
  private readonly avoidsPack: boolean;

  constructor(module: ModuleWriter, fn: Fn, host: Host) {
    this.host = host;
    this.faults = host.faults ?? [];
    this.avoidsPack = this.faults.includes("pack");
    this.module = module;
    this.fn = fn;
    this.kernel = fn.kernel!;
    this.out = this.body = new Words(16 + 2 * fn.idLimit);
    this.ids = int32Table(fn.idLimit);
  }

  /** A fresh id. */
  id(): number {
    return this.module.bound++;
  }

  /** The id of an IR value. An undefined value has no bits set, so it becomes zero. */
  value(inst: Inst): number {
    return this.ids[inst.id] || (this.ids[inst.id] = this.floating(inst));
  }

  private floating({ type, imm, aux }: Inst): number {
    const { out } = this;
    this.out = this.prologue;
    if (type === Type.f64 && !this.module.doubles) type = Type.i64;
    const isFloatZero = type === Type.f32 ? imm << 1 === 0 : type === Type.f64 && (imm | aux << 1) === 0;
    const id = isFloatZero && this.faults.includes("constantZeros")
      ? this.hiddenFloatZero(type, imm | aux)
      : this.hide(type, this.module.constant(type, imm, aux));
    this.out = out;
    return id;
  }

  /** A float zero that the driver cannot tell to be one. `sign` is its highest word. */
  private hiddenFloatZero(type: Type, sign: number): number {
    const zero = this.hoist(hiddenZeroKey, hiddenZero);
    const bits = this.op2(Spv.IAdd, Type.i64, zero, this.module.constant(Type.i64, 0, sign));
    return this.op1(Spv.Bitcast, type, type === Type.f64 ? bits : this.extract(Type.i32, this.split(bits), 1));
  }

  /**
   * The same value. For a host that crashes on a pack, an i64 has a zero added that the driver cannot see through:
   * its optimiser turns a 64-bit `and`, `or` or `xor` into a pack as soon as it finds one operand to be constant.
   */
  hide(type: Type, value: number): number {
    if (!this.avoidsPack || type !== Type.i64) return value;
    return this.op2(Spv.IAdd, type, value, this.hoist(hiddenZeroKey, hiddenZero));
  }

  /** The same i64, which the driver cannot tell to be equal in all lanes. */
  scatter(value: number, laneNumber: (w: FunctionWriter) => number): number {
    const zero = this.hoist(hiddenZeroKey, hiddenZero);
    const laneZero = this.hoist(laneZeroKey, () => {
      const isFirst = this.op2(Spv.IEqual, Type.i1, laneNumber(this), this.word(0));
      return this.select(Type.i64, isFirst, zero, this.integer(Type.i64, 0));
    });
    return this.op2(Spv.IAdd, Type.i64, value, laneZero);
  }

  /** One of the push constants. */
  pushed(holds: typeof pushed[number]): number {
    return this.hoist(pushed.indexOf(holds), loadPushed);
  }

  /** A 32-bit constant. */
  word(value: number): number {
    return this.module.word(value);
  }

  /** A signed 32-bit number as a constant of an integer type. */
  integer(type: Type, value: number): number {
    return this.module.constant(type, value & lowMask(type), value >> 31);
  }

  /** An instruction of one operand whose result type is given by id. */
  typed1(opcode: number, typeId: number, a: number): number {
    const id = this.module.bound++;
    this.out.put3(opcode, typeId, id, a);
    return id;
  }

  /** An instruction of two operands whose result type is given by id. */
  typed2(opcode: number, typeId: number, a: number, b: number): number {
    const id = this.module.bound++;
    this.out.put4(opcode, typeId, id, a, b);
    return id;
  }

  /** An instruction of any number of operands whose result type is given by id. */
  typedAll(opcode: number, typeId: number, operands: readonly number[]): number {
    const id = this.module.bound++;
    this.out.putAll(opcode, [typeId, id, ...operands]);
    return id;
  }

  op1(opcode: number, type: Type, a: number): number {
    return this.typed1(opcode, this.module.type(type), a);
  }

  op2(opcode: number, type: Type, a: number, b: number): number {
    return this.typed2(opcode, this.module.type(type), a, b);
  }

  op3(opcode: number, type: Type, a: number, b: number, c: number): number {
    const typeId = this.module.type(type), id = this.module.bound++;
    this.out.put(opcode, 5, typeId, id, a, b, c);
    return id;
  }

  /** An instruction of GLSL.std.450, of one to three operands. */
  glsl(instruction: number, type: Type, a: number, b = 0, c = 0): number {
    const typeId = this.module.type(type), id = this.module.bound++;
    this.out.put(Spv.ExtInst, b === 0 ? 5 : c === 0 ? 6 : 7, typeId, id, this.module.glsl, instruction, a, b, c);
    return id;
  }

  /** Forbids the driver to fuse or reassociate the float op that gave this id. */
  exact(id: number): number {
    this.module.annotations.put2(Spv.Decorate, id, Decoration.NoContraction);
    return id;
  }

  select(type: Type, condition: number, a: number, b: number): number {
    return this.op3(Spv.Select, type, condition, a, b);
  }

  /** A component of a vector or a member of a structure. */
  extract(type: Type, composite: number, index: number): number {
    return this.op2(Spv.CompositeExtract, type, composite, index);
  }

  /** Clears the bits that an i8 or i16 does not have. */
  cut(type: Type, value: number): number {
    return bitWidth(type) >= 32 ? value : this.op2(Spv.BitwiseAnd, type, value, this.word(lowMask(type)));
  }

  /** An integer for a signed op: an i8 or i16 is widened with its sign. */
  signed(inst: Inst): number {
    const spare = 32 - bitWidth(inst.type);
    if (spare <= 0) return this.value(inst);
    const raised = this.op2(Spv.ShiftLeftLogical, Type.i32, this.value(inst), this.word(spare));
    return this.op2(Spv.ShiftRightArithmetic, Type.i32, raised, this.word(spare));
  }

  /** An i64 from its two words. */
  pack(low: number, high: number): number {
    const { i32, i64 } = Type;
    if (!this.avoidsPack) {
      return this.op1(Spv.Bitcast, i64, this.typed2(Spv.CompositeConstruct, this.module.vector(i32, 2), low, high));
    }
    const raised = this.op2(Spv.ShiftLeftLogical, i64, this.op1(Spv.UConvert, i64, high), this.word(32));
    return this.op2(Spv.IAdd, i64, this.hide(i64, raised), this.op1(Spv.UConvert, i64, low));
  }

  /** The vector of the two words of an i64, the low one first. */
  split(value: number): number {
    return this.typed1(Spv.Bitcast, this.module.vector(Type.i32, 2), value);
  }

  /** A value that `print` computes in the prologue, the first time that `key` is asked for. */
  hoist(key: number, print: (w: FunctionWriter, key: number) => number): number {
    let id = this.hoisted.get(key);
    if (id === undefined) {
      const { out } = this;
      this.out = this.prologue;
      this.hoisted.set(key, id = print(this, key));
      this.out = out;
    }
    return id;
  }

  /** Starts a block. */
  begin(label: number): void {
    this.out.put1(Spv.Label, this.label = label);
  }

  /** Ends the block with a jump. */
  jump(label: number): void {
    this.out.put1(Spv.Branch, label);
  }

  /** Ends the block as the head of a selection. The caller lowers `selectionDepth` at `merge`. */
  openSelection(condition: number, ifTrue: number, ifFalse: number, merge: number): void {
    this.out.put2(Spv.SelectionMerge, merge, 0);
    this.branch(condition, ifTrue, ifFalse);
    this.nesting = Math.max(this.nesting, ++this.selectionDepth);
  }

  /** Ends the block as the header of a loop, and starts its body. */
  openLoop(exit: number, back: number): void {
    const body = this.id();
    this.out.put3(Spv.LoopMerge, exit, back, 0);
    this.jump(body);
    this.begin(body);
    this.nesting = Math.max(this.nesting, ++this.loopDepth);
  }

  /** Ends the block with a branch that needs no merge block, as it leaves or continues a loop. */
  branch(condition: number, ifTrue: number, ifFalse: number): void {
    this.out.put3(Spv.BranchConditional, condition, ifTrue, ifFalse);
  }

  /** Follows a loop's body with `back`, the block that returns to `header`. */
  closeLoop(back: number, header: number): void {
    // A driver makes the way out of a loop into a selection of its own.
    this.nesting = Math.max(this.nesting, this.selectionDepth + 1);
    this.out.put1(Spv.Label, back);
    this.jump(header);
    this.loopDepth--;
  }

  /** A phi of two values, each with the label of the block that it comes from. */
  phi(type: Type, a: number, fromA: number, b: number, fromB: number): number {
    const id = this.id();
    this.out.put(Spv.Phi, 6, this.module.type(type), id, a, fromA, b, fromB);
    return id;
  }
}
