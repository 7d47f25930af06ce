//! The description from which a compute pipeline is compiled, and under which it is cached.

use crate::compute::{Shader, Variant};

/// All that tells one compute pipeline from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub shader: Shader,
    /// The name of the shader's entry point.
    pub entry: &'static str,
    pub variant: Variant,
}

impl PipelineKey {
    /// An entry point as it is written, with no constants set and no generated code.
    pub fn new(shader: Shader, entry: &'static str) -> Self {
        Self { shader, entry, variant: Variant::default() }
    }
}
