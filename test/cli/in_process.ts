/** Carries out command lines in this process. */
import { expect } from "vitest";
import { parseCommandLine } from "../../cli/arguments.ts";
import { execute } from "../../cli/execute.ts";

/** The status and output of a line, whose words have no spaces. */
export async function crosslane(line: string) {
  const request = parseCommandLine(line.split(" ").filter((word) => word));
  let stdout = "", stderr = "";
  const terminal = { out: (text: string) => stdout += text, err: (text: string) => stderr += text };
  if (!("command" in request)) terminal[request.status === 0 ? "out" : "err"](request.text);
  const status = "command" in request ? await execute(request, terminal) : request.status;
  expect(stderr).not.toMatch(/^\s+at |had to stop/m);
  const records = line.includes("--json") ? stdout.split("\n").slice(0, -1).map((each) => JSON.parse(each)) : [];
  return { status, stdout, stderr, records };
}
