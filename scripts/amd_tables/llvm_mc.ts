/** Asks `llvm-mc` what words of AMD machine code mean, and what words a text stands for. */
import { spawnSync } from "node:child_process";
import process from "node:process";

/** Gives the instructions that each list of words holds, up to the first word that is not understood. */
export type Disassembler = (cases: readonly (readonly number[])[]) => string[][];

/** Gives the words of each line, or none where the line is not accepted. */
export type Assembler = (lines: readonly string[]) => (number[] | undefined)[];

/** What a disassembler says of a case that kills `llvm-mc`. */
export const CRASH = "crash";

/** Finding the case behind a crash takes many runs. */
const MOST_CRASHES = 8;
const SEPARATOR_WORD = 0xbf807a5c;
const SEPARATOR_TEXT = "s_nop 0x7a5c";

/** The output for each input, or nothing if the program was killed. */
function ask(program: string, options: readonly string[], inputs: readonly string[], separator: string) {
  const run = spawnSync(program, ["-triple=amdgcn", ...options], {
    input: inputs.map((input) => `${input}\n${separator}\n`).join(""),
    encoding: "utf8",
    maxBuffer: 2 ** 29,
    stdio: ["pipe", "pipe", "ignore"],
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1" },
  });
  if (run.error) throw run.error;
  if (run.signal) return undefined;
  const answers = run.stdout.split(new RegExp(`\t${SEPARATOR_TEXT}.*\n`)).slice(0, -1);
  if (answers.length !== inputs.length) {
    throw new Error(`${program} answered ${answers.length} of ${inputs.length} cases`);
  }
  return answers;
}

/** The brackets keep an instruction from reading the words of the next case. */
function group(words: readonly number[]): string {
  return `[${words.map((word) => `${word & 255},${word >> 8 & 255},${word >> 16 & 255},${word >>> 24}`).join(",")}]`;
}

/** A disassembler that runs `program` once for each batch of cases. `features` is what `-mattr` takes. */
export function llvmDisassembler(program: string, processor: string, features: string): Disassembler {
  const options = ["--disassemble", `-mcpu=${processor}`, `-mattr=${features}`];
  let crashes = 0;
  return function disassemble(cases): string[][] {
    const answers = ask(program, options, cases.map(group), group([SEPARATOR_WORD]));
    if (answers) return answers.map((answer) => answer.split("\n").slice(0, -1).map((line) => line.trim()));
    const middle = cases.length >> 1;
    if (middle === 0 && ++crashes > MOST_CRASHES) throw new Error(`${program} keeps crashing: ${group(cases[0])}`);
    return middle === 0 ? [[CRASH]] : [...disassemble(cases.slice(0, middle)), ...disassemble(cases.slice(middle))];
  };
}

/** An assembler that runs `program` once for each batch of lines. */
export function llvmAssembler(program: string, processor: string, features: string): Assembler {
  return (lines) => {
    const answers = ask(program, ["-show-encoding", `-mcpu=${processor}`, `-mattr=${features}`], lines, SEPARATOR_TEXT);
    if (answers === undefined) throw new Error(`${program} crashed`);
    return answers.map((answer) => {
      const bytes = /encoding: \[([\da-fx,]+)\]/.exec(answer)?.[1];
      return bytes === undefined ? undefined : [...new Int32Array(Uint8Array.from(bytes.split(","), Number).buffer)];
    });
  };
}
