//! The description from which a compute pipeline is compiled, and under which it is cached.

use std::sync::Arc;

use crate::compute::Shader;

/// All that tells one compute pipeline from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub shader: Shader,
    /// The name of the shader's entry point.
    pub entry: &'static str,
    /// The names and values of the shader's `override` constants.
    pub constants: Vec<(&'static str, u32)>,
    /// Code that takes the place of all that follows the `#generated` directive in the shader.
    pub generated: Option<Arc<str>>,
}

impl PipelineKey {
    /// An entry point as it is written, with no constants set and no generated code.
    pub fn new(shader: Shader, entry: &'static str) -> Self {
        Self { shader, entry, constants: Vec::new(), generated: None }
    }
}
