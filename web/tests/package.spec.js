// The package, as a Vite project gets it from `npm pack`.

import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";

import { file, svg, testSharing, visit } from "./support/fixtures.js";
import { EXACT, encode, expectAlike, native } from "./support/pictures.js";

/* global windrule, device, canvas, plain, failure */

async function openApp(browser, url, backend) {
  const visited = await visit(browser, url);
  await visited.page.waitForFunction(() => window.windrule, null, { timeout: 0 });
  await visited.page.evaluate(async (backend) => {
    Object.assign(window, {
      device: await windrule.open({ backend }),
      canvas: (width, height) => Object.assign(document.createElement("canvas"), { width, height }),
      plain: ({ width, height, data }) => ({ width, height, data: new Uint8Array(data) }),
      failure: (work) => Promise.try(work).then(() => "no error", (it) => `${it instanceof windrule.WindruleError && it.code}: ${it.message}`),
    });
  }, backend);
  return visited;
}

const test = testSharing((browser, backend) => openApp(browser, process.env.APP_URL, backend));

test("the app runs under Vite's development server too", { tag: "@cpu" }, async ({ browser }) => {
  const { page, check } = await openApp(browser, process.env.APP_DEV_URL, "cpu");
  const pixel = await page.evaluate(async () => {
    await windrule.loadFont();
    return [...document.querySelector("canvas").getContext("2d").getImageData(32, 32, 1, 1).data];
  });
  expect(pixel).toEqual([255, 215, 0, 255]);
  check();
  await page.close();
});

test("the manual's example runs", { tag: "@cpu" }, async ({ page }) => {
  const [, example] = readFileSync(new URL("../../docs/web.md", import.meta.url), "utf8").match(/```js\n([^]*?)```/);
  await page.route("**/map.svg", (route) => route.fulfill({ body: svg("<circle r='50'/>") }));
  await page.locator("canvas").evaluate((it) => Object.assign(it, { width: 400, height: 300 }));
  const body = example.replace(/^import (.*) from .*/, "const $1 = windrule;");
  expect(await page.evaluate(`(async () => { ${body} return thumbnail.data.length; })()`)).toBe(100 * 50 * 4);
});

test("the caller can tell what draws, and software WebGPU is passed over", async ({ page, backend }) => {
  const facts = await page.evaluate(async () => [device.backend, !!device.gpu, device.isHardwareGpu, (await windrule.open()).backend]);
  expect(facts).toEqual([backend, backend === "webgpu", false, "cpu"]);
});

test("the font is fetched for the first text, even within an image", { tag: "@cpu" }, async ({ browser }) => {
  const { page, requests } = await openApp(browser, process.env.APP_URL, "cpu");
  const fonts = () => requests.filter((url) => url.endsWith(".ttf")).length;
  expect(await page.evaluate(() => failure(() => new windrule.Scene().text("a", [0, 0], "red")))).toMatch(/^no-font/);
  expect(fonts()).toBe(0);

  const source = svg(`<image width="400" height="200" href="data:image/svg+xml;base64,${btoa(svg("<text y='20'>a</text>"))}"/>`);
  await page.route("**/*.ttf", (route) => route.fulfill({ status: 404 }));
  expect(await page.evaluate((it) => failure(() => windrule.Drawing.parse(it)), source)).toMatch(/^unavailable: .* font: .* 404/);
  await page.unroute("**/*.ttf");
  expect(await page.evaluate(async (it) => (await windrule.Drawing.parse(it)).warnings, source)).toEqual([]);
  expect(fonts()).toBe(4);
  await page.close();
});

test("a scene is what the same SVG is, and shows in its canvas", async ({ page }) => {
  const [read, shown] = await page.evaluate(async () => {
    await windrule.loadFont();
    const [scene, part, target] = [new windrule.Scene(), new windrule.Scene(), new OffscreenCanvas(400, 200)];
    scene.fill({ x: 10, y: 10, width: 180, height: 180, radius: 30 }, { linear: [10, 0, 190, 0], stops: [[0, "navy"], [1, "gold"]] });
    scene.pushClip({ cx: 300, cy: 100, r: 80 });
    scene.pushGroup(0.5);
    scene.fill("M200 0H400V200H200ZM270 70H330V130H270Z", "#c00", { fillRule: "evenodd" });
    scene.popLayer();
    scene.popLayer();
    part.stroke({ points: Float32Array.of(0, 0, 150, 0, 75, 50), closed: true }, "teal", { width: 6, join: "round", dashes: [30, 8] });
    scene.append(part, [2, 0, 0, 2, 50, 40]);
    scene.text("Wind", [200, 180], "black", { size: 30, align: "center" });
    const drawn = device.draw(target, scene, { background: "white" });
    scene.clear();
    await drawn;
    const copy = new OffscreenCanvas(400, 200).getContext("2d");
    copy.drawImage(target, 0, 0);
    return [await device.read(target), copy.getImageData(0, 0, 400, 200)].map(plain);
  });
  const same = svg(`
    <linearGradient id="g"><stop stop-color="navy"/><stop offset="1" stop-color="gold"/></linearGradient>
    <clipPath id="c"><circle cx="300" cy="100" r="80"/></clipPath>
    <rect x="10" y="10" width="180" height="180" rx="30" fill="url(#g)"/>
    <path d="M200 0H400V200H200ZM270 70H330V130H270Z" fill="#c00" fill-rule="evenodd" opacity=".5" clip-path="url(#c)"/>
    <path d="M0 0H150L75 50Z" transform="matrix(2 0 0 2 50 40)" fill="none" stroke="teal" stroke-width="6" stroke-linejoin="round" stroke-dasharray="30 8"/>
    <text x="200" y="180" font-size="30" text-anchor="middle">Wind</text>`);
  expectAlike(read, native("render", file("same.svg", same), "--background", "white", "--no-system-fonts"));
  expectAlike(shown, read, EXACT);
});

test("frames come in the order of their calls, and one that fails leaves the last", async ({ page }) => {
  const found = await page.evaluate(async () => {
    const [scene, target] = [new windrule.Scene(), canvas(2, 1)];
    const first = async () => [...(await device.read(target)).data.slice(0, 4)];
    const results = ["red", "rgb(0 0 255 / 0.2)"].flatMap((background) => [device.draw(target, scene, { background }), first()]);
    scene.popLayer();
    return Promise.all([results[1], results[3], failure(() => device.draw(target, scene)), first()]);
  });
  expect(found).toEqual([[255, 0, 0, 255], [0, 0, 255, 51], "bad-data: call 0 of the scene: there is no layer to pop", [0, 0, 255, 51]]);
});

test("a chart of typed arrays and buffers is the command's", async ({ page }) => {
  const x = Array.from({ length: 40 }, (_, row) => row);
  const y = x.map((row) => (row === 7 ? NaN : (row * row) % 23));
  const [report, picture, fromBuffer] = await page.evaluate(async ([x, y]) => {
    const target = canvas(400, 240);
    const plot = (column) => device.plot(target, { plots: [{ kind: "line", x: Int16Array.from(x), y: column }], x: { title: "t" }, y: { title: "v" } });
    const drawn = [await plot(Float32Array.from(y)), plain(await device.read(target))];
    const buffer = device.createBuffer(y.length);
    buffer.write(y);
    await plot(buffer);
    return [...drawn, plain(await device.read(target))];
  }, [x, y]);
  expect(report).toMatchObject({ plots: [{ points: 39, skipped: 1 }], warnings: [] });
  const expected = native("plot", file("t.csv", ["t,v", ...x.map((row) => `${row},${y[row]}`)].join("\n")), "--width", 400, "--height", 240);
  expectAlike(picture, expected);
  expectAlike(fromBuffer, expected);
});

test("a resized image has the command's bytes", async ({ page }) => {
  const source = { width: 97, height: 61, data: Uint8Array.from({ length: 97 * 61 * 4 }, (_, at) => Math.imul(at * at, 0x9e3779b9) >>> 24) };
  const resized = await page.evaluate(async ({ width, data }) => plain(await device.resize(new ImageData(Uint8ClampedArray.from(data), width), 40, 25)), source);
  expectAlike(resized, native("image", file("noise.png", encode(source)), "--resize", "40x25"), EXACT);
});

test("a wrong argument is named, and harms nothing", async ({ page }) => {
  const messages = await page.evaluate(async () => {
    const [scene, freed, target, taken] = [new windrule.Scene(), new windrule.Scene(), canvas(300, 200), canvas(1, 1)];
    const line = (more) => device.plot(target, { plots: [{ kind: "line", x: [1, 2], y: [1, 2], ...more }] });
    const foreign = (await windrule.open({ backend: "cpu" })).createBuffer(2);
    freed.free();
    taken.getContext("bitmaprenderer");
    const attempts = [
      () => windrule.open({ backend: "vulkan" }),
      () => scene.fill("M0 0X", "red"),
      () => scene.fill({ cx: 0, cy: 0 }, "red"),
      () => scene.fill("M0 0", "reddish"),
      () => scene.stroke("M0 0", "red", { widht: 2 }),
      () => line({ y: [1, {}] }),
      () => line({ y: new BigInt64Array(2) }),
      () => line({ y: [1] }),
      () => line({ y: foreign }),
      () => device.draw(canvas(0, 5), scene),
      () => device.draw(canvas(20000, 5), scene),
      () => device.draw(taken, scene),
      () => device.draw(target, freed),
      () => device.resize(new ImageData(1, 1), 1.5, 1),
      () => device.draw(target, scene),
    ];
    return Promise.all(attempts.map(failure));
  });
  expect(messages).toEqual([
    /^bad-argument: `options.backend` must be one of "auto", "webgpu", "cpu"$/,
    /^bad-argument: `shape` must be SVG path data/,
    /^bad-argument: `shape` needs `r`$/,
    /^bad-argument: `paint` must be a CSS colour$/,
    /^bad-argument: `options` cannot have `widht`; it takes transform, opacity, width/,
    /^bad-argument: `chart.plots\[0\].y` must be an array of numbers/,
    /^bad-argument: `chart.plots\[0\].y` must be an array of numbers/,
    /^bad-\w+: .*\b1\b.*\b2\b|^bad-\w+: .*\b2\b.*\b1\b/,
    /^bad-argument: .* belongs to another device$/,
    /^bad-argument: a size of 0x5 has no pixels$/,
    /^over-limit: .* 20000 is over the limit/,
    /^bad-argument: the canvas has a context of another kind/,
    /^bad-argument: the object has been freed$/,
    /^bad-argument: `width` must be a whole number/,
    /^no error$/,
  ].map((pattern) => expect.stringMatching(pattern)));
});

test("a device that is lost during a job says so, and a new one works", async ({ page, backend }) => {
  const found = await page.evaluate(async (backend) => {
    const resize = (on) => on.resize(new ImageData(Uint8ClampedArray.of(0, 0, 0, 255, 200, 100, 50, 255), 2), 1, 1);
    const doomed = await windrule.open({ backend });
    const running = failure(() => (doomed.gpu ? resize(doomed) : doomed.draw(canvas(1, 1), new windrule.Scene())));
    if (doomed.gpu) doomed.gpu.destroy();
    else doomed.close();
    const reports = [await running, (await doomed.lost).code, await failure(() => resize(doomed))];
    return [...reports.map((it) => it.split(":")[0]), [...(await resize(await windrule.open({ backend }))).data]];
  }, backend);
  expect(found).toEqual(["device-lost", "device-lost", "device-lost", [100, 50, 25, 255]]);
});
