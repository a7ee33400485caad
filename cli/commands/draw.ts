/** `crosslane draw`: pictures of scenes, and a verdict on how each differs from its reference. */
import { join, parse, sep } from "node:path";
import * as Effect from "effect/Effect";
import { fileStems, kindOfPath, readPng, writePng } from "../../driver/host.ts";
import {
  comparePictures,
  CompileError,
  type Difference,
  openDrawer,
  type OpenScene,
  type Picture,
  UsageError,
} from "../../mod.ts";
import { ExitStatus } from "../exit_status.ts";
import type { Command, Job } from "../job.ts";
import { counted, type Reporter } from "../reporter.ts";

const defaultTolerance = 2;

/** What came of one scene with one set of shaders. `shaders` is null if the scene could not be read. */
interface Verdict {
  readonly scene: string;
  readonly shaders: string | null;
  readonly output?: string;
  /** The PNG or the set of shaders that it was compared with. */
  readonly against?: string;
  readonly difference?: Difference;
  readonly error?: CompileError;
}

/** A picture to compare with, and what to call it. */
type Reference = readonly [name: string, picture: Picture];

/** The flags, checked. */
interface Request {
  readonly sets: readonly string[] | undefined;
  readonly tolerance: number;
  readonly isFolder: boolean;
}

function requestOf({ operands, flags }: Job): Request | UsageError {
  const { output, tolerance = String(defaultTolerance) } = flags;
  if (!/^\d+$/.test(tolerance) || Number(tolerance) > 255) {
    return new UsageError("the tolerance must be a whole number from 0 to 255");
  }
  if (output === "-") return new UsageError("a picture is binary, so it cannot go to stdout", "give `-o FILE.png`");
  const sets = flags.shaders &&
    [...new Set(flags.shaders.flatMap((list) => list.split(",").map((name) => name.trim())))];
  const isFolder = output !== undefined &&
    (output.endsWith("/") || output.endsWith(sep) || kindOfPath(output) === "folder");
  if (output !== undefined && !isFolder && (operands.length > 1 || (sets?.length ?? 0) > 1)) {
    return new UsageError(
      "several pictures cannot go to one file",
      "give `-o FOLDER/`, or one scene and one set of shaders",
    );
  }
  return { sets, tolerance: Number(tolerance), isFolder };
}

function judge(scene: string, picture: Picture, [against, wanted]: Reference, tolerance: number): Partial<Verdict> {
  const difference = comparePictures(picture, wanted, tolerance) ?? undefined;
  if (difference?.pixels === 0) return { against, difference };
  const pixelOf = ({ pixels, width }: Picture, [x, y]: Difference["at"]): string =>
    `[${pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1)).join(", ")}]`;
  const message = difference === undefined
    ? `it is ${picture.width}x${picture.height}, not ${wanted.width}x${wanted.height}`
    : `${counted(difference.pixels, "pixel is", "pixels are")} more than ${tolerance}/255 off; ` +
      `(${difference.at.join(", ")}) is ${pixelOf(picture, difference.at)}, not ${pixelOf(wanted, difference.at)}`;
  const title = `the picture differs from that of ${against}`;
  return {
    against,
    difference,
    error: new CompileError("input", { title, findings: [{ message, input: scene }], help: [] }),
  };
}

function report({ scene, shaders, output, against, difference, error }: Verdict, reporter: Reporter): boolean {
  const ok = error === undefined, apart = difference && `${difference.largest}/255 from ${against}`;
  reporter.say([ok ? "ok  " : "FAIL", scene, shaders, apart, output && `-> ${output}`].filter(Boolean).join("  "));
  if (error) reporter.error(error);
  reporter.record({
    scene,
    shaders,
    ok,
    error: error?.message,
    file: output,
    against,
    difference: difference?.largest,
  });
  return ok;
}

function file<Result>(act: () => Promise<Result>): Effect.Effect<Result, CompileError> {
  return Effect.tryPromise({ try: act, catch: (thrown) => thrown as CompileError });
}

/** Draws one scene with each set of shaders, and says for each whether all went well. */
const drawEach = Effect.fnUntraced(function* (
  { flags, reporter }: Job,
  { sets, tolerance, isFolder }: Request,
  { path, stem, scene }: { path: string; stem: string; scene: OpenScene },
  expected: Reference | undefined,
) {
  const names = sets ?? (flags.output === undefined || isFolder ? scene.shaders : scene.shaders.slice(0, 1));
  const stems = fileStems(names), passed: boolean[] = [];
  let reference = expected;
  for (const [n, shaders] of names.entries()) {
    const outcome = yield* Effect.gen(function* () {
      const picture = yield* scene.draw(shaders);
      const output = isFolder ? join(flags.output!, `${stem}.${stems[n]}.png`) : flags.output;
      if (output) yield* file(() => writePng(output, picture, [...scene.files, ...flags.expect ? [flags.expect] : []]));
      const judged = reference && judge(path, picture, reference, tolerance);
      reference ??= [shaders, picture];
      return { output, ...judged };
    }).pipe(Effect.catchTag("CompileError", (error) => Effect.succeed({ error })));
    passed.push(report({ scene: path, shaders, ...outcome }, reporter));
  }
  return passed;
});

/** Draws every scene, whatever became of those before it. */
export const drawCommand: Command = Effect.fnUntraced(function* (job: Job) {
  const { operands, flags: { expect }, options, reporter } = job, request = requestOf(job);
  if (request instanceof UsageError) return yield* request;
  const expected = expect === undefined ? undefined : [expect, yield* file(() => readPng(expect))] as const;
  const drawer = yield* openDrawer(options), stems = fileStems(operands.map((path) => parse(path).name));
  const passed: boolean[] = [];
  for (const [n, path] of operands.entries()) {
    const verdicts = drawer.open(path).pipe(
      Effect.flatMap((scene) => drawEach(job, request, { path, stem: stems[n], scene }, expected)),
      Effect.catchTag(
        "CompileError",
        (error) => Effect.succeed([report({ scene: path, shaders: null, error }, reporter)]),
      ),
    );
    passed.push(...yield* verdicts);
  }
  const good = passed.filter(Boolean).length;
  reporter.say(`${good} of ${counted(passed.length, "picture")} passed on ${drawer.device}`);
  return good < passed.length ? ExitStatus.failed : ExitStatus.ok;
}, Effect.scoped);
