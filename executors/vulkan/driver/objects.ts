/** The Vulkan objects of one drawing, which go together when it is done. */
import { call, type Command, create, type Handle } from "./api.ts";
import type { Queue } from "./queue.ts";

/** The objects that have a `vkCreate` and a `vkDestroy` command of the usual form. */
type Kind = {
  [Name in Command]: Name extends `vkCreate${infer Made}` ? `vkDestroy${Made}` extends Command ? Made : never
    : never;
}[Command];

/** Makes objects, and remembers how to destroy them. */
export class Objects {
  private readonly made: [Command, Handle][] = [];

  constructor(readonly queue: Queue) {}

  /** Makes an object from its `CreateInfo`. */
  make(kind: Kind, info: unknown): Handle {
    return this.own(`vkDestroy${kind}`, create(`vkCreate${kind}`, this.queue.device, info, null));
  }

  /** Takes on an object that was made in another way. */
  own(destroyer: Command, object: Handle): Handle {
    this.made.push([destroyer, object]);
    return object;
  }

  destroy(): void {
    for (const [destroyer, object] of this.made.reverse()) call(destroyer, this.queue.device, object, null);
  }
}
