// The chart of a CSV file.

import { Table, type TableChartKind, type TablePlots } from "windrule";

import { element } from "../dom.js";
import { type Drawn, type Frame, type View, countPoints } from "../view.js";

/** Those that need no more roles than the page offers. */
const KINDS: TableChartKind[] = ["line", "scatter", "bar", "area", "histogram", "box", "pie", "density", "heatmap"];

export class TableView implements View {
  readonly #roles = element<HTMLFormElement>("roles");
  readonly #reading = element<HTMLFormElement>("reading");
  #file!: File;
  /** The choices that the example opens with. */
  #presets: Record<string, string> = {};
  #table: Promise<Table> | undefined;
  #plots: Promise<[Table, TablePlots]> | undefined;

  constructor(file: File, roles: Record<string, string>, redraw: () => void) {
    this.#offer("kind", KINDS.map((kind) => new Option(kind.replace(/^./, (it) => it.toUpperCase()), kind)));
    this.#roles.addEventListener("change", () => {
      this.#forgetPlots();
      redraw();
    });
    this.#reading.addEventListener("change", () => {
      this.#forgetTable();
      redraw();
    });
    this.load(file);
    this.#presets = roles;
  }

  get name(): string {
    return this.#file.name;
  }

  load(file: File): void {
    [this.#file, this.#presets] = [file, {}];
    this.#roles.reset();
    this.#reading.reset();
    this.#forgetTable();
    element("csv-name").textContent = file.name;
  }

  prepare(): Promise<[Table, TablePlots]> {
    const parsing = (this.#table ??= Table.parse(this.#file, choices(this.#reading)).then((table) => {
      if (parsing === this.#table) this.#offerColumns(table.names);
      return table;
    })) as Promise<Table>;
    return (this.#plots ??= parsing.then((table) => [table, table.plots(choices(this.#roles))]));
  }

  async draw({ device, canvas, scale, theme }: Frame): Promise<Drawn> {
    const [table, plots] = await this.prepare();
    const report = await device.plot(canvas, { plots, scale, theme });
    const names = report.plots.map(({ name }) => name).filter(Boolean);
    return {
      label: [`A chart of ${this.name}`, ...names].join(", "),
      status: countPoints(report.plots),
      warnings: [...table.warnings, ...plots.warnings, ...report.warnings],
      notes: plots.notes,
    };
  }

  #forgetPlots(): void {
    this.#plots?.then(([, old]) => old.free()).catch(() => {});
    this.#plots = undefined;
  }

  #forgetTable(): void {
    this.#forgetPlots();
    this.#table?.then((old) => old.free()).catch(() => {});
    this.#table = undefined;
    this.#offerColumns([]);
  }

  #offerColumns(names: readonly string[]): void {
    // Two columns of one name can only be told apart by their numbers.
    const key = (name: string, index: number) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${index + 1}`);
    for (const role of ["x", "y", "color"]) {
      this.#offer(role, names.map((name, index) => new Option(name, key(name, index))));
    }
    if (names.length === 0) return;
    for (const [role, choice] of Object.entries(this.#presets)) this.#select(role).value = choice;
  }

  #offer(name: string, options: HTMLOptionElement[]): void {
    this.#select(name).replaceChildren(new Option("Automatic", ""), ...options);
  }

  #select(name: string): HTMLSelectElement {
    return this.#roles.elements.namedItem(name) as HTMLSelectElement;
  }
}

/** The form's fields that are not left automatic. Their names are the package's options. */
function choices(form: HTMLFormElement): object {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
}
