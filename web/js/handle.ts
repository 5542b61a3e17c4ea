import { WindruleError, call } from "./error.js";

/** An object whose memory is in the module or on a device. */
export class Handle<Native extends { free(): void }> {
  #native: Native | undefined;

  /** @internal */
  constructor(native: Native) {
    this.#native = native;
  }

  /** Releases its memory now. Otherwise the garbage collector does, which cannot see how much that is. */
  free(): void {
    call(() => this.#native?.free());
    this.#native = undefined;
  }

  /** @internal */
  use<T>(work: (native: Native) => T): T {
    const native = this.#native;
    if (!native) throw new WindruleError("bad-argument", "the object has been freed");
    return call(() => work(native));
  }
}
