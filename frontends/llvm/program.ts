/** Gives modules from a text that has been read: the whole of it, or what some kernels reach. */
import type { Fn } from "../../ir/function.ts";
import { withTrailer } from "../../ir/general/trailer.ts";
import type { Module } from "../../ir/module.ts";
import type { Type } from "../../ir/types.ts";
import type { Context, Program, Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { amdSourceOf, type LlvmEnvironment } from "./environment.ts";
import type { WrittenFunction } from "./functions.ts";
import { integerIn, KernelFinder } from "./kernels.ts";
import type { WrittenModule } from "./module.ts";
import type { GlobalSymbol } from "./symbols.ts";

/** How many undeclared names a warning lists. */
const namesShown = 8;

/** An opened file of LLVM IR. */
export class LlvmProgram implements Program {
  readonly kernels: readonly string[];
  private readonly written: WrittenModule;
  private readonly finder: KernelFinder;
  private readonly byName = new Map<string, GlobalSymbol>();
  private readonly types: readonly Type[];
  private readonly flags = new Map<string, number>();
  /** The functions whose first copy is in some module. */
  private readonly taken = new Set<GlobalSymbol>();
  private warned = false;

  constructor(
    written: WrittenModule,
    private readonly environment: LlvmEnvironment,
    private readonly given: Pick<Source, "arch" | "guest">,
  ) {
    const { reader } = written, { metadata } = reader;
    this.written = written;
    this.finder = new KernelFinder(reader, written.triple, given.arch ?? "");
    this.types = [...reader.types.structs];
    for (const node of new Set(metadata.namedTuple("llvm.module.flags"))) {
      const [, key, operand] = metadata.tuple(node), value = integerIn(operand);
      if (typeof key === "string" && value !== undefined) this.flags.set(key, value);
    }
    for (const [symbol, { first }] of written.functions) {
      const { kernel, name } = this.finish(first);
      if (kernel === null) continue;
      if (this.byName.has(name)) reader.lexer.fail(`two kernels are named ${JSON.stringify(name)}`, symbol.offset);
      this.byName.set(name, symbol);
    }
    this.kernels = [...this.byName.keys()];
  }

  load(kernels: readonly string[], context: Context): Module {
    const { written, types, flags } = this, { triple, dataLayout, header, reader } = written;
    const roots = new Set(kernels.map((name) => this.kernelNamed(name)));
    const kept = roots.size === 0 || roots.size === this.byName.size ? null : reachedFrom(roots);
    const symbols = kept === null ? null : [...kept].sort((x, y) => x.order - y.order);
    const functions = (symbols ?? [...written.functions.keys()]).flatMap((symbol) =>
      this.take(symbol, context.target) ?? []
    );
    // A kernel that another calls is only a function here.
    if (kept !== null) {
      for (const fn of functions) if (fn.kernel && !roots.has(this.byName.get(fn.name)!)) fn.kernel = null;
    }
    const globals = symbols?.flatMap((symbol) => written.globals.get(symbol) ?? []) ?? [...written.globals.values()];
    let trailer: readonly string[] | undefined;
    const detail = withTrailer(
      { triple, dataLayout, types, globals, header, flags },
      () => trailer ??= reader.attributes.lines.concat(reader.metadata.lines(kept)),
    );
    this.warnOfUndeclared(context);
    const mentions = (start: string): boolean => reader.symbols.all.some(({ name }) => String(name).startsWith(start));
    const amd = amdSourceOf(functions, this.environment, this.given, mentions);
    return { functions, data: null, origins: (origin) => origin < 0 ? null : reader.lexer.place(origin), detail, amd };
  }

  private kernelNamed(name: string): GlobalSymbol {
    const symbol = this.byName.get(name);
    if (symbol === undefined) throw new Refusal(`there is no kernel named ${JSON.stringify(name)}`);
    return symbol;
  }

  /** A copy of a function that no other module has. */
  private take(symbol: GlobalSymbol, target: string | undefined): Fn | undefined {
    const source = this.written.functions.get(symbol);
    if (source === undefined) return undefined;
    if (this.taken.has(symbol)) return this.finish(source.again(), target);
    this.taken.add(symbol);
    return target === undefined ? source.first.fn : this.finish(source.first, target);
  }

  private finish(written: WrittenFunction, target?: string): Fn {
    const { fn, symbol, prefix, suffix, variadic, convention } = written;
    const attributes = this.written.reader.attributes.resolve(written.attributes);
    fn.detail = { name: symbol.name, prefix, suffix, variadic, convention, attributes };
    fn.kernel = this.finder.kernelOf(written, attributes, target);
    return fn;
  }

  /** A pasted function declares nothing. In a module that declares some things, the rest may be typing errors. */
  private warnOfUndeclared(context: Context): void {
    const { claimsToBeWhole, undeclared, reader } = this.written;
    if (this.warned || !claimsToBeWhole || undeclared.length === 0) return;
    this.warned = true;
    const sorted = undeclared.toSorted((x, y) => x.offset - y.offset), rest = sorted.length - namesShown;
    const names = sorted.slice(0, namesShown).map(({ shown }) => shown).join(", ") +
      (rest > 0 ? ` and ${rest} more` : "");
    context.warn({
      message: `the module uses ${names} without a declaration`,
      place: reader.lexer.place(sorted[0].offset),
    });
  }
}

function reachedFrom(roots: Iterable<GlobalSymbol>): Set<GlobalSymbol> {
  const reached = new Set(roots);
  for (const symbol of reached) for (const mentioned of symbol.mentions) reached.add(mentioned);
  return reached;
}
