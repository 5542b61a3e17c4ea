import { WindruleError, call } from "./error.js";
import { Handle } from "./handle.js";
import { type Source, bytesOf, init } from "./module.js";
import * as native from "./windrule.js";

/** What is not given follows from the text. */
export interface ReadOptions {
  delimiter?: string;
  /** A label such as `"windows-1252"`. */
  encoding?: string;
  /** The line that names the columns, from 1, or false if none does. */
  header?: number | false;
  decimal?: "point" | "comma";
  dates?: "dmy" | "mdy" | "ymd" | "unix" | "unix-ms" | "unix-us" | "unix-ns" | "serial";
}

export type TableChartKind =
  | "line" | "scatter" | "bar" | "histogram" | "area" | "box" | "pie" | "density"
  | "heatmap" | "contour" | "filled-contour" | "field" | "streamlines"
  | "surface" | "line3d" | "scatter3d" | "field3d";

/** The kind of chart, and the name of the column for each role. What is not given follows from the table. */
export interface TableChartOptions {
  kind?: TableChartKind;
  x?: string;
  y?: string | readonly string[];
  z?: string;
  u?: string;
  v?: string;
  w?: string;
  color?: string;
  size?: string;
  /** Divides the rows among panels. */
  facet?: string;
  stacked?: boolean;
}

/** CSV or another text table, as people save it, or an array in NumPy's format. */
export class Table extends Handle<native.Table> {
  readonly names: readonly string[];
  /** The number of rows. */
  readonly length: number;
  /** The lines that were left out. */
  readonly warnings: readonly string[];

  static async parse(source: Source, options: ReadOptions = {}): Promise<Table> {
    const [bytes] = await Promise.all([bytesOf(source), init()]);
    return new Table(call(() => new native.Table(bytes, options)));
  }

  private constructor(table: native.Table) {
    super(table);
    this.names = table.names;
    this.length = table.length;
    this.warnings = table.takeWarnings();
  }

  /** Plots and axes, to be the `plots` of a chart. */
  plots(options: TableChartOptions = {}): TablePlots {
    return this.use((table) => {
      try {
        return new TablePlots(table.plots(options), table.takeWarnings(), table.takeNotes());
      } catch (error) {
        if (!(error instanceof WindruleError) || error.code === "crashed") throw error;
        // The warnings often explain the error. Neither they nor the notes belong to the next call.
        table.takeNotes();
        throw new WindruleError(error.code, [error.message, ...table.takeWarnings()].join("\n"));
      }
    });
  }
}

export class TablePlots extends Handle<native.TablePlots> {
  /** The cells that were left out. */
  readonly warnings: readonly string[];
  /** What was chosen where the options left it open. */
  readonly notes: readonly string[];

  /** @internal */
  constructor(plots: native.TablePlots, warnings: string[], notes: string[]) {
    super(plots);
    this.warnings = warnings;
    this.notes = notes;
  }

  /** @internal */
  cloneHandle(): native.TablePlots {
    return this.use((plots) => plots.clone());
  }
}
