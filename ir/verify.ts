/**
 * The verifier: whether a function is what the rest of the compiler takes it to be. It runs after every pass, on IR
 * that a faulty plugin may have left in any state, so it trusts no link before checking it.
 */
import { dominators, type DominatorTree } from "./analyses/dominators.ts";
import type { Block } from "./block.ts";
import { generalFault } from "./checks/general/mod.ts";
import { dominanceProof } from "./checks/dominance.ts";
import { checkGraph } from "./checks/graph.ts";
import { graphicsFault, workgroupUses } from "./checks/graphics.ts";
import { kernelFault } from "./checks/records.ts";
import { attributeFault, counted, signatureFault } from "./checks/signature.ts";
import { isStorable } from "./checks/general/kinds.ts";
import { checkedOperand, type Violation } from "./checks/violation.ts";
import type { Fn } from "./function.ts";
import { General } from "./general/ops.ts";
import { blockName, valueName } from "./general/print/names.ts";
import { printType } from "./general/print/types.ts";
import { isScalarType } from "./general/types.ts";
import type { Inst } from "./instruction.ts";
import type { Module } from "./module.ts";
import { Op } from "./ops.ts";
import { uint8Table } from "./side_tables.ts";
import { maskType, Type, typeNames } from "./types.ts";

function typeName(type: Type, fn: Fn): string {
  return fn.detail === null && isScalarType(type) ? typeNames[type] : printType(type);
}

function headerFault({ kernel, params, result, detail }: Fn): string | null {
  if (params.some((param) => param.type === Type.void)) return "a parameter is void";
  if (detail !== null) return kernel === null ? null : kernelFault(kernel);
  if (!isScalarType(result) || params.some(({ type }) => !isScalarType(type))) return "its signature is not scalar";
  if (kernel === null) return null;
  return params.length > 0 || result !== Type.void ? "a kernel has no parameters and no result" : kernelFault(kernel);
}

function operandFault(value: Inst | null, index: number): string {
  const operand = `operand ${index + 1}`;
  if (value === null) return `${operand} is missing, or was replaced by itself`;
  if (value.type === Type.void) return `${operand} is a ${value.op.name}, which gives no value`;
  if (value.op.floating) return `${operand} is a ${value.op.name} of another function`;
  const removed = value.block === null || value.block.id < 0;
  return `${operand}, ${valueName(value)}, ${removed ? "has been removed" : "belongs to another function"}`;
}

function phiFault(phi: Inst, count: number, fn: Fn): string | null {
  const { predecessors } = phi.block!;
  if (phi.previous !== null && phi.previous.op !== Op.phi) return "a phi follows an instruction that is not a phi";
  if (!(fn.detail === null ? Op.phi.T.includes(phi.type) : isStorable(phi.type))) {
    return `a phi cannot be ${typeName(phi.type, fn)}`;
  }
  if (count !== predecessors.length) {
    const edges = counted(predecessors.length, "predecessor");
    return `the phi has ${counted(count, "operand")}, but ${blockName(phi.block!)} has ${edges}`;
  }
  for (let i = 0; i < count; i++) {
    const { type } = phi.operand(i);
    if (type === phi.type) continue;
    const source = blockName(predecessors[i]);
    return `the phi is ${typeName(phi.type, fn)}, but its operand for ${source} is ${typeName(type, fn)}`;
  }
  return null;
}

function callFault(call: Inst, count: number, fn: Fn, callee: Fn | undefined): string | null {
  if (callee === undefined) return `the module has no function number ${call.imm}`;
  const { name, params, result } = callee;
  if (callee.kernel !== null && callee.detail === null) return `${name} is a kernel, which cannot be called`;
  if (count !== params.length) return `${name} takes ${counted(params.length, "argument")}, not ${count}`;
  for (let i = 0; i < count; i++) {
    const { type } = call.operand(i);
    if (type === params[i].type) continue;
    return `argument ${i + 1} of ${name} is ${typeName(type, fn)}, but must be ${typeName(params[i].type, fn)}`;
  }
  return call.type === result ? null : `${name} returns ${typeName(result, fn)}, not ${typeName(call.type, fn)}`;
}

function returnFault(inst: Inst, count: number, fn: Fn): string | null {
  if (count > 1 || inst.type !== Type.void) return "a return takes at most one operand, and gives no value";
  const type = count === 0 ? Type.void : inst.operand(0).type;
  if (type === fn.result) return null;
  return `the function's result is ${typeName(fn.result, fn)}, but this returns ${typeName(type, fn)}`;
}

/** One walk over a function whose graph is sound. With each operand in hand, it also sees whether dominance holds. */
class Walk {
  /** Whether every use so far plainly comes after its definition. */
  dominated = true;
  /** By id, the instructions that have been passed. */
  readonly passed: Uint8Array;
  private readonly mask: Type;
  private readonly tree: DominatorTree | null;

  constructor(private readonly fn: Fn, private readonly module: Module) {
    this.mask = fn.kernel === null ? Type.void : maskType(fn.kernel.waveSize);
    this.passed = uint8Table(fn.idLimit);
    this.tree = fn.blocks.length > 1 ? dominators(fn) : null;
  }

  fault(inst: Inst, block: Block): string | null {
    const { fn, module } = this, { op } = inst, count = inst.operandCount;
    if (this.passed[inst.id] !== 0) return `its id, ${inst.id}, is out of range or belongs to another instruction too`;
    if (inst.replacement !== null) return "it has been replaced, but still stands in its block";
    if (op.variadic !== (inst.list !== null)) return `${op.name} must ${op.variadic ? "" : "not "}have an operand list`;
    if (op.terminator && inst.next !== null) return `${op.name} must be the last instruction of its block`;
    let types = 0;
    for (let i = 0; i < count; i++) {
      const value = checkedOperand(inst, i);
      if (value === null || value.type === Type.void) return operandFault(value, i);
      types = types << 4 | Math.min(value.type, 15);
      if (value.block === block && op !== Op.phi && this.passed[value.id] === 1) continue;
      if (!fn.owns(value) && !(op === General.debug && value.block === null)) return operandFault(value, i);
      if (value.block !== null && op !== General.debug) this.noteUse(value, inst, block, i);
    }
    const fault = op.attribute === "none" && inst.imm === 0 && inst.aux === 0 ? null : attributeFault(inst);
    if (fault !== null) return fault;
    if (op === Op.data && module.data === null) return "the module has no data";
    if (op.needs !== null) {
      return (op.variadic ? null : signatureFault(inst, count, types, this.mask)) ?? graphicsFault(inst, fn.kernel);
    }
    if (!op.variadic) return signatureFault(inst, count, types, this.mask);
    if (op.general) return generalFault(inst, count);
    if (op === Op.phi) return phiFault(inst, count, fn);
    return op === Op.call ? callFault(inst, count, fn, module.functions[inst.imm]) : returnFault(inst, count, fn);
  }

  /** A use in another block, on an edge, or ahead of its definition. */
  private noteUse(value: Inst, user: Inst, home: Block, index: number): void {
    const block = user.op === Op.phi ? home.predecessors[index] : home;
    if (block === undefined || value.op === General.invoke) this.dominated = false;
    else if (value.block === block) this.dominated &&= user.op === Op.phi;
    else this.dominated &&= this.tree !== null && this.tree.dominates(value.block!, block);
  }
}

function endFault({ last, successors }: Block): string | null {
  if (last === null || !last.op.terminator) return "does not end in a jump, branch or return";
  if (last.op.successors === successors.length || last.op.successors === Infinity) return null;
  return `ends in a ${last.op.name}, but has ${counted(successors.length, "successor")}`;
}

/** Every way in which a function of a module is malformed, at most one for each instruction. */
export function verify(fn: Fn, module: Module): Violation[] {
  const found = checkGraph(fn);
  dominanceProof(fn).holds = false;
  if (found.length > 0) return found;
  const header = headerFault(fn);
  if (header !== null) found.push({ message: header, inst: fn.entry?.first ?? undefined });
  const walk = new Walk(fn, module);
  for (const block of fn.blocks) {
    let previous: Inst | null = null, inst = block.first;
    // Each step checks the link back, so a list that runs in a circle ends the walk.
    for (; inst !== null && inst.previous === previous && inst.block === block; previous = inst, inst = inst.next) {
      const message = walk.fault(inst, block);
      if (message !== null) found.push({ message, inst });
      walk.passed[inst.id] = 1;
    }
    const fault = inst !== null || block.last !== previous ? "has a broken list of instructions" : endFault(block);
    if (fault !== null) {
      found.push({ message: `block ${blockName(block)} ${fault}`, inst: inst ?? previous ?? undefined });
    }
  }
  if (fn.kernel?.stage !== undefined) {
    for (const inst of workgroupUses(fn)) {
      found.push({ message: "a stage has no workgroup and no shared memory", inst });
    }
  }
  dominanceProof(fn).holds = walk.dominated && found.length === 0;
  return found;
}
