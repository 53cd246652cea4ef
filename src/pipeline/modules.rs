//! The embedded SPIR-V, and that of fill shaders.

use crate::{
    shader_interface::fill_file::{self, NamedModule},
    types::{Error, Result},
};

// Defines `SOURCE_HASH` and `MODULES`.
include!("../../spirv/index.rs");

pub(super) fn get_embedded_module(name: &str) -> Vec<u32> {
    let (_, bytes) =
        MODULES.iter().find(|module| module.0 == name).expect("spirv-build compiles every variant");
    bytemuck::pod_collect_to_vec(bytes)
}

pub(super) fn get_fill_module(modules: &[NamedModule], name: &str) -> Result<Vec<u32>> {
    let module = modules.iter().find(|module| module.0 == name);
    module.map(|(_, words)| words.clone()).ok_or(Error::InvalidFillShader("a module is missing"))
}

/// Parses a `.fill` file.
pub(crate) fn decode_fill_shader(bytes: &[u8]) -> Result<Vec<NamedModule>> {
    fill_file::decode(SOURCE_HASH, bytes).map_err(Error::InvalidFillShader)
}
