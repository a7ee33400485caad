/** Outside plugins: their options, their places, and what is said of a malformed one. */
import { describe, expect, test } from "vitest";
import {
  checkOptions,
  compile,
  type CompileOptions,
  defineBackend,
  defineFrontend,
  defineInvariant,
  definePass,
  dominance,
  irReader,
  option,
  UsageError,
} from "../../mod.ts";
import { builtIns } from "../../driver/built_ins.ts";
import { irSource, saxpy, storingKernel, thrownBy } from "../saxpy.ts";

describe("options", () => {
  const options = {
    on: option.boolean(false),
    count: option.integer(4, "", { min: 1, max: 8 }),
    scale: option.number(0.5),
    label: option.string("none"),
    mode: option.choice(["fast", "exact"]),
    sizes: option.integers([], "", { min: 0 }),
  };
  const echo = defineBackend({
    name: "echo",
    extension: ".json",
    options,
    emit: (_module, _context, values) => ({ code: JSON.stringify(values), reflection: [] }),
  });
  const valuesWith = (given: object, backend = echo) => {
    const [result] = compile(saxpy, { plugins: [backend], to: "echo", pluginOptions: { echo: given as never } });
    return result.ok && JSON.parse(result.code as string);
  };

  test("have their defaults, and take values or text", () => {
    const set = { on: true, count: 8, scale: -1.5, label: "7", mode: "exact", sizes: [16, 0] };
    expect(valuesWith({})).toEqual({ on: false, count: 4, scale: 0.5, label: "none", mode: "fast", sizes: [] });
    expect(valuesWith(set)).toEqual(set);
    expect(valuesWith({ ...set, on: "true", count: "8", scale: "-1.5", sizes: "0x10,0" })).toEqual(set);
  });

  test("add to those that `with` set, and leave the plugin as it was", () => {
    expect(valuesWith({ on: true }, echo.with({ count: 2 }))).toMatchObject({ on: true, count: 2 });
    expect(valuesWith({})).toMatchObject({ on: false, count: 4 });
  });

  test.each([
    [{ count: 9 }, "`echo.count` must be an integer from 1 to 8, not `9`"],
    [{ count: "1.5" }, "must be an integer"],
    [{ scale: "" }, "must be a number"],
    [{ on: "yes" }, "must be `true` or `false`"],
    [{ mode: "slow" }, "must be one of `fast`, `exact`"],
    [{ sizes: "1,,2" }, "must be a list of integers from 0 up"],
    [{ constructor: 1 }, "`echo` has no option `constructor`\nhelp: choose from `on`, "],
  ])("%j is refused", (given, message) => {
    expect(thrownBy(() => valuesWith(given))).toSatisfy((it) =>
      it instanceof UsageError && it.message.includes(message)
    );
  });

  test("reach a front end, and only a plugin that exists", () => {
    const named = defineFrontend({
      ...irReader(),
      name: "named",
      options: { kernel: option.string("a") },
      open: (_source, { kernel }) => irReader().open(irSource(storingKernel(kernel))),
    });
    const given = { plugins: [named], from: "named", to: "ir" };
    expect(compile(saxpy, { ...given, pluginOptions: { named: { kernel: "z" } } })[0].kernel).toBe("z");
    expect(() => compile(saxpy, { ...given, pluginOptions: { nmaed: {} } })).toThrow("no plugin named `nmaed`");
  });
});

describe("places", () => {
  const pass = (name: string, position = {}) => definePass({ name, ...position, run() {} });
  function steps(options: CompileOptions) {
    const names: string[] = [];
    compile(saxpy, { to: "ir", ...options, onStep: ({ name }) => names.push(name) });
    return names.join(" ");
  }

  test.each([
    [{ after: "frontend" }, /^gcn mine inline /],
    [{ before: "backend" }, / mine ir$/],
    [{ before: "dce" }, / order-shared mine dce /],
    [{ after: "dce" }, / cse dce mine merge-blocks /],
    [{ after: "dce#1" }, / order-shared dce mine /],
    [{ before: "structurize" }, / merge-blocks mine sweep /],
  ])("%j, declared or given", (position, order) => {
    const declared = steps({ plugins: [pass("mine", position)] });
    expect(declared).toMatch(order);
    expect(declared.replace(" mine", "")).toBe(steps({}));
    expect(steps({ plugins: [pass("mine", { after: "cse" })], place: [{ pass: "mine", ...position }] })).toBe(declared);
  });

  test("passes for one place keep their order, and may stand next to each other", () => {
    const plugins = [pass("c", { before: "b" }), pass("a", { after: "cse" }), pass("b", { after: "cse" })];
    expect(steps({ plugins })).toContain(" cse a c b ");
  });

  test("a list of passes has a declared one only through `default`", () => {
    const plugins = [pass("mine", { after: "dce" })];
    expect(steps({ plugins, passes: ["dce"] })).toBe("gcn dce ir");
    expect(steps({ plugins, passes: ["default"] })).toBe(steps({ plugins }));
    expect(steps({ passes: ["dce", "cse"], place: [{ pass: "fold", before: "cse" }] })).toBe("gcn dce fold cse ir");
  });

  test.each([
    [{ after: "dec" }, "cannot put `mine` after `dec`: there is no such place"],
    [{ before: "frontend" }, "there is no such place"],
    [{ after: "dce#3" }, "`dce` runs 2 times in this pipeline"],
    [{ after: "mine" }, "that pass is not in the pipeline"],
  ])("%j is refused", (position, message) => {
    expect(() => steps({ plugins: [pass("mine", position)] })).toThrow(message);
  });
});

test("what is assumed of an input is checked, and then meets a requirement", () => {
  const options = { to: "ir", passes: ["place-slots"] }, source = irSource(storingKernel("k"));
  expect(() => compile(source, options)).toThrow("requires `no-calls`");
  expect(compile(source, { ...options, assume: ["no-calls"] })[0].ok).toBe(true);
  const [result] = compile(irSource("kernel @k {\n%x = threadId x\nreturn\n}"), {
    to: "ir",
    assume: ["fits-host"],
    passes: [],
  });
  expect(!result.ok && result.error.message).toMatch(/^the input violates the invariant `fits-host`/);
});

test.each([
  [{ name: "p", run() {} }, "make it with `definePass`"],
  [definePass({ name: "p" } as never), "one of the functions `run` and `runModule`"],
  [
    definePass({ name: "p", requires: ["dominance" as never], run() {} }),
    "`requires[0]` must be the invariant itself, not its name",
  ],
  [definePass({ name: "p", promise: [], run() {} } as never), "the unknown field `promise`; the fields are name,"],
  [definePass({ name: "a,b", run() {} }), "its name cannot hold"],
  [definePass({ name: "default", run() {} }), "`default` is reserved"],
  [definePass({ name: "p", options: { n: 3 as never }, run() {} }), "`options.n` must be made with `option`"],
  [
    definePass({ name: "p", options: { n: option.integer(0, "", { min: 1 }) }, run() {} }),
    "does not allow its own default",
  ],
  [defineBackend({ name: "b", extension: "/../x", emit: () => ({ code: "", reflection: [] }) }), "its `extension`"],
  [defineFrontend({ name: "f" } as never), "no function `recognizes`"],
  [{ ...definePass({ name: "p", run() {} }), [Symbol.for("crosslane.copy")]: Symbol() }, "another copy of crosslane"],
  [
    defineInvariant({ name: "dominance", summary: "", check: () => [] }),
    "more than one invariant is named `dominance`\nhelp: one is built in",
  ],
])("a malformed plugin or a clash is named: %#", (plugin, message) => {
  expect(() => checkOptions({ plugins: [plugin as never] })).toThrow(message);
});

test("the built-in plugins are as sound as an outside one must be", () => {
  expect(() => checkOptions({ plugins: builtIns })).not.toThrow();
});

describe("a plugin is blamed for handing back the wrong thing", () => {
  const backend = (made) => defineBackend({ name: "mine", extension: ".x", emit: () => made });
  const pass = (fields) => definePass({ name: "mine", after: "cse", run() {}, ...fields });
  const frontend = (made) =>
    defineFrontend({ name: "mine", establishes: [dominance], recognizes: () => true, open: () => made });
  const wordy = defineInvariant({ name: "mine", summary: "", check: () => ["no" as never] });

  test.each([
    [backend("text"), "`emit` must return `{ code, reflection }`"],
    [backend({ code: "" }), "`emit` must return `{ code, reflection }`"],
    [backend({ code: [1], reflection: [] }), "`emit` must return `{ code, reflection }`"],
    [frontend({}), "`open` must return `{ kernels, load }`"],
    [
      frontend({ kernels: ["k"], load: () => ({ functions: [] }) }),
      "`load` must return `{ functions, data, origins }`",
    ],
    [pass({ establishes: [wordy] }), "a problem must be an object with a `message`"],
    [pass({ run: (_, { warn }) => warn("hm") }), "a problem must be an object with a `message`"],
    [pass({ run: (fn) => void fn.find("load") }), "`find` takes members of `Op`, and was given load"],
    [pass({ run: (fn) => void fn.find(undefined) }), "`find` takes members of `Op`, and was given undefined"],
  ])("%#", (plugin, message) => {
    const { message: said } = thrownBy(() => {
      const [result] = compile(saxpy, { to: plugin.kind === "backend" ? "mine" : "ir", plugins: [plugin] });
      if (!result.ok) throw result.error;
    });
    expect(said).toContain(`\`mine\` threw TypeError: ${message}`);
  });
});
