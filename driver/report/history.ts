/**
 * What each step of one run did to the IR, as plain data. Each distinct line is kept once, as a row, and a step is runs
 * of row numbers, so the size grows with what changed and not with the number of steps.
 */
import type { Fn } from "../../ir/function.ts";
import { spellName } from "../../ir/general/print/names.ts";
import { instructionsOf } from "../../ir/general/print/locals.ts";
import { type Inst, noOrigin } from "../../ir/instruction.ts";
import type { Module, Place } from "../../ir/module.ts";
import { printInst } from "../../ir/text/mod.ts";
import { type CompileError, oneLine, printable } from "../../pipeline/diagnostic.ts";
import type { StepReport } from "../../pipeline/runner.ts";
import { draw, type Flow, type Picture } from "./graph.ts";
import { guestListing, outputListing } from "./listings.ts";

/** A line of IR: its text, which instruction it is a form of, and its line of guest code. Each number may be -1. */
type Row = [text: string, value: number, guest: number];

/** One step, for the page. */
interface Step {
  readonly name: string;
  readonly kind: StepReport["kind"];
  readonly milliseconds: number;
  /** The invariants and promises. */
  readonly claims: readonly string[];
  readonly checked: boolean;
  /** The rest is there if it changed the IR. Each run is a first row and a count. */
  runs?: readonly number[];
  instructions?: number;
  added?: number;
  removed?: number;
  edited?: number;
  /** Pairs of a value and the one that took its place. */
  replaced?: readonly (readonly [number, number])[];
  picture?: number;
  output?: readonly string[];
}

/** One run of the pipeline, for the page. */
export interface Story {
  readonly name: string;
  readonly guest: readonly (readonly [where: string, text: string])[];
  readonly rows: readonly Row[];
  readonly steps: readonly Step[];
  readonly pictures: readonly Picture[];
  readonly failure?: { readonly message: string; readonly plugin?: string; readonly invariant?: string };
}

function runsOf(rows: readonly number[]): number[] {
  const runs: number[] = [];
  rows.forEach((row, index) => index > 0 && row === rows[index - 1] + 1 ? runs[runs.length - 1]++ : runs.push(row, 1));
  return runs;
}

function textOf(inst: Inst, module: Module): string {
  try {
    return oneLine(printInst(inst, module));
  } catch {
    return `%${inst.id} = ${inst.op.name} ; too damaged to print`;
  }
}

/** Records one run. */
export class History {
  /** The kernels that it is about. */
  kernels: readonly string[] = [];
  /** Whether the run has come to its end, one way or the other. */
  ended = false;
  private readonly rows: Row[] = [];
  private readonly steps: Step[] = [];
  private readonly pictures: Picture[] = [];
  private readonly places: Place[] = [];
  private readonly placeByOrigin = new Map<number, number>();
  private readonly placeByWords = new Map<string, number>();
  private readonly rowOfHeading = new Map<string, number>();
  /** For each function, by instruction id, the instruction's number in the whole run. */
  private values = new Map<Fn, number[]>();
  /** By that number, its latest row, and the last step that had it. */
  private readonly rowOfValue: number[] = [];
  private readonly lastSeen: number[] = [];
  /** The instructions of the last step that changed any, each with its number. */
  private previous: (readonly [Inst, number])[] = [];
  private flows = "";
  private failure: Story["failure"];

  /** Takes down a step. */
  add({ name, kind, module, changed, milliseconds, held, promises, checked, output }: StepReport): void {
    if (kind === "frontend") this.kernels = module.functions.filter((fn) => fn.kernel !== null).map((fn) => fn.name);
    const claims = [...held, ...promises].map((claim) => oneLine(claim.name));
    const step: Step = { name: oneLine(name), kind, milliseconds: +milliseconds.toFixed(3), claims, checked };
    if (changed) this.snapshot(module, step);
    step.output = outputListing(output)?.map(oneLine);
    this.steps.push(step);
    if (kind === "backend") this.end();
  }

  /** Takes down why the run stopped. */
  fail({ message, diagnostic: { plugin, invariant } }: CompileError): void {
    this.failure = { message: printable(message), plugin, invariant };
    this.end();
  }

  /** All that was taken down. The disassembly fills in the guest instructions that gave no IR. */
  story(disassembly?: string): Story {
    const { steps, pictures, failure, kernels } = this, guest = guestListing(this.places, disassembly);
    const lineOf = new Map(guest.map((place, line) => [place, line])), lines = this.places.map((it) => lineOf.get(it)!);
    return {
      name: oneLine(kernels.length > 3 ? `${kernels.length} kernels` : kernels.join(", ") || "the input"),
      guest: guest.map(({ where, text }) => [oneLine(where), oneLine(text.trim())]),
      rows: this.rows.map(([text, value, place]) => [text, value, lines[place] ?? -1]),
      steps,
      pictures,
      failure,
    };
  }

  /** Lets go of the IR. */
  private end(): void {
    this.ended = true;
    this.previous = [];
    this.values = new Map();
  }

  private snapshot(module: Module, step: Step): void {
    const now = this.steps.length, lines: number[] = [], current: [Inst, number][] = [], flows: Flow[] = [];
    let added = 0, edited = 0;
    for (const fn of module.functions) {
      if (fn.blocks.length === 0) continue;
      const values = this.values.get(fn) ?? [], wave = fn.kernel === null ? "" : ` waveSize=${fn.kernel.waveSize}`;
      this.values.set(fn, values);
      lines.push(this.heading(fn, `${fn.kernel === null ? "function" : "kernel"} @${fn.name}${wave}`));
      flows.push(fn.blocks.map((block) => {
        const label = this.heading(fn, block.name === null ? `^${block.id}:` : `%${spellName(block.name)}:`);
        lines.push(label);
        for (const inst of instructionsOf(block)) {
          const value = values[inst.id] ??= this.rowOfValue.push(-1) - 1, text = textOf(inst, module);
          if (this.rows[this.rowOfValue[value]]?.[0] !== text) {
            if (this.rowOfValue[value] < 0) added++;
            else edited++;
            this.rowOfValue[value] = this.rows.push([text, value, this.placeOf(inst, fn, module)]) - 1;
          }
          this.lastSeen[value] = now;
          lines.push(this.rowOfValue[value]);
          current.push([inst, value]);
        }
        return [label, block.successors.filter((to) => fn.blocks[to?.id] === to).map(({ id }) => id)];
      }));
    }
    const gone = this.previous.filter(([, value]) => this.lastSeen[value] !== now);
    step.replaced = gone.flatMap(([{ current: heir }, value]) =>
      heir.block === null ? [] : [[value, this.values.get(heir.block.fn)?.[heir.id] ?? value] as const]
    );
    const shape = JSON.stringify(flows);
    if (shape !== this.flows) this.pictures.push(draw(flows));
    this.flows = shape;
    this.previous = current;
    const counts = { instructions: current.length, added, edited, removed: gone.length };
    Object.assign(step, { ...counts, runs: runsOf(lines), picture: this.pictures.length - 1 });
  }

  private heading(fn: Fn, text: string): number {
    const key = `${fn.name}\n${text}`;
    if (!this.rowOfHeading.has(key)) this.rowOfHeading.set(key, this.rows.push([oneLine(text), -1, -1]) - 1);
    return this.rowOfHeading.get(key)!;
  }

  /** Copies of a function have origins of their own, and one place. */
  private placeOf({ origin }: Inst, fn: Fn, module: Module): number {
    if (origin === noOrigin) return -1;
    if (this.placeByOrigin.has(origin)) return this.placeByOrigin.get(origin)!;
    const place = module.origins(origin, fn), words = `${place?.where}\n${place?.text}`;
    if (place && !this.placeByWords.has(words)) this.placeByWords.set(words, this.places.push({ ...place }) - 1);
    this.placeByOrigin.set(origin, this.placeByWords.get(words) ?? -1);
    return this.placeByOrigin.get(origin)!;
  }
}
