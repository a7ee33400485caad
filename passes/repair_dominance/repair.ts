/**
 * The repair of one function. Every choice is made on the function as it was given, and its own instructions get their
 * new operands last, so the order of the uses changes nothing.
 */
import { components } from "../../ir/analyses/components.ts";
import { dominators } from "../../ir/analyses/dominators.ts";
import { Builder } from "../../ir/builder.ts";
import { type EarlyUse, isDefinedBefore } from "../../ir/checks/dominance.ts";
import { isStorable } from "../../ir/checks/general/kinds.ts";
import type { Fn } from "../../ir/function.ts";
import { General } from "../../ir/general/ops.ts";
import type { Inst } from "../../ir/instruction.ts";
import { isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { copyOf, within } from "./copy.ts";
import { Merge } from "./merge.ts";
import { type Report, whyUnrepeatable } from "./report.ts";
import { Slots } from "./slots.ts";

/** Nothing but phis may stand before these in their blocks. */
const leaders = [General.landingpad, General.catchpad, General.cleanuppad, General.catchswitch];

/** What stands for a value before the instruction `position`. */
interface StandIn {
  readonly inst: Inst;
  readonly position: Inst;
  /** Whether it reads no memory and no phi of the repair's, and so serves wherever it dominates. */
  readonly lasting: boolean;
}

/** What has been done for one value. */
interface Treatment {
  readonly value: Inst;
  /** Its latest copy, and its latest placeholder. */
  copy?: StandIn;
  placeholder?: StandIn;
  readonly copiedFor: EarlyUse[];
  /** The placeholders that its phis are to replace. */
  readonly demands: { readonly inst: Inst; readonly use: EarlyUse; readonly why: string }[];
}

function operandsOf(inst: Inst): Inst[] {
  return Array.from({ length: inst.operandCount }, (_, i) => inst.operand(i));
}

/** The instruction before which a use needs its value. */
function positionOf({ user, block }: EarlyUse): Inst {
  return user.op === Op.phi ? block.last! : user;
}

/** Mends the early uses of a function, or adds to the report's refusals. */
export class Repair {
  private readonly b: Builder;
  private readonly slots: Slots;
  /** By id, a number that rises along each block and down the dominator tree. */
  private readonly rank: Int32Array;
  /** By id, a number that values share if each is computed from the other. */
  private readonly cycle: Int32Array;
  private readonly treatments = new Map<number, Treatment>();

  /** @param room How many instructions and phi operands it may add. */
  constructor(
    private readonly fn: Fn,
    private readonly uses: readonly EarlyUse[],
    private readonly isPureCall: (inst: Inst) => boolean,
    private readonly report: Report,
    private room: number,
  ) {
    this.b = new Builder(fn);
    this.slots = new Slots(fn);
    this.rank = new Int32Array(fn.idLimit);
    let rank = 0;
    for (const block of dominators(fn).preorder) {
      for (let inst = block.first; inst !== null; inst = inst.next) this.rank[inst.id] = ++rank;
    }
    const values = uses.map(({ value }) => value);
    this.cycle = components(fn.idLimit, values, (value) => this.isRepeatable(value) ? operandsOf(value) : []);
  }

  run(): void {
    this.dropLifetimeMarkers();
    const { rank } = this, uses = this.uses.filter(({ user }) => user.block !== null);
    uses.sort((x, y) => rank[positionOf(x).id] - rank[positionOf(y).id]);
    const standIns = uses.map((use) => this.supply(use));
    uses.forEach(({ user, index }, i) => user.setOperand(index, standIns[i]));
    for (const treatment of [...this.treatments.values()].sort((x, y) => x.value.id - y.value.id)) {
      if (treatment.copiedFor.length > 0) this.report.recomputed(treatment.value, treatment.copiedFor);
      if (treatment.demands.length > 0) this.merge(treatment);
    }
  }

  /** LLVM allows a marker only on an `alloca` itself. A slot with no marker lives as long as the function. */
  private dropLifetimeMarkers(): void {
    const markers = this.fn.find(General.call).filter((call) => this.slots.markedBy(call) !== null);
    const tree = dominators(this.fn), early = new Set(this.uses.map(({ value }) => value.id)), told = new Set<number>();
    for (const marker of markers) {
      const slot = this.slots.markedBy(marker)!;
      if (tree.contains(marker.block!) && !this.isAvailable(slot, marker)) early.add(slot.id);
    }
    for (const marker of markers) {
      const slot = this.slots.markedBy(marker)!;
      if (!early.has(slot.id)) continue;
      this.fn.remove(marker);
      if (!told.has(slot.id)) this.report.unmarked(slot);
      told.add(slot.id);
    }
  }

  private isAvailable(value: Inst, position: Inst): boolean {
    if (value.block === null) return true;
    if (value.block === position.block) return this.rank[value.id] < this.rank[position.id];
    return isDefinedBefore(value, position.block!);
  }

  private isRepeatable(value: Inst): boolean {
    const { op, aux } = value;
    if (op === General.load) return this.slots.of(value.operand(0)) !== null;
    if (op === Op.load) return spaceOf(aux) === Space.private && !isVolatile(aux);
    return op.recomputable || op === General.freeze || this.isPureCall(value);
  }

  /** Why `value` may not be recomputed for `user` before `position`; null if it may. */
  private whyMerged(value: Inst, user: Inst, position: Inst): string | null {
    if (!this.isRepeatable(value)) return whyUnrepeatable(value);
    if (this.cycle[value.id] === this.cycle[user.id]) return "it is computed from itself";
    if (leaders.includes(position.op)) return `nothing may stand before the ${position.op.name}`;
    const slotless = value.op === General.load && !this.isAvailable(this.slots.of(value.operand(0))!, position);
    return slotless ? "its stack slot may not exist there" : null;
  }

  private treatmentOf(value: Inst): Treatment {
    let treatment = this.treatments.get(value.id);
    if (treatment === undefined) this.treatments.set(value.id, treatment = { value, copiedFor: [], demands: [] });
    return treatment;
  }

  /** Makes what a use needs, operands first. */
  private supply(use: EarlyUse): Inst {
    const position = positionOf(use), found = this.standInFor(use.value, use.user, use);
    if (found !== null) return found.inst;
    const path = [{ value: use.value, operands: [] as StandIn[] }];
    for (;;) {
      const { value, operands } = path[path.length - 1];
      if (operands.length < value.operandCount) {
        const operand = value.operand(operands.length), standIn = this.standInFor(operand, value, use);
        if (standIn === null) path.push({ value: operand, operands: [] });
        else operands.push(standIn);
        continue;
      }
      const inst = this.copy(value, operands.map((operand) => operand.inst), position);
      const treatment = this.treatmentOf(value), reads = value.op === General.load || value.op === Op.load;
      treatment.copy = { inst, position, lasting: !reads && operands.every(({ lasting }) => lasting) };
      treatment.copiedFor.push(use);
      path.pop();
      if (path.length === 0) return inst;
      path[path.length - 1].operands.push(treatment.copy);
    }
  }

  private copy(value: Inst, operands: Inst[], position: Inst): Inst {
    const { b, fn } = this, { idLimit } = fn;
    b.before(position).origin = value.origin;
    const slot = value.op === General.load ? this.slots.indexedBy(value.operand(0)) : null;
    const copy = copyOf(b, value, slot === null ? operands : [within(b, slot, operands[0], value.type)]);
    this.spend(fn.idLimit - idLimit, position);
    return copy;
  }

  /** What stands for an operand of `user` where a use needs it; null if a copy has yet to be made. */
  private standInFor(value: Inst, user: Inst, use: EarlyUse): StandIn | null {
    const position = positionOf(use);
    if (this.isAvailable(value, position)) return { inst: value, position, lasting: true };
    const treatment = this.treatmentOf(value), why = this.whyMerged(value, user, position), { copy } = treatment;
    if (why === null) {
      if (copy === undefined) return null;
      // Uses come in the order of the dominator tree, so no earlier copy can serve where the latest does not.
      const serves = copy.lasting
        ? dominators(this.fn).dominates(copy.inst.block!, use.block)
        : copy.position === position;
      if (serves && user === use.user && treatment.copiedFor.at(-1)!.user !== user) treatment.copiedFor.push(use);
      return serves ? copy : null;
    }
    if (treatment.placeholder?.position !== position) {
      const inst = this.b.before(position).create(Op.phi, value.type);
      treatment.placeholder = { inst, position, lasting: false };
      treatment.demands.push({ inst, use, why });
    }
    return treatment.placeholder;
  }

  private merge({ value, demands }: Treatment): void {
    const { fn, report } = this, { type } = value, [{ why, use: first }] = demands;
    if (!isStorable(type) || (value.op === General.alloca && value.detail!.flags !== "")) {
      return report.refused(value, why, "no phi may carry it", first);
    }
    const merge = new Merge(value, demands.map(({ use }) => use.block));
    for (const { inst, use, why } of demands) {
      const carried = merge.atStart(use.block);
      if (carried === null) report.refused(value, why, "no path leads there from the definition", use);
      else fn.replace(inst, carried);
    }
    this.spend(merge.finish(fn.detail === null ? fn.undef(type) : fn.generalConstant({ type, kind: "poison" })), value);
    report.merged(value, why, merge.phis.length, demands.map(({ use }) => use));
  }

  private spend(count: number, at: Inst): void {
    if ((this.room -= count) < 0) throw this.report.tooLarge(at);
  }
}
