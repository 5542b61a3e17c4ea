// A live chart of the stars.

import { element, onClick } from "../dom.js";
import { type Drawn, type Frame, type View, countPoints } from "../view.js";
import { type Stars, createStars } from "./stars.js";

/** From the middle to the nearest edge. */
const REACH = 1.1;
const LEAST_WIDTH_FOR_LEGEND = 600;
/** However long a frame took, or the tab was hidden, the stars move on by at most this many seconds. */
const LONGEST_STEP = 0.25;

export class GalaxyView implements View {
  readonly name = "galaxy";
  isAnimated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #stars: Stars | undefined;
  #seconds = 0;
  #lastFrame = 0;

  constructor(redraw: () => void) {
    const label = () => (element("pause").textContent = this.isAnimated ? "Pause" : "Play");
    onClick("pause", () => {
      this.isAnimated = !this.isAnimated;
      label();
      redraw();
    });
    label();
  }

  async draw({ device, canvas, scale }: Frame): Promise<Drawn> {
    if (this.#stars?.device !== device) this.#stars = createStars(device);
    const now = performance.now() / 1000;
    if (this.isAnimated) this.#seconds += Math.min(now - this.#lastFrame, LONGEST_STEP);
    this.#lastFrame = now;

    const { x, y, moveTo } = this.#stars;
    moveTo(this.#seconds);
    const axis = (side: number) => {
      const reach = (REACH * side) / Math.min(canvas.width, canvas.height);
      return { range: [-reach, reach] as const, grid: false };
    };
    const report = await device.plot(canvas, {
      plots: [{ kind: "density", x, y }],
      x: axis(canvas.width),
      y: axis(canvas.height),
      color: { title: "Stars" },
      equalScales: true,
      legend: canvas.width / scale > LEAST_WIDTH_FOR_LEGEND,
      colorMap: "magma",
      theme: "dark",
      background: "#000004",
      scale,
    });
    return { label: "The density of a spiral galaxy's stars", status: countPoints(report.plots), warnings: report.warnings };
  }
}
