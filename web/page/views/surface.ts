// A 3D surface, to orbit.

import type { Gesture } from "../gestures.js";
import { type Drawn, type Frame, type View, clamp } from "../view.js";

const SIDE = 161;
const DEGREES_A_PIXEL = 0.4;
const FIRST_CAMERA = { azimuth: -60, elevation: 30, zoom: 1 };

export class SurfaceView implements View {
  readonly name = "surface";
  readonly #places = Float64Array.from({ length: SIDE }, (_, node) => (24 * node) / (SIDE - 1) - 12);
  readonly #heights = Float32Array.from([...this.#places].flatMap((y) => [...this.#places].map((x) => ripples(x, y))));
  #camera = FIRST_CAMERA;

  move(gesture: Gesture): void {
    const { azimuth, elevation, zoom } = this.#camera;
    if (gesture.kind === "reset") {
      this.#camera = FIRST_CAMERA;
    } else if (gesture.kind === "zoom") {
      this.#camera = { azimuth, elevation, zoom: clamp(zoom * gesture.factor, 0.25, 8) };
    } else {
      const [across, down] = [DEGREES_A_PIXEL * gesture.by[0], DEGREES_A_PIXEL * gesture.by[1]];
      this.#camera = { azimuth: (azimuth - across) % 360, elevation: clamp(elevation + down, -90, 90), zoom };
    }
  }

  async draw({ device, canvas, scale, theme }: Frame): Promise<Drawn> {
    const [camera, places] = [this.#camera, this.#places];
    const { warnings } = await device.plot(canvas, {
      plots: [{ kind: "surface", values: this.#heights, columns: SIDE, rows: SIDE, x: places, y: places }],
      x: { title: "x" },
      y: { title: "y" },
      z: { title: "Height" },
      legend: false,
      camera,
      scale,
      theme,
    });
    const status = `azimuth ${Math.round(camera.azimuth)}°, elevation ${Math.round(camera.elevation)}°`;
    return { label: "A surface of two ripples that meet", status, warnings };
  }
}

function ripples(x: number, y: number): number {
  const ripple = (distance: number) => Math.cos(distance) / (1 + (distance / 4) ** 2);
  return ripple(Math.hypot(x + 4, y - 1)) + 0.55 * ripple(Math.hypot(x - 6, y + 3));
}
