import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { file, svg, testSharing, visit } from "./support/fixtures.js";
import { EXACT, crop, decode, differ, expectAlike, native } from "./support/pictures.js";

const MARGIN = 24;
const [WIDTH, HEIGHT] = [400 + 2 * MARGIN, 200 + 2 * MARGIN];
const compass = file("compass.svg", readFileSync(new URL("../../examples/compass.svg", import.meta.url)));

const test = testSharing(async (browser, backend) => {
  // The fallback is what the page finds by itself.
  const url = process.env.PAGE_URL + (backend === "webgpu" ? "?backend=webgpu" : "");
  const permissions = ["clipboard-read", "clipboard-write"];
  const visited = await visit(browser, url, { viewport: { width: 900, height: 700 }, hasTouch: true, reducedMotion: "reduce", permissions });
  await pinStage(visited.page);
  return visited;
});

/** Puts the stage on whole pixels, at a size in which a drawing is 400 by 200. */
function pinStage(page) {
  return page.locator("#stage").evaluate(
    (stage, [width, height]) => (stage.style = `position: fixed; right: 0; bottom: 0; min-height: 0; border: 0; width: ${width}px; height: ${height}px`),
    [WIDTH, HEIGHT],
  );
}

async function settle(page) {
  // A resize is noticed in the next frame.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await expect(page.locator("#stage")).toHaveAttribute("aria-busy", "false");
}

async function screenshot(page) {
  await settle(page);
  expect(await page.locator("#error").textContent()).toBe("");
  const canvas = page.locator("canvas");
  await canvas.evaluate((it) => Object.assign(it.style, { background: "white", outline: "none" }));
  return decode(await canvas.screenshot());
}

async function expectDrawing(page, source, ratio = 1) {
  const shown = crop(await screenshot(page), ratio * MARGIN, ratio * MARGIN, ratio * 400, ratio * 200);
  expectAlike(shown, native("render", source, "--width", ratio * 400, "--background", "white", "--no-system-fonts"));
}

async function pick(page, tab, chosen) {
  await page.getByRole("tab", { name: tab }).click();
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: /^Open a/ }).click();
  await (await chooser).setFiles(chosen);
  await expect(page.locator(".file:visible")).toHaveText(chosen.name);
  await settle(page);
}

async function drop(page, { name, buffer }) {
  const dataTransfer = await page.evaluateHandle(([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, [name, [...buffer]]);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await settle(page);
}

async function middle(page) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(page, across, down) {
  const { x, y } = await middle(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + across, y + down);
  await page.mouse.up();
}

test("it opens on an example, says what draws, and fetches no font", async ({ page, backend, shared }) => {
  await expectDrawing(page, compass);
  await expect(page.locator("#device")).toHaveText(backend === "webgpu" ? /^Drawn by WebGPU/ : /^Drawn by the CPU, as/);
  await expect(page.locator("#timing")).toHaveText(/^50% · [\d.]+ ms$/);
  expect(shared.requests.filter((url) => url.endsWith(".ttf"))).toEqual([]);
});

test("a dropped SVGZ with text and a filter is drawn, and its faults are listed", async ({ page }) => {
  const source = file("sign.svgz", gzipSync(svg(`
    <filter id="soft"><feGaussianBlur stdDeviation="3"/></filter>
    <rect x="30" y="30" width="340" height="140" rx="20" fill="teal" filter="url(#soft)"/>
    <text x="60" y="115" font-size="44" font-weight="bold" fill="gold">Wind – Ветер</text>
    <image href="missing.png" width="9" height="9"/>`)));
  await drop(page, source);
  await expectDrawing(page, source);
  await expect(page.locator("#messages .warning")).toHaveText([/missing\.png/]);
});

test("the mouse, the keys and two fingers pan and zoom", async ({ page }) => {
  await pick(page, "SVG", compass);
  const fitted = await screenshot(page);
  const expectShifted = async (x, y) => expectAlike(crop(await screenshot(page), 60 + x, 60 + y, 300, 100), crop(fitted, 60, 60, 300, 100));
  await drag(page, 32, 16);
  await expectShifted(32, 16);
  await page.keyboard.press("ArrowRight");
  await expectShifted(-18, 16);
  await page.keyboard.press("0");
  expectAlike(await screenshot(page), fitted, EXACT);

  // Doubling about the middle, and about the drawing's corner.
  const doubled = native("render", compass, "--width", 800, "--background", "white");
  const expectDoubled = async (x, y) => {
    await expect(page.locator("#timing")).toHaveText(/^100%/);
    expectAlike(crop(await screenshot(page), MARGIN, MARGIN, 400, 200), crop(doubled, x, y, 400, 200));
    await page.getByRole("button", { name: "Fit" }).click();
    await expect(page.locator("#timing")).toHaveText(/^50%/);
  };
  await page.keyboard.press("+");
  await page.getByRole("button", { name: "Zoom in" }).click();
  await expectDoubled(200, 100);
  const { x, y } = await middle(page);
  await page.mouse.move(x - 200, y - 100);
  await page.mouse.wheel(0, -400);
  await expectDoubled(0, 0);

  const session = await page.context().newCDPSession(page);
  const touch = (type, ...offsets) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: offsets.map((offset, id) => ({ x: x + offset, y, id })) });
  await touch("touchStart", -40, 40);
  await touch("touchMove", -80, 80);
  await touch("touchEnd");
  await expectDoubled(200, 100);
});

test("the saved PNG is the picture, with its transparency", async ({ page }) => {
  await pick(page, "SVG", compass);
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save PNG" }).click();
  const download = await saving;
  expect(download.suggestedFilename()).toBe("compass.png");
  const saved = decode(readFileSync(await download.path()));
  expect([saved.width, saved.height, saved.data[3]]).toEqual([WIDTH, HEIGHT, 0]);
  expectAlike(crop(saved, MARGIN + 20, MARGIN, 360, 200), crop(native("render", compass, "--width", 400), 20, 0, 360, 200));
});

test("a bad file is explained, and its name and text stay text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const nested = (depth) => svg(`${"<g opacity='.99'>".repeat(depth)}<circle r="99"/><circle r="9"/>${"</g>".repeat(depth)}`);
  for (const [bad, reason] of [
    [file(`${markup}.svg`, "<svg><g></svg>"), "not a readable SVG"],
    [file("empty.svg", ""), "not a readable SVG"],
    [file("deep.svg", nested(1000)), "is over the limit of 128"],
    [file("latin.csv", Buffer.from("a,\xe9\n1,2\n", "latin1")), "it is not UTF-8 text"],
  ]) {
    await drop(page, bad);
    await expect(page.getByRole("alert")).toContainText(`${bad.name}: `);
    await expect(page.getByRole("alert")).toContainText(reason);
    await expect(page.getByRole("button", { name: "Save PNG" })).toBeDisabled();
  }
  await page.getByText("How the file is read").click();
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await expect(page.locator("select[name=y] option")).toHaveText(["Automatic", "a", "é"]);

  await drop(page, file("deep.svg", nested(125)));
  await expect(page.locator("#timing")).toHaveText(/ ms$/);
  await drop(page, file("names.csv", `x,${markup}\n1,2\n2,\n3,5\n`));
  await expect(page.locator("#messages .warning")).toContainText([markup]);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("a CSV becomes the chart that the command draws", async ({ page }) => {
  const rows = Array.from({ length: 28 }, (_, day) => `${day + 1}.02.2024;${day % 7},5;${(day * day) % 11}`);
  const table = file("weather.csv", ["Day;Rain;Wind", ...rows].join("\r\n"));
  const expectChart = async (...flags) => expectAlike(await screenshot(page), native("plot", table, "--width", WIDTH, "--height", HEIGHT, ...flags));
  await pick(page, "CSV", table);
  await expectChart();
  await page.locator("select[name=kind]").selectOption("bar");
  await page.locator("select[name=y]").selectOption("Wind");
  await expectChart("--kind", "bar", "--y", "Wind");
  await expect(page.locator("#timing")).toHaveText(/^28 points/);
});

test("a million stars move", async ({ page }) => {
  await page.getByRole("tab", { name: "Live chart" }).click();
  const before = await screenshot(page);
  await expect(page.locator("#timing")).toHaveText(/^1,000,000 points/);
  // The core is bright, and stars that were never placed would fill one pixel.
  const bright = before.data.filter((level, at) => at % 4 === 0 && level > 200 && before.data[at + 2] < 150);
  expect(bright.length).toBeGreaterThan(1000);

  const nextFrame = page.locator("#timing").evaluate((timing) => new Promise((done) => new MutationObserver(() => done()).observe(timing, { childList: true })));
  await page.getByRole("button", { name: "Play" }).click();
  await nextFrame;
  await page.getByRole("button", { name: "Pause" }).click();
  expect(differ(await screenshot(page), before)).toBe(true);
});

test("the surface orbits", async ({ page }) => {
  await page.getByRole("tab", { name: "3D" }).click();
  const first = await screenshot(page);
  await drag(page, -100, 50);
  expect(differ(await screenshot(page), first)).toBe(true);
  await expect(page.locator("#timing")).toHaveText(/^azimuth -20°, elevation 50°/);
  await page.keyboard.press("Home");
  expectAlike(await screenshot(page), first, EXACT);
});

test("the GPU check passes, or says that there is no GPU", async ({ page, backend }) => {
  await page.getByRole("tab", { name: "SVG" }).press("End");
  await page.getByRole("button", { name: "Check this GPU" }).click();
  const verdict = page.locator("#verdict");
  await expect(verdict).toHaveClass(/passed|failed/, { timeout: 0 });
  if (backend === "cpu") return expect(verdict).toHaveText(/^There is no GPU to check: .* no WebGPU adapter/);

  const report = await page.locator("#report").textContent();
  expect(await verdict.textContent(), report).toMatch(/^All \d+ checks passed/);
  expect(report).toMatch(/with subgroups[^]*ok +charts[^]*browser: Mozilla/);
  expect(report).not.toMatch(/skipped/);
  await page.getByRole("button", { name: "Copy the report" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(report);
});

test("a phone with no WebGPU gets all of the page, with every pixel of its screen", { tag: "@cpu" }, async ({ browser }) => {
  const { page, check } = await visit(browser, process.env.PAGE_URL, { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2 });
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.reload();
  await expect(page.locator("#device")).toHaveText("Drawn by the CPU, as this browser offers no WebGPU");
  for (const tab of ["CSV", "GPU check", "SVG"]) {
    await page.getByRole("tab", { name: tab }).click();
    await settle(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  await page.setViewportSize({ width: 640, height: 640 });
  await pinStage(page);
  await expectDrawing(page, compass, 2);

  await page.getByLabel("Back end").selectOption("webgpu");
  await expect(page.getByRole("alert")).toContainText("no WebGPU adapter");
  check();
  await page.close();
});

test("a lost device is reported, and a new one opens", { tag: "@webgpu" }, async ({ browser }) => {
  // This tab draws nothing, so the first device compiles no shaders.
  const { page, check } = await visit(browser, `${process.env.PAGE_URL}?backend=cpu#check`);
  await page.evaluate(() => {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (window.gpu = await request.call(this, descriptor));
    };
  });
  await page.getByLabel("Back end").selectOption("webgpu");
  await expect(page.locator("#device")).toHaveText(/^Drawn by WebGPU/);
  await page.evaluate(() => window.gpu.destroy());
  await expect(page.locator("#device")).toHaveText("No device");
  await page.getByRole("tab", { name: "SVG" }).click();
  await expect(page.getByRole("alert")).toContainText("the device was lost");
  await page.getByRole("button", { name: "Open a new device" }).click();
  await pinStage(page);
  await expectDrawing(page, compass);
  check();
  await page.close();
});
