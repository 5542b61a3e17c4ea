import type { Device } from "windrule";

import type { Gesture } from "./gestures.js";

/** Where and how a view draws. */
export interface Frame {
  device: Device;
  canvas: HTMLCanvasElement;
  /** The canvas's pixels to a CSS pixel. */
  scale: number;
  theme: "light" | "dark";
}

export interface Drawn {
  /** What the picture shows, for those who cannot see it. */
  label: string;
  /** What the status line says before the time. */
  status: string;
  warnings: readonly string[];
  notes?: readonly string[];
}

/** What one tab shows on the stage. */
export interface View {
  /** The name of its file, or else one for its PNG. */
  readonly name: string;
  readonly isAnimated?: boolean;
  /** Reads its file, unless it has done so. This is no part of a frame's time. */
  prepare?(): Promise<unknown>;
  draw(frame: Frame): Promise<Drawn>;
  move?(gesture: Gesture): void;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function countPoints(plots: readonly { points: number }[]): string {
  const count = plots.reduce((sum, { points }) => sum + points, 0);
  return `${count.toLocaleString("en")} ${count === 1 ? "point" : "points"}`;
}
