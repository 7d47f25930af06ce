// Has Tint, Chromium's compiler of WGSL, check shaders. Unlike naga, it refuses a barrier that it cannot prove all of a
// workgroup's invocations reach together.
//
//   node tint.js PATH/webgpu/index.js FILE.wgsl...

const { readFileSync } = require("node:fs");

async function main([dawn, ...files]) {
  const { create } = await import(dawn);
  // The null backend compiles shaders, and needs no GPU.
  const gpu = create(["backend=null"]);
  // Dawn closes when this object is collected.
  globalThis.gpu = gpu;
  const device = await (await gpu.requestAdapter()).requestDevice();
  let refusedCount = 0;
  for (const file of files) {
    device.pushErrorScope("validation");
    device.createShaderModule({ code: readFileSync(file, "utf8") });
    const error = await device.popErrorScope();
    if (error) {
      refusedCount += 1;
      console.log(`refused ${file}\n${error.message}`);
    }
  }
  console.log(`Tint accepted ${files.length - refusedCount} of ${files.length} modules.`);
  // Node.js does not end by itself while Dawn is open.
  process.exit(refusedCount > 0 ? 1 : 0);
}

main(process.argv.slice(2));
