/** Turns code and its environment into a module: searches, lifts, and does so again with what that has shown. */
import { LiveValues } from "../../ir/analyses/live_values.ts";
import { Fn } from "../../ir/function.ts";
import { stage } from "../../ir/graphics/stage.ts";
import { type Kernel, kernel } from "../../ir/kernel.ts";
import type { Module, Place } from "../../ir/module.ts";
import type { Instruction } from "../../isa/sass/instruction.ts";
import { encodingAt, hex, printInstruction } from "../../isa/sass/printer.ts";
import type { Context, Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { Banks } from "./constants.ts";
import { refuseKey, type SassEnvironment } from "./environment.ts";
import { Graph } from "./flow/graph.ts";
import { addLatches, loopsToLatch } from "./flow/reconverge.ts";
import { type Code, type Fault, faultOf, isInCode, Search } from "./flow/search.ts";
import { possibleValues, type Values } from "./flow/targets.ts";
import { Header } from "./graphics/header.ts";
import { Resources } from "./graphics/resources.ts";
import { Lifting, liftInstruction } from "./lift.ts";
import { Machine, type Setting, warpSize } from "./machine.ts";
import { Survey } from "./survey.ts";

/** Each round finds the jumps that only the last one's new targets lead to. */
const maxRounds = 32;
/** Past this many faults the input is not code, and the rest say nothing new. */
const maxFaults = 200;

function placeOf(code: Code, address: number): Place | null {
  if (!isInCode(code, address)) return null;
  const at = code.decoder.aligned(address);
  return { where: `+${hex(at)}`, text: printInstruction(code.decoder.decode(code.words, at)) };
}

function refuse(code: Code, faults: readonly Fault[]): never {
  const distinct = [...new Map(faults.map((fault) => [`${fault.address} ${fault.message}`, fault])).values()];
  const problems = distinct.sort((x, y) => x.address - y.address).slice(0, maxFaults).map((fault) => ({
    message: `${fault.message} (${encodingAt(code.decoder, code.words, code.decoder.aligned(fault.address))})`,
    place: placeOf(code, fault.address)!,
    help: fault.help,
  }));
  const rest = distinct.length - problems.length, help = "check that `arch` is right, and that the file is raw code";
  throw new Refusal(rest === 0 ? problems : [...problems, { message: `there are ${rest} more faults`, help }]);
}

function kernelOf({ environment, banks, header, resources }: Setting, sharedBase: number): Kernel {
  const { block, sharedBytes = 0, localBytes = header?.localBytes ?? 0 } = environment, { argumentBytes } = banks;
  const { stage: kind = "compute", types = [], earlyTests = false, dualSource = false } = environment;
  return kernel({
    ...kind !== "compute" && { stage: stage(kind, { types, earlyTests, dualSource }) },
    ...resources.isUsed && { resources: resources.planner.finish() },
    waveSize: warpSize,
    lockstep: true,
    sharedBytes: sharedBase + sharedBytes,
    privateBytes: localBytes + 3 & ~3,
    maxThreads: block?.reduce((x, y) => x * y) ?? 1024,
    block: block === undefined ? null : [block[0], block[1] ?? 1, block[2] ?? 1],
    argumentBytes,
    arguments: argumentBytes === 0 ? [] : [{ offset: 0, bytes: argumentBytes, holds: "packed" }],
  });
}

/** A table of unknown length ends at its first entry that is not an address in the code. */
function addressesIn(code: Code, { numbers, open }: Values): readonly number[] {
  const end = open ? numbers.findIndex((address) => !isInCode(code, address)) : -1;
  return [...new Set(end < 0 ? numbers : numbers.slice(0, end))];
}

/** The targets that a jump's own block shows. That is nearly always all of them, so one round is enough. */
function guess(code: Code, setting: Setting, run: readonly Instruction[]): readonly number[] {
  const fn = new Fn("guess");
  fn.addBlock();
  const m = new Machine(fn, { ...setting, resources: new Resources() }, new Survey(run));
  for (const instruction of run) {
    try {
      // What a guarded write leaves alone is not known here.
      if (instruction !== run.at(-1) && !instruction.guard.isTrue) m.write(instruction.d, fn.undef(m.target.type));
      else liftInstruction(m, code, instruction);
    } catch (error) {
      faultOf(error, instruction.address);
    }
  }
  const values = possibleValues(m.target, m.constants);
  return values === null ? [] : addressesIn(code, values).filter((address) => isInCode(code, address));
}

/** Checks each indirect jump against the lifted IR. Gives one that has more targets than were followed, if any has. */
function learnTargets(code: Code, { m, jumps }: Lifting, learned: Map<number, Set<number>>): number | null {
  const faults: Fault[] = [];
  let grown: number | null = null;
  for (const { address, target, targets, isReturn } of jumps) {
    const values = possibleValues(target, m.constants), known = new Set(targets);
    const missing = (values ? addressesIn(code, values) : []).filter((to) => !known.has(code.decoder.aligned(to)));
    if (isReturn && missing.length > 0) {
      faults.push({ address, message: `it returns to ${hex(missing[0])}, and not to its caller` });
    } else if (!isReturn && (values === null || known.size + missing.length === 0)) {
      const help = "a jump table must be a `data` slot of the environment";
      faults.push({ address, message: "the targets of this jump are not known", help });
    } else if (missing.length > 0) {
      learned.set(grown = address, new Set([...learned.get(address) ?? [], ...missing]));
    }
  }
  return faults.length > 0 ? refuse(code, faults) : grown;
}

function warnOfOpenTables(code: Code, { m, jumps }: Lifting, context: Context): void {
  for (const { address, target, targets } of new Map(jumps.map((jump) => [jump.address, jump])).values()) {
    if (!possibleValues(target, m.constants)?.open) continue;
    const message = `nothing bounds this jump's index, so its table is taken to have ${targets.length} targets`;
    context.warn({ message, place: placeOf(code, address)! });
  }
}

/** Where the address of a table is read and then used for anything but a load that was understood; null if nowhere. */
function strayTable({ m }: Lifting): number | null {
  const { tables } = m.constants.descriptors;
  if (tables.size > 0) LiveValues.sweep(m.b.fn);
  return [...tables.values()].find(({ mark }) => mark.block !== null)?.mark.origin ?? null;
}

function settingOf(code: Code, environment: SassEnvironment, guest: Source["guest"]): Setting {
  const { stage = "compute", header } = environment;
  if (stage === "fragment" && header === undefined) refuseKey("header", "a fragment shader needs one");
  return {
    sm: code.decoder.sm,
    environment,
    banks: new Banks(environment),
    header: header === undefined ? null : new Header(header, stage),
    resources: new Resources(guest),
  };
}

/** A module of the one kernel. */
export function liftKernel(code: Code, environment: SassEnvironment, guest: Source["guest"], context: Context): Module {
  const { entry = 0, kernel: name = "main" } = environment, learned = new Map<number, Set<number>>();
  if (!isInCode(code, entry)) refuseKey("entry", `no instruction starts at ${hex(entry)}`);
  const setting = settingOf(code, environment, guest), { resources } = setting;
  const targetsOf = (
    run: readonly Instruction[],
  ): number[] => [...guess(code, setting, run), ...learned.get(run.at(-1)!.address) ?? []];
  const lift = (search: Search, latched: ReadonlySet<number>, earlier?: Lifting): Lifting => {
    const graph = new Graph(new Fn(name), search);
    addLatches(graph, latched);
    const lifting = new Lifting(graph, code, setting, search, earlier?.m.registers.unchanged);
    if (search.faults.length + lifting.faults.length > 0) refuse(code, [...search.faults, ...lifting.faults]);
    graph.fn.kernel = kernelOf(setting, lifting.m.sharedBase);
    return lifting;
  };
  for (let round = 1;; round++) {
    const search = new Search(code, entry, targetsOf);
    if (search.gaveUp) refuse(code, search.faults);
    let lifting = lift(search, new Set());
    const address = learnTargets(code, lifting, learned);
    if (address !== null) {
      if (round < maxRounds) continue;
      refuse(code, [{ address, message: `jumps still have new targets after ${maxRounds} rounds` }]);
    }
    warnOfOpenTables(code, lifting, context);
    const headers = loopsToLatch(lifting.graph);
    if (headers.size > 0) lifting = lift(search, headers);
    for (;; lifting = lift(search, headers, lifting)) {
      const address = strayTable(lifting);
      if (address !== null && !resources.waitFor("values")) {
        refuse(code, [{ address, message: "this table's address is used for more than loading its slots" }]);
      }
      if (!resources.settle()) break;
    }
    for (const [address, message] of resources.warnings) context.warn({ message, place: placeOf(code, address)! });
    return {
      functions: [lifting.graph.fn],
      data: lifting.m.constants.data,
      origins: (origin) => placeOf(code, origin),
    };
  }
}
