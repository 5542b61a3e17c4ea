// Serves the page, and a fresh Vite project that has installed the packed package.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, createServer, preview, version } from "vite";

const web = fileURLToPath(new URL("../..", import.meta.url));
const anyPort = { host: "localhost", port: 0 };

export default async function start() {
  const root = mkdtempSync(join(tmpdir(), "windrule-app-"));
  const run = (cwd, ...command) => execFileSync(command[0], command.slice(1), { cwd, encoding: "utf8" }).trim();
  cpSync(join(web, "tests/app"), root, { recursive: true });
  writeFileSync(join(root, "package.json"), '{ "private": true, "type": "module" }');
  const archive = run(web, "npm", "pack", "--silent", "--pack-destination", root);
  run(root, "npm", "install", "--silent", "--prefer-offline", "--ignore-scripts", "--no-audit", `./${archive}`, `vite@${version}`);
  run(root, join(web, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--target", "es2022", "--module", "nodenext", "main.ts");
  await build({ root, logLevel: "warn" });

  const servers = {
    PAGE_URL: await preview({ root: join(web, "page"), preview: anyPort }),
    APP_URL: await preview({ root, preview: anyPort }),
    APP_DEV_URL: await (await createServer({ root, server: anyPort, logLevel: "warn" })).listen(),
  };
  for (const [name, server] of Object.entries(servers)) process.env[name] = server.resolvedUrls.local[0];
  return async () => {
    await Promise.all(Object.values(servers).map((server) => server.close()));
    rmSync(root, { recursive: true });
  };
}
