/**
 * Writes out what helper lanes mean in a pixel shader that stays on AMD's hardware. If any instruction needs its quad, the
 * whole shader runs in whole-quad mode, and each effect is guarded by whether the lane is live. A lane that is killed goes
 * straight to the end, where the exports then are, since a wave must send its last one even if no lane is left.
 *
 * ```
 * %t = amdQuad image_sample ...           wholeQuads; %live = amdLanes launched
 * amdWrite demote %keep              →    %t = amdQuad image_sample ...
 * store global %p, %x                     store global %p, %x if (and %live, %keep)
 * ```
 */
import { accessesTo } from "../ir/accesses.ts";
import { LiveValues } from "../ir/analyses/live_values.ts";
import type { Block } from "../ir/block.ts";
import { Builder } from "../ir/builder.ts";
import type { Fn } from "../ir/function.ts";
import { type AmdCall, amdCallOf, amdCallsIn, AmdFlag, callAmd, replaceCall } from "../ir/graphics/amd/calls.ts";
import { ExportTarget } from "../ir/graphics/amd/exports.ts";
import { amdNames } from "../ir/graphics/amd/ops.ts";
import type { Inst } from "../ir/instruction.ts";
import { access, Space, spaceOf } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { uint8Table } from "../ir/side_tables.ts";
import { Type } from "../ir/types.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalarValues } from "../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";
import { Refusal } from "../pipeline/refusal.ts";

const { i32 } = Type;

/** The pass `lower-helpers`. */
export const lowerHelpers: Pass<"dominance" | "scalar-values", never, "unique-ballots"> = definePass({
  name: "lower-helpers",
  summary: "Turns a pixel shader's kills and helper lanes into branches and guards, if the host is AMD's.",
  requires: [dominance, scalarValues],
  breaks: [uniqueBallots],
  run(fn, { host: { amdGeneration } }) {
    if (amdGeneration === undefined || fn.kernel?.registers?.stage !== "fragment") return;
    // From gfx11 an attribute's parameters are spread over the quad.
    const needsQuad = ({ op, imm }: Inst): boolean =>
      op === Op.amdQuad || amdGeneration >= 11 && op === Op.amdRead && amdNames[imm].startsWith("v_interp");
    LiveValues.sweep(fn);
    new Helpers(fn, amdCallsIn(fn), needsQuad).lower();
  },
});

/** A word that `promote-slots` will carry to where it is read. */
class Variable {
  private readonly slot: Inst;

  constructor(private readonly b: Builder) {
    this.slot = new Builder(b.fn).before(b.fn.entry.first!).create(Op.slot, i32, null, null, null, null, 4, 4);
  }

  get(): Inst {
    return this.b.load(i32, this.b.fn.true, this.slot, 0, access(Space.private, 4));
  }

  set(word: Inst): void {
    this.b.store(this.b.fn.true, this.slot, 0, word, access(Space.private, 4));
  }
}

class Helpers {
  private readonly b: Builder;
  private readonly wholeQuads: boolean;
  private live!: Variable;

  constructor(
    private readonly fn: Fn,
    private readonly calls: readonly Inst[],
    private readonly needsQuad: (inst: Inst) => boolean,
  ) {
    this.b = new Builder(fn);
    this.wholeQuads = calls.some(needsQuad);
  }

  private named(...names: string[]): Inst[] {
    return this.calls.filter(({ imm }) => names.includes(amdNames[imm]));
  }

  private isLive(): Inst {
    return this.b.ne(this.live.get(), 0);
  }

  lower(): void {
    const { fn, b, wholeQuads } = this, kernel = fn.kernel!, registers = kernel.registers!;
    const kills = wholeQuads ? this.named("kill") : this.named("kill", "demote");
    if (!wholeQuads) { for (const inst of fn.find(Op.amdLanes)) fn.replace(inst, fn.true); }
    if (!wholeQuads && kills.length === 0) return;
    const start = fn.entry.first!;
    this.live = new Variable(b.before(start));
    this.live.set(b.resize(wholeQuads ? b.nullary(Op.amdLanes, 0) : fn.true, i32));
    if (wholeQuads) {
      kills.push(...this.dismissHelpers());
      this.guardEffects();
      fn.kernel = { ...kernel, registers: { ...registers, wholeQuads } };
    }
    const end = this.joinReturns();
    if (kills.length > 0) this.moveExports(end);
    for (const inst of this.named("exp").filter(({ block }) => block !== null)) {
      b.before(inst);
      replaceCall(fn, inst, callAmd(b, { ...amdCallOf(inst), address: [this.isLive()] }));
    }
    b.atEnd(end);
    if (registers.results.length > 0) callAmd(b, { name: "exact", address: [this.isLive()] });
    for (const inst of kills.reverse()) this.kill(inst, end);
  }

  private guardEffects(): void {
    const { fn, b } = this;
    for (const inst of this.named("wqm")) replaceCall(fn, inst, amdCallOf(inst).data);
    for (const inst of this.named("demote")) {
      b.before(inst);
      this.live.set(b.resize(b.and(this.isLive(), amdCallOf(inst).address[0]), i32));
      fn.remove(inst);
    }
    for (const inst of fn.find(Op.amdLanes).filter(({ imm }) => imm === 1)) {
      b.before(inst);
      fn.replace(inst, this.isLive());
    }
    const writes = accessesTo(fn).filter(({ op, aux }) => op.writes && spaceOf(aux) !== Space.private);
    for (const inst of [...writes, ...this.calls.filter(({ imm }) => /store|atomic/.test(amdNames[imm]))]) {
      b.before(inst);
      inst.setOperand(0, b.and(inst.a, this.isLive()));
    }
  }

  /** As in LLVM, a cross-lane op sees no helper once nothing needs one. Gives the kills that it adds before such ops. */
  private dismissHelpers(): Inst[] {
    const { fn, b } = this, leadsToQuad = uint8Table(fn.blocks.length), kills: Inst[] = [];
    const work = this.calls.filter(this.needsQuad).flatMap(({ block }) => block!.predecessors);
    for (let block = work.pop(); block !== undefined; block = work.pop()) {
      if (leadsToQuad[block.id] === 0) { for (const from of block.predecessors) work.push(from); }
      leadsToQuad[block.id] = 1;
    }
    for (const block of fn.blocks.filter(({ id }) => leadsToQuad[id] === 0)) {
      let crossing: Inst | null = null;
      for (let inst = block.last; inst !== null && !this.needsQuad(inst); inst = inst.previous) {
        const isDemote = inst.op === Op.amdWrite && amdNames[inst.imm] === "demote";
        if (inst.op.convergent && inst.type !== Type.void) crossing = inst;
        if (crossing === null || !isDemote && inst.previous !== null && !this.needsQuad(inst.previous)) continue;
        callAmd(b.before(crossing), { name: "kill", address: [this.isLive()] });
        kills.push(crossing.previous!);
        crossing = null;
      }
    }
    return kills;
  }

  /** Gives a new block, which is the only one that returns. */
  private joinReturns(): Block {
    const { fn, b } = this, returns = fn.find(Op.return), end = fn.addBlock();
    for (const inst of returns) {
      const block = inst.block!;
      fn.remove(inst);
      b.atEnd(block).origin = inst.origin;
      b.jump(end);
    }
    b.atEnd(end).return();
    return end;
  }

  /** Sends each target once, at the end. The last export is the one that is done, and that says which pixels are left. */
  private moveExports(end: Block): void {
    const { fn, b } = this, targets = new Map<number, { call: AmdCall; words: Variable[]; origin: number }>();
    const endFlags = AmdFlag.done | AmdFlag.validMask;
    let isLast = false;
    for (const inst of this.named("exp")) {
      const call = amdCallOf(inst),
        known = targets.get(call.field),
        words = known?.words ?? call.data.map(() => new Variable(b));
      if (known !== undefined && (known.call.flags ^ call.flags) & AmdFlag.compressed) {
        throw new Refusal({ inst, message: "this target is exported both as halves and whole" });
      }
      targets.set(call.field, {
        call: { ...call, dmask: call.dmask | (known?.call.dmask ?? 0) },
        words,
        origin: inst.origin,
      });
      isLast ||= (call.flags & AmdFlag.done) !== 0;
      b.before(inst);
      call.data.forEach((word, channel) => call.dmask >> channel & 1 && words[channel].set(word));
      fn.remove(inst);
    }
    const sent = [...targets.values()].filter(({ call }) => call.field !== ExportTarget.null || targets.size === 1);
    b.atEnd(end);
    const address = [this.isLive()], values = sent.map(({ words }) => words.map((word) => word.get()));
    sent.forEach(({ call, origin }, k) => {
      const flags = call.flags & ~endFlags | (isLast && k === sent.length - 1 ? endFlags : 0);
      b.origin = origin;
      callAmd(b, { ...call, flags, address, data: values[k] });
    });
  }

  private kill(inst: Inst, end: Block): void {
    const { fn, b } = this, block = inst.block!, [kept] = amdCallOf(inst).address;
    const rest = fn.splitBefore(inst.next!), gone = fn.addBlock();
    fn.remove(inst);
    b.atEnd(block).origin = inst.origin;
    b.branch(kept, rest, gone);
    b.atEnd(gone);
    this.live.set(b.i32(0));
    b.jump(end);
  }
}
