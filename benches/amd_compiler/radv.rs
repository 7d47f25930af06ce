//! Mesa's Vulkan driver for AMD cards, used only as a compiler.
//!
//! When `RADV_FORCE_FAMILY` names a chip, RADV offers a null device, which builds pipelines for that chip and runs
//! nothing. The extension `VK_KHR_pipeline_executable_properties` then tells what was built. wgpu has no way to ask
//! that, so this calls Vulkan itself. The program is short-lived, and leaves the freeing of Vulkan's objects to its end.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};

use ash::khr::pipeline_executable_properties;
use ash::vk;

use crate::Result;

/// The number of uniform buffers that a kernel binds. They come first, as in `wgsl/common/band.wgsl`.
const UNIFORM_BINDINGS: u32 = 2;
/// The number of buffers that a kernel binds in all.
const BINDINGS: u32 = 10;
/// The room that is given for a pipeline's text in each of the compiler's languages, in bytes.
const TEXT_BYTES: usize = 16 << 20;

pub struct Radv {
    /// The Vulkan loader, which must stay loaded.
    _loader: ash::Entry,
    device: ash::Device,
    executables: pipeline_executable_properties::Device,
    layout: vk::PipelineLayout,
}

/// What the compiler made of one entry point.
pub struct Compiled {
    pub statistics: BTreeMap<String, u64>,
    pub assembly: String,
    /// The number of invocations in a wave.
    pub lanes: u32,
}

impl Radv {
    pub fn open() -> Result<Self> {
        // SAFETY: each call follows Vulkan's rules, and is given only objects that earlier ones made.
        unsafe {
            let loader = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance = loader
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_amd = |adapter: &vk::PhysicalDevice| {
                const AMD: u32 = 0x1002;
                instance.get_physical_device_properties(*adapter).vendor_id == AMD
            };
            let adapter = instance.enumerate_physical_devices()?.into_iter().find(is_amd);
            let adapter = adapter.ok_or("RADV offers no device: install it, and set RADV_FORCE_FAMILY")?;

            let extensions = [pipeline_executable_properties::NAME.as_ptr()];
            let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
            let mut with_statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                .pipeline_executable_info(true);
            let wanted = vk::DeviceCreateInfo::default()
                .enabled_extension_names(&extensions)
                .enabled_features(&features)
                .push_next(&mut with_statistics);
            let device = instance.create_device(adapter, &wanted, None)?;

            let bindings = Vec::from_iter((0..BINDINGS).map(buffer_binding));
            let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&set, None)?];
            let layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let executables = pipeline_executable_properties::Device::new(&instance, &device);
            Ok(Self { _loader: loader, device, executables, layout })
        }
    }

    /// Compiles an entry point of a SPIR-V module, which must be valid and have a kernel's bindings.
    pub fn compile(&self, spirv: &[u32], entry: &str) -> Result<Compiled> {
        let entry = CString::new(entry)?;
        // SAFETY: naga writes valid SPIR-V, and RADV gives every statistic as a `u64`.
        unsafe {
            let module =
                self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(&entry);
            let flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
                | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
            let wanted =
                vk::ComputePipelineCreateInfo::default().flags(flags).stage(stage).layout(self.layout);
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[wanted], None);
            let pipeline = pipelines.map_err(|(_, error)| error)?[0];

            let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
            let mut statistics = BTreeMap::new();
            for statistic in self.executables.get_pipeline_executable_statistics(&executable)? {
                statistics.insert(statistic.name_as_c_str()?.to_str()?.to_owned(), statistic.value.u64);
            }
            let properties = self
                .executables
                .get_pipeline_executable_properties(&vk::PipelineInfoKHR::default().pipeline(pipeline))?;
            Ok(Compiled {
                statistics,
                assembly: self.assembly(&executable)?,
                lanes: properties[0].subgroup_size,
            })
        }
    }

    /// The machine code of a pipeline, as text.
    fn assembly(&self, executable: &vk::PipelineExecutableInfoKHR) -> Result<String> {
        // SAFETY: each language is given a buffer of the stated size, which outlives the call.
        unsafe {
            // ash's wrapper gives only the languages' names, since it passes no buffers.
            let mut languages =
                self.executables.get_pipeline_executable_internal_representations(executable)?;
            let mut texts = vec![vec![0u8; TEXT_BYTES]; languages.len()];
            for (language, text) in languages.iter_mut().zip(&mut texts) {
                language.data_size = text.len();
                language.p_data = text.as_mut_ptr().cast();
            }
            let mut count = languages.len() as u32;
            let fill = self.executables.fp().get_pipeline_executable_internal_representations_khr;
            fill(self.device.handle(), executable, &mut count, languages.as_mut_ptr()).result()?;
            let index = languages.iter().position(|language| language.name_as_c_str() == Ok(c"Assembly"));
            let text = &texts[index.ok_or("this RADV was built with no disassembler")?];
            Ok(CStr::from_bytes_until_nul(text)?.to_str()?.to_owned())
        }
    }
}

/// The declaration of the kernels' buffer with this binding number.
fn buffer_binding(binding: u32) -> vk::DescriptorSetLayoutBinding<'static> {
    let kind = if binding < UNIFORM_BINDINGS {
        vk::DescriptorType::UNIFORM_BUFFER
    } else {
        vk::DescriptorType::STORAGE_BUFFER
    };
    vk::DescriptorSetLayoutBinding::default()
        .binding(binding)
        .descriptor_type(kind)
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::COMPUTE)
}
