//! Depth fade, for each way of supplying depth.

use camera::rh::proj::vulkan::{orthographic, perspective, perspective_infinite_reverse};
use vk::{
    AccessFlags as Access, ImageLayout as Layout, ImageUsageFlags as Usage, PipelineStageFlags as Stage,
};

use crate::{rig::*, support::*};

const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const FOUR: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

fn views() -> [View; 4] {
    let projections = [
        perspective(1.0, 1.0, 0.5, 50.0),
        perspective_infinite_reverse(1.0, 1.0, 0.1),
        orthographic(-3.0, 3.0, -3.0, 3.0, 0.0, 20.0),
        orthographic(-3.0, 3.0, -3.0, 3.0, 20.0, 0.0),
    ];
    projections.map(|projection| {
        View::new(Mat4::from_translation(vec3(0.0, 0.0, -6.0)), projection, screen().viewport)
    })
}

/// A black wall, and white shapes in front of it and behind it. The fourth quarter has none.
fn scene(renderer: &Renderer) -> (MeshBatch, Batch) {
    let (mut wall, mut batch) = (renderer.mesh_batch(), renderer.batch());
    wall.set_color(Color::BLACK);
    wall.cuboid(vec3(99.0, 99.0, 0.0));
    for (x, y, z, depth_test) in
        [(-1.5, 1.5, 0.5, true), (1.5, 1.5, 0.5, false), (-1.5, -1.5, -0.5, false), (1.5, -1.5, -0.5, true)]
    {
        batch.set_style(Style::borderless().with_depth_fade(1.0).with_depth_test(depth_test));
        batch.disc(vec3(x, y, z), 1.2, WHITE);
    }
    (wall, batch)
}

#[track_caller]
fn assert_faded(picture: &[Color]) {
    for (x, y, expected) in [(8, 8, 128), (24, 8, 128), (8, 24, 0), (24, 24, 0)] {
        assert_color(picture[y * SIDE as usize + x].into(), [expected], 1);
    }
}

#[test]
fn in_the_crates_own_pass() {
    for samples in [ONE, FOUR] {
        let mut gpu = own_gpu(SIDE, SIDE, |options| options.samples = samples);
        let (wall, batch) = scene(gpu.renderer());
        for view in views() {
            let image = gpu
                .render_with(|frame| frame.draw_meshes(&view, &wall).and(frame.draw(&view, &batch)))
                .unwrap();
            assert_faded(&bytemuck::pod_collect_to_vec(image.bytes()));
            let minimap = DrawOptions::default().with_depth_test(false);
            let image = gpu
                .render_with(|frame| {
                    frame.draw_meshes(&view, &wall).and(frame.draw_with(&view, &batch, &minimap))
                })
                .unwrap();
            assert_eq!([coverage(&image, 8, 8), coverage(&image, 24, 24)], [1.0; 2]);
            assert_eq!(
                coverage(&gpu.render(&view, Color::BLACK, &batch).unwrap(), 8, 8),
                1.0,
                "nothing is there to fade into"
            );
        }
    }
}

#[test]
fn under_msaa_a_shape_enters_a_surface_with_no_line_and_meets_a_silhouette_with_no_gap() {
    let mut gpu = own_gpu(SIDE, SIDE, |options| options.samples = FOUR);
    let (mut meshes, mut batch, view) = (gpu.renderer().mesh_batch(), batch(&gpu), views()[2]);
    batch.set_style(Style::borderless().with_depth_fade(2.0).with_depth_test(true));
    batch.disc(Vec3::ZERO, 9.0, WHITE);
    meshes.set_color(Color::BLACK);
    meshes.set_transform(Affine3A::from_axis_angle(vec3(0.6, 0.8, 0.0), 0.5));
    meshes.cuboid(vec3(99.0, 99.0, 0.0));
    let image =
        gpu.render_with(|frame| frame.draw_meshes(&view, &meshes).and(frame.draw(&view, &batch))).unwrap();
    assert_coverage(&image, 0.04, |p| ((p - 16.0).dot(vec2(0.8, 0.6)) < 2.0).then_some(0.0));

    meshes.clear();
    meshes.set_color(WHITE);
    meshes.set_transform(Affine3A::from_rotation_translation(Quat::from_rotation_z(0.3), Vec3::Z));
    meshes.cuboid(vec3(3.0, 3.0, 0.0));
    assert_coverage(
        &gpu.render_with(|frame| frame.draw_meshes(&view, &meshes).and(frame.draw(&view, &batch))).unwrap(),
        0.0,
        |_| Some(1.0),
    );
}

#[test]
fn views_side_by_side_may_run_their_depth_either_way() {
    let mut gpu = gpu(2 * SIDE, SIDE);
    let ((wall, batch), [left, mut right, ..]) = (scene(gpu.renderer()), views());
    right.viewport.x = SIDE as f32;
    let image = gpu
        .render_with(|frame| {
            [left, right]
                .iter()
                .try_for_each(|view| frame.draw_meshes(view, &wall).and(frame.draw(view, &batch)))
        })
        .unwrap();
    for half in 0..2 {
        assert_faded(
            &(0..SIDE * SIDE)
                .map(|index| image.pixel(half * SIDE + index % SIDE, index / SIDE).into())
                .collect::<Vec<_>>(),
        );
    }
}

fn far(view: &View) -> vk::ClearValue {
    vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: view.far_depth(), stencil: 0 } }
}

#[test]
fn in_a_hosts_own_pass() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    let (wall, batch) = scene(&rig.renderer);
    let (drawn, read) = (Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL);
    let describe = |format, layout| {
        vk::AttachmentDescription::default()
            .format(format)
            .samples(ONE)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .final_layout(layout)
    };
    let attachments = [describe(UNORM, drawn).initial_layout(drawn), describe(DEPTH, read)];
    let [color, written, input] = [(0, drawn), (1, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL), (1, read)]
        .map(|(attachment, layout)| [vk::AttachmentReference { attachment, layout }]);
    let subpass = vk::SubpassDescription::default().color_attachments(&color);
    let subpasses = [
        subpass.depth_stencil_attachment(&written[0]),
        subpass.depth_stencil_attachment(&input[0]).input_attachments(&input),
    ];
    let dependency = vk::SubpassDependency::default()
        .dst_subpass(1)
        .src_stage_mask(Stage::ALL_GRAPHICS)
        .dst_stage_mask(Stage::ALL_GRAPHICS);
    let dependencies = [dependency
        .src_access_mask(Access::MEMORY_WRITE)
        .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
    unsafe {
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        let pass =
            gpu.keep(gpu.device.create_render_pass(&info, None).unwrap(), ash::Device::destroy_render_pass);
        let target = |subpass| {
            rig.renderer.target(
                &TargetDesc::subpass(pass, subpass, UNORM)
                    .with_depth_format(DEPTH)
                    .with_depth_input_attachment(subpass == 1),
            )
        };
        let (opaque, mut shapes) = (target(0).unwrap(), target(1).unwrap());
        for view in views() {
            // A new depth image each frame, as after a resize.
            let (shot, depth) =
                (rig.begin(), gpu.image(EXTENT, DEPTH, ONE, Usage::INPUT_ATTACHMENT).unwrap());
            let (cmd, clears, options) = (shot.cmd, [Default::default(), far(&view)], DrawOptions::default());
            let (mut preparation, _) = rig.prepare(&shot);
            let wall_draw =
                preparation.prepare_meshes(&opaque, &view, &wall, MeshPass::Opaque, &options).unwrap();
            shapes.set_scene_depth(None).unwrap();
            assert!(matches!(
                preparation.prepare_shapes(&shapes, &view, &batch),
                Err(Error::UnsupportedTarget(_))
            ));
            shapes.set_scene_depth(Some(&shapes.scene_depth(depth.view, read).unwrap())).unwrap();
            assert!(matches!(
                preparation.prepare_meshes(&shapes, &view, &wall, MeshPass::Opaque, &options),
                Err(Error::UnsupportedTarget(_))
            ));
            let shape_draw = preparation.prepare_shapes(&shapes, &view, &batch).unwrap();
            preparation.finish().unwrap();
            let begin = vk::RenderPassBeginInfo::default()
                .render_pass(pass)
                .framebuffer(gpu.framebuffer(pass, &[shot.image, depth]).unwrap());
            gpu.device.cmd_begin_render_pass(
                cmd,
                &begin.render_area(EXTENT.into()).clear_values(&clears),
                vk::SubpassContents::INLINE,
            );
            wall_draw.record(cmd).unwrap();
            gpu.device.cmd_next_subpass(cmd, vk::SubpassContents::INLINE);
            shape_draw.record(cmd).unwrap();
            gpu.device.cmd_end_render_pass(cmd);
            assert_faded(&rig.finish(shot));
        }
    }
}

#[test]
fn from_a_sampled_image_with_dynamic_rendering() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    let (wall, batch) = scene(&rig.renderer);
    let (drawn, written, read) = (
        Layout::COLOR_ATTACHMENT_OPTIMAL,
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
    );
    for (samples, view) in [ONE, FOUR].into_iter().flat_map(|samples| views().map(|view| (samples, view))) {
        let shot = rig.begin();
        let cmd = shot.cmd;
        unsafe {
            let image = |format, samples, layout| {
                let image = gpu.image(EXTENT, format, samples, Usage::SAMPLED).unwrap();
                gpu.transition(cmd, image, Layout::UNDEFINED, layout);
                image
            };
            let resolved = image(DEPTH, ONE, written);
            let (color, depth) = if samples == ONE {
                (shot.image, resolved)
            } else {
                (image(UNORM, samples, drawn), image(DEPTH, samples, written))
            };
            let resolving =
                |from: vk::RenderingAttachmentInfo<'static>, to: crate::gpu::Image, mode| match samples {
                    ONE => from,
                    _ => from
                        .resolve_mode(mode)
                        .resolve_image_view(to.view)
                        .resolve_image_layout(from.image_layout),
                };
            let mut target = rig
                .renderer
                .target(&TargetDesc::dynamic(UNORM).with_depth_format(DEPTH).with_samples(samples))
                .unwrap();

            let (mut preparation, _) = rig.prepare(&shot);
            let wall_draw = preparation
                .prepare_meshes(&target, &view, &wall, MeshPass::Opaque, &DrawOptions::default())
                .unwrap();
            target.set_scene_depth(Some(&target.scene_depth(resolved.view, read).unwrap())).unwrap();
            let shape_draw = preparation.prepare_shapes(&target, &view, &batch).unwrap();
            preparation.finish().unwrap();

            let depth_out = resolving(
                attachment(depth, written, true).clear_value(far(&view)),
                resolved,
                vk::ResolveModeFlags::SAMPLE_ZERO,
            );
            gpu.device.cmd_begin_rendering(
                cmd,
                &rendering(&[attachment(color, drawn, true)]).depth_attachment(&depth_out),
            );
            wall_draw.record(cmd).unwrap();
            gpu.device.cmd_end_rendering(cmd);
            gpu.transition(cmd, resolved, written, read);

            let depth_in = attachment(depth, if samples == ONE { read } else { written }, false)
                .store_op(vk::AttachmentStoreOp::NONE);
            gpu.transition(cmd, color, drawn, drawn);
            gpu.transition(cmd, depth, depth_in.image_layout, depth_in.image_layout);
            let color_out =
                resolving(attachment(color, drawn, false), shot.image, vk::ResolveModeFlags::AVERAGE);
            gpu.device.cmd_begin_rendering(cmd, &rendering(&[color_out]).depth_attachment(&depth_in));
            shape_draw.record(cmd).unwrap();
            gpu.device.cmd_end_rendering(cmd);
        }
        assert_faded(&rig.finish(shot));
    }
}
