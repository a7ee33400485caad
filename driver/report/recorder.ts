/** Listens to runs of a pipeline, and writes the page. */
import { CompileError, oneLine } from "../../pipeline/diagnostic.ts";
import type { Program } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { checkOptions, type ReadOptions } from "../options.ts";
import { openInput, type SourceLike } from "../session.ts";
import { box } from "./graph.ts";
import { History } from "./history.ts";
import type { Report } from "./mod.ts";
import { script } from "./script.ts";
import { style } from "./style.ts";

const body = `<header>
  <h1 id="input"></h1>
  <select id="story" aria-label="Kernel"></select>
  <span class="hint">Choose an instruction to follow it. ↑ ↓ move between steps, Esc clears.</span>
</header>
<nav id="steps" aria-label="Steps"></nav>
<div id="about"><h2 id="name"></h2><div id="claims"></div><pre id="failure"></pre></div>
<main>
  <section><h3>Guest code</h3><div id="guest" class="list"></div></section>
  <section><h3 id="before-title"></h3><div id="before" class="list"></div></section>
  <section><h3 id="after-title"></h3><div id="after" class="list"></div></section>
  <section><h3>Control flow</h3><div id="graph"></div></section>
</main>
<footer id="trail"></footer>`;

/** The input reaches the page only as JSON with no `<` in it, and the script puts it only into text nodes. */
function page(data: object): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>crosslane report</title>
<style>${style}</style>
${body}
<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}

/** The result of reading the input, unless it cannot be read, which the compile reports. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof CompileError || thrown instanceof Refusal) return undefined;
    throw thrown;
  }
}

/** A report with nothing in it yet. */
export function recordReport(source: SourceLike, options: ReadOptions): Report {
  const histories: History[] = [], plugins = checkOptions(options);
  const fresh = (): History => histories[histories.push(new History()) - 1];
  const open = (): History => histories.at(-1)?.ended === false ? histories.at(-1)! : fresh();

  function disassembly(program: Program | undefined, { kernels }: History): string | undefined {
    return kernels.length === 1 ? ifReadable(() => program?.disassemble?.(kernels[0])) : undefined;
  }
  return {
    listeners: {
      onStep: (step) => (step.kind === "frontend" ? fresh() : open()).add(step),
      onFailure: (error) => open().fail(error),
    },
    html(): string {
      const program = ifReadable(() => openInput(source, plugins, options).program);
      const stories = histories.map((history) => history.story(disassembly(program, history)));
      return page({ input: oneLine(source instanceof Uint8Array ? "input" : source.name), box, stories });
    },
  };
}
