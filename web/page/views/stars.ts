// A million stars in two buffers, which the page's own shader writes.

import type { Device, DeviceBuffer } from "windrule";

import code from "./stars.wgsl?raw";

const COUNT = 1_000_000;
const WORKGROUP = 256;

export interface Stars {
  device: Device;
  x: DeviceBuffer;
  y: DeviceBuffer;
  moveTo(seconds: number): void;
}

export function createStars(device: Device): Stars {
  const [x, y] = [device.createBuffer(COUNT), device.createBuffer(COUNT)];
  return { device, x, y, moveTo: device.gpu && x.gpu && y.gpu ? moveOnGpu(device.gpu, x.gpu, y.gpu) : moveOnCpu(x, y) };
}

function moveOnGpu(gpu: GPUDevice, x: GPUBuffer, y: GPUBuffer): Stars["moveTo"] {
  const pipeline = gpu.createComputePipeline({ layout: "auto", compute: { module: gpu.createShaderModule({ code }) } });
  const time = gpu.createBuffer({ size: 4, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  const entries = [time, x, y].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindings = gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (seconds) => {
    gpu.queue.writeBuffer(time, 0, Float32Array.of(seconds));
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.dispatchWorkgroups(Math.ceil(COUNT / WORKGROUP));
    pass.end();
    gpu.queue.submit([encoder.finish()]);
  };
}

function moveOnCpu(x: DeviceBuffer, y: DeviceBuffer): Stars["moveTo"] {
  const [xs, ys] = [new Float32Array(COUNT), new Float32Array(COUNT)];
  return (seconds) => {
    for (let star = 0; star < COUNT; star++) {
      const radius = -0.2 * Math.log(random(4 * star + 1) * random(4 * star + 2));
      const phase = 2 * Math.PI * random(4 * star + 3) + (0.3 * seconds) / (radius + 0.2);
      const turn = 4.5 * radius + 0.25 * random(4 * star + 4) - 0.15 * seconds;
      const along = radius * Math.cos(phase);
      const across = 0.68 * radius * Math.sin(phase);
      const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
      xs[star] = along * cos - across * sin;
      ys[star] = along * sin + across * cos;
    }
    x.write(xs);
    y.write(ys);
  };
}

function random(seed: number): number {
  let bits = Math.imul(seed, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits >>> 8) + 1) / 2 ** 24;
}
