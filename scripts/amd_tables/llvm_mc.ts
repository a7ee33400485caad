/** Asks `llvm-mc` what words of AMD machine code mean. */
import { spawnSync } from "node:child_process";

/** Gives the instructions that each list of words holds, up to the first word that is not understood. */
export type Disassembler = (cases: readonly (readonly number[])[]) => string[][];

const SEPARATOR_WORD = 0xbf807a5c;
const SEPARATOR_TEXT = "\ts_nop 0x7a5c\n";

/** The brackets keep an instruction from reading the words of the next case. */
function group(words: readonly number[]): string {
  return `[${words.flatMap((word) => [0, 8, 16, 24].map((shift) => word >>> shift & 0xff)).join(",")}]`;
}

/** A disassembler that runs `program` once for each batch of cases. */
export function llvmDisassembler(program: string, processor: string, waveSize: 32 | 64): Disassembler {
  const options = ["--disassemble", "-triple=amdgcn", `-mcpu=${processor}`, `-mattr=+wavefrontsize${waveSize}`];
  return (cases) => {
    const input = cases.map((words) => `${group(words)}\n${group([SEPARATOR_WORD])}\n`).join("");
    const run = spawnSync(program, options, {
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 29,
      stdio: ["pipe", "pipe", "ignore"],
    });
    if (run.error) throw run.error;
    const answers = run.stdout.split(SEPARATOR_TEXT).slice(0, -1);
    if (answers.length !== cases.length) {
      throw new Error(`${program} answered ${answers.length} of ${cases.length} cases`);
    }
    return answers.map((answer) => answer.split("\n").slice(0, -1).map((line) => line.trim()));
  };
}
