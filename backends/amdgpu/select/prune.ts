/** Removes what selection made and nothing needs: unused results, and changes of EXEC and branches that do no good. */
import { uint8Table } from "../../../ir/side_tables.ts";
import { Flag } from "../../../isa/amd/instruction.ts";
import { EXEC_LO, NONE, NULL } from "../../../isa/amd/operand.ts";
import { Kind, type MachineBlock, type MachineInst } from "../mir/instruction.ts";
import { File, isVirtual, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { listReads } from "../mir/reads.ts";
import { readsScc } from "../mir/scc.ts";

/** The most instructions that are better run with no lane than jumped over. */
const shortestSkip = 4;

/** Whether an instruction does nothing but give its results, SCC among them. */
function isPure({ kind, opcode, dst, sdst, data, flags, scope }: MachineInst): boolean {
  if (kind !== Kind.real) return dst !== NONE;
  if (opcode.format === "sopc") return true;
  const isAccess = (data !== NONE && opcode.meaning !== "ds_bpermute_b32") || flags !== 0 || scope !== 0;
  return !isAccess && isVirtual(dst === NONE ? sdst : dst);
}

const isUsed = (used: Uint8Array, operand: number): boolean => isVirtual(operand) && used[registerOf(operand)] === 1;

const isHeader = ({ id, linearPredecessors }: MachineBlock): boolean =>
  linearPredecessors.some((from) => from.id >= id);

/** One walk backward. A loop's phis are all kept, since the IR had a use for them. */
function removeUnused(program: Program): void {
  const used = uint8Table(program.files.length), hasNull = program.target.major >= 10, reads: number[] = [];
  function sweep(list: MachineInst[], keepsAll: boolean): void {
    let kept = list.length, needsScc = false;
    for (let i = list.length - 1; i >= 0; i--) {
      const inst = list[i], { dst, sdst } = inst;
      if (!keepsAll && !needsScc && !isUsed(used, dst) && !isUsed(used, sdst) && isPure(inst)) continue;
      list[--kept] = inst;
      needsScc = readsScc(inst);
      if (hasNull && dst !== NONE && sdst !== NONE && !isUsed(used, sdst)) inst.sdst = NULL;
      for (let k = listReads(inst, reads, 0) - 1; k >= 0; k--) used[reads[k]] = 1;
    }
    if (kept > 0) list.splice(0, kept);
  }
  for (const block of program.blocks) if (block.phis.length > 0 && isHeader(block)) sweep(block.phis, true);
  for (let id = program.blocks.length - 1; id >= 0; id--) {
    const block = program.blocks[id];
    sweep(block.tail, true);
    sweep(block.body, false);
    sweep(block.head, false);
    if (block.phis.length > 0 && !isHeader(block)) sweep(block.phis, false);
  }
  program.inputs = program.inputs.filter(({ operand }) => operand === NONE || isUsed(used, operand));
}

const restoresExec = ({ head }: MachineBlock): boolean => head.length === 1 && head[0].dst === EXEC_LO;

/** Where constructs end together, only the outermost need restore EXEC, and none before the end of the program. */
function removeIdleRestores({ blocks, files }: Program): void {
  const hasVectorPhi = ({ phis }: MachineBlock): boolean =>
    phis.some(({ dst }) => files[registerOf(dst)] === File.vector);
  // By block id, whether it does the same whatever EXEC it is entered with.
  const indifferent = uint8Table(blocks.length);
  for (let id = blocks.length - 1; id > 0; id--) {
    const block = blocks[id], { body, tail, linearSuccessors: [next] } = block;
    const passesOn = next === undefined || (indifferent[next.id] === 1 && !hasVectorPhi(next));
    const isIdle = body.length === 0 && tail.length === 1 && passesOn;
    indifferent[id] = +(isIdle || restoresExec(block));
    if (isIdle) block.head.length = 0;
  }
}

/** Whether an instruction does nothing, and quickly, when no lane is active. */
function isHarmless({ kind, opcode: { format } }: MachineInst): boolean {
  return kind === Kind.join || format === "sop1" || format === "sop2" || format === "sopc" || format.startsWith("vop");
}

/** A pixel shader's wave must send its last export, even with no lane. */
const isLastExport = ({ opcode, flags }: MachineInst): boolean => opcode.format === "exp" && (flags & Flag.DONE) !== 0;

function removeShortSkips({ blocks, files }: Program): void {
  for (const block of blocks) {
    const skip = block.tail.at(-2), side = blocks[block.id + 1], end = blocks[block.id + 2];
    if (skip?.opcode.meaning !== "s_cbranch_execz" || skip.destination !== end) continue;
    const isShort = side.body.length <= shortestSkip && side.body.every(isHarmless);
    if (!isShort && !side.body.some(isLastExport)) continue;
    block.tail.splice(-2, 1);
    block.linearSuccessors.shift();
    end.linearPredecessors.shift();
    for (const phi of end.phis) if (files[registerOf(phi.dst)] === File.scalar) phi.sources!.shift();
  }
}

/** Tidies a program that has just been selected. */
export function prune(program: Program): void {
  removeIdleRestores(program);
  removeUnused(program);
  removeShortSkips(program);
}
