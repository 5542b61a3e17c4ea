// What wasm-bindgen makes of ../src. It checks the values that are `unknown` here.

import type { ChartReport } from "./chart.js";
import type { CheckReport } from "./device.js";
import type { TextMetrics } from "./scene.js";

export default function load(options: { module_or_path: URL | string }): Promise<unknown>;
export function setFallbackFont(regular: Uint8Array, bold: Uint8Array): void;
export function addFont(bytes: Uint8Array): void;
export function open(options: unknown): Promise<Device>;
export function chartJob(chart: unknown, width: number, height: number): Job;

declare class Handle {
  free(): void;
}

export class Job extends Handle {}

export class Device extends Handle {
  readonly gpu: GPUDevice | undefined;
  readonly isHardwareGpu: boolean;
  target(width: number, height: number): Target;
  buffer(contents: unknown): Buffer;
  painter(): Painter;
  resize(image: unknown, width: unknown, height: unknown, options: unknown): Promise<ImageData>;
  check(): Promise<CheckReport>;
}

export class Painter extends Handle {
  /** Frees `job`. */
  run(job: Job, target: Target): Promise<ChartReport | undefined>;
}

export class Target extends Handle {
  readonly texture: GPUTexture | undefined;
  read(): Promise<ImageData>;
}

export class Buffer extends Handle {
  readonly gpu: GPUBuffer | undefined;
  readonly length: number;
  write(values: unknown, offset: unknown): void;
  clone(): Buffer;
}

export class Scene extends Handle {
  clear(): void;
  fill(shape: unknown, paint: unknown, options: unknown): void;
  stroke(shape: unknown, paint: unknown, options: unknown): void;
  text(text: unknown, at: unknown, paint: unknown, options: unknown): TextMetrics;
  image(image: unknown, options: unknown): void;
  /** Frees `other`. */
  append(other: Scene, transform: unknown): void;
  pushClip(shape: unknown, options: unknown): void;
  pushGroup(opacity: unknown): void;
  popLayer(): void;
  snapshot(): Scene;
  job(options: unknown): Job;
}

export class Drawing extends Handle {
  constructor(bytes: Uint8Array, options: unknown);
  readonly width: number;
  readonly height: number;
  readonly warnings: string[];
  snapshot(): Scene;
  job(options: unknown, width: number, height: number): Job;
}

export class Table extends Handle {
  constructor(bytes: Uint8Array, options: unknown);
  readonly names: string[];
  readonly length: number;
  plots(options: unknown): TablePlots;
  takeWarnings(): string[];
  takeNotes(): string[];
}

export class TablePlots extends Handle {
  clone(): TablePlots;
}

export {};
