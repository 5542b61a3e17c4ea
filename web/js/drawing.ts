import { WindruleError, call } from "./error.js";
import { Handle } from "./handle.js";
import { type Source, bytesOf, init, loadFont } from "./module.js";
import * as native from "./windrule.js";

export interface ParseOptions {
  /** What `prefers-color-scheme` matches. The default is light. */
  colorScheme?: "light" | "dark";
  /** CSS that is read before the file's own. */
  stylesheet?: string;
}

/** A parsed SVG file. Its scripts never run, and nothing that it refers to is fetched. */
export class Drawing extends Handle<native.Drawing> {
  /** The size that the file asks for, in CSS pixels. */
  readonly width: number;
  readonly height: number;
  /** Each way in which the picture falls short of the file. */
  readonly warnings: readonly string[];

  /** Reads an SVG, or one compressed with gzip. */
  static async parse(source: Source, options: ParseOptions = {}): Promise<Drawing> {
    const [bytes] = await Promise.all([bytesOf(source), init()]);
    const parse = () => new Drawing(call(() => new native.Drawing(bytes, options)));
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof WindruleError && error.code === "no-font")) throw error;
      return loadFont().then(parse);
    }
  }

  private constructor(drawing: native.Drawing) {
    super(drawing);
    this.width = drawing.width;
    this.height = drawing.height;
    this.warnings = drawing.warnings;
  }
}
