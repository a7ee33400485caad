/** The wording for each way in which an invariant or a promise can turn out to be false. */
import type { Charge } from "./blame.ts";
import { wellFormed } from "./invariants/well_formed.ts";
import { names } from "./plan.ts";
import type { Frontend, Guarantee, Invariant, Pass } from "./plugin.ts";

function falseClaim(plugin: string, invariant: Invariant): Charge {
  return {
    fault: "plugin",
    plugin,
    title: `\`${plugin}\` claims to establish the invariant \`${invariant.name}\`, which does not hold`,
    help: `this is a bug in \`${plugin}\`, which must leave this true: ${invariant.summary}`,
  };
}

/** The invariant does not hold straight after the front end. */
export function violatedByFrontend(frontend: Frontend, invariant: Invariant): Charge {
  if (!frontend.verbatim) return falseClaim(frontend.name, invariant);
  return {
    fault: "input",
    title: `the input violates the invariant \`${invariant.name}\``,
    help: `mend the input so that this is true: ${invariant.summary}`,
  };
}

/** The invariant does not hold after a pass that was to establish or keep it. */
export function violatedByPass(pass: Pass, invariant: Invariant): Charge {
  if (names(pass.establishes, invariant)) return falseClaim(pass.name, invariant);
  const identifier = invariant.name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return {
    fault: "plugin",
    plugin: pass.name,
    title: `\`${pass.name}\` broke the invariant \`${invariant.name}\``,
    help: invariant === wellFormed
      ? `this is a bug in \`${pass.name}\`: every pass must leave the IR well formed`
      : `mend \`${pass.name}\`, or declare \`breaks: [${identifier}]\` and run a pass that establishes it afterwards`,
  };
}

/** A pass did not do as it promised. */
export function brokenPromise(pass: Pass, promise: Guarantee): Charge {
  return {
    fault: "plugin",
    plugin: pass.name,
    title: `\`${pass.name}\` broke its promise \`${promise.name}\``,
    help: `this is a bug in \`${pass.name}\`, which promises this: ${promise.summary}`,
  };
}

/** A requirement of the last step is false, and the steps before it were not checked. */
export function lostBetweenEnds(consumer: string, invariant: Invariant): Charge {
  return {
    fault: "plugin",
    title: `\`${consumer}\` requires the invariant \`${invariant.name}\`, which does not hold after the passes`,
    help: "run with `--verify each` to find the pass at fault",
  };
}
