//! Fill shaders, from source text to pixels.

use ash_shapes::{ash::vk, glam::Vec2, *};
use spirv_build::{Error, compile_fill, compile_fill_file};

fn color_of(bytes: &[u8]) -> [u8; 4] {
    let mut gpu = Headless::new(4, 4, vk::Format::R8G8B8A8_UNORM).unwrap();
    let (shader, mut batch) = (gpu.renderer().fill_shader(bytes).unwrap(), gpu.renderer().batch());
    batch.style_mut().shader = Some(shader.fill());
    batch.disc(Vec2::ZERO, 99.0, Color::WHITE);
    gpu.render(&View::screen(4, 4), Color::BLACK, &batch).unwrap().pixel(1, 1)
}

#[test]
fn a_users_names_may_be_the_crates_own() {
    let source = "#version 450\nconst float PI = 3.0;\nfloat paint(float view) { return view / PI; }\n\
                  vec4 fill(vec2 point, float time, vec4 params) { vec2 edge = vec2(0.6); return vec4(paint(edge.x), 0, 1, 1); }";
    assert_eq!(color_of(&compile_fill("names.glsl", source).unwrap()), [51, 0, 255, 255]);
}

#[test]
fn an_error_names_the_users_file_and_line() {
    let source = "// A comment.\nvec4 fill(vec2 uv, float time, vec4 params) {\n    return missing;\n}";
    let message = compile_fill("shaders/my waves.glsl", source).unwrap_err().to_string();
    assert!(message.contains("shaders/my waves.glsl:3") && message.contains("missing"), "{message}");
    let message = compile_fill("odd\" \\name.glsl", source).unwrap_err().to_string();
    assert!(message.contains("name.glsl:3: error: 'missing'"), "{message}");
    assert!(matches!(compile_fill("empty.glsl", ""), Err(Error::NoFillFunction(_))));
    assert!(matches!(compile_fill_file("no/such.glsl"), Err(Error::File { .. })));
}

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let source = "// Grün\nvec4 fill(vec2 uv, float time, vec4 params) {\n    return vec4(0, 1, 0, 1);\n}";
    let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("saved.glsl");
    let expected = compile_fill("clean.glsl", source).unwrap();
    let latin_1 = source.chars().map(|letter| letter as u8).collect();
    for bytes in [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes(), latin_1]
    {
        std::fs::write::<_, Vec<u8>>(&path, bytes).unwrap();
        assert!(compile_fill_file(&path).unwrap() == expected);
    }
}
