import { describe, expect, test } from "vitest";
import {
  CompileError,
  defineBackend,
  defineFrontend,
  defineGuarantee,
  defineInvariant,
  definePass,
  dominance,
  effectsPreserved,
  type Fn,
  gcn,
  type Inst,
  irReader,
  irText,
  Op,
  type OpInfo,
  parseModule,
  type Pass,
  Pipeline,
  Refusal,
} from "../../mod.ts";
import { irSource, saxpy, storingKernel, thrownBy } from "../saxpy.ts";

// As llvm-objdump lists them.
const fmac = "saxpy.hsaco, kernel saxpy, +0x80: v_fmac_f32_e32 v3, s1, v2";
const store = "saxpy.hsaco, kernel saxpy, +0x84: global_store_dword v[0:1], v3, off";

function all(fn: Fn, op: OpInfo): Inst[] {
  const found: Inst[] = [];
  fn.forEach((inst) => inst.op === op && found.push(inst));
  return found;
}

function failureOf(pass: Pass<never, string, never>, verify?: "ends") {
  const error = thrownBy(() => Pipeline.from(gcn()).pass(pass).to(irText()).compile(saxpy, { verify }));
  expect(error).toBeInstanceOf(CompileError);
  return error as CompileError;
}

const noFma = defineInvariant({
  name: "no-fma",
  summary: "There is no fused multiply-add.",
  check: (fn) => all(fn, Op.fma).map((inst) => ({ inst, message: "is fused" })),
});

const hoist = definePass({
  name: "hoist",
  run(fn) {
    const [fma] = all(fn, Op.fma);
    fn.remove(fma);
    fn.insert(fma, fn.entry, fn.entry.first);
    return false;
  },
});

describe("a pass that lies is named, with the guest instruction", () => {
  test("it breaks dominance, and says that it changed nothing", () => {
    const { message, fault, diagnostic } = failureOf(hoist);
    expect(message.split("\n").slice(0, 2)).toEqual(["`hoist` broke the invariant `dominance`", `  --> ${fmac}`]);
    expect(message).toMatch(/\n {3}%\d+.* = fma .*\nhelp: .*`breaks: \[dominance\]`/s);
    expect([fault, diagnostic.plugin, diagnostic.invariant]).toEqual(["plugin", "hoist", "dominance"]);
  });

  test("it drops a store", () => {
    const { message } = failureOf(
      definePass({ name: "lossy", promises: [effectsPreserved], run: (fn) => fn.remove(all(fn, Op.store)[0]) }),
    );
    expect(message).toContain("`lossy` broke its promise `effects-preserved`");
    expect(message).toContain(store);
  });

  test("it claims what it does not establish, and changes nothing", () => {
    const { message } = failureOf(definePass({ name: "unfuse", establishes: [noFma], run() {} }));
    expect(message).toContain("`unfuse` claims to establish the invariant `no-fma`");
    expect(message).toContain(fmac);
  });

  test("it throws", () => {
    const cause = new RangeError("no rule for this");
    const error = failureOf(definePass({
      name: "fragile",
      run: (fn) =>
        fn.forEach((inst) => {
          if (inst.op === Op.store) throw cause;
        }),
    }));
    expect(error.message.split("\n").slice(0, 2)).toEqual([
      "`fragile` threw RangeError: no rule for this",
      `  --> ${store}`,
    ]);
    expect(error.message).not.toMatch(/^\s+at /m);
    expect([error.fault, error.cause]).toEqual(["plugin", cause]);
  });

  test("it throws before looking at anything, and no instruction is blamed", () => {
    const { diagnostic } = failureOf(definePass({
      name: "stillborn",
      runModule() {
        throw "a string";
      },
    }));
    expect(diagnostic.title).toBe("`stillborn` threw a string");
    expect(diagnostic.findings).toMatchObject([{ within: "kernel saxpy", place: undefined, instruction: undefined }]);
  });

  test("it corrupts the IR, which no other checker then meets", () => {
    const naive = defineInvariant({ name: "naive", summary: "", check: (fn) => fn.entry.terminator!.op && [] });
    const { diagnostic } = failureOf(
      definePass({ name: "vandal", establishes: [naive], run: (fn) => fn.remove(fn.entry.last!) }),
    );
    expect(diagnostic.title).toBe("`vandal` broke the invariant `well-formed`");
  });

  test("it is asynchronous", () => {
    const run = (() => Promise.reject(new Error("later"))) as unknown as () => void;
    expect(failureOf(definePass({ name: "lazy", run })).message).toContain("a pass must be synchronous");
  });

  test("it removes a function that an untouched one calls", () => {
    const text = "kernel @k {\n^a:\n  call @f()\n  return\n}\nfunction @f() {\n^a:\n  return\n}";
    const prune = definePass({ name: "prune", runModule: (module) => void module.functions.pop() });
    expect(() => Pipeline.from(irReader()).pass(prune).toModule().compile(irSource(text)))
      .toThrow("`prune` broke the invariant `well-formed`");
  });
});

describe("other plugins", () => {
  test("a checker that throws is the one blamed", () => {
    const touchy = defineInvariant({
      name: "touchy",
      summary: "",
      check(fn) {
        fn.forEach((inst) => inst.op === Op.fma && inst.list!.length);
        return [];
      },
    });
    const { message } = failureOf(definePass({ name: "honest", establishes: [touchy], run() {} }));
    expect(message).toContain("the checker of `touchy` threw TypeError");
    expect(message).toContain(fmac);
  });

  test("so is a promise that throws before the pass", () => {
    const promise = defineGuarantee({ name: "shaky", summary: "", watch: () => JSON.parse("{") });
    expect(failureOf(definePass({ name: "honest", promises: [promise], run() {} })).message)
      .toContain("the checker of `shaky` threw SyntaxError");
  });

  test("a back end's refusal lists all of its problems, as the input's fault", () => {
    const picky = defineBackend({
      name: "picky",
      extension: ".txt",
      emit({ functions: [fn] }): never {
        const insts = [...all(fn, Op.fma), ...all(fn, Op.store)];
        throw new Refusal(insts.map((inst) => ({ inst, message: `cannot print ${inst.op.name}`, help: "lower it" })));
      },
    });
    const { message, fault } = thrownBy(() => Pipeline.from(gcn()).to(picky).compile(saxpy)) as CompileError;
    expect(message.split("\n")).toEqual([
      "`picky` found 2 problems",
      `  --> ${fmac}`,
      expect.stringMatching(/= fma .* cannot print fma$/),
      `  --> ${store}`,
      expect.stringMatching(/store global .* cannot print store$/),
      "help: lower it",
    ]);
    expect(fault).toBe("input");
  });

  const broken = storingKernel("k").replace("  %args = arguments\n", "").replace(
    "  return",
    "  %args = arguments\n  return",
  );

  test("a violation straight after the IR reader is the input's fault", () => {
    const error = thrownBy(() => Pipeline.from(irReader()).toModule().compile(irSource(broken))) as CompileError;
    expect(error.message).toMatch(/^the input violates the invariant `dominance`\n {2}--> test\.ir, kernel k, 4:3: %p/);
    expect(error.fault).toBe("input");
  });

  test("after any other front end it is that front end's", () => {
    const sloppy = defineFrontend({
      name: "sloppy",
      establishes: [dominance],
      recognizes: () => true,
      open: () => ({ kernels: ["k"], load: () => parseModule(broken) }),
    });
    expect(() => Pipeline.from(sloppy).toModule().compile(saxpy, { verify: "ends" }))
      .toThrow("`sloppy` claims to establish the invariant `dominance`");
  });

  test("with `ends`, a back end is still kept from what it cannot print", () => {
    const strict = defineBackend({ ...irText(), name: "strict", requires: [dominance] });
    expect(() => Pipeline.from(gcn()).pass(hoist).to(strict).compile(saxpy, { verify: "ends" }))
      .toThrow(/`strict` requires the invariant `dominance`.*v_fmac_f32.*`--verify each`/s);
  });
});
