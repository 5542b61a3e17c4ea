import { type Device, type OpenOptions, WindruleError, open } from "windrule";

import compass from "../../examples/compass.svg?raw";
import { offerCheck } from "./check.js";
import { element, messageOf, onClick } from "./dom.js";
import { RESET, ZOOM_IN, ZOOM_OUT } from "./gestures.js";
import { Stage } from "./stage.js";
import { type Tab, Tabs } from "./tabs.js";
import type { View } from "./view.js";
import { daylight } from "./views/daylight.js";
import { DrawingView } from "./views/drawing.js";
import { GalaxyView } from "./views/galaxy.js";
import { SurfaceView } from "./views/surface.js";
import { TableView } from "./views/table.js";

const stage = new Stage((failure) => showProblem(failure?.error, failure?.view.name));
const redraw = () => stage.redraw();
const views = {
  svg: new DrawingView(new File([compass], "compass.svg")),
  csv: new TableView(new File([daylight()], "daylight.csv"), { kind: "line", y: "Daylight (hours)", color: "City" }, redraw),
  live: new GalaxyView(redraw),
  surface: new SurfaceView(),
  check: undefined,
} satisfies Record<Tab, View | undefined>;
const tabs = new Tabs((tab) => stage.show(views[tab]));
const backend = element<HTMLSelectElement>("backend");
const picker = element<HTMLInputElement>("file");

let device: Device | undefined;
let opening: Promise<Device> | undefined;
let recover: () => unknown = openDevice;

async function openDevice(): Promise<void> {
  device?.close();
  device = undefined;
  stage.setDevice("opening");
  showProblem(undefined);
  const attempt = (opening = open({ backend: backend.value as OpenOptions["backend"] }));
  try {
    const opened = await attempt;
    if (attempt !== opening) return opened.close();
    stage.setDevice((device = opened));
    element("device").textContent = describe(opened);
    const loss = await opened.lost;
    if (device === opened) throw loss;
  } catch (error) {
    if (attempt !== opening) return;
    stage.setDevice("none");
    element("device").textContent = "No device";
    showProblem(error);
  }
}

function describe({ backend: kind, name, isHardwareGpu }: Device): string {
  if (kind === "webgpu") return `Drawn by WebGPU${isHardwareGpu ? "" : " in software"}: ${name}`;
  if (backend.value === "cpu") return "Drawn by the CPU";
  return `Drawn by the CPU, as this browser offers ${"gpu" in navigator ? "no hardware GPU" : "no WebGPU"}`;
}

/** Covers the stage with `error`, which befell `subject`, or uncovers it. */
function showProblem(error: unknown, subject?: string): void {
  const code = error instanceof WindruleError ? error.code : undefined;
  const isOfDevice = !subject || code === "device-lost" || code === "driver";
  element("problem").hidden = error === undefined;
  element<HTMLButtonElement>("save").disabled = error !== undefined;
  element("error").textContent = error === undefined ? "" : `${isOfDevice ? "Cannot draw" : subject}: ${messageOf(error)}`;
  element("recover").hidden = !isOfDevice && code !== "crashed";
  element("recover").textContent = code === "crashed" ? "Reload the page" : "Open a new device";
  recover = code === "crashed" ? () => location.reload() : openDevice;
}

/** A file's name decides what it is taken for, or else the tab does. */
function load(file: File): void {
  const isTable = /\.(csv|tsv|txt|dat|npy)(\.gz)?$/i.test(file.name) || (tabs.current === "csv" && !/\.svgz?$/i.test(file.name));
  const tab = isTable ? "csv" : "svg";
  views[tab].load(file);
  tabs.select(tab);
}

function pick(accept: string): void {
  Object.assign(picker, { accept, value: "" }).click();
}

onClick("open-svg", () => pick(".svg,.svgz"));
onClick("open-csv", () => pick(".csv,.tsv,.txt,.dat,.npy,.gz"));
picker.addEventListener("change", () => picker.files?.[0] && load(picker.files[0]));
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  const file = event.dataTransfer?.files[0];
  if (file) load(file);
});

onClick("zoom-in", () => stage.move(ZOOM_IN));
onClick("zoom-out", () => stage.move(ZOOM_OUT));
onClick("reset", () => stage.move(RESET));
onClick("save", () => stage.save());
onClick("recover", () => recover());
offerCheck();

const asked = new URLSearchParams(location.search).get("backend");
backend.value = asked === "webgpu" || asked === "cpu" ? asked : "auto";
backend.addEventListener("change", openDevice);
tabs.followAddress();
void openDevice();
