import { expect, test } from "vitest";
import { irMsgpack, irText } from "../../../backends/ir/mod.ts";
import { irReader } from "../../../frontends/ir/mod.ts";
import { kernel } from "../../../ir/kernel.ts";
import { parseModule, printInst } from "../../../ir/text/mod.ts";
import { Pipeline } from "../../../pipeline/pipeline.ts";
import { everything, outline } from "../../ir/samples.ts";

const source = (content: string | Uint8Array) => ({
  name: "input",
  bytes: typeof content === "string" ? new TextEncoder().encode(content) : content,
});
const read = Pipeline.from(irReader());
const packed = read.to(irMsgpack()).compile(source(everything)).code;

test("both forms are recognised by content, and nothing else is", () => {
  const ours = [everything, packed, "\uFEFF; note\r\n\r\n\tfunction @f()", 'kernel @"k" {'];
  const others = ["", "; kernel @k {", "define void @f() {", "kernel void k() {}", "\x7fELF", '{"kernel": "k"}'];
  expect([...ours, ...others].filter((content) => irReader().recognizes(source(content)))).toEqual(ours);
});

test("a whole module passes through both back ends unchanged", () => {
  const { code, reflection } = read.to(irText()).compile(source(packed));
  expect(outline(parseModule(code))).toBe(outline(parseModule(everything)));
  expect(reflection.map(({ name }) => name)).toEqual(["all", "plain", "shade", "own"]);
  expect(reflection[1]).toEqual({ name: "plain", ...kernel({ maxThreads: 64 }) });
});

test("a kernel comes with what it calls, and no more", () => {
  const text = `function @unused()\nfunction @leaf()\nkernel @other {\nreturn\n}
    kernel @k {\ncall @f()\nreturn\n}\nfunction @f() {\ncall @leaf()\nreturn\n}`;
  const { code } = read.to(irText({ origins: false })).compile(source(text), { kernels: ["k"] });
  expect(code.match(/\w+ @\w+/g)).toEqual(["function @leaf", "kernel @k", "call @f", "function @f", "call @leaf"]);
});

test("a module without kernels keeps its functions", () => {
  expect(read.to(irText()).compile(source("function @f(i32)")).code).toBe("function @f(i32)\n");
});

test("values have the ids that they are printed with", () => {
  const lines: string[] = [];
  read.toModule().compile(source(everything)).functions[0].forEach((inst) => lines.push(printInst(inst)));
  expect(lines).toContain("%11 = ult %10, 0x12345");
});

test.each([
  ["", /no kernel and no function/],
  ["kernel @k {\n  %x = frob\n}", /`frob` is not an op[^]*2:8: %x = frob/],
  ["kernel @k {\n  fadd 1, 2\n  return\n}", /well-formed[^]*2:3: fadd 1, 2/],
  ["kernel @k {\n  not %x\n  %x = laneId\n  return\n}", /dominance[^]*2:3: not %x[^]*%x = laneId/],
  [packed.subarray(0, 100), /damaged/],
])("a bad input is the input's fault: %#", (content, message) => {
  expect(() => read.toModule().compile(source(content))).toThrow(
    expect.objectContaining({ fault: "input", message: expect.stringMatching(message) }),
  );
});
