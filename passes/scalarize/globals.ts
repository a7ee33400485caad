/**
 * Gives addresses to what a module names. A shared variable has its place in each kernel that reaches it, any other
 * variable has one in the module's data, and a function has a number, which serves only to tell it from the others.
 */
import type { Constant, Global, ModuleDetail, Name } from "../../ir/general/detail.ts";
import { alignUp } from "../../ir/general/layout.ts";
import { spellName } from "../../ir/general/print/names.ts";
import { References } from "../../ir/general/references.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Space } from "../../ir/memory.ts";
import type { Data } from "../../ir/module.ts";
import type { Type } from "../../ir/types.ts";
import { DataImage } from "./data_image.ts";
import type { Lowering } from "./lowering.ts";

/** The most bytes in one kind of memory: the data, a kernel's shared variables, its arguments or a stack slot. */
export const maxBytes = 2 ** 30;

/** The host aligns the data to this. */
const dataAlignment = 256;

/** C++ keeps a flag in the lowest bit of a pointer to a member function. */
const functionAlignment = 16;

/** An atomic update of a byte works on the whole word round it. */
const word = 4;

/** The names of the barriers that count threads, for which a kernel needs a word of shared memory. */
const countingBarrier = /^llvm\.nvvm\.barrier(0\.(and|or|popc)|\.cta\.red\.)/;

/** The addresses of a module's globals. */
export class Globals {
  /** The current kernel's static shared memory, up to where its dynamic shared memory starts. */
  sharedBytes = 0;
  /** The shared address of the word in which its barriers count threads, if any does. */
  counter = 0;
  private readonly byName: ReadonlyMap<Name, Global>;
  private readonly shared = new Map<Name, number>();
  private readonly offsets = new Map<Name, number>();
  private readonly functions = new Map<Name, number>();
  private readonly image = new DataImage();
  /** The variables that have a place but no contents yet, each with the instruction that led to it. */
  private readonly pending: { variable: Global; user: Inst | undefined }[] = [];
  private initializing = false;

  constructor({ globals }: ModuleDetail) {
    this.byName = new Map(globals.map((global) => [global.name, global]));
  }

  /** The data of the kernels so far. */
  get data(): Data | null {
    return this.image.finish();
  }

  /** Lays out the shared variables that a kernel reaches. Those of no fixed size all start at the end. */
  startKernel(cx: Lowering): void {
    const dynamic: Name[] = [];
    let end = 0, endAlignment = word, counts = false;
    this.shared.clear();
    const references = new References(this.byName, (name) => {
      const variable = this.byName.get(name);
      counts ||= countingBarrier.test(String(name));
      if (variable === undefined || variable.kind === "alias" || cx.target.spaceOf(variable.space) !== Space.shared) {
        return;
      }
      const { size, align } = extentOf(cx, variable), { value } = variable;
      if (value !== null && value.kind !== "undef" && value.kind !== "poison" && size > 0) {
        const message = `@${spellName(name)} has an initialiser, but shared memory starts undefined`;
        // NVPTX's own back end lets zeros pass, and stores none.
        const isZero = value.kind === "zero" || (value.kind === "bits" && value.bits === 0n);
        if (!isZero) cx.refuse(message, "store its first value in the kernel");
        cx.warn(message);
      }
      if (value === null && (size === 0 || cx.target.family === "nvptx")) {
        dynamic.push(name);
        endAlignment = Math.max(endAlignment, align);
      } else {
        this.shared.set(name, alignUp(end, align));
        end = alignUp(end, align) + size;
      }
      if (Math.max(end, endAlignment) > maxBytes) cx.refuse(`the shared variables have over ${maxBytes} bytes`);
    });
    cx.source.forEach((inst) => references.searchOperands(cx.current = inst));
    this.counter = alignUp(end, word);
    this.sharedBytes = alignUp(counts ? this.counter + word : end, endAlignment);
    for (const name of dynamic) this.shared.set(name, this.sharedBytes);
  }

  /** Fills in the variables that the kernel has reached, and those that their initialisers reach in turn. */
  finishKernel(cx: Lowering): void {
    this.initializing = true;
    for (let next = this.pending.pop(); next !== undefined; next = this.pending.pop()) {
      cx.current = next.user;
      this.image.write(cx, next.variable, this.offsets.get(next.variable.name)!);
    }
    this.initializing = false;
  }

  /** The first contents of a variable. */
  initializer(name: Name): Constant | null {
    return this.byName.get(name)?.value ?? null;
  }

  /** What a name stands for, if it is an alias. */
  aliasee(name: Name): Constant | null {
    const global = this.byName.get(name);
    return global?.kind === "alias" ? global.value : null;
  }

  /** The address of a variable or a function, as an integer of this type. */
  address(cx: Lowering, name: Name, type: Type): Inst {
    const { b } = cx, variable = this.byName.get(name);
    if (variable === undefined) {
      if (!this.functions.has(name)) this.functions.set(name, (this.functions.size + 1) * functionAlignment);
      return b.constant(type, this.functions.get(name)!);
    }
    if (!this.shared.has(name)) return b.add(cx.base("data"), this.offsets.get(name) ?? this.place(cx, variable));
    if (this.initializing) cx.refuse(`an initialiser holds the address of the shared variable @${spellName(name)}`);
    return b.i32(this.shared.get(name)!);
  }

  private place(cx: Lowering, variable: Global): number {
    const name = `@${spellName(variable.name)}`, space = cx.target.spaceOf(variable.space);
    if (variable.value === null || variable.kind === "ifunc") {
      cx.refuse(`${name} is not defined in this module`, "link its definition in first, with llvm-link");
    }
    if (space === undefined || space === Space.private) {
      cx.refuse(`${name} is in address space ${variable.space}, which cannot hold variables`);
    }
    if (/\bthread_local\b/.test(variable.prefix)) cx.refuse(`${name} is thread-local, which no GPU supports`);
    const { size, align } = extentOf(cx, variable);
    if (align > dataAlignment) cx.refuse(`${name} is aligned to ${align} bytes, and the limit is ${dataAlignment}`);
    const offset = alignUp(this.image.size, align), bytes = alignUp(Math.max(size, 1), word);
    if (offset + bytes > maxBytes) cx.refuse(`with ${name}, the global variables have over ${maxBytes} bytes`);
    this.image.reserve(offset, bytes, variable.kind !== "constant");
    this.offsets.set(variable.name, offset);
    this.pending.push({ variable, user: cx.current });
    return offset;
  }
}

function extentOf(cx: Lowering, variable: Global): { size: number; align: number } {
  const { size, align } = cx.target.layout.of(variable.type);
  return { size, align: variable.align || align };
}
