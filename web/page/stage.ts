// The canvas: its size, its frames, and what is said about them.

import type { Device } from "windrule";

import { element } from "./dom.js";
import { type Gesture, watchGestures } from "./gestures.js";
import type { Drawn, View } from "./view.js";

/** How long a saved file stays there for the browser to take. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** It draws one frame at a time, and only when something has changed. It is `aria-busy` until that is shown. */
export class Stage {
  readonly #box = element("stage");
  readonly #darkness = matchMedia("(prefers-color-scheme: dark)");
  readonly #onOutcome: (failure?: { error: unknown; view: View }) => void;
  #canvas: HTMLCanvasElement | undefined;
  #device: Device | undefined;
  #view: View | undefined;
  #isOpening = true;
  #isStale = false;
  #isDrawing = false;

  constructor(onOutcome: (failure?: { error: unknown; view: View }) => void) {
    this.#onOutcome = onOutcome;
    this.#darkness.addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.#box);
    this.#watchResolution();
  }

  /** A canvas keeps its first kind of context for good, so each device gets a new one. */
  setDevice(next: Device | "opening" | "none"): void {
    const device = typeof next === "string" ? undefined : next;
    this.#isOpening = next === "opening";
    this.#canvas?.remove();
    [this.#device, this.#canvas] = [device, device && this.#box.appendChild(document.createElement("canvas"))];
    if (this.#canvas) watchGestures(this.#canvas, (gesture) => this.move(gesture));
    this.redraw();
  }

  show(view: View | undefined): void {
    this.#view = view;
    this.#describe(undefined);
    if (this.#device) element("timing").textContent = "Drawing…";
    this.redraw();
  }

  move(gesture: Gesture): boolean {
    if (!this.#view?.move) return false;
    this.#view.move(gesture);
    this.redraw();
    return true;
  }

  redraw(): void {
    this.#isStale = true;
    this.#box.ariaBusy = "true";
    if (!this.#isDrawing) void this.#drawUntilFresh();
  }

  /** Saves the pixels as they are shown. */
  async save(): Promise<void> {
    const [device, canvas, view] = [this.#device, this.#canvas, this.#view];
    if (!device || !canvas || !view) return;
    try {
      const pixels = await device.read(canvas);
      const copy = new OffscreenCanvas(pixels.width, pixels.height);
      copy.getContext("2d")?.putImageData(pixels, 0, 0);
      const link = document.createElement("a");
      link.download = `${view.name.replace(/\.[^.]*$/, "")}.png`;
      link.href = URL.createObjectURL(await copy.convertToBlob());
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
    } catch (error) {
      this.#onOutcome({ error, view });
    }
  }

  async #drawUntilFresh(): Promise<void> {
    this.#isDrawing = true;
    while (this.#isStale) {
      await new Promise(requestAnimationFrame);
      this.#isStale = false;
      await this.#draw();
    }
    this.#isDrawing = false;
    this.#box.ariaBusy = String(this.#isOpening);
  }

  async #draw(): Promise<void> {
    const [device, canvas, view] = [this.#device, this.#canvas, this.#view];
    if (!device || !canvas || !view) return;
    const isCurrent = () => view === this.#view && device === this.#device;
    try {
      await view.prepare?.();
      if (!isCurrent()) return;
      const scale = this.#fit(canvas);
      const began = performance.now();
      const drawn = await view.draw({ device, canvas, scale, theme: this.#darkness.matches ? "dark" : "light" });
      if (!isCurrent()) return;
      this.#describe(drawn, performance.now() - began);
      this.#onOutcome();
      this.#isStale ||= view.isAnimated ?? false;
    } catch (error) {
      if (!isCurrent()) return;
      this.#describe(undefined);
      this.#onOutcome({ error, view });
    }
  }

  /** Gives the canvas a pixel for each of the screen's. */
  #fit(canvas: HTMLCanvasElement): number {
    const box = canvas.getBoundingClientRect();
    // Browsers snap each edge to a pixel.
    const pixels = (from: number, to: number) =>
      Math.max(1, Math.round(to * devicePixelRatio) - Math.round(from * devicePixelRatio));
    const [width, height] = [pixels(box.left, box.right), pixels(box.top, box.bottom)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return devicePixelRatio;
  }

  #describe(drawn: Drawn | undefined, milliseconds = 0): void {
    const time = milliseconds.toFixed(milliseconds < 100 ? 1 : 0);
    element("timing").textContent = drawn ? `${drawn.status} · ${time} ms` : "";

    const item = (className: string) => (textContent: string) =>
      Object.assign(document.createElement("li"), { className, textContent });
    const items = [...(drawn?.warnings.map(item("warning")) ?? []), ...(drawn?.notes?.map(item("note")) ?? [])];
    // The same list is left alone, so that it can be scrolled and selected while frames go by.
    const list = element("messages");
    if (list.textContent !== items.map((it) => it.textContent).join("")) list.replaceChildren(...items);

    if (!this.#canvas || !drawn) return;
    this.#canvas.role = this.#view?.move ? "application" : "img";
    this.#canvas.ariaLabel = drawn.label;
    this.#canvas.setAttribute("aria-describedby", "hint");
    if (this.#view?.move) this.#canvas.tabIndex = 0;
    else this.#canvas.removeAttribute("tabindex");
  }

  /** A window that moves to another screen keeps its size in CSS pixels. */
  #watchResolution(): void {
    const onChange = () => {
      this.redraw();
      this.#watchResolution();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, { once: true });
  }
}
