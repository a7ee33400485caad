/** crosslane's public API: all that a script, or the author of a pass, a front end or a back end, needs. */

// Compiling and running, with plugins chosen by name.
export {
  compile,
  compileEffect,
  compileModule,
  compileModuleEffect,
  type KernelResult,
  type ModuleResult,
} from "./driver/compile.ts";
export { defaultPasses, fullPipeline, loweringPipeline, optimizingPipeline } from "./driver/default_passes.ts";
export { parseEnvironment } from "./driver/environment.ts";
export { check, type CheckResult, disassemble } from "./driver/inspect.ts";
export {
  checkOptions,
  type CompileOptions,
  type PassOptions,
  type ReadOptions,
  type RunOptions,
} from "./driver/options.ts";
export { idlePasses, type Placement, withDeclaredPasses } from "./driver/placement.ts";
export { type Extension, isExtension, type PluginOptions, PluginSet } from "./driver/plugin_set.ts";
export { type Recipe, reduce, type ReduceOptions, type Reduction } from "./driver/reduce/mod.ts";
export { openReport, type Report } from "./driver/report/mod.ts";
export {
  type FinalBuffer,
  type Launcher,
  type LaunchResult,
  type LaunchSource,
  openLauncher,
  run,
} from "./driver/run.ts";
export { draw, type Drawer, type DrawOptions, openDrawer, type OpenScene } from "./driver/draw.ts";
export { comparePictures, type Difference, type Picture } from "./executors/scene/picture.ts";
export type { SourceLike } from "./driver/session.ts";
export { formatBuffer } from "./executors/launch_comparison.ts";
export { elementBytes, type ElementType } from "./executors/launch_elements.ts";

// Typed pipelines, and the definitions of their parts.
export { defaultHost, type Denormals, type Host, type HostFault } from "./pipeline/host.ts";
export {
  type Configurable,
  describeOption,
  type Option,
  option,
  type OptionSchema,
  type OptionValue,
  type OptionValues,
} from "./pipeline/options.ts";
export { type Compiler, type Met, Pipeline, type PipelineOptions, type TraceOptions } from "./pipeline/pipeline.ts";
export {
  type Artifact,
  type Backend,
  type Context,
  defineBackend,
  defineFrontend,
  defineGuarantee,
  defineInvariant,
  definePass,
  type Frontend,
  type Guarantee,
  type Invariant,
  type ModuleContext,
  type Pass,
  type Plugin,
  type Position,
  type Program,
  type Source,
} from "./pipeline/plugin.ts";
export { type Problem, Refusal } from "./pipeline/refusal.ts";
export type { RunnerOptions, StepReport, Violation } from "./pipeline/runner.ts";

// Errors and warnings.
export {
  CompileError,
  type Diagnostic,
  type Finding,
  formatBriefly,
  formatDiagnostic,
  formatFinding,
  inputError,
  oneLine,
  printable,
  UsageError,
} from "./pipeline/diagnostic.ts";
export { attemptEffect } from "./pipeline/work.ts";

// The built-in invariants and promises.
export { dominance } from "./pipeline/invariants/dominance.ts";
export { effectsPreserved } from "./pipeline/invariants/effects_preserved.ts";
export { finiteLoops } from "./pipeline/invariants/finite_loops.ts";
export { fitsHost } from "./pipeline/invariants/fits_host.ts";
export { hostFloats } from "./pipeline/invariants/host_floats.ts";
export { nearestRounding } from "./pipeline/invariants/nearest_rounding.ts";
export { noCalls } from "./pipeline/invariants/no_calls.ts";
export { noGeneric } from "./pipeline/invariants/no_generic.ts";
export { orderedWaves } from "./pipeline/invariants/ordered_waves.ts";
export { outlinedFloats } from "./pipeline/invariants/outlined_floats.ts";
export { plainMemory } from "./pipeline/invariants/plain_memory.ts";
export { scalar, scalarValues } from "./pipeline/invariants/scalar.ts";
export { structured } from "./pipeline/invariants/structured.ts";
export { uniformFlow } from "./pipeline/invariants/uniform_flow.ts";
export { uniqueBallots } from "./pipeline/invariants/unique_ballots.ts";
export { waveFlow } from "./pipeline/invariants/wave_flow.ts";
export { wellFormed } from "./pipeline/invariants/well_formed.ts";

// The built-in plugins.
export { amdgpu, type AmdgpuArtifact, type AmdgpuReflection } from "./backends/amdgpu/mod.ts";
export { type IrArtifact, irMsgpack, type IrReflection, irText } from "./backends/ir/mod.ts";
export { type LlvmArtifact, type LlvmReflection, llvmText } from "./backends/llvm/mod.ts";
export { metalHost, msl, type MslArtifact, type MslBinding } from "./backends/msl/mod.ts";
export type { MslBuffer, MslReflection } from "./backends/msl/reflection.ts";
export { type Binding, spirv, type SpirvArtifact } from "./backends/spirv/mod.ts";
export type { SpirvReflection } from "./backends/spirv/reflection.ts";
export { gcn } from "./frontends/gcn/mod.ts";
export { irReader } from "./frontends/ir/mod.ts";
export { llvm } from "./frontends/llvm/mod.ts";
export { type DrawState, sass, type SassEnvironment, withDrawState } from "./frontends/sass/mod.ts";
export { alignAccesses } from "./passes/align_accesses.ts";
export { ballotCse } from "./passes/ballot_cse.ts";
export { boundLoops } from "./passes/bound_loops.ts";
export { cse } from "./passes/cse.ts";
export { dce } from "./passes/dce.ts";
export { enterFunctions } from "./passes/enter_functions.ts";
export { fitWave } from "./passes/fit_wave/mod.ts";
export { narrowWave } from "./passes/fit_wave/narrow.ts";
export { widenWaves } from "./passes/fit_wave/widen.ts";
export { fold } from "./passes/fold/mod.ts";
export { foldVotes } from "./passes/fold_votes.ts";
export { inferSpaces } from "./passes/infer_spaces.ts";
export { inline } from "./passes/inline.ts";
export { linearize, linearizeWide } from "./passes/linearize/mod.ts";
export { lowerCalls } from "./passes/lower_calls/mod.ts";
export { lowerDemote } from "./passes/lower_demote.ts";
export { lowerFloats, lowerRounding, outlineFloats } from "./passes/lower_floats/mod.ts";
export { lowerGeneric } from "./passes/lower_generic.ts";
export { lowerMemory } from "./passes/lower_memory/mod.ts";
export { lowerSwitch } from "./passes/lower_switch.ts";
export { mergeBlocks } from "./passes/merge_blocks.ts";
export { orderShared } from "./passes/order_shared.ts";
export { placeResources } from "./passes/place_resources.ts";
export { placeSlots } from "./passes/place_slots.ts";
export { promoteSlots } from "./passes/promote_slots/mod.ts";
export { promoteScratch } from "./passes/promote_slots/scratch.ts";
export { relaxLoads } from "./passes/relax_loads.ts";
export { repairDominance } from "./passes/repair_dominance/mod.ts";
export { resolveInputs } from "./passes/resolve_inputs.ts";
export { scalarize } from "./passes/scalarize/mod.ts";
export { structurize } from "./passes/structurize/mod.ts";
export { sweep } from "./passes/sweep.ts";
export { unmask } from "./passes/unmask/mod.ts";

// The IR.
export { accessBytes, accessType, isAccess } from "./ir/accesses.ts";
export { Update, type UpdateInfo, updateOf } from "./ir/atomics.ts";
export type { Block } from "./ir/block.ts";
export { Builder, type Operand } from "./ir/builder.ts";
export { copyBody } from "./ir/copy.ts";
export { Fn } from "./ir/function.ts";
export { type Inst, noOrigin } from "./ir/instruction.ts";
export { type ArgumentField, type Holding, type Kernel, kernel, laneCount } from "./ir/kernel.ts";
export { access, addressType, alignmentOf, Aperture, isVolatile, Scope, Space, spaceOf } from "./ir/memory.ts";
export type { Data, Module, Origins, Place, Relocation, Segment } from "./ir/module.ts";
export { DecodeError, decodeModule, encodeModule } from "./ir/msgpack/mod.ts";
export type { OpInfo } from "./ir/op_info.ts";
export { byOp, Op, type OpName, ops } from "./ir/ops.ts";
export { ParseError, parseModule, printInst, printModule, type PrintOptions } from "./ir/text/mod.ts";
export { bitWidth, floatType, intType, isFloat, maskType, Type, typeNames } from "./ir/types.ts";

// Vertex and fragment stages, and the plans of their resources.
export { withGuest } from "./driver/guest.ts";
export {
  type EvaluatedBuffer,
  type EvaluatedPlan,
  evaluatePlan,
  type Guest,
  type GuestAnswers,
  type GuestRange,
  type HostBuffer,
  loadFrom,
} from "./ir/graphics/guest.ts";
export type { StageInterface } from "./ir/graphics/interface.ts";
export type {
  Assumption,
  Descriptor,
  PlanField,
  PlannedBuffer,
  PlannedImage,
  PlannedSampler,
  PlanValue,
  ResourcePlan,
} from "./ir/graphics/plan.ts";
export { Planner, Tracer } from "./ir/graphics/planner.ts";
export { type Stage, stage } from "./ir/graphics/stage.ts";

// Analyses, each kept until its function changes.
export { defineAnalysis } from "./ir/analyses/analysis.ts";
export { type DepthFirst, depthFirst } from "./ir/analyses/depth_first.ts";
export { dominators, type DominatorTree, postDominators } from "./ir/analyses/dominators.ts";
export { knownBits } from "./ir/analyses/known_bits.ts";
export { inLoop, type Loop, type Loops, loops } from "./ir/analyses/loops.ts";
export { type Structure, structure } from "./ir/analyses/structure.ts";
export { type Uniformity, uniformity } from "./ir/analyses/uniformity.ts";
export { type Uses, uses } from "./ir/analyses/uses.ts";
