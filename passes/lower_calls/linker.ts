/** Follows calls and addresses from the kernels, and rewrites the calls of each function that it comes to. */
import { depthFirst } from "../../ir/analyses/depth_first.ts";
import { loops } from "../../ir/analyses/loops.ts";
import type { Fn } from "../../ir/function.ts";
import { GeneralBuilder } from "../../ir/general/builder.ts";
import type { Global, ModuleDetail, Name } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import { spellName } from "../../ir/general/print/names.ts";
import { printType } from "../../ir/general/print/types.ts";
import { constantOf, References } from "../../ir/general/references.ts";
import type { Target } from "../../ir/general/target.ts";
import { type Shape, shapeOf, typeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import { lowerLists, passFixed, passRest, withRestParameter } from "./arguments.ts";
import { declareDispatcher, defineDispatcher } from "./dispatch.ts";

/** What fills the slots of a C++ virtual table that must not be called. */
const placeholders = new Set<Name>(["__cxa_pure_virtual", "__cxa_deleted_virtual"]);

/** How many aliases and casts a callee is looked through. Past that it is called as a pointer. */
const maxAliases = 256;

function signatureOf({ result, params, detail }: Fn): Type {
  return typeOf({ kind: "function", result, params: params.map(({ type }) => type), variadic: detail!.variadic });
}

/** Builds the new list of a module's functions. */
export class Linker {
  /** The kernels, and then what they reach. */
  readonly functions: Fn[] = [];
  /** The functions, variables and aliases whose address is used. */
  readonly named = new Set<Name>();
  /** The instruction being rewritten. */
  current: Inst | undefined;
  private readonly byName: ReadonlyMap<Name, Fn>;
  private readonly globals: ReadonlyMap<Name, Global>;
  private readonly indices = new Map<Name, number>();
  private readonly references: References;
  /** By function type. */
  private readonly addressTaken = new Map<Type, Fn[]>();
  /** By function type and pointer type, each with the first call that needed it. */
  private readonly dispatchers = new Map<string, { index: number; call: Inst }>();

  constructor(
    private readonly original: readonly Fn[],
    { globals }: ModuleDetail,
    private readonly target: Target,
    private readonly warn: (problem: Problem) => void,
  ) {
    this.byName = new Map(original.map((fn) => [fn.detail!.name, fn]));
    this.globals = new Map(globals.map((global) => [global.name, global]));
    this.references = new References(this.globals, (name) => this.noteAddress(name));
  }

  /** Fills `functions` and `named`. */
  link(kernels: readonly Fn[]): void {
    for (const kernel of kernels) this.reach(kernel);
    for (const fn of this.functions) if (fn.blocks.length > 0) this.rewrite(fn);
    for (const { index, call } of this.dispatchers.values()) {
      const { type } = call.detail!.call!, callees = this.addressTaken.get(type) ?? [];
      const external = callees.find(({ blocks }) => blocks.length === 0);
      if (external !== undefined) {
        const message = `this may call @${spellName(external.detail!.name)}, which is not defined in this module`;
        throw new Refusal({ inst: call, message, help: "link its definition in first, with llvm-link" });
      }
      if (callees.length === 0) {
        const message = `the kernel takes the address of no function of type ${printType(type)} for this call to reach`;
        throw new Refusal({ inst: call, message });
      }
      const candidates = callees.map((fn) => ({ name: fn.detail!.name, index: this.reach(fn) }));
      defineDispatcher(this.functions[index], candidates, call.origin);
    }
  }

  /** A function's new index. */
  private reach(fn: Fn): number {
    const { name, variadic } = fn.detail!;
    if (!this.indices.has(name)) {
      this.indices.set(name, this.functions.push(variadic && fn.blocks.length > 0 ? withRestParameter(fn) : fn) - 1);
    }
    return this.indices.get(name)!;
  }

  private noteAddress(name: Name): void {
    const fn = this.byName.get(name);
    this.named.add(name);
    if (fn === undefined) return;
    this.reach(fn);
    if (fn.blocks.length === 0 && placeholders.has(name)) return;
    const type = signatureOf(fn);
    if (!this.addressTaken.has(type)) this.addressTaken.set(type, []);
    this.addressTaken.get(type)!.push(fn);
  }

  private rewrite(fn: Fn): void {
    const b = new GeneralBuilder(fn);
    for (const record of fn.find(General.debug)) fn.remove(record);
    for (const invoke of fn.find(General.invoke)) dropUnwinding(b, invoke);
    const { number } = depthFirst(fn);
    fn.removeBlocks(({ id }) => number[id] < 0);
    this.checkSlots(fn);
    lowerLists(b, this.target);
    fn.forEach((inst) => {
      this.current = inst;
      if (inst.op === General.call) return this.rewriteCall(b.before(inst), inst);
      this.references.searchOperands(inst);
      if (inst.op === Op.call) {
        fn.replace(inst, b.before(inst).call(this.reach(this.original[inst.imm]), inst.type, inst.list!));
      }
    });
  }

  /** After inlining, a callee's own slots could not be told from those that it allocates again and again. */
  private checkSlots(fn: Fn): void {
    for (const inst of fn.find(General.alloca)) {
      if (inst.block === fn.entry || loops(fn).loopOf[inst.block!.id] === null) continue;
      this.warn({ inst, message: "an `alloca` in a loop gives the same memory in each iteration" });
    }
  }

  private rewriteCall(b: GeneralBuilder, call: Inst): void {
    const { target } = this, { type, arguments: attributes } = call.detail!.call!, pointer = call.operand(0);
    const callee = this.calleeOf(pointer), isAssembly = constantOf(pointer)?.kind === "text";
    this.references.searchOperands(call, callee === undefined ? 0 : 1);
    if (isAssembly) return;
    if (callee?.blocks.length === 0) {
      this.reach(callee);
      const named = constantOf(pointer)!;
      if (named.kind === "global" && named.name === callee.detail!.name) return;
      return call.setOperand(
        0,
        b.fn.generalConstant({ type: pointer.type, kind: "global", name: callee.detail!.name }),
      );
    }
    if (callee === undefined && this.isUndeclared(pointer)) return;
    if (callee !== undefined && signatureOf(callee) !== type) {
      const message = `@${spellName(callee.detail!.name)} is ${printType(signatureOf(callee))}, but is called as ${
        printType(type)
      }`;
      throw new Refusal({ inst: call, message });
    }
    const { params, variadic } = shapeOf(type) as Shape & { kind: "function" };
    const values = attributes.map((_, i) => call.operand(i + 1));
    const operands = params.map((_, i) => {
      const declared = callee?.params[i].detail?.attributes;
      return passFixed(b, target, values[i], declared?.byval ? declared : attributes[i]);
    });
    if (variadic) operands.push(passRest(b, target, values.slice(params.length), attributes.slice(params.length)));
    if (callee === undefined) operands.unshift(pointer);
    const direct = b.call(
      callee === undefined ? this.dispatcherFor(call, operands) : this.reach(callee),
      call.type,
      operands,
    );
    b.fn.replace(call, direct);
  }

  /** The function that a constant stands for, through casts and aliases. */
  private calleeOf(pointer: Inst): Fn | undefined {
    let constant = constantOf(pointer);
    for (let steps = 0; constant !== null && steps < maxAliases; steps++) {
      if (
        constant.kind === "expression" && (constant.op === General.bitcast || constant.op === General.addrspacecast)
      ) {
        [constant] = constant.operands;
      } else if (constant.kind !== "global") break;
      else if (this.globals.get(constant.name)?.kind === "alias") constant = this.globals.get(constant.name)!.value;
      else return this.byName.get(constant.name);
    }
    return undefined;
  }

  /** An intrinsic needs no declaration. */
  private isUndeclared(pointer: Inst): boolean {
    const constant = constantOf(pointer);
    return constant?.kind === "global" && !this.globals.has(constant.name);
  }

  private dispatcherFor(call: Inst, operands: readonly Inst[]): number {
    const key = `${call.detail!.call!.type} ${operands[0].type}`;
    if (!this.dispatchers.has(key)) {
      let name = `dispatch.${this.functions.length}`;
      while (this.byName.has(name) || this.globals.has(name)) name += "_";
      this.dispatchers.set(key, { index: this.functions.push(declareDispatcher(name, operands, call.type)) - 1, call });
    }
    return this.dispatchers.get(key)!.index;
  }
}

function dropUnwinding(b: GeneralBuilder, invoke: Inst): void {
  const { fn } = b, block = invoke.block!, { name, call, flags, metadata, targets } = invoke.detail!;
  const plain = b.before(invoke).make(General.call, invoke.type, invoke.list!, { name, call, flags, metadata });
  b.create(Op.jump, Type.void);
  fn.replace(invoke, plain);
  if (targets![0] !== targets![1]) fn.removeEdge(block, block.successors[targets![1]]);
}
