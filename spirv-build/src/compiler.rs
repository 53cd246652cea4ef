//! The calls to shaderc.

use std::{panic::resume_unwind, thread};

use shaderc::{
    CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv,
};

use crate::{
    Error,
    sources::{Module, SOURCES},
};

/// With these options, a shader can include nothing.
fn make_options() -> Result<CompileOptions<'static>, Error> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_include_callback(|_, _, _, _| {
        Err("a fill shader is one file, and cannot include another".into())
    });
    Ok(options)
}

/// With these, it can include the crate's GLSL.
fn make_library_options(macros: &[(String, &str)]) -> Result<CompileOptions<'static>, Error> {
    let mut options = make_options()?;
    options.set_include_callback(|path, _, _, _| {
        let content = SOURCES.get(path).ok_or_else(|| format!("glsl/ has no file {path}"))?.clone();
        Ok(ResolvedInclude { resolved_name: path.to_owned(), content })
    });
    macros.iter().for_each(|(name, value)| options.add_macro_definition(name, Some(value)));
    Ok(options)
}

fn compile(name: &str, source: &str, options: &CompileOptions) -> Result<Vec<u32>, Error> {
    let kind = match name.rsplit('.').next() {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    Ok(Compiler::new()?.compile_into_spirv(source, kind, name, "main", Some(options))?.as_binary().to_vec())
}

/// Compiles and optimises one of the crate's modules, followed by a user's fill function if there is one.
fn compile_module(module: &Module, fill_source: Option<&str>) -> Result<Vec<u32>, Error> {
    let mut options = make_library_options(&module.macros)?;
    options.set_optimization_level(OptimizationLevel::Performance);
    if fill_source.is_some() {
        options.add_macro_definition("FILL_SHADER", None);
    }
    let source = format!("{}{}", SOURCES[&module.source_path], fill_source.unwrap_or_default());
    let mut words = compile(&module.source_path, &source, &options)?;
    // Indexing an array of images with a variable needs this capability, which glslang does not declare.
    if module.macros.iter().any(|(name, _)| name == "BINDLESS") {
        const HEADER_WORDS: usize = 5;
        const DECLARE_SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING: [u32; 2] = [2 << 16 | 17, 29];
        words.splice(HEADER_WORDS..HEADER_WORDS, DECLARE_SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING);
    }
    Ok(words)
}

/// Compiles each module on a thread of its own, since optimising one can take seconds.
pub fn compile_modules(modules: &[Module], fill_source: Option<&str>) -> Result<Vec<Vec<u32>>, Error> {
    thread::scope(|scope| {
        let spawn = |module| scope.spawn(move || compile_module(module, fill_source));
        let threads: Vec<_> = modules.iter().map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}

/// Compiles a whole shader, which may include the crate's GLSL. The extension of `name` gives its stage.
pub fn compile_stage(name: &str, source: &str) -> Result<Vec<u32>, Error> {
    compile(name, source, &make_library_options(&[])?)
}

/// Compiles a fragment shader with none of the crate's code, for its errors.
pub fn check_fragment(name: &str, source: &str) -> Result<(), Error> {
    Compiler::new()?.compile_into_spirv(
        source,
        ShaderKind::Fragment,
        name,
        "main",
        Some(&make_options()?),
    )?;
    Ok(())
}

pub fn preprocess(name: &str, source: &str) -> Result<String, Error> {
    Ok(Compiler::new()?.preprocess(source, name, "main", Some(&make_options()?))?.as_text())
}

pub fn preprocess_module(Module { source_path, macros, .. }: &Module) -> Result<String, Error> {
    let options = make_library_options(macros)?;
    Ok(Compiler::new()?.preprocess(&SOURCES[source_path], source_path, "main", Some(&options))?.as_text())
}
