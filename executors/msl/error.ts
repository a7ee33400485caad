/** How the MSL runner fails. */

/** MSL that is refused, a launch that Metal would not take or that went wrong, or a missing compiler. */
export class MslError extends Error {
  override readonly name = "MslError";
  /** What the user can do about it. */
  readonly help: string | undefined;

  constructor(message: string, help?: string) {
    super(message);
    this.help = help;
  }
}
