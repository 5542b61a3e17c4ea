import { DeviceBuffer } from "./buffer.js";
import type { Chart, ChartReport } from "./chart.js";
import type { Drawing } from "./drawing.js";
import { WindruleError, call, callAsync } from "./error.js";
import { init, loadFont } from "./module.js";
import { type Scene, type Transform, checkContent } from "./scene.js";
import { type Canvas, Surface } from "./surface.js";
import * as native from "./windrule.js";

export interface OpenOptions {
  /**
   * `"auto"`, the default, takes WebGPU on a hardware GPU, and otherwise the CPU. A named back end
   * opens or fails.
   */
  backend?: "auto" | "webgpu" | "cpu";
}

export interface DrawOptions {
  /** From the scene to the canvas's pixels. By default a drawing is fitted, and a scene is left as it is. */
  view?: Transform;
  /** A CSS colour. The default is transparent. */
  background?: string;
  antialias?: "auto" | "area" | "sampled" | "none";
}

export interface ResizeOptions {
  /** Whether to average in linear light, and not the stored values. */
  linearLight?: boolean;
}

export interface CheckReport {
  passed: boolean;
  outcomes: { name: string; verdict: "passed" | "failed" | "skipped"; detail: string }[];
  /** All of it, with the browser and the adapter, to go into a bug report. */
  text: string;
}

/** Loads the module if need be, and opens a device. */
export async function open(options: OpenOptions = {}): Promise<Device> {
  await init();
  return new Device(await callAsync(() => native.open(options)));
}

/**
 * A GPU, or the CPU back end. Its frames are drawn in the order of the calls, each from its
 * arguments as they were at the call.
 */
export class Device {
  /** What draws. */
  readonly backend: "webgpu" | "cpu";
  /** The adapter, as far as the browser tells. */
  readonly name: string;
  /** False for the CPU, and for WebGPU in software. */
  readonly isHardwareGpu: boolean;
  /** For your own shaders. It is undefined on the CPU back end. */
  readonly gpu: GPUDevice | undefined;
  /** Settles once the device is lost or closed, with the error that all later calls give. */
  readonly lost: Promise<WindruleError>;

  readonly #native: native.Device;
  readonly #painter: native.Painter;
  readonly #surfaces = new WeakMap<Canvas, Surface>();
  #lose!: (error: WindruleError) => void;
  #loss: WindruleError | undefined;
  #lastJob: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(device: native.Device) {
    this.#native = device;
    this.#painter = device.painter();
    this.gpu = device.gpu;
    this.backend = this.gpu ? "webgpu" : "cpu";
    this.name = this.gpu ? adapterName(this.gpu.adapterInfo) : "CPU";
    this.isHardwareGpu = device.isHardwareGpu;
    this.lost = new Promise((resolve) => {
      this.#lose = (error) => resolve((this.#loss ??= error));
    });
    void this.gpu?.lost.then(({ message, reason }) => this.#lose(loss(message || reason)));
    // The painter holds the work buffers.
    void this.lost.then(() => this.#lastJob).then(() => this.#painter.free()).catch(() => {});
  }

  /** Fills `canvas`, at its `width` and `height`. If it fails, the canvas is as it was. */
  async draw(canvas: Canvas, content: Scene | Drawing, options: DrawOptions = {}): Promise<void> {
    await this.#paint(canvas, (width, height) => checkContent("content", content).use((it) => it.job(options, width, height)));
  }

  /** The same for a chart. */
  async plot(canvas: Canvas, chart: Chart): Promise<ChartReport> {
    const job = (width: number, height: number) => native.chartJob(chart, width, height);
    return (await this.#paint(canvas, job, loadFont)) as ChartReport;
  }

  /** The last frame that this device drew into `canvas`. */
  read(canvas: Canvas): Promise<ImageData> {
    return this.#enqueue(() => {
      const pixels = this.#surfaces.get(canvas)?.read();
      if (!pixels) throw new WindruleError("bad-argument", "this device has drawn no frame into the canvas");
      return pixels;
    });
  }

  /** Each pixel is the average of the area that it covers, exactly, and the same on every device. */
  async resize(image: ImageData, width: number, height: number, options: ResizeOptions = {}): Promise<ImageData> {
    this.#checkAlive();
    return callAsync(() => this.#native.resize(image, width, height, options));
  }

  /** A buffer of so many zeros, or with a copy of some numbers. */
  createBuffer(contents: number | ArrayLike<number>): DeviceBuffer {
    this.#checkAlive();
    return new DeviceBuffer(call(() => this.#native.buffer(contents)));
  }

  /** Runs a little of every kind of job, and compares the results with the CPU's. */
  async check(): Promise<CheckReport> {
    const report = await this.#enqueue(() => loadFont().then(() => callAsync(() => this.#native.check())));
    return { ...report, text: `${report.text}\nadapter: ${this.name}\nbrowser: ${navigator.userAgent}` };
  }

  /** Gives up the device and all that is on it. Jobs that are not done fail. */
  close(): void {
    this.#lose(loss("it was closed"));
    this.gpu?.destroy();
  }

  #paint(canvas: Canvas, makeJob: (width: number, height: number) => native.Job, prepare?: () => Promise<void>) {
    this.#checkAlive();
    if (typeof canvas?.getContext !== "function") {
      throw new WindruleError("bad-argument", "`canvas` must be an HTMLCanvasElement or an OffscreenCanvas");
    }
    const { width, height } = canvas;
    const job = call(() => makeJob(width, height));
    const surface = this.#surfaces.get(canvas) ?? new Surface(this.#native, canvas);
    this.#surfaces.set(canvas, surface);
    return this.#enqueue(async () => {
      await prepare?.();
      return surface.draw(width, height, (target) => this.#painter.run(job, target));
    });
  }

  #enqueue<T>(job: () => Promise<T>): Promise<T> {
    const done = this.#lastJob.then(() => this.#checkAlive()).then(job);
    this.#lastJob = done.catch((error: unknown) => {
      // windrule can find a loss that the browser does not report, such as work that was dropped.
      if (error instanceof WindruleError && error.code === "device-lost") this.#lose(error);
    });
    return done;
  }

  #checkAlive(): void {
    if (this.#loss) throw this.#loss;
  }
}

function loss(reason: string): WindruleError {
  return new WindruleError("device-lost", `the device was lost: ${reason}`);
}

function adapterName({ description, vendor, architecture }: GPUAdapterInfo): string {
  return description || `${vendor} ${architecture}`.trim() || "unnamed adapter";
}
