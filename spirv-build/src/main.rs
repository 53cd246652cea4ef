//! Compiles the checkout's `glsl/`, and the shaders of its examples and tests.

use std::{error::Error, fs, path::Path};

use spirv_build::{INTERFACE_PATH, SOURCES, compile_modules, generate_index, list_modules};

const FILLS: &[&str] = &["examples/gallery/plasma.glsl", "tests/pictures/probe.glsl"];
const STAGES: &[&str] = &[
    "examples/engine/pillars.vert",
    "examples/engine/pillars.frag",
    "examples/engine/tone_map.vert",
    "examples/engine/tone_map.frag",
    "examples/particles/swirl.comp",
];

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (output_directory, modules) = (root.join("spirv"), list_modules());
    let spirv = compile_modules(&modules, None)?;
    // This removes the modules of variants that no longer exist.
    if output_directory.exists() {
        fs::remove_dir_all(&output_directory)?;
    }
    fs::create_dir(&output_directory)?;
    for (module, words) in modules.iter().zip(&spirv) {
        fs::write(output_directory.join(format!("{}.spv", module.name)), bytemuck::cast_slice(words))?;
    }
    fs::write(output_directory.join("index.rs"), generate_index())?;
    write_if_changed(&root.join("glsl").join(INTERFACE_PATH), &SOURCES[INTERFACE_PATH])?;
    for fill in FILLS.iter().map(|fill| root.join(fill)) {
        fs::write(fill.with_extension("fill"), spirv_build::compile_fill_file(&fill)?)?;
    }
    for stage in STAGES {
        let words = spirv_build::compile_stage(stage, &fs::read_to_string(root.join(stage))?)?;
        fs::write(root.join(format!("{stage}.spv")), bytemuck::cast_slice(&words))?;
    }
    Ok(())
}

/// An unchanged modification time keeps Cargo from rebuilding this program, which embeds the file.
fn write_if_changed(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read_to_string(path).is_ok_and(|current| current == text) { Ok(()) } else { fs::write(path, text) }
}
