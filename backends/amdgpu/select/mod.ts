/** Instruction selection: from a prepared function to the machine IR. */
import { registerAt } from "../../../ir/accesses.ts";
import type { Block } from "../../../ir/block.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { byOp, Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { EXEC_LO, NONE, VGPR0 } from "../../../isa/amd/operand.ts";
import { Kind, type MachineBlock } from "../mir/instruction.ts";
import { File } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { amdMaskRules, amdRules } from "./amd_calls.ts";
import { booleanRules, Mask } from "./booleans.ts";
import { type Bundle, bundleAccesses } from "./bundles.ts";
import { entryRules } from "./entry.ts";
import { floatRules } from "./float.ts";
import { type Contents, Flow } from "./flow.ts";
import { integerRules } from "./integer.ts";
import { laneRules } from "./lanes.ts";
import { selectLoads, selectStores } from "./memory.ts";
import { orderingRules } from "./ordering.ts";
import { prune } from "./prune.ts";
import { type Rule, Selector } from "./selector.ts";
import { wideCountRules, wideRules } from "./wide.ts";

const data: Rule = (s, inst) => {
  const address = s.program.pseudo(Kind.dataAddress, NONE, null, s.origin);
  s.list.push(address);
  s.defineIn(inst, s.defineResult(address, File.scalar, 2));
};

const anyWidth = { ...floatRules, ...laneRules, ...entryRules, ...orderingRules, data };
const onMasks = byOp<Rule>({ ...booleanRules, ...amdMaskRules }),
  onWords = byOp<Rule>({ ...integerRules, ...amdRules, ...anyWidth });
const onPairs = byOp<Rule>({ ...wideRules, ...anyWidth }), countingPairs = byOp<Rule>(wideCountRules);

function ruleFor(inst: Inst): Rule | undefined {
  const { op: { id }, type } = inst;
  if (type === Type.i1) return onMasks[id];
  if (bitWidth(type) === 64) return onPairs[id];
  return countingPairs[id] !== undefined && inst.a.type === Type.i64 ? countingPairs[id] : onWords[id];
}

class Instructions implements Contents {
  private readonly s: Selector;
  private readonly bundles: (Bundle | undefined)[];
  /** By their index among the results, the values that the function leaves in registers. */
  private readonly results: Inst[] = [];

  constructor(selector: Selector) {
    this.s = selector;
    this.bundles = new Array(selector.fn.idLimit);
  }

  body(block: Block, defined: (value: Inst) => void): void {
    const { s } = this;
    bundleAccesses(s, block, this.bundles);
    for (let inst = block.afterPhis!; inst !== block.last; inst = inst.next!) {
      s.origin = (s.fn.focus = inst).origin;
      const { op } = inst, rule = ruleFor(inst);
      if (op.attribute === "access") this.transfer(inst);
      else if (rule === undefined) throw new Error(`\`${op.name}\` should have been prepared away`);
      else if (!op.pure || s.useCount(inst) > 0) rule(s, inst);
      defined(inst);
    }
  }

  private transfer(access: Inst): void {
    const { s } = this, bundle = this.bundles[access.id], isLoad = access.op === Op.load;
    if (bundle !== undefined) {
      if (bundle.anchor.access === access) (isLoad ? selectLoads : selectStores)(s, bundle);
    } else if (isLoad) s.entry.read(access);
    else this.results[registerAt(s.fn.kernel!, access)] = access.c;
  }

  leave(block: MachineBlock): void {
    const { s } = this, { program } = s, files = s.fn.kernel!.registers?.results ?? [];
    if (program.convention !== "function" && files.length === 0) return void block.tail.push(s.make("s_endpgm"));
    const leave = program.pseudo(Kind.leave, NONE, [], s.origin), next = { scalar: 0, vector: VGPR0 };
    files.forEach((file, index) => {
      const value = this.results[index], code = next[file]++;
      if (value === undefined || value.op === Op.undef) return;
      const word = s.low(value);
      leave.sources!.push(file === "vector" ? s.toVector(word) : s.join(File.scalar, [s.toScalar(word)]));
      program.outputs.push(code);
    });
    if (s.entry.finalLanes === NONE) return void block.body.push(leave);
    block.tail.push(program.real(Mask.mov[program.maskDwords - 1], s.origin, EXEC_LO, s.entry.finalLanes), leave);
  }
}

/** Fills an empty program with the code of a function that `prepare` has been over. */
export function select(fn: Fn, program: Program): void {
  const selector = new Selector(fn, program);
  new Flow(selector).run(new Instructions(selector));
  prune(program);
}
