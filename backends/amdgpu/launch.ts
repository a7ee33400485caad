/** What the hardware can launch, and the empty program for a function that it can. */
import { accessesTo, registerAt } from "../../ir/accesses.ts";
import type { Fn } from "../../ir/function.ts";
import type { Kernel } from "../../ir/kernel.ts";
import { Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import { Program } from "./mir/program.ts";
import type { Target } from "./mir/target.ts";

const mostThreads = 1024, mostSharedBytes = 65536;

const threadsOf = (block: NonNullable<Kernel["block"]>): number => block[0] * block[1] * block[2];

function launchFault({ waveSize, padding, threadsPerLane, block, sharedBytes }: Kernel): string | null {
  if (waveSize > 64) return `its wave has ${waveSize} lanes, and the hardware's has at most 64`;
  if (threadsPerLane !== 1 || padding > waveSize) return "it needs other lanes than the waves that its threads fill";
  if (block !== null && threadsOf(block) > mostThreads) return `its workgroup has over ${mostThreads} threads`;
  return sharedBytes > mostSharedBytes ? `it needs over ${mostSharedBytes} bytes of shared memory` : null;
}

/** What only a kernel is given. */
function kernelNeeds(fn: Fn, kernel: Kernel): Problem[] {
  const { convention } = kernel.registers!, help = "make it an `amdgpu_kernel`, or pass the value as an argument";
  const asked = fn.find(Op.groupId, Op.groupCount, Op.groupSize, Op.threadId, Op.threadIndex, Op.threadLive);
  const problems: Problem[] = asked.map((inst) => ({ inst, message: `a ${convention} is not told this`, help }));
  if (kernel.arguments.length > 0) problems.push({ fn, message: `a ${convention} has no implicit arguments`, help });
  const [inst] = accessesTo(fn, Space.private).filter((access) => registerAt(kernel, access) < 0);
  if (inst !== undefined) problems.push({ inst, message: `private memory is not supported in a ${convention}` });
  if (convention === "function" && kernel.sharedBytes > 0) {
    problems.push({ fn, message: "only a kernel or a shader can lay out variables in shared memory" });
  }
  return problems;
}

/** The program that a function is to become, with no code yet. It refuses one that the hardware cannot run. */
export function emptyProgram(fn: Fn, target: Target): Program {
  const { kernel } = fn;
  if (kernel === null) throw new Refusal({ fn, message: `${fn.name} is no kernel, and has no calling convention` });
  const fault = launchFault(kernel), problems = kernel.registers === undefined ? [] : kernelNeeds(fn, kernel);
  if (fault !== null) problems.push({ fn, message: fault });
  if (problems.length > 0) throw new Refusal(problems);
  const { block, padding, maxThreads, waveSize, registers } = kernel;
  const isWhole = block !== null && threadsOf(block) % padding === 0;
  // A new record costs the analyses that passes have left.
  if ((isWhole && padding > 1) || maxThreads > mostThreads) {
    fn.kernel = { ...kernel, padding: isWhole ? 1 : padding, maxThreads: Math.min(maxThreads, mostThreads) };
  }
  const program = new Program(fn.name, target, waveSize === 32 ? 32 : 64, registers?.convention ?? "kernel");
  program.source = fn;
  program.privateBytes = accessesTo(fn, Space.private).some((access) => registerAt(kernel, access) < 0)
    ? Math.max(kernel.privateBytes, 4)
    : 0;
  return program;
}
