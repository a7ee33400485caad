/**
 * Names the values and blocks of a general function. They keep their names, and their numbers too while those rise from
 * line to line, as LLVM demands; otherwise the numbered ones are numbered anew. A name that a pass has used twice gets
 * a suffix the second time, and what has no name is called as in messages: `%v.12` or `%b.3`.
 */
import type { Block } from "../../block.ts";
import type { Fn } from "../../function.ts";
import type { Inst } from "../../instruction.ts";
import { Type } from "../../types.ts";
import type { Name } from "../detail.ts";
import { spellName, valueName } from "./names.ts";

/** A block's instructions, as far as their links agree. */
export function instructionsOf(block: Block): Inst[] {
  const list: Inst[] = [];
  for (let inst = block.first; inst !== null && inst.previous === (list.at(-1) ?? null); inst = inst.next) {
    list.push(inst);
  }
  return list;
}

/** The names in one function's text, with their sigils. */
export class Locals {
  /** Each block's instructions. */
  readonly bodies: readonly Inst[][];
  /** Whether the entry has the number that LLVM gives it when its label is left out. */
  readonly implicitEntry: boolean;
  private readonly fn: Fn;
  /** The values by id, and then the blocks. */
  private readonly names: (string | undefined)[];
  private readonly taken = new Set<string>();
  private readonly suffixes = new Map<string, number>();

  constructor(fn: Fn) {
    this.fn = fn;
    this.bodies = fn.blocks.map(instructionsOf);
    this.names = new Array(fn.idLimit + fn.blocks.length);
    const slots: number[] = [], wanted: (Name | null)[] = [];
    const add = (slot: number, name: Name | null | undefined): void => {
      slots.push(slot);
      wanted.push(name === undefined || name === "" ? null : name);
    };
    for (const param of fn.params) add(param.id, param.detail?.name);
    fn.blocks.forEach((block, id) => {
      add(fn.idLimit + id, block.name);
      for (const inst of this.bodies[id]) if (inst.type !== Type.void) add(inst.id, inst.detail?.name);
    });

    let last = -1, rising = true;
    for (const name of wanted) if (typeof name === "number") [rising, last] = [rising && name > last, name];
    let next = 0, implicitEntry = false;
    wanted.forEach((name, i) => {
      if (typeof name === "number") {
        const number = rising ? name : next;
        if (i === fn.params.length) implicitEntry = number === next;
        this.names[slots[i]] = `%${number}`;
        next = number + 1;
      } else if (name !== null && !this.taken.has(name)) this.names[slots[i]] = this.fresh(name);
    });
    this.implicitEntry = implicitEntry;
    slots.forEach((slot, i) =>
      this.names[slot] ??= this.fresh(String(wanted[i] ?? (slot < fn.idLimit ? `v.${slot}` : `b.${slot - fn.idLimit}`)))
    );
  }

  /** A name that nothing else in the function has: this one, or it with a suffix. */
  private fresh(stem: string): string {
    let name = stem;
    while (this.taken.has(name)) {
      const suffix = (this.suffixes.get(stem) ?? 0) + 1;
      this.suffixes.set(stem, suffix);
      name = `${stem}.${suffix}`;
    }
    this.taken.add(name);
    return `%${spellName(name)}`;
  }

  /** A value's name. In a broken function, one that does not belong to it is marked with `?`. */
  value(value: Inst): string {
    return (this.fn.owns(value) ? this.names[value.id] : undefined) ?? `?${valueName(value)}`;
  }

  /** A block's label. */
  label(block: Block): string {
    return (block.fn === this.fn && block.id >= 0 ? this.names[this.fn.idLimit + block.id] : undefined) ?? "?";
  }
}
