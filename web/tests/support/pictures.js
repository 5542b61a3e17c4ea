// Pictures from the native CPU back end, and how far the browser's may be from them.

import { expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";

/** As for curves in the self-check: rounding moves any value by one, and other chords one in a hundred by more. */
const CURVES = { usual: 1, rare: 32 };
export const EXACT = { usual: 0, rare: 0 };

export const decode = (png) => PNG.sync.read(png);

export const encode = (picture) => PNG.sync.write({ ...picture, data: Buffer.from(picture.data) });

/** What `windrule VERB` makes of a file. */
export function native(verb, { name, buffer }, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "windrule-"));
  const [input, output] = [join(folder, name), join(folder, "out.png")];
  try {
    writeFileSync(input, buffer);
    execFileSync(process.env.WINDRULE, [verb, input, "--backend", "cpu", "-o", output, ...flags.map(String)], { stdio: "pipe" });
    return decode(readFileSync(output));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function crop(picture, x, y, width, height) {
  const part = new PNG({ width, height });
  PNG.bitblt(picture, part, x, y, width, height, 0, 0);
  return part;
}

export function expectAlike(found, expected, { usual, rare } = CURVES) {
  expect([found.width, found.height]).toEqual([expected.width, expected.height]);
  expect(new Set(expected.data).size, "levels in the expected picture").toBeGreaterThan(8);
  const differences = expected.data.map((level, at) => Math.abs(level - found.data[at]));
  expect(differences.reduce((a, b) => Math.max(a, b)), "the greatest difference").toBeLessThanOrEqual(rare);
  expect(differences.filter((it) => it > usual).length, "unusual differences").toBeLessThanOrEqual(differences.length / 100);
}

export function differ(a, b) {
  return !Buffer.from(a.data).equals(Buffer.from(b.data));
}
