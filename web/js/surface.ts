// Showing frames in a canvas.
//
// A frame is drawn into a target of its own, and copied once it is known to be whole. A canvas's own
// texture would expire while a chart awaits its limits, and would show a frame that failed.

import { WindruleError, call, callAsync } from "./error.js";
import type * as native from "./windrule.js";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** @internal */
export class Surface {
  readonly #device: native.Device;
  readonly #present: (target: native.Target) => Promise<void>;
  #frame: { target: native.Target; width: number; height: number } | undefined;
  #shown: native.Target | undefined;

  constructor(device: native.Device, canvas: Canvas) {
    const gpu = device.gpu;
    this.#device = device;
    this.#present = gpu ? copyingOn(gpu, canvas) : puttingInto(canvas);
  }

  /** Has `paint` fill a target of this size, and shows it. */
  async draw<T>(width: number, height: number, paint: (target: native.Target) => Promise<T>): Promise<T> {
    if (this.#frame?.width !== width || this.#frame.height !== height) {
      const target = call(() => this.#device.target(width, height));
      this.#frame?.target.texture?.destroy();
      this.#frame?.target.free();
      [this.#frame, this.#shown] = [{ target, width, height }, undefined];
    }
    const { target } = this.#frame;
    const result = await callAsync(() => paint(target));
    await this.#present((this.#shown = target));
    return result;
  }

  /** The last frame, if one of this size was drawn. */
  read(): Promise<ImageData> | undefined {
    const target = this.#shown;
    return target && callAsync(() => target.read());
  }
}

function copyingOn(device: GPUDevice, canvas: Canvas): (target: native.Target) => Promise<void> {
  const context = (canvas as OffscreenCanvas).getContext("webgpu") ?? refuse("WebGPU");
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  return async ({ texture: frame }) => {
    // A canvas that has been resized since is about to be drawn again.
    if (frame?.width !== canvas.width || frame.height !== canvas.height) return;
    if (configured.get(canvas) !== device) {
      context.configure({ device, format: "rgba8unorm", usage, alphaMode: "premultiplied" });
      configured.set(canvas, device);
    }
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture: frame }, { texture: context.getCurrentTexture() }, [frame.width, frame.height]);
    device.queue.submit([encoder.finish()]);
  };
}

/** The device that last drew into each canvas. */
const configured = new WeakMap<Canvas, GPUDevice>();

function puttingInto(canvas: Canvas): (target: native.Target) => Promise<void> {
  const context = (canvas as OffscreenCanvas).getContext("2d") ?? refuse("2D");
  return async (target) => context.putImageData(await callAsync(() => target.read()), 0, 0);
}

function refuse(kind: string): never {
  throw new WindruleError("bad-argument", `the canvas has a context of another kind than ${kind}; use a new canvas`);
}
