//! A small engine in plain ash, with ash-shapes as its guest. The lines that concern the guest are marked.
//!
//! It has an MSAA HDR scene with reversed Z, a second camera, tone mapping, and three frames in flight on a
//! timeline semaphore. It renders off screen, and prints the device's timings.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks, reason = "plain Vulkan")]

#[path = "../common/mod.rs"]
mod common;
mod content;
mod gpu;
mod pipelines;

use std::{collections::VecDeque, path::PathBuf};

use anyhow::Result;
use ash_shapes::{
    ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage},
    glam::{Vec3, vec3},
    *,
};
use clap::Parser;

use self::{
    gpu::{Gpu, Image},
    pipelines::Pipelines,
};

const HDR: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const OUTPUT: vk::Format = vk::Format::R8G8B8A8_SRGB;
const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
const ONE: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_1;
const FRAMES_IN_FLIGHT: usize = 3;

/// Renders frames in a small engine of its own, and prints the device's timings.
#[derive(Parser)]
struct Flags {
    /// How many frames to render
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Save the last of them
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

/// A camera's images.
struct Eye {
    name: &'static str,
    color: Image,
    framebuffer: vk::Framebuffer,
    depth: SceneDepth,
}

impl Eye {
    unsafe fn new(
        gpu: &Gpu,
        pass: &ScenePass,
        target: &Target,
        name: &'static str,
        extent: vk::Extent2D,
    ) -> Result<Self> {
        let [many_colors, many_depths] =
            [HDR, DEPTH].map(|format| gpu.image(extent, format, SAMPLES, Usage::TRANSIENT_ATTACHMENT));
        let (color, depth) = (
            gpu.image(extent, HDR, ONE, Usage::SAMPLED)?,
            gpu.image(extent, DEPTH, ONE, Usage::INPUT_ATTACHMENT)?,
        );
        let framebuffer = gpu.framebuffer(pass.handle(), &[many_colors?, many_depths?, color, depth])?;
        let depth = target.scene_depth(depth.view, ScenePass::DEPTH_LAYOUT)?; // ash-shapes
        Ok(Self { name, color, framebuffer, depth })
    }

    fn view(&self, from: Vec3) -> View {
        use glam::camera::rh::{proj::vulkan::perspective_infinite_reverse, view::look_at_mat4};
        let (width, height) = (self.color.extent.width as f32, self.color.extent.height as f32);
        let viewport = vk::Viewport::default().width(width).height(height).max_depth(1.0);
        let (pose, projection) =
            (look_at_mat4(from, Vec3::ZERO, Vec3::Y), perspective_infinite_reverse(0.7, width / height, 0.1));
        View::new(pose, projection, viewport) // ash-shapes
    }
}

fn main() -> Result<()> {
    let flags = Flags::parse();
    unsafe { run(&Gpu::new()?, &flags) }
}

unsafe fn run(gpu: &Gpu, flags: &Flags) -> Result<()> {
    let (device, extent) = (&gpu.device, vk::Extent2D { width: 1280, height: 720 });
    let mut renderer = Renderer::new(gpu.host().with_settings(Settings::default().with_profiling(true)))?; // ash-shapes
    let pass = renderer.scene_pass(&ScenePassDesc::new(HDR, DEPTH).with_samples(SAMPLES))?; // ash-shapes
    let mut scene_target = renderer.target(&pass.shape_target())?; // ash-shapes
    let hud_target = renderer.target(&TargetDesc::dynamic(OUTPUT))?; // ash-shapes
    let (mut markers, mut hud) = (renderer.batch(), renderer.batch()); // ash-shapes

    let main_eye = Eye::new(gpu, &pass, &scene_target, "main camera", extent)?;
    let second_eye =
        Eye::new(gpu, &pass, &scene_target, "second camera", vk::Extent2D { width: 256, height: 256 })?;
    let inset =
        renderer.import_texture(HostTexture::new(second_eye.color.view, HDR, second_eye.color.extent))?; // ash-shapes
    let output = gpu.image(extent, OUTPUT, ONE, Usage::TRANSFER_SRC)?;
    let pipelines = Pipelines::new(gpu, pass.handle(), main_eye.color)?;
    let buffers = (0..FRAMES_IN_FLIGHT).map(|_| gpu.command_buffer()).collect::<Result<Vec<_>>>()?;
    let mut in_flight = VecDeque::new();

    for (number, &cmd) in (0..flags.frames).zip(buffers.iter().cycle()) {
        let is_full = in_flight.len() == FRAMES_IN_FLIGHT;
        if let Some((value, frame)) = in_flight.pop_front_if(|_| is_full) {
            gpu.wait(value)?;
            renderer.frame_completed(frame); // ash-shapes
        }
        let time = number as f32 / 60.0;
        content::markers(&mut markers, time);
        content::hud(&mut hud, &inset, renderer.report());

        device.begin_command_buffer(cmd, &Default::default())?;
        let frame = renderer.begin_frame(); // ash-shapes
        let screen = View::screen(extent.width, extent.height);
        let mut preparation = renderer.prepare(&frame, cmd)?; // ash-shapes
        let mut passes = Vec::new();
        for (eye, position) in [(&second_eye, vec3(0.0, 15.0, 1.0)), (&main_eye, vec3(7.0, 5.0, 9.0))] {
            let view = eye.view(position);
            scene_target.set_scene_depth(Some(&eye.depth))?; // ash-shapes
            passes.push((eye, view, preparation.prepare_shapes(&scene_target, &view, &markers)?)); // ash-shapes
        }
        let hud_options = DrawOptions::default().with_label("HUD"); // ash-shapes
        let hud_draw = preparation.prepare_shapes_with(&hud_target, &screen, &hud, &hud_options)?; // ash-shapes
        preparation.finish()?; // ash-shapes

        for (eye, view, marker_draw) in passes {
            // Zeros are also the far depth, since it is reversed.
            let clears = [
                vk::ClearValue { color: vk::ClearColorValue { float32: [0.002, 0.003, 0.008, 1.0] } },
                vk::ClearValue::default(),
            ];
            let begin =
                vk::RenderPassBeginInfo::default().render_pass(pass.handle()).framebuffer(eye.framebuffer);
            renderer.begin_scope(&frame, cmd, eye.name)?; // ash-shapes
            device.cmd_begin_render_pass(
                cmd,
                &begin.render_area(eye.color.extent.into()).clear_values(&clears),
                vk::SubpassContents::INLINE,
            );
            pipelines.draw_pillars(gpu, cmd, &view);
            device.cmd_next_subpass(cmd, vk::SubpassContents::INLINE);
            marker_draw.record(cmd)?; // ash-shapes
            device.cmd_end_render_pass(cmd);
            renderer.end_scope(&frame, cmd)?; // ash-shapes
        }

        let layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(output.view)
            .image_layout(layout)
            .load_op(vk::AttachmentLoadOp::DONT_CARE)];
        gpu.transition(cmd, output, Layout::UNDEFINED, layout);
        device.cmd_begin_rendering(
            cmd,
            &vk::RenderingInfo::default()
                .render_area(extent.into())
                .layer_count(1)
                .color_attachments(&attachments),
        );
        pipelines.tone_map(gpu, cmd, screen.viewport);
        hud_draw.record(cmd)?; // ash-shapes
        device.cmd_end_rendering(cmd);
        in_flight.push_back((gpu.submit(cmd)?, frame));
    }

    if let Some((value, frame)) = in_flight.pop_back() {
        gpu.wait(value)?;
        renderer.frame_completed(frame); // ash-shapes
    }
    println!("{}, frame {}", renderer.device_name(), renderer.report().frame);
    for Timing { name, depth, gpu_ms, .. } in &renderer.report().timings {
        println!("{gpu_ms:8.3} ms  {}{name}", "  ".repeat(*depth as usize));
    }
    flags
        .png
        .iter()
        .try_for_each(|path| common::save_png(path, [extent.width, extent.height], &gpu.read(output)?))
}
