/** An open Vulkan device: what to compile for, and a place to run launches and draw scenes. */
import process from "node:process";
import type { SpirvReflection } from "../../backends/spirv/reflection.ts";
import type { Host } from "../../pipeline/host.ts";
import type { Buffers, Launch } from "../launch.ts";
import type { Picture } from "../scene/picture.ts";
import type { Scene } from "../scene/scene.ts";
import { planDrawing } from "./drawing_plan.ts";
import { DriverProcess } from "./driver_process.ts";
import { VulkanError } from "./error.ts";
import { type FloatBehaviour, probeBytes, probeDispatch, probeNeeds, probeResult, type Width } from "./float_probe.ts";
import { planLaunch } from "./launch_plan.ts";
import { checkDevice, faultsOf } from "./limits.ts";
import type { DeviceFacts, Service } from "./protocol.ts";
import type { Shader } from "./shader.ts";

/** How to open a device. */
export interface VulkanOptions {
  /** Its index, or a part of its name. By default `CROSSLANE_VULKAN_DEVICE`, or else the best: a GPU before a CPU. */
  readonly device?: string;
  /** How long the driver may take to compile and run a launch. By default `CROSSLANE_VULKAN_TIME_LIMIT`, or else 120. */
  readonly timeLimitSeconds?: number;
  /** Closes the device. What is running then fails with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Environment variables for the loader and the driver alone, such as `VK_DRIVER_FILES`. */
  readonly environment?: Readonly<Record<string, string>>;
}

/** An open device. */
export interface VulkanDevice {
  readonly name: string;
  /** What to compile for. */
  readonly host: Host;
  /** The driver's known faults that may change a result. */
  readonly warnings: readonly string[];
  /**
   * Runs a launch of the kernel that `reflection` describes, after those that were asked for earlier. Rejects with a
   * `LaunchError` or a `VulkanError`, and stays usable even if the driver crashed or hung.
   */
  run(code: Uint8Array, reflection: SpirvReflection, launch: Launch): Promise<Buffers>;
  /** Draws a scene with its vertex and fragment shader, in that order, or with its kernel. It fails as `run` does. */
  draw(scene: Scene, shaders: readonly Shader[]): Promise<Picture>;
  /** Ends the driver's process. That also ends by itself with this one. */
  close(): Promise<void>;
}

/** The `VkDriverId` of NVIDIA's own driver. */
const nvidia = 4;
const defaultTimeLimitSeconds = 120;
/** The limit for all but the user's kernels, whose own may be too short to start a runtime and a driver in. */
const setUpSeconds = 120;

function timeLimitOf({ timeLimitSeconds }: VulkanOptions): number {
  const given = timeLimitSeconds ?? (process.env.CROSSLANE_VULKAN_TIME_LIMIT || defaultTimeLimitSeconds);
  if (Number(given) > 0) return Number(given);
  throw new VulkanError(`the time limit must be a positive number of seconds, not ${JSON.stringify(String(given))}`);
}

/** The connection to a device, through one driver process after another. */
class Session {
  private readonly options: VulkanOptions;
  private driver: DriverProcess | null = null;
  private closing: { readonly reason: unknown } | null = null;
  private readonly abort = (): void => void this.close(this.options.signal!.reason);

  constructor(options: VulkanOptions) {
    options.signal?.throwIfAborted();
    this.options = options;
    options.signal?.addEventListener("abort", this.abort);
  }

  /** Starts a driver process, and opens the device in it. */
  connect(): Promise<DeviceFacts> {
    if (this.closing !== null) throw this.closing.reason;
    const choice = this.options.device ?? (process.env.CROSSLANE_VULKAN_DEVICE || null);
    this.driver = new DriverProcess(this.options.environment ?? {});
    return this.driver.call("open", choice, setUpSeconds);
  }

  /** Does some work on a new arena of this size, and gives the arena's final contents. */
  async execute<Use extends "dispatch" | "draw">(
    use: Use,
    bytes: number,
    workAt: (address: bigint) => Parameters<Service[Use]>[0],
    seconds: number,
  ): Promise<Uint8Array> {
    if (!this.driver!.running) await this.connect();
    const address = await this.driver!.call("allocate", { bytes, use }, setUpSeconds);
    return this.driver!.call(use, workAt(BigInt(address)), seconds);
  }

  async close(reason: unknown = new VulkanError("the Vulkan device has been closed")): Promise<void> {
    this.closing ??= { reason };
    this.options.signal?.removeEventListener("abort", this.abort);
    this.driver?.end(reason);
    await this.driver?.gone();
  }
}

async function hostOf(session: Session, facts: DeviceFacts): Promise<Host> {
  const { subgroupSize, offers } = facts;
  const probe = async (bits: Width): Promise<FloatBehaviour> => {
    // Such a device is given no op on these floats, so they need not hold the other width back.
    if (!probeNeeds(bits).every((need) => offers.includes(need))) return { fused: true, denormals: "unknown" };
    return probeResult(
      bits,
      await session.execute("dispatch", probeBytes, (address) => probeDispatch(bits, address), setUpSeconds),
    );
  };
  const f32 = await probe(32), f64 = await probe(64), faults = faultsOf(facts);
  // The cure for ended waves keeps a counter in shared memory, which cannot stand beside overlapping blocks.
  const narrow = !faults.includes("endedWaves") &&
    [8, 16].every((bits) => offers.includes(`workgroupMemoryExplicitLayout${bits}BitAccess`));
  // A few trials cannot show that every quotient is right. They confirm what this vendor's driver is known to do.
  const exactOps = facts.driverId === nvidia ? f32.exact?.filter((op) => f64.exact?.includes(op)) : undefined;
  return {
    subgroupSize,
    fusedMultiplyAdd: f32.fused && f64.fused,
    floatAtomicAdd: offers.includes("shaderBufferFloat32AtomicAdd"),
    f32Denormals: f32.denormals,
    ...f32.flushing && { f32Flushing: f32.flushing },
    ...exactOps && { exactOps },
    f64Denormals: f64.denormals,
    doubles: probeNeeds(64).every((need) => offers.includes(need)),
    ...narrow && { narrowAccesses: "shared" },
    faults,
  };
}

/**
 * Opens a Vulkan device. Rejects with a `VulkanError` that says what to install if there is none.
 *
 * ```ts
 * const device = await openVulkan();
 * const { code, reflection } = toVulkan.compile(source, { host: device.host });
 * const buffers = await device.run(code, reflection[0], launch);
 * await device.close();
 * ```
 */
export async function openVulkan(options: VulkanOptions = {}): Promise<VulkanDevice> {
  const timeLimit = timeLimitOf(options), session = new Session(options);
  try {
    const facts = await session.connect(), warnings = checkDevice(facts), host = await hostOf(session, facts);
    let previous: Promise<unknown> = Promise.resolve();
    const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> => {
      const result = previous.then(work);
      previous = result.catch(() => {});
      return result;
    };
    const run: VulkanDevice["run"] = (code, reflection, launch) =>
      inTurn(async () => {
        const plan = planLaunch(facts, code, reflection, launch);
        return plan.buffers(await session.execute("dispatch", plan.bytes, plan.dispatch, timeLimit));
      });
    const draw: VulkanDevice["draw"] = (scene, shaders) =>
      inTurn(async () => {
        const plan = planDrawing(facts, scene, shaders);
        return plan.picture(await session.execute("draw", plan.bytes, plan.at, timeLimit));
      });
    return { name: facts.name, host, warnings, run, draw, close: () => session.close() };
  } catch (error) {
    await session.close();
    throw error;
  }
}
