// What the mouse, fingers and keys do. Lengths are CSS pixels, and points are from the canvas's middle.

export type Point = readonly [x: number, y: number];

export type Gesture =
  | { kind: "pan"; by: Point }
  | { kind: "zoom"; factor: number; about: Point }
  | { kind: "reset" };

const ARROW_STEP = 50;
/** How far the wheel scrolls to double the zoom. A touchpad's pinch comes as a much finer scroll. */
const SCROLL_PER_DOUBLING = 400;
const PINCH_PER_DOUBLING = 70;
const PIXELS_PER_LINE = 32;

export const ZOOM_IN: Gesture = { kind: "zoom", factor: Math.SQRT2, about: [0, 0] };
export const ZOOM_OUT: Gesture = { kind: "zoom", factor: Math.SQRT1_2, about: [0, 0] };
export const RESET: Gesture = { kind: "reset" };

const KEYS: Record<string, Gesture> = {
  "+": ZOOM_IN,
  "=": ZOOM_IN,
  "-": ZOOM_OUT,
  "0": RESET,
  Home: RESET,
  ArrowLeft: { kind: "pan", by: [ARROW_STEP, 0] },
  ArrowRight: { kind: "pan", by: [-ARROW_STEP, 0] },
  ArrowUp: { kind: "pan", by: [0, ARROW_STEP] },
  ArrowDown: { kind: "pan", by: [0, -ARROW_STEP] },
};

/** `apply` says whether it took the gesture. If not, the page scrolls as usual. */
export function watchGestures(canvas: HTMLElement, apply: (gesture: Gesture) => boolean): void {
  const pointers = new Map<number, Point>();
  const place = ({ clientX, clientY }: MouseEvent): Point => {
    const box = canvas.getBoundingClientRect();
    return [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip([...pointers.values()]);
    const after = grip([...pointers.set(event.pointerId, place(event)).values()]);
    apply({ kind: "pan", by: [after.middle[0] - before.middle[0], after.middle[1] - before.middle[1]] });
    if (before.spread > 0 && after.spread > 0) {
      apply({ kind: "zoom", factor: after.spread / before.spread, about: after.middle });
    }
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));

  const onWheel = (event: WheelEvent) => {
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    const factor = 2 ** (-pixels / (event.ctrlKey ? PINCH_PER_DOUBLING : SCROLL_PER_DOUBLING));
    if (apply({ kind: "zoom", factor, about: place(event) })) event.preventDefault();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });

  canvas.addEventListener("keydown", (event) => {
    const gesture = KEYS[event.key];
    if (gesture && !event.ctrlKey && !event.metaKey && !event.altKey && apply(gesture)) event.preventDefault();
  });
}

/** The middle of some pointers, and their mean distance from it. */
function grip(points: Point[]): { middle: Point; spread: number } {
  const mean = (of: (point: Point) => number) => points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const middle = [mean(([x]) => x), mean(([, y]) => y)] as const;
  return { middle, spread: mean(([x, y]) => Math.hypot(x - middle[0], y - middle[1])) };
}
