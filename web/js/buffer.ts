import { Handle } from "./handle.js";
import type * as native from "./windrule.js";

/** 32-bit floats on a device. A chart reads them anew for each frame, without bringing them back. */
export class DeviceBuffer extends Handle<native.Buffer> {
  readonly length: number;
  /** For your own shaders, as `array<f32>`. It is undefined on the CPU back end. */
  readonly gpu: GPUBuffer | undefined;

  /** @internal */
  constructor(buffer: native.Buffer) {
    super(buffer);
    this.length = buffer.length;
    this.gpu = buffer.gpu;
  }

  /** Overwrites the elements from `offset` on. Await the charts that should see the old ones first. */
  write(values: ArrayLike<number>, offset = 0): void {
    this.use((buffer) => buffer.write(values, offset));
  }

  /** @internal */
  cloneHandle(): native.Buffer {
    return this.use((buffer) => buffer.clone());
  }
}
