import * as windrule from "windrule";

const device = await windrule.open({ backend: "cpu" });
const scene = new windrule.Scene();
scene.fill({ cx: 32, cy: 32, r: 30 }, "gold");
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
await device.draw(canvas, scene);

// @ts-expect-error: a line needs y.
export const incomplete: windrule.Plot = { kind: "line", x: [1] };
export const queue: GPUQueue | undefined = device.gpu?.queue;
Object.assign(window, { windrule });
