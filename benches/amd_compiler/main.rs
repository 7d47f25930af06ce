//! Adds what AMD's shader compiler makes of each kernel to the output of `terrakiln bench --trace`.
//!
//! It reads a JSON object from each line of its input, and writes it out again with each kernel's WGSL replaced by:
//!
//! | key | value |
//! |---|---|
//! | `statistics` | the compiler's own counts, such as `Instructions`, `VGPRs` and `Spilled VGPRs` |
//! | `assembly` | the machine code, as text |
//! | `lanes` | the number of invocations in a wave, which is AMD's word for a subgroup |
//! | `reads`, `writes` | the bindings that the entry point reads, and those that it writes |
//!
//! No card is needed, only Mesa's RADV driver. `scripts/kernel-costs` sets its environment, and runs this.

mod radv;

use std::collections::HashMap;
use std::error::Error;

use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, GlobalUse, ValidationFlags, Validator};
use serde_json::{Map, Value, json};

use radv::Radv;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Compiles one entry point as wgpu would on RADV, and returns the keys that the module's table lists.
fn describe(radv: &Radv, wgsl: &str, entry: &str) -> Result<Value> {
    let stage = naga::ShaderStage::Compute;
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP).validate(&module)?;
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, Some((stage, entry)), &Default::default())?;
    let options = spv::Options {
        lang_version: (1, 5),
        // The card itself keeps a read or write within its buffer.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    let pipeline = spv::PipelineOptions { shader_stage: stage, entry_point: entry.into() };
    let compiled = radv.compile(&spv::write_vec(&module, &info, &options, Some(&pipeline))?, entry)?;

    let index =
        module.entry_points.iter().position(|point| point.name == entry).ok_or("no such entry point")?;
    let bindings_with = |wanted: GlobalUse| -> Vec<u32> {
        let globals = module.global_variables.iter();
        let used = globals.filter(|(handle, _)| info.get_entry_point(index)[*handle].intersects(wanted));
        used.filter_map(|(_, global)| Some(global.binding?.binding)).collect()
    };
    Ok(json!({
        "statistics": compiled.statistics,
        "assembly": compiled.assembly,
        "lanes": compiled.lanes,
        "reads": bindings_with(GlobalUse::READ),
        "writes": bindings_with(GlobalUse::WRITE),
    }))
}

fn main() -> Result<()> {
    let radv = Radv::open()?;
    // Many cases share kernels, so each description is kept under its WGSL and entry point.
    let mut descriptions: HashMap<[String; 2], Map<String, Value>> = HashMap::new();
    for line in std::io::stdin().lines() {
        let mut case: Value = serde_json::from_str(&line?)?;
        for kernel in case["kernels"].as_array_mut().ok_or("the input is not a trace")? {
            let kernel = kernel.as_object_mut().ok_or("the input is not a trace")?;
            let key: [String; 2] = serde_json::from_value(json!([kernel.remove("wgsl"), kernel["entry"]]))?;
            if !descriptions.contains_key(&key) {
                let description = serde_json::from_value(describe(&radv, &key[0], &key[1])?)?;
                descriptions.insert(key.clone(), description);
            }
            kernel.extend(descriptions[&key].clone());
        }
        println!("{case}");
    }
    Ok(())
}
