// Charts, as plain data.

import type { DeviceBuffer } from "./buffer.js";
import type { TablePlots } from "./table.js";

/** Numbers, names or a buffer. NaN and null are missing values. */
export type Column = ArrayLike<number | null> | readonly string[] | DeviceBuffer;

export interface PlotStyle {
  /** Its name in the legend. */
  name?: string;
  /** A CSS colour. By default it takes the theme's next. */
  color?: string;
  /** Colours each row, by the colour map or by name. */
  colorValues?: Column;
  opacity?: number;
  /** Of a line. */
  width?: number;
  dashes?: readonly number[];
  marker?: "point" | "circle" | "square" | "triangle" | "cross" | "plus" | "star";
  /** Of a marker, or of the longest arrow. */
  size?: number;
  /** Gives each marker its own size. */
  diameters?: Column;
  /** Of a histogram. */
  bins?: number;
  stacked?: boolean;
}

export type PlotData =
  | { kind: "line" | "scatter" | "bar" | "area" | "box" | "pie" | "density"; x: Column; y: Column }
  | { kind: "histogram"; x: Column }
  | { kind: "band"; x: Column; low: Column; high: Column }
  | { kind: "field"; x: Column; y: Column; u: Column; v: Column }
  | { kind: "line3d" | "scatter3d"; x: Column; y: Column; z: Column }
  | {
      kind: "heatmap" | "contour" | "filled-contour" | "surface";
      /** Row after row. */
      values: Column;
      columns: number;
      rows: number;
      /** The place of each column, and of each row. By default they count from 0. */
      x?: ArrayLike<number>;
      y?: ArrayLike<number>;
    };

export type Plot = PlotData & PlotStyle;

export interface Axis {
  title?: string;
  /** Times are Unix seconds. */
  scale?: "linear" | "log" | "time";
  range?: readonly [start: number, end: number];
  grid?: boolean;
}

/** Where a 3D chart is seen from. Angles are in degrees. */
export interface Camera {
  azimuth?: number;
  elevation?: number;
  zoom?: number;
}

export interface ChartStyle {
  title?: string;
  theme?: "light" | "dark";
  /** A CSS colour. */
  background?: string;
  font?: string;
  fontSize?: number;
  /** The canvas's pixels to a logical pixel, such as `devicePixelRatio`. The default is 1. */
  scale?: number;
  colorMap?: "viridis" | "magma" | "inferno" | "plasma" | "cividis" | "blues" | "greys" | "blue-red";
  legend?: boolean;
  /** Whether a unit is as long on each axis. */
  equalScales?: boolean;
  camera?: Camera;
}

/** A table's plots bring their own axes. */
export type Chart = ChartStyle &
  ({ plots: readonly Plot[]; x?: Axis; y?: Axis; z?: Axis; color?: Axis } | { plots: TablePlots });

export interface AxisReport {
  min: number;
  max: number;
  ticks: string[];
}

/** What was drawn, and what was not. */
export interface ChartReport {
  x: AxisReport;
  y: AxisReport;
  /** For each plot, the rows that were drawn and those with a missing value. */
  plots: { name: string; points: number; skipped: number }[];
  warnings: string[];
}
