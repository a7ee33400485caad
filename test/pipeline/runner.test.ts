import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Tracer from "effect/Tracer";
import { describe, expect, test } from "vitest";
import { irText } from "../../backends/ir/mod.ts";
import { irReader } from "../../frontends/ir/mod.ts";
import type { Diagnostic } from "../../pipeline/diagnostic.ts";
import { Pipeline } from "../../pipeline/pipeline.ts";
import { plan } from "../../pipeline/plan.ts";
import { defineBackend, defineFrontend, defineInvariant, definePass } from "../../pipeline/plugin.ts";
import { irSource, storingKernel, thrownBy } from "../saxpy.ts";

const two = irSource(storingKernel("a") + storingKernel("b"));
const idle = definePass({ name: "idle", run: () => true });
const touchB = definePass({ name: "touch-b", run: (fn) => fn.name === "b" ? fn.touch(fn.entry.first!) : false });

/** An invariant that always holds, a pass that establishes it, and a log of the functions that it was checked on. */
function spy() {
  const checked: string[] = [];
  const watched = defineInvariant({ name: "watched", summary: "", check: (fn) => (checked.push(fn.name), []) });
  const backend = defineBackend({ ...irText(), name: "needy", requires: [watched] });
  return { checked, watched, backend, supply: definePass({ name: "supply", establishes: [watched], run() {} }) };
}

describe("what is checked", () => {
  test("a new invariant on every function, and an old one only on those that changed", () => {
    const { checked, supply, backend } = spy();
    Pipeline.from(irReader()).pass(supply).pass(idle).pass(touchB).pass(supply).to(backend).compile(two);
    expect(checked).toEqual(["a", "b", "b"]);
  });

  test("nothing that was declared broken", () => {
    const { checked, supply, watched } = spy(), spoil = definePass({ ...touchB, breaks: [watched] });
    Pipeline.from(irReader()).pass(supply).pass(spoil).pass(touchB).toModule().compile(two);
    expect(checked).toEqual(["a", "b"]);
  });

  test("with `ends`, the back end's requirements once", () => {
    const { checked, supply, backend } = spy();
    Pipeline.from(irReader()).pass(supply).pass(touchB).pass(touchB).to(backend).compile(two, { verify: "ends" });
    expect(checked).toEqual(["a", "b"]);
  });
});

test("a pipeline without types is refused with every missing invariant, who broke it and who would supply it", () => {
  const { supply, watched, backend } = spy();
  const other = defineInvariant({ name: "other", summary: "", check: () => [] });
  const spoil = definePass({ name: "spoil", requires: [other], breaks: [watched], run() {} });
  expect(thrownBy(() => plan(irReader(), [supply, spoil], backend)).message.split("\n")).toEqual([
    "the pipeline is incomplete",
    "  `spoil` requires `other`, which nothing before it establishes",
    "  `needy` requires `watched`, which `spoil` breaks",
    "help: for `other`, run a pass that establishes it before `spoil`",
    "help: for `watched`, run `supply` after `spoil` and before `needy`",
  ]);
});

test("a missing invariant is reported at the first step that needs it", () => {
  const { watched, backend } = spy(), early = definePass({ name: "early", requires: [watched], run() {} });
  expect(thrownBy(() => plan(irReader(), [early], backend)).message.split("\n")).toEqual([
    "the pipeline is incomplete",
    "  `early` requires `watched`, which nothing before it establishes",
    "help: for `watched`, run a pass that establishes it before `early`",
  ]);
});

test("a warning is heard once for each kernel", () => {
  const nag = definePass({ name: "nag", run: (fn, { warn }) => fn.forEach((inst) => warn({ message: "hm", inst })) });
  const warnings: Diagnostic[] = [];
  Pipeline.from(irReader()).pass(nag).pass(nag).toModule().compile(two, { onWarning: (each) => warnings.push(each) });
  expect(warnings.map(({ title, findings }) => [title, findings[0].within])).toEqual([["hm", "kernel a"], [
    "hm",
    "kernel b",
  ]]);
});

test("so is one from a front end that loads several", () => {
  const wary = defineFrontend({
    ...irReader(),
    open(source) {
      const { kernels, load } = irReader().open(source);
      return {
        kernels,
        load(names, context) {
          for (const kernel of [...names, ...names]) context.warn({ message: "hm", kernel });
          return load(names, context);
        },
      };
    },
  });
  const scopes: unknown[] = [];
  Pipeline.from(wary).toModule().compile(two, { onWarning: ({ findings }) => scopes.push(findings[0].within) });
  expect(scopes).toEqual(["kernel a", "kernel b"]);
});

test("the hooks see each step", () => {
  const steps: string[] = [], timed = new Set<string>();
  Pipeline.from(irReader()).pass(idle).pass(touchB).to(irText()).compile(two, {
    onStep: ({ kind, name, changed }) => steps.push(`${kind} ${name} ${changed}`),
    onTime: (name) => timed.add(name),
  });
  expect(steps).toEqual(["frontend ir true", "pass idle false", "pass touch-b true", "backend ir false"]);
  expect([...timed]).toEqual(["ir", "verify", "idle", "touch-b"]);
});

describe("as an effect", () => {
  test("an error is a typed failure", () => {
    const compiling = Pipeline.from(irReader()).to(irText()).compileEffect(two, { kernels: ["c"] });
    const caught = Effect.catchTag(compiling, "CompileError", ({ message }) => Effect.succeed(message));
    expect(Effect.runSync(caught)).toBe("there is no kernel named `c`\n  --> test.ir\nhelp: the input has `a`, `b`");
  });

  test("steps have spans only when asked", () => {
    const spans: string[] = [];
    const tracer = Tracer.make({ span: (options) => (spans.push(options.name), new Tracer.NativeSpan(options)) });
    const compiler = Pipeline.from(irReader()).pass(idle).pass(touchB).toModule();
    for (const trace of [false, true]) {
      Effect.runSync(Effect.withTracer(compiler.compileEffect(two, { trace }), tracer));
    }
    expect(spans).toEqual(["ir", "idle", "touch-b", "module"]);
  });

  test("an interruption lands between steps", async () => {
    const stop = new AbortController(), ran: string[] = [];
    const first = definePass({ name: "first", runModule: () => stop.abort() });
    const second = definePass({ name: "second", runModule: () => void ran.push("second") });
    const compiling = Pipeline.from(irReader()).pass(first).pass(second).toModule().compileEffect(two);
    const exit = await Effect.runPromiseExit(Effect.andThen(Effect.yieldNow, compiling), { signal: stop.signal });
    expect([Exit.hasInterrupts(exit), ran]).toEqual([true, []]);
  });
});
