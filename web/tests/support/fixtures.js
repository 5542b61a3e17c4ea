import { test as base, expect } from "@playwright/test";

/** Opens `url`, and notes uncaught errors, the browser's complaints, and requests to other origins. */
export async function visit(browser, url, options = {}) {
  const page = await (await browser.newContext(options)).newPage();
  const [faults, requests] = [[], []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  const check = () => {
    expect(faults.splice(0)).toEqual([]);
    expect(requests.filter((it) => new URL(it).origin !== new URL(url).origin)).toEqual([]);
  };
  return { page, requests, check };
}

/** Tests share the page that `open` gives, since each new device compiles its shaders again. */
export function testSharing(open) {
  return base.extend({
    backend: ["", { scope: "worker", option: true }],
    shared: [async ({ browser, backend }, use) => use(await open(browser, backend)), { scope: "worker", timeout: 900_000 }],
    page: async ({ shared }, use) => {
      await use(shared.page);
      shared.check();
    },
  });
}

export const file = (name, contents) => ({ name, mimeType: "", buffer: Buffer.from(contents) });

export const svg = (body) => `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200">${body}</svg>`;
