/**
 * Lays the code out as it will be in memory: one list to a block, with at most one branch, and none to the next block.
 *
 *     s_cbranch_scc1 ^2                 s_cbranch_scc0 ^4
 *     s_branch ^3              =>   ^2: ...
 *     ^2: ...  ^3: s_branch ^4
 */
import { listOf } from "../../../ir/lists.ts";
import { uint8Table } from "../../../ir/side_tables.ts";
import { LITERAL, NONE } from "../../../isa/amd/operand.ts";
import { Drain, type Fixup, Kind, MachineBlock, type MachineInst } from "../mir/instruction.ts";
import { plus } from "../mir/lists.ts";
import type { Program } from "../mir/program.ts";

const RETURN_ADDRESS = 30;
const OPPOSITES: Readonly<Record<string, string>> = {
  s_cbranch_scc0: "s_cbranch_scc1",
  s_cbranch_scc1: "s_cbranch_scc0",
  s_cbranch_vccz: "s_cbranch_vccnz",
  s_cbranch_vccnz: "s_cbranch_vccz",
  s_cbranch_execz: "s_cbranch_execnz",
  s_cbranch_execnz: "s_cbranch_execz",
};

/** Makes a conditional branch go to `destination` when it did not branch before. */
export function invert({ target }: Program, branch: MachineInst, destination: MachineBlock): void {
  branch.opcode = target.opcode(OPPOSITES[branch.opcode.meaning]);
  branch.destination = destination;
}

/** Sets a scalar pair to the address of a block, or of a place in the module's data. It changes SCC. */
export function addressOf(program: Program, pair: number, to: Fixup["to"], origin: number): MachineInst[] {
  const anchor = program.real("s_getpc_b64", origin, pair);
  const low = program.real("s_add_u32", origin, pair, pair, LITERAL);
  const high = program.real("s_addc_u32", origin, pair + 1, pair + 1, LITERAL);
  low.fixup = { anchor, high: false, to };
  high.fixup = { anchor, high: true, to };
  // The program counter of gfx12 comes zero-extended from 48 bits.
  const extension = program.target.major < 12 ? [] : [program.real("s_sext_i32_i16", origin, pair + 1, pair + 1)];
  return [anchor, ...extension, low, high];
}

function endsFlow(inst: MachineInst | undefined): boolean {
  const meaning = inst?.opcode.meaning;
  return meaning === "s_branch" || meaning === "s_endpgm" || meaning === "s_setpc_b64";
}

/** Makes these the program's blocks, with the edges that their order and their last instructions give. */
export function link(program: Program, blocks: MachineBlock[]): void {
  blocks.forEach((block, id) => {
    block.id = id;
    block.linearPredecessors = listOf();
  });
  for (const block of blocks) {
    const last = block.body.at(-1), next = blocks[block.id + 1];
    block.linearSuccessors = next === undefined || endsFlow(last) ? listOf() : listOf(next);
    if (last?.destination && !block.linearSuccessors.includes(last.destination)) {
      block.linearSuccessors = plus(block.linearSuccessors, last.destination);
    }
    for (const successor of block.linearSuccessors) {
      successor.linearPredecessors = plus(successor.linearPredecessors, block);
    }
  }
  program.blocks = blocks;
}

const isExpanded = ({ kind }: MachineInst): boolean => kind === Kind.dataAddress || kind === Kind.leave;

/** A shader with results runs off its end, which is `exit`. */
function expand(program: Program, list: readonly MachineInst[], exit: MachineBlock): MachineInst[] {
  const out: MachineInst[] = [];
  for (const inst of list) {
    if (inst.kind === Kind.dataAddress) out.push(...addressOf(program, inst.dst, inst.offset, inst.origin));
    else if (inst.kind !== Kind.leave) out.push(inst);
    else {
      const drain = program.pseudo(Kind.drain, NONE, null, inst.origin), returns = program.convention === "function";
      const jump = program.real(
        returns ? "s_setpc_b64" : "s_branch",
        inst.origin,
        NONE,
        returns ? RETURN_ADDRESS : NONE,
      );
      drain.flags = Drain.shared | Drain.loads | Drain.scalar | Drain.exports;
      if (!returns) jump.destination = exit;
      out.push(drain, jump);
    }
  }
  return out;
}

/** Drops or turns round the last branches of a block, where `next` follows it. */
function fallThrough(program: Program, body: MachineInst[], next: MachineBlock | undefined): void {
  const last = body.at(-1);
  if (last?.opcode.meaning !== "s_branch") return;
  body.pop();
  while (body.at(-1)?.destination === last.destination) body.pop();
  if (last.destination === next) return;
  if (next !== undefined && body.at(-1)?.destination === next) invert(program, body.at(-1)!, last.destination!);
  else body.push(last);
}

/** Leaves real instructions and drains, in blocks that have only a `body` and linear edges. */
export function layOut(program: Program): void {
  const exit = new MachineBlock(program.blocks.length), blocks = [...program.blocks, exit];
  const bodies = blocks.map(({ head, body, tail }) => {
    const all = head.concat(body, tail);
    return all.some(isExpanded) ? expand(program, all, exit) : all;
  });
  // A block that only jumps forwards is passed over.
  const through = blocks.slice();
  for (let id = blocks.length - 2; id > 0; id--) {
    const { destination } = bodies[id].at(-1) ?? {};
    if (destination && destination.id > id && bodies[id].every((inst) => inst.destination === destination)) {
      through[id] = through[destination.id];
    }
  }
  const kept = blocks.filter((block) => through[block.id] === block), reached = uint8Table(blocks.length);
  kept.forEach(({ id }, index) => {
    const body = bodies[id];
    for (let i = body.length - 1; i >= 0 && body[i].destination !== null; i--) {
      body[i].destination = through[body[i].destination!.id];
    }
    fallThrough(program, body, kept[index + 1]);
    for (let i = body.length - 1; i >= 0 && body[i].destination !== null; i--) reached[body[i].destination!.id] = 1;
  });
  const laid: MachineBlock[] = [];
  let open: MachineBlock | null = null;
  for (const block of kept) {
    const body = bodies[block.id];
    if (reached[block.id] === 1 || block.id === 0) {
      block.head = listOf();
      block.body = listOf();
      block.tail = listOf();
      block.logicalPredecessors = listOf();
      block.logicalSuccessors = listOf();
      laid.push(open = block);
    }
    // A list with at most one branch can be taken as it is.
    const isWhole = body.length === 1 || body.length > 1 && body[body.length - 2].destination === null;
    if (isWhole && (open === null || open.body.length === 0)) {
      if (open === null) laid.push(open = new MachineBlock(0));
      open.body = body;
      if (body[body.length - 1].destination !== null) open = null;
    } else {
      for (const inst of body) {
        if (open === null) laid.push(open = new MachineBlock(0));
        open.body.push(inst);
        if (inst.destination !== null) open = null;
      }
    }
    if (endsFlow(open?.body.at(-1))) open = null;
  }
  link(program, laid);
}
