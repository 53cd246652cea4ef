//! Compiles fill shaders for ash-shapes, from a build script.
//!
//! A fill shader is one GLSL function. It returns sRGB with straight alpha, which multiplies the fill.
//!
//! ```glsl
//! vec4 fill(vec2 uv, float time, vec4 params) {
//!     return vec4(uv, 0.5 + 0.5 * sin(time * params.x), 1.0);
//! }
//! ```
//!
//! ```no_run
//! // build.rs. The program then loads concat!(env!("OUT_DIR"), "/waves.fill").
//! fn main() -> Result<(), spirv_build::Error> {
//!     spirv_build::build_fill("shaders/waves.glsl")
//! }
//! ```

mod compiler;
mod isolate;
#[allow(dead_code, unused_imports, reason = "the records are written only by ash-shapes")]
#[path = "../../src/shader_interface/mod.rs"]
mod shader_interface;
mod sources;
#[cfg(test)]
mod tests;

use std::{
    env, fmt, fs, io,
    path::{Path, PathBuf},
};

use self::shader_interface::fill_file;
#[doc(hidden)]
pub use self::{
    compiler::{compile_modules, compile_stage},
    sources::{INTERFACE_PATH, Module, SOURCES, generate_index, list_modules},
};

/// Why a shader could not be built.
#[non_exhaustive]
#[derive(thiserror::Error)]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why.
        source: io::Error,
    },
    /// The GLSL is wrong. The message names the file and the line.
    #[error(transparent)]
    Compile(#[from] shaderc::Error),
    /// The source has no function to call.
    #[error("{0}: it must define `vec4 fill(vec2 uv, float time, vec4 params)`")]
    NoFillFunction(String),
    /// [`build_fill`] was called from something other than a build script.
    #[error("OUT_DIR is not set; outside a build script, call `compile_fill`")]
    NoOutDir,
}

// A build script prints the error that it returns with `Debug`, and compiler messages must stay readable.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

fn with_path(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::File { path: path.to_owned(), source }
}

/// Compiles `NAME.glsl` to `NAME.fill` in `OUT_DIR`, and has Cargo do so again when it changes.
pub fn build_fill(path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    println!("cargo::rerun-if-changed={}", path.display());
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NoOutDir)?);
    let output = output_directory.join(path.with_extension("fill").file_name().unwrap_or_default());
    fs::write(&output, compile_fill_file(path)?).map_err(with_path(&output))
}

/// Compiles a file to the bytes that `Renderer::fill_shader` takes.
pub fn compile_fill_file(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let bytes = fs::read(path).map_err(with_path(path))?;
    // GLSL is ASCII outside its comments, so what an unknown encoding loses does not matter.
    let (source, ..) = encoding_rs::UTF_8.decode(&bytes);
    compile_fill(&path.display().to_string(), &source)
}

/// Compiles source text to the bytes that `Renderer::fill_shader` takes. Errors call it `name`.
pub fn compile_fill(name: &str, source: &str) -> Result<Vec<u8>, Error> {
    let modules: Vec<_> = list_modules().into_iter().filter(|module| module.has_fill_shader).collect();
    let fill_source = isolate::isolate(name, source, &modules)?;
    let spirv = compile_modules(&modules, Some(&fill_source))?;
    let named_modules: Vec<_> = modules.into_iter().map(|module| module.name).zip(spirv).collect();
    Ok(fill_file::encode(&sources::hash_sources(), &named_modules))
}
