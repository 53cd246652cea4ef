//! What the tests share.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod random;

use std::sync::LazyLock;

pub use ash_shapes::{ash::vk, glam::*, *};
use parking_lot::{Mutex, MutexGuard};

pub const UNORM: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub const WHITE: Color = Color::WHITE;
pub const HALF: Color = Color::rgba(255, 255, 255, 128);

/// One device for most tests, so that its pipelines are built once.
pub fn gpu(width: u32, height: u32) -> MutexGuard<'static, Headless> {
    static SHARED: LazyLock<Mutex<Headless>> =
        LazyLock::new(|| Mutex::new(own_gpu(0, 0, |options| options.settings.profiling = true)));
    let mut gpu = SHARED.lock();
    gpu.resize(width, height).unwrap();
    gpu
}

/// For tests that load Vulkan themselves. The crate keeps its first instance of the system's loader for the process.
pub fn keep_drivers_loaded() {
    drop(gpu(0, 0));
}

pub fn own_gpu(width: u32, height: u32, choose: impl FnOnce(&mut GpuOptions)) -> Headless {
    let mut options = GpuOptions::default();
    choose(&mut options);
    Headless::with_options(width, height, UNORM, &options).unwrap()
}

/// A batch with no border.
pub fn batch(gpu: &Headless) -> Batch {
    let mut batch = gpu.renderer().batch();
    batch.set_style(Style::borderless());
    batch
}

/// The shared device, with an image that just holds the viewport.
fn lock_gpu_for_view(View { viewport, .. }: &View) -> MutexGuard<'static, Headless> {
    gpu((viewport.x + viewport.width) as u32, viewport.y.max(viewport.y + viewport.height) as u32)
}

/// The image from each pipeline that can draw all of the shapes, in ascending cost, with the pipeline's name.
pub fn draw_in_each_pipeline(view: &View, record: impl FnOnce(&mut Batch)) -> Vec<(&'static str, Image)> {
    let mut gpu = lock_gpu_for_view(view);
    let mut batch = batch(&gpu);
    record(&mut batch);
    let mut images = Vec::new();
    for (name, options) in DrawOptions::default().force_each_pipeline() {
        let image = gpu.render_with(|frame| frame.draw_with(view, &batch, &options)).unwrap();
        if gpu.renderer().report().pipelines == [name] {
            images.push((name, image));
        }
    }
    assert_eq!(
        images.last().map(|(name, _)| *name),
        Some("general_paths"),
        "the most general pipeline did not run"
    );
    images
}

/// Checks every pipeline that can draw the shapes against the cheapest, and returns their names.
#[track_caller]
pub fn assert_same_in_each_pipeline(
    view: &View,
    tolerance: u8,
    record: impl FnOnce(&mut Batch),
) -> Vec<&'static str> {
    let images = draw_in_each_pipeline(view, record);
    for (name, image) in &images {
        println!("comparing {} with {name}", images[0].0);
        assert_same(&images[0].1, image, tolerance);
    }
    images.into_iter().map(|(name, _)| name).collect()
}

/// On black.
pub fn draw_in(view: &View, record: impl FnOnce(&mut Batch)) -> Image {
    let mut gpu = lock_gpu_for_view(view);
    let mut batch = batch(&gpu);
    record(&mut batch);
    gpu.render(view, Color::BLACK, &batch).unwrap()
}

pub fn draw(width: u32, height: u32, record: impl FnOnce(&mut Batch)) -> Image {
    draw_in(&View::screen(width, height), record)
}

pub fn viewport(x: f32, y: f32, width: f32, height: f32) -> vk::Viewport {
    vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }
}

pub fn solid_texture(renderer: &Renderer, color: Color) -> Texture {
    renderer.texture(TextureDesc::new(1, 1), &<[u8; 4]>::from(color)).unwrap()
}

/// The red channel, from 0 to 1.
pub fn coverage(image: &Image, x: u32, y: u32) -> f32 {
    image.pixel_f32(x, y)[0]
}

pub fn pixels(image: &Image) -> impl Iterator<Item = (u32, u32)> + use<> {
    let width = image.width();
    (0..image.height()).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

pub fn center(x: u32, y: u32) -> Vec2 {
    uvec2(x, y).as_vec2() + 0.5
}

pub fn sum_coverage(image: &Image) -> f32 {
    pixels(image).map(|(x, y)| f64::from(coverage(image, x, y))).sum::<f64>() as f32
}

pub fn list_covered_pixels(image: &Image) -> Vec<(u32, u32)> {
    pixels(image).filter(|&(x, y)| image.pixel(x, y)[..3] != [0; 3]).collect()
}

pub fn to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
}

/// In the XY plane.
pub fn to_polyline(point: Vec2, points: &[impl Point]) -> f32 {
    let to_link = |ends: &[_]| to_segment(point, Point::to_vec3(ends[0]).xy(), Point::to_vec3(ends[1]).xy());
    points.windows(2).map(to_link).fold(f32::MAX, f32::min)
}

/// The coverage at a signed distance from an edge.
pub fn ramp(distance: f32) -> f32 {
    (0.5 - distance).clamp(0.0, 1.0)
}

/// Writes a picture for a failure message, and returns where.
pub fn save(image: &Image, suffix: &str) -> String {
    let test = std::thread::current().name().unwrap_or("test").replace(':', "_");
    let path = std::env::temp_dir().join(format!("{test}{suffix}.png"));
    let mut encoder = png::Encoder::new(std::fs::File::create(&path).unwrap(), image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&image.to_straight_rgba8()).unwrap();
    path.display().to_string()
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}, within {tolerance}");
}

/// Compares as many channels as are given.
#[track_caller]
pub fn assert_color<const N: usize>(actual: [u8; 4], expected: [u8; N], tolerance: u8) {
    assert!(
        actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance),
        "{actual:?} is not {expected:?}, within {tolerance}"
    );
}

/// Checks every pixel for which `expected`, given its centre, has an answer. There must be such a pixel.
#[track_caller]
pub fn assert_coverage(image: &Image, tolerance: f32, expected: impl Fn(Vec2) -> Option<f32>) {
    let mut checked_count = 0;
    for (x, y) in pixels(image) {
        let (actual, Some(expected)) = (coverage(image, x, y), expected(center(x, y))) else { continue };
        assert!(
            (actual - expected).abs() <= tolerance,
            "({x}, {y}) is {actual}, not {expected}: see {}",
            save(image, "")
        );
        checked_count += 1;
    }
    assert!(checked_count > 0, "`expected` returned `None` for every pixel");
}

/// Also fails if both are blank.
#[track_caller]
pub fn assert_same(a: &Image, b: &Image, tolerance: u8) {
    assert_eq!([a.width(), a.height()], [b.width(), b.height()]);
    assert!(!list_covered_pixels(a).is_empty(), "the picture is blank");
    for (x, y) in pixels(a) {
        let (one, other) = (a.pixel(x, y), b.pixel(x, y));
        let is_same = one.iter().zip(other).all(|(a, b)| a.abs_diff(b) <= tolerance);
        assert!(is_same, "({x}, {y}) is {one:?} in {} and {other:?} in {}", save(a, "-a"), save(b, "-b"));
    }
}

/// The seeds of a property test. `ASH_SHAPES_LONG=50` runs fifty times as many.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("ASH_SHAPES_LONG").map_or(1, |factor| factor.parse().unwrap())
}
