// Fetching the module and its font.

import { WindruleError, call } from "./error.js";
import load, * as native from "./windrule.js";

/** A file's contents. A string is the text itself, and never an address. */
export type Source = string | Blob | ArrayBuffer | ArrayBufferView;

/** No reader takes more, and a much larger file would not fit in the module's memory. */
const MAX_FILE_MIB = 512;

let isLoaded = false;

/** Fetches and compiles the module. Only `new Scene()` needs this call, if no other has been awaited. */
export const init = once("its module", async () => {
  await load({ module_or_path: new URL("./windrule_bg.wasm", import.meta.url) });
  isLoaded = true;
});

/** Fetches DejaVu Sans. Drawings and charts do so when they first have text; `Scene.text` cannot. */
export const loadFont = once("its font", async () => {
  const [regular, bold] = await Promise.all([
    download(new URL("./DejaVuSans.ttf", import.meta.url)),
    download(new URL("./DejaVuSans-Bold.ttf", import.meta.url)),
    init(),
  ]);
  call(() => native.setFallbackFont(regular, bold));
});

/** Lets all later text use a TrueType or OpenType font, by its family's name or for characters that others lack. */
export async function addFont(font: Exclude<Source, string>): Promise<void> {
  const [bytes] = await Promise.all([bytesOf(font), init()]);
  call(() => native.addFont(bytes));
}

/** @internal */
export function checkLoaded(): void {
  if (!isLoaded) throw new WindruleError("unavailable", "await open() or init() first");
}

/** @internal */
export async function bytesOf(source: Source): Promise<Uint8Array> {
  const size = source instanceof Blob ? source.size : (source as ArrayBuffer | undefined)?.byteLength;
  if (size && size > MAX_FILE_MIB * 2 ** 20) {
    throw new WindruleError("over-limit", `the file is over the limit of ${MAX_FILE_MIB} MiB`);
  }
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  throw new WindruleError("bad-argument", "a file must be a string, a Blob, an ArrayBuffer or a typed array");
}

async function download(url: URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} has the status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Calls share one success. After a failure, the next call tries again. */
function once(what: string, work: () => Promise<void>): () => Promise<void> {
  let done: Promise<void> | undefined;
  return () =>
    (done ??= work().catch((error: Error) => {
      done = undefined;
      if (error instanceof WindruleError) throw error;
      throw new WindruleError("unavailable", `windrule cannot load ${what}: ${error.message}`);
    }));
}
