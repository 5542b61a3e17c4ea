import { Drawing } from "./drawing.js";
import { WindruleError, call } from "./error.js";
import { Handle } from "./handle.js";
import { checkLoaded } from "./module.js";
import * as native from "./windrule.js";

/** The six numbers of a 2D canvas's `setTransform`. */
export type Transform = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** SVG path data, a rectangle, a circle, or lines through pairs of x and y. */
export type Shape =
  | string
  | { x: number; y: number; width: number; height: number; radius?: number }
  | { cx: number; cy: number; r: number }
  | { points: ArrayLike<number>; closed?: boolean };

export type Stops = readonly (readonly [offset: number, color: string])[];

/** A CSS colour, or a gradient. */
export type Paint =
  | string
  | { linear: readonly [x0: number, y0: number, x1: number, y1: number]; stops: Stops }
  | { radial: readonly [cx: number, cy: number, r: number]; stops: Stops };

export interface PlaceOptions {
  transform?: Transform;
  opacity?: number;
}

export interface FillOptions extends PlaceOptions {
  fillRule?: "nonzero" | "evenodd";
}

/** The defaults are those of a 2D canvas. */
export interface StrokeOptions extends PlaceOptions {
  width?: number;
  cap?: "butt" | "round" | "square";
  join?: "miter" | "round" | "bevel";
  miterLimit?: number;
  dashes?: readonly number[];
  dashOffset?: number;
}

export interface TextOptions extends PlaceOptions {
  /** 16 by default. */
  size?: number;
  /** As in CSS, among DejaVu Sans and the fonts given to `addFont`. */
  family?: string;
  weight?: number;
  italic?: boolean;
  /** Where lines wrap. */
  maxWidth?: number;
  align?: "left" | "center" | "right";
  baseline?: "alphabetic" | "top" | "middle" | "bottom";
}

export interface TextMetrics {
  width: number;
  height: number;
  /** The characters that no font has. They are drawn as boxes. */
  missing: string;
}

/** A list of drawing calls, in paint order. A device keeps it between frames, so a new view of it is cheap. */
export class Scene extends Handle<native.Scene> {
  constructor() {
    checkLoaded();
    super(call(() => new native.Scene()));
  }

  fill(shape: Shape, paint: Paint, options: FillOptions = {}): void {
    this.use((scene) => scene.fill(shape, paint, options));
  }

  stroke(shape: Shape, paint: Paint, options: StrokeOptions = {}): void {
    this.use((scene) => scene.stroke(shape, paint, options));
  }

  /** Await `loadFont()` first. */
  text(text: string, at: readonly [x: number, y: number], paint: Paint, options: TextOptions = {}): TextMetrics {
    return this.use((scene) => scene.text(text, at, paint, options));
  }

  /** Draws a copy of `image`, with its top left at the origin. */
  image(image: ImageData, options: PlaceOptions = {}): void {
    this.use((scene) => scene.image(image, options));
  }

  /** Repeats `other` as it is now. It takes the same time whatever its size. */
  append(other: Scene | Drawing, transform: Transform = [1, 0, 0, 1, 0, 0]): void {
    const snapshot = checkContent("other", other).use((it) => it.snapshot());
    this.use((scene) => scene.append(snapshot, transform));
  }

  /** Opens a layer that shows only within `shape`. */
  pushClip(shape: Shape, options: Omit<FillOptions, "opacity"> = {}): void {
    this.use((scene) => scene.pushClip(shape, options));
  }

  /** Opens a layer that is drawn by itself, and then blended with `opacity`. */
  pushGroup(opacity: number): void {
    this.use((scene) => scene.pushGroup(opacity));
  }

  /** Closes the newest open clip or group. */
  popLayer(): void {
    this.use((scene) => scene.popLayer());
  }

  /** Empties the scene, and keeps its memory for the next one. */
  clear(): void {
    this.use((scene) => scene.clear());
  }
}

/** @internal */
export function checkContent(name: string, content: unknown): Handle<native.Scene | native.Drawing> {
  if (content instanceof Scene || content instanceof Drawing) return content;
  throw new WindruleError("bad-argument", `\`${name}\` must be a Scene or a Drawing`);
}
