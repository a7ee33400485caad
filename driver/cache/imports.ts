/** Finds what a module's behaviour depends on, from its text. Where it is wrong, it finds too much. */

/** What a module reaches for. */
export interface Imports {
  readonly specifiers: readonly string[];
  /** The first thing in it whose result its text does not decide. */
  readonly opaque?: string;
}

/** Only comments that begin their line: elsewhere, telling one from a string or a pattern takes a parser. */
const comments = /^[ \t]*(?:\/\/.*|\/\*(?:(?!\*\/)[^`])*\*\/)/gm;
const gap = String.raw`(?:\s|/\*(?:(?!\*/)[^])*\*/|//.*\n)*`;
const literal = String.raw`(?:"([^"\n]*)"|'([^'\n]*)'|\x60([^\x60$\n]*)\x60)`;
const typeImports = /\b(?:import|export)\s+type\s*\{[^}]*\}\s*from/g;
const imports = new RegExp(
  String.raw`(?<![\w$"'-])(?:(?:from|import)${gap}(?!\x60)|(?:import|require)${gap}\(${gap})${literal}`,
  "g",
);
const computedImport = String.raw`(?:import|require)\s*\((?!${gap}${literal}${gap}[,)])`;
const outsideWorld = String
  .raw`(?:process|Deno)\s*(?:\??\.[a-z]\w*|\[)|(?:fetch|eval)\s*\(|=\s*(?:process|Deno)(?![\w.?])`;
const opaque = new RegExp(String.raw`(?<![\w$])(?:${computedImport}|${outsideWorld})`);

/** Scans JavaScript or TypeScript. */
export function scanImports(source: string): Imports {
  const code = source.replace(comments, "").replace(typeImports, "");
  return {
    specifiers: [...code.matchAll(imports)].map(([, double, single, template]) => double ?? single ?? template),
    opaque: code.match(opaque)?.[0].replace(/\s*\($/, "(...)"),
  };
}
