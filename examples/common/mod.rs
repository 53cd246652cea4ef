//! What the examples share: their flags, a window loop, and PNG output.
#![allow(dead_code, reason = "each example uses a part")]

mod window;

use std::{
    collections::HashSet,
    fs::File,
    io::BufWriter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ash_shapes::{
    GpuOptions, Headless, Painter, RenderTexture, Renderer, View, Window,
    ash::vk,
    glam::{Vec2, Vec3, vec2},
};
pub use winit::keyboard::KeyCode;

pub use self::window::run_in_window;

/// The flags of an example that can also draw with no display.
#[derive(clap::Parser)]
pub struct Flags {
    /// Save one frame to this file, and open no window
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: [u32; 2],
    /// A device's index, or a part of its name
    #[arg(long)]
    pub device: Option<String>,
    /// The moment that the saved frame shows
    #[arg(long, value_name = "SECONDS", default_value_t = 2.0)]
    pub time: f32,
    /// The display scale of the saved frame
    #[arg(long, default_value_t = 1.0)]
    pub scale: f32,
}

pub fn parse_size(text: &str) -> Result<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X']).context("write it as 1920x1080")?;
    let size = [width.parse()?, height.parse()?];
    ensure!(!size.contains(&0), "both sides must be at least 1");
    Ok(size)
}

/// What has happened since the last frame. Positions are physical pixels.
#[derive(Default)]
pub struct Input {
    pub size: [u32; 2],
    pub scale: f32,
    pub time: f32,
    pub step: f32,
    pub mouse: Option<Vec2>,
    pub drag: Vec2,
    pub wheel: f32,
    pub keys: HashSet<KeyCode>,
}

impl Input {
    pub fn screen_view(&self) -> View {
        View::screen(self.size[0], self.size[1]).with_scale(self.scale)
    }
}

#[derive(Clone, Copy)]
pub enum Gpu<'a> {
    Headless(&'a Headless),
    Window(&'a Window),
}

impl<'a> Gpu<'a> {
    pub fn renderer(self) -> &'a Renderer {
        match self {
            Self::Headless(gpu) => gpu.renderer(),
            Self::Window(gpu) => gpu.renderer(),
        }
    }

    pub fn render_texture(self, width: u32, height: u32) -> ash_shapes::Result<RenderTexture> {
        match self {
            Self::Headless(gpu) => gpu.render_texture(width, height),
            Self::Window(gpu) => gpu.render_texture(width, height),
        }
    }
}

pub trait Demo {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> ash_shapes::Result<()>;

    /// Closes the window.
    fn is_done(&self) -> bool {
        false
    }
}

/// Runs a demo in a window, or saves one frame of it, as the flags say.
pub fn run<D: Demo>(
    title: &str,
    flags: &Flags,
    mut options: GpuOptions,
    start: impl FnOnce(Gpu) -> Result<D>,
) -> Result<()> {
    options.device.clone_from(&flags.device);
    let Some(path) = &flags.png else {
        let events = winit::event_loop::EventLoop::new().context("there is no display; use --png FILE")?;
        return run_in_window(events, title, flags.size, &options, start);
    };
    let mut gpu = Headless::with_options(flags.size[0], flags.size[1], vk::Format::R8G8B8A8_UNORM, &options)?;
    let mut demo = start(Gpu::Headless(&gpu))?;
    let input = Input {
        size: flags.size,
        scale: flags.scale,
        time: flags.time,
        step: flags.time,
        ..Input::default()
    };
    save_png(path, flags.size, &gpu.render_with(|frame| demo.paint(frame, &input))?.to_straight_rgba8())
}

pub fn save_png(path: &Path, [width, height]: [u32; 2], rgba: &[u8]) -> Result<()> {
    let write = || {
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), width, height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(rgba)?;
        writer.finish()
    };
    write().with_context(|| format!("could not write {}", path.display()))
}

/// A camera that the mouse turns and the wheel moves in and out.
pub struct Orbit {
    pub target: Vec3,
    pub distance: f32,
    /// About Y, and above the ground.
    pub angles: Vec2,
}

impl Orbit {
    pub fn view(&mut self, input: &Input) -> View {
        self.angles += input.drag * vec2(-0.005, 0.005);
        self.angles.y = self.angles.y.clamp(0.03, 1.5);
        self.distance = (self.distance * 0.9_f32.powf(input.wheel)).clamp(1.0, 200.0);
        let [around, above] = [self.angles.x, self.angles.y].map(Vec2::from_angle);
        let eye = self.target + self.distance * Vec3::new(around.y * above.x, above.y, around.x * above.x);
        View::perspective(eye, self.target, 0.6, input.size[0], input.size[1]).with_scale(input.scale)
    }
}
