/** The sizes past which IR is refused, because it would exhaust the JavaScript heap. */

/** The most instructions that a stored module may hold, or that inlining may add to one. */
export const maxInstructions = 4_000_000;

/** The same for the text form, whose lines are all kept until every name is known. */
export const maxTextInstructions = 2_000_000;
