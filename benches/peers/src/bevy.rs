//! bevy_vector_shapes in a headless app that is stepped a frame at a time.

mod paint;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use bevy::app::{PanicHandlerPlugin, PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    BufferDescriptor, BufferUsages, MapMode, PipelineCache, PollType, TexelCopyBufferInfo,
    TexelCopyBufferLayout, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue};
use bevy::render::settings::{Backends, InstanceFlags, WgpuSettings};
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy_vector_shapes::Shape2dPlugin;

use crate::contender::{Contender, Entry, Setup};
use crate::gpu::ROW_BYTES;
use crate::picture::Picture;
use crate::scene::{HEIGHT, Scene, WIDTH};

pub const ENTRY: Entry = Entry { name: "bevy_vector_shapes", uses_vulkan: true, set_up };

const MOST_WARM_UP_FRAMES: usize = 20;

struct Bevy {
    app: App,
    target: Handle<Image>,
}

/// When the render graph had finished its command buffers.
#[derive(Resource, Default)]
struct Recorded(Option<Instant>);

fn set_up(scene: &Arc<Scene>) -> Result<Setup> {
    match **scene {
        Scene::Paths(_) => return Ok(Setup::Unsupported("no filled paths")),
        Scene::Text(_) => return Ok(Setup::Unsupported("no text")),
        _ => {}
    }
    let mut app = headless_app();
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let mut target = Image::new_target_texture(WIDTH, HEIGHT, TextureFormat::Rgba8Unorm, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = images.add(target);
    let content = paint::Content::new(scene, &mut images);
    app.insert_resource(content).add_systems(Update, paint::paint);
    app.world_mut().spawn(camera(&target));

    let mut bevy = Bevy { app, target };
    bevy.warm_up()?;
    Ok(Setup::Ready(Box::new(bevy)))
}

fn headless_app() -> App {
    let settings = WgpuSettings {
        backends: Some(Backends::VULKAN),
        instance_flags: InstanceFlags::empty(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        // Rendering a frame behind, on another thread, would run into the next contender's turn.
        .disable::<PipelinedRenderingPlugin>()
        .disable::<PanicHandlerPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, Shape2dPlugin::default()));
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    let stamp = |mut recorded: ResMut<Recorded>| recorded.0 = Some(Instant::now());
    let stamp = stamp.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
    app.sub_app_mut(RenderApp).init_resource::<Recorded>().add_systems(RenderGraph, stamp);
    app
}

fn camera(target: &Handle<Image>) -> impl Bundle {
    let projection = OrthographicProjection {
        near: -paint::Z_RANGE,
        far: paint::Z_RANGE,
        ..OrthographicProjection::default_2d()
    };
    (
        Camera2d,
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::Image(target.clone().into()),
        Projection::Orthographic(projection),
        Transform::from_xyz(WIDTH as f32 / 2.0, HEIGHT as f32 / -2.0, 0.0),
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    )
}

impl Bevy {
    fn render_world(&self) -> &World {
        self.app.sub_app(RenderApp).world()
    }

    /// bevy silently skips a draw until its shaders have loaded.
    fn warm_up(&mut self) -> Result<()> {
        for _ in 0..MOST_WARM_UP_FRAMES {
            self.draw_frame()?;
            if self.render_world().resource::<PipelineCache>().waiting_pipelines().next().is_none() {
                return Ok(());
            }
        }
        bail!("pipelines still waiting after {MOST_WARM_UP_FRAMES} frames")
    }

    fn wait(&self) -> Result<()> {
        self.render_world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        Ok(())
    }
}

impl Contender for Bevy {
    fn draw_frame(&mut self) -> Result<Instant> {
        self.app.update();
        self.wait()?;
        let recorded = self.app.sub_app_mut(RenderApp).world_mut().resource_mut::<Recorded>().0.take();
        recorded.context("the render graph did not run")
    }

    // bevy's wgpu is a version behind the other peers', so `Gpu::read_picture` cannot serve.
    fn read_picture(&mut self) -> Result<Picture> {
        let world = self.render_world();
        let target = world.resource::<RenderAssets<GpuImage>>().get(&self.target).context("no target")?;
        let device = world.resource::<RenderDevice>();
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(ROW_BYTES * HEIGHT),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(ROW_BYTES), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        let destination = TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.texture.as_image_copy(), destination, target.texture.size());
        encoder.map_buffer_on_submit(&buffer, MapMode::Read, .., |_| {});
        world.resource::<RenderQueue>().submit([encoder.finish()]);
        self.wait()?;
        Picture::from_rgba(&buffer.get_mapped_range(..))
    }
}
