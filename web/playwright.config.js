import { execFileSync } from "node:child_process";

const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const OFFLINE = ["--disable-quic", "--disable-background-networking"];
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-unsafe-swiftshader",
  // Without these, showing a WebGPU canvas loses the device.
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** It is named for the back end that must draw, and leaves out the tests that are tagged for the other. */
const project = (backend, args) => ({
  name: backend,
  grepInvert: new RegExp(`@(?!${backend})\\w`),
  use: { backend, launchOptions: { executablePath, args: [...OFFLINE, ...args] } },
});

export default {
  testDir: "tests",
  globalSetup: "./tests/support/servers.js",
  // SwiftShader takes seconds to compile a shader, and many times that on a busy machine.
  timeout: 900_000,
  expect: { timeout: 300_000 },
  workers: 1,
  reporter: "list",
  projects: [project("webgpu", SOFTWARE_WEBGPU), project("cpu", ["--disable-gpu"])],
};
