// An SVG, to pan and zoom.

import { Drawing } from "windrule";

import { element } from "../dom.js";
import type { Gesture, Point } from "../gestures.js";
import { type Drawn, type Frame, type View, clamp } from "../view.js";

/** Around a fitted drawing, in CSS pixels. */
const MARGIN = 24;
/** Against the fitted view. */
const [LEAST_ZOOM, MOST_ZOOM] = [0.01, 1e6];

export class DrawingView implements View {
  #file!: File;
  #drawing: Promise<Drawing> | undefined;
  #zoom = 1;
  /** From the canvas's middle to the drawing's, in CSS pixels. */
  #shift: Point = [0, 0];

  constructor(file: File) {
    this.load(file);
  }

  get name(): string {
    return this.#file.name;
  }

  load(file: File): void {
    this.#drawing?.then((old) => old.free()).catch(() => {});
    [this.#file, this.#drawing] = [file, undefined];
    this.move({ kind: "reset" });
    element("svg-name").textContent = file.name;
  }

  prepare(): Promise<Drawing> {
    return (this.#drawing ??= Drawing.parse(this.#file));
  }

  move(gesture: Gesture): void {
    const [x, y] = this.#shift;
    if (gesture.kind === "reset") {
      [this.#zoom, this.#shift] = [1, [0, 0]];
    } else if (gesture.kind === "pan") {
      this.#shift = [x + gesture.by[0], y + gesture.by[1]];
    } else {
      const zoom = clamp(this.#zoom * gesture.factor, LEAST_ZOOM, MOST_ZOOM);
      const [factor, [aboutX, aboutY]] = [zoom / this.#zoom, gesture.about];
      [this.#zoom, this.#shift] = [zoom, [aboutX + factor * (x - aboutX), aboutY + factor * (y - aboutY)]];
    }
  }

  async draw({ device, canvas, scale }: Frame): Promise<Drawn> {
    const drawing = await this.prepare();
    const room = (side: number) => Math.max(side - 2 * MARGIN * scale, 1);
    const size = this.#zoom * Math.min(room(canvas.width) / drawing.width, room(canvas.height) / drawing.height);
    const x = (canvas.width - size * drawing.width) / 2 + scale * this.#shift[0];
    const y = (canvas.height - size * drawing.height) / 2 + scale * this.#shift[1];
    await device.draw(canvas, drawing, { view: [size, 0, 0, size, x, y] });
    const status = (size / scale).toLocaleString("en", { style: "percent", maximumSignificantDigits: 3 });
    return { label: `The drawing ${this.name}`, status, warnings: drawing.warnings };
  }
}
