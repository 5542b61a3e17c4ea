/// <reference types="@webgpu/types" preserve="true" />

export { DeviceBuffer } from "./buffer.js";
export type * from "./chart.js";
export { Device, open } from "./device.js";
export type { CheckReport, DrawOptions, OpenOptions, ResizeOptions } from "./device.js";
export { Drawing, type ParseOptions } from "./drawing.js";
export { type ErrorCode, WindruleError } from "./error.js";
export { type Source, addFont, init, loadFont } from "./module.js";
export { Scene } from "./scene.js";
export type { FillOptions, Paint, PlaceOptions, Shape, Stops, StrokeOptions } from "./scene.js";
export type { TextMetrics, TextOptions, Transform } from "./scene.js";
export type { Canvas } from "./surface.js";
export { Table, TablePlots } from "./table.js";
export type { ReadOptions, TableChartKind, TableChartOptions } from "./table.js";
