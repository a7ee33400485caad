/** Runs many calls of intrinsics in one kernel, on seeded arguments, and has outside judges give the same calls' results. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run, type RunOptions } from "../../../../mod.ts";
import { judge, lliFeatures } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { elementsOf, isSame, randomBits, toNumber } from "./numbers.ts";

/** One call. */
export interface Case {
  /** Such as `i32 llvm.ctlz(i32, i1 false)`. A bare type is an argument that differs from thread to thread. */
  readonly call: string;
  /** What the CPU calls instead, on the same arguments, and its number for the rounding mode. */
  readonly like?: string;
  readonly mode?: number;
  /** Changes an element of a random argument. */
  readonly choose?: (bits: bigint, argument: number, thread: number) => bigint;
  /** The result's fields in one thread, from every thread's arguments. */
  readonly model?: (args: bigint[][], thread: number) => bigint | bigint[];
  readonly ulp?: number;
}

/** The bytes that an argument or a field of a result may have. */
const slot = 32, maxArguments = 4, maxFields = 2;

function parse(call: string) {
  const [, result, name, list] = /^(.*) ([\w.]+)\((.*)\)$/.exec(call)!, args = list === "" ? [] : list.split(", ");
  const fields = result[0] === "{" ? result.slice(1, -1).split(", ") : [result];
  return { result, name, args, fields, inputs: args.filter((text) => /^(\w+|<.*\w>)$/.test(text)) };
}

/** Runs one of LLVM's tools on text. */
export function tool(name: string, flags: string[], input: string | Uint8Array): Buffer {
  return execFileSync(judge(name)!, flags, { input, maxBuffer: 1 << 28, stdio: "pipe" });
}

function withFile<T>(content: string | Uint8Array, use: (path: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "crosslane-")), path = join(folder, "file");
  try {
    writeFileSync(path, content);
    return use(path);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The code object that `llc` makes of a module. */
export function machineCode(text: string, processor = "gfx1030"): Uint8Array {
  const object = tool("llc-22", [`-mcpu=${processor}`, "-filetype=obj", "-o", "-"], text);
  return withFile(object, (path) => new Uint8Array(tool("ld.lld-22", ["-shared", path, "-o", "-"], "")));
}

/** The machine that a batch's kernel is for. */
export interface Shape {
  /** An AMD processor, or else the kernel is for NVPTX. */
  readonly processor?: string;
  readonly waveSize?: number;
  readonly threads?: number;
  /** Leaves out the threads whose bit is set. */
  readonly absent?: bigint;
  readonly denormals?: boolean;
}

/** Some calls, and their arguments in each thread. */
export class Batch {
  readonly threads: number;
  /** By case, thread and argument. */
  private readonly values: bigint[][][];
  private readonly input: Uint8Array;
  private readonly outputBytes: number;
  private readonly skipped = new Set<string>();

  constructor(readonly cases: readonly Case[], readonly shape: Shape = {}) {
    const random = new Random(3), threads = this.threads = shape.threads ?? 64;
    this.input = new Uint8Array(cases.length * maxArguments * threads * slot);
    this.outputBytes = cases.length * maxFields * threads * slot;
    this.values = cases.map(({ call, choose = (bits) => bits }, index) =>
      Array.from({ length: threads }, (_, thread) =>
        parse(call).inputs.map((type, argument) => {
          const { element, bits, count } = elementsOf(type),
            start = this.offset(index * maxArguments + argument, thread);
          let all = 0n;
          for (let i = 0; i < count; i++) {
            const chosen = choose(randomBits(random, element, shape.denormals ?? true), argument, thread);
            all = all << BigInt(bits) | BigInt.asUintN(bits, chosen);
          }
          for (let byte = 0; byte < slot; byte++) this.input[start + byte] = Number(all >> BigInt(8 * byte) & 255n);
          return all;
        }))
    );
  }

  private offset(row: number, thread = 0): number {
    return (row * this.threads + thread) * slot;
  }

  /** The instructions of one call. With a `thread`, its arguments are constants. */
  private instructions(call: string, index: number, thread?: number): string {
    const { result, name, args, fields, inputs } = parse(call), id = `${index}.${thread ?? ""}`, lines = [];
    let next = 0;
    const operands = args.map((type) => {
      if (type !== inputs[next]) return type;
      const k = next++, { bits, count } = elementsOf(type);
      if (thread !== undefined) return `${type} bitcast (i${bits * count} ${this.values[index][thread][k]} to ${type})`;
      lines.push(
        `%p${id}.${k} = getelementptr i8, ptr addrspace(1) %from, i32 ${this.offset(index * maxArguments + k)}`,
      );
      lines.push(`%a${id}.${k} = load ${type}, ptr addrspace(1) %p${id}.${k}, align 4`);
      return `${type} %a${id}.${k}`;
    });
    lines.push(`%r${id} = call ${result} @${name}(${operands.join(", ")})`);
    fields.forEach((type, k) => {
      if (fields.length > 1) lines.push(`%r${id}.${k} = extractvalue ${result} %r${id}, ${k}`);
      lines.push(
        `%q${id}.${k} = getelementptr i8, ptr addrspace(1) %to, i32 ${this.offset(index * maxFields + k, thread)}`,
      );
      lines.push(`store ${type} %r${id}${fields.length > 1 ? `.${k}` : ""}, ptr addrspace(1) %q${id}.${k}, align 4`);
    });
    return lines.join("\n");
  }

  private static readonly slots = `%from = getelementptr [${slot} x i8], ptr addrspace(1) %in, i32 %t
    %to = getelementptr [${slot} x i8], ptr addrspace(1) %out, i32 %t`;

  /** The kernel, with its names as the cases spell them. */
  get source(): string {
    const { processor, waveSize = 32, absent = 0n } = this.shape, amd = processor !== undefined;
    const attributes = amd ? `"target-cpu"="${processor}" "target-features"="+wavefrontsize${waveSize}"` : "";
    return `target triple = "${amd ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda"}"
      define ${amd ? "amdgpu" : "ptx"}_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) ${attributes} {
        %t = call i32 @llvm.${amd ? "amdgcn.workitem.id" : "nvvm.read.ptx.sreg.tid"}.x()
        ${Batch.slots}
        %wide = zext i32 %t to i64
        %place = and i64 %wide, 63
        %bit = lshr i64 ${absent}, %place
        %absent = trunc i64 %bit to i1
        br i1 %absent, label %end, label %calls
      calls:
        ${this.cases.map(({ call }, index) => this.instructions(call, index)).join("\n")}
        br label %end
      end:
        ret void
      }`;
  }

  /** The kernel as LLVM 22 spells it: with whole names, and today's intrinsics for old ones. */
  get text(): string {
    return String(tool("opt-22", ["-S"], this.source));
  }

  /** What crosslane makes of the kernel, from text or from machine code. */
  async run(code: string | Uint8Array = this.text, options: RunOptions = {}): Promise<Uint8Array> {
    const args = [
      { type: "u32[]", data: [...new Uint32Array(this.input.buffer)] },
      { type: "u32[]", length: this.outputBytes / 4 },
    ];
    const source = typeof code === "string"
      ? { name: "k.ll", bytes: new TextEncoder().encode(code) }
      : { name: "k.hsaco", bytes: code };
    const launch = { name: "launch", content: { kernel: "k", grid: [1], block: [this.threads], args } };
    const [result] = await run(source, [launch], { onWarning() {}, ...options });
    if (!result.ok) throw result.error;
    return result.buffers[1].bytes;
  }

  private runOnCpu(body: string): Uint8Array {
    const text = `@in = global [${this.input.length} x i8] c"${
      Buffer.from(this.input).toString("hex").replace(/../g, "\\$&")
    }", align 32
      @out = global [${this.outputBytes} x i8] zeroinitializer, align 32
      declare i64 @write(i32, ptr, i64)
      ${body.replaceAll(" addrspace(1)", "")}
      define i32 @main() {
      entry:
        br label %loop
      loop:
        %t = phi i32 [0, %entry], [%next, %loop]
        call void @k(ptr @in, ptr @out, i32 %t)
        %next = add i32 %t, 1
        %again = icmp ult i32 %next, ${this.threads}
        br i1 %again, label %loop, label %end
      end:
        call i64 @write(i32 1, ptr @out, i64 ${this.outputBytes})
        ret i32 0
      }`;
    return tool("lli-22", [lliFeatures, "-"], text);
  }

  /** What `lli` gives. Each call has a function of its own, which keeps it within its rounding mode. */
  onCpu(): Uint8Array {
    const parameters = "ptr %in, ptr %out, i32 %t", calls: string[] = [];
    const functions = this.cases.map(({ call, like = call, mode = 1 }, index) => {
      calls.push(`call void @llvm.set.rounding(i32 ${mode})`, `call void @f${index}(${parameters})`);
      const { result, name, args } = parse(like);
      const declaration = name.startsWith("llvm.") ? "" : `declare ${result} @${name}(${args})\n`;
      return `${declaration}define void @f${index}(${parameters}) {\n${Batch.slots}\n${
        this.instructions(like, index)
      }\nret void\n}`;
    });
    return this.runOnCpu(`${functions.join("\n")}\ndefine void @k(${parameters}) {\n${calls.join("\n")}\nret void\n}`);
  }

  /** What LLVM's constant folder gives. The calls that it leaves are not compared, and must be a minority. */
  folded(): Uint8Array {
    const calls = this.cases.flatMap(({ call }, index) =>
      this.values[index].map((_, t) => this.instructions(call, index, t))
    );
    const text = `define void @k(ptr addrspace(1) %in, ptr addrspace(1) %to, i32 %t) {\n${
      calls.join("\n")
    }\nret void\n}`;
    const left = this.cases.map(() => 0);
    const output = String(tool("opt-22", ["-S", "-passes=instsimplify"], text))
      .replace(/%r(\d+)\.(\d+) = call (.*) @.*/g, (_, index, thread, type) => {
        if (++left[index] > this.threads * 0.75) throw new Error(`LLVM does not fold ${this.cases[index].call}`);
        this.skipped.add(`${index} ${thread}`);
        return `%r${index}.${thread} = freeze ${type} zeroinitializer`;
      });
    return this.runOnCpu(/^define.*^\}/ms.exec(output)![0]);
  }

  /** What the cases' models give. */
  modelled(): Uint8Array {
    const bytes = new Uint8Array(this.outputBytes), view = new DataView(bytes.buffer);
    this.cases.forEach(({ model }, index) => {
      for (let thread = 0; thread < this.threads; thread++) {
        if ((this.shape.absent ?? 0n) >> BigInt(thread & 63) & 1n) continue;
        [model!(this.values[index], thread)].flat().forEach((value, k) =>
          view.setBigUint64(this.offset(index * maxFields + k, thread), BigInt.asUintN(64, value), true)
        );
      }
    });
    return bytes;
  }

  /** The first difference in each call. */
  differences(actual: Uint8Array, expected: Uint8Array): string[] {
    const read = (bytes: Uint8Array, at: number) =>
      bytes.subarray(at, at + slot).reduceRight((all, byte) => all << 8n | BigInt(byte), 0n);
    return this.cases.flatMap(({ call, ulp = 0 }, index) => {
      const { fields, inputs } = parse(call);
      for (let thread = 0; thread < this.threads; thread++) {
        for (const [k, type] of this.skipped.has(`${index} ${thread}`) ? [] : fields.entries()) {
          const { element, bits, count } = elementsOf(type), at = this.offset(index * maxFields + k, thread);
          for (let i = 0; i < count; i++) {
            const [x, y] = [actual, expected].map((bytes) => BigInt.asUintN(bits, read(bytes, at) >> BigInt(i * bits)));
            if (isSame(element, x, y, ulp, this.shape.denormals ?? true)) continue;
            const args = this.values[index][thread].map((value, k) => toNumber(inputs[k], value)).join(", ");
            return `${call} of ${args} in thread ${thread}, at ${k}.${i}: ${toNumber(element, x)}, not ${
              toNumber(element, y)
            }`;
          }
        }
      }
      return [];
    });
  }
}

/** The cases for each item of a list, or each word of a text. */
export function each<T = string>(
  items: readonly T[] | string,
  make: (item: T) => string | Case | (string | Case)[],
): Case[] {
  return ((typeof items === "string" ? items.split(" ") : items) as readonly T[]).flatMap(make).map((call) =>
    typeof call === "string" ? { call } : call
  );
}
