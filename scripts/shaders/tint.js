// Compiles WGSL with Tint, the compiler of Chrome's WebGPU, on a device that has no GPU behind it.
// Each line of input names a file. The answer is its errors, if any, and then a line with a form feed.

import { readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { create } from "webgpu";

const gpu = create(["backend=null"]);

/**
 * @param {GPUDeviceDescriptor} descriptor
 * @returns {Promise<GPUDevice>}
 */
async function open(descriptor) {
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error("Dawn has no null adapter");
  return adapter.requestDevice(descriptor);
}

const portable = await open({});
const withSubgroups = await open({ requiredFeatures: ["subgroups"] });

/**
 * @param {string} code
 * @returns {Promise<string>} what is wrong with it
 */
async function compile(code) {
  const device = code.startsWith("enable subgroups;") ? withSubgroups : portable;
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  // Only a pipeline is held to WebGPU's default limits.
  if (device === portable && code.includes("@compute")) {
    device.createComputePipeline({ layout: "auto", compute: { module } });
  }
  return (await device.popErrorScope())?.message ?? "";
}

for await (const path of createInterface({ input: process.stdin })) {
  process.stdout.write(`${await compile(readFileSync(path, "utf8"))}\n\f\n`);
}
process.exit();
