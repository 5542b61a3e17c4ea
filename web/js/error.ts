// Errors, and what follows a fault within the module.

export type ErrorCode =
  /** An argument has the wrong type or value. */
  | "bad-argument"
  /** A file, a scene or a chart cannot be read or drawn. */
  | "bad-data"
  /** The job is past a limit of the library or the device. */
  | "over-limit"
  | "out-of-memory"
  /** There is no WebGPU, or the module or its font could not be fetched. */
  | "unavailable"
  /** The device was lost or closed. Open a new one. */
  | "device-lost"
  /** The browser refused valid work. */
  | "driver"
  /** `Scene.text` was called before `loadFont` was done. */
  | "no-font"
  /** The module has stopped, and only a new page or worker can use it again. */
  | "crashed";

/** Everything that windrule throws, or rejects a promise with. */
export class WindruleError extends Error {
  override readonly name = "WindruleError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

let fault: WindruleError | undefined;
const waiting = new Set<(error: WindruleError) => void>();

/**
 * A panic in WebAssembly unwinds nothing, so the module's state is unknown from then on.
 * @internal
 */
export function crash(reason: string): never {
  fault ??= new WindruleError("crashed", `windrule has stopped, and the page must be reloaded: ${reason}`);
  for (const reject of waiting) reject(fault);
  throw fault;
}

/**
 * Makes a call into the module.
 * @internal
 */
export function call<T>(work: () => T): T {
  if (fault) throw fault;
  try {
    return work();
  } catch (error) {
    // The second is how a browser reports that its stack is full.
    const isTrap = error instanceof WebAssembly.RuntimeError || /call stack|too much recursion/.test(String(error));
    if (isTrap) crash(String(error));
    throw error;
  }
}

/**
 * The same for a call whose promise would never settle after a panic.
 * @internal
 */
export function callAsync<T>(work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const promise = call(work);
    waiting.add(reject);
    promise.then(resolve, reject).finally(() => waiting.delete(reject));
  });
}
