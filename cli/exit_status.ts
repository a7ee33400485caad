/** How a command tells its caller what happened. */

/** `failed` is bad input, a violation or a wrong result. */
export const ExitStatus = { ok: 0, failed: 1, usage: 2, interrupted: 130, terminated: 143 } as const;

/** A member of {@link ExitStatus}. */
export type ExitStatus = typeof ExitStatus[keyof typeof ExitStatus];
