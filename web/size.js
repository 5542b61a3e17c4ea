// Prints what the package's files weigh on the wire, and fails if the module is over its limit.

import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

/** With Brotli at its highest quality, as static hosts store files. */
const MAX_MODULE_BYTES = 2_000_000;

for (const name of ["windrule_bg.wasm", "DejaVuSans.ttf", "DejaVuSans-Bold.ttf"]) {
  const file = readFileSync(new URL(`dist/${name}`, import.meta.url));
  const [gzip, brotli] = [gzipSync(file, { level: 9 }).length, brotliCompressSync(file).length];
  console.log(`${name}: ${file.length} bytes, ${gzip} with gzip, ${brotli} with Brotli`);
  if (name.endsWith(".wasm") && brotli > MAX_MODULE_BYTES) {
    console.error(`The module is over its limit of ${MAX_MODULE_BYTES} bytes with Brotli.`);
    process.exitCode = 1;
  }
}
