//! Targets, devices, and the host's own images.

use std::sync::Arc;

use vk::ImageLayout as Layout;

use crate::{rig::*, support::*};

#[test]
fn what_cannot_work_is_a_typed_error() {
    let gpu = new_gpu();
    let rig = Rig::new(&gpu, |host| host.features.independent_blend = false);
    let refusal = |format, change: fn(TargetDesc) -> TargetDesc| {
        rig.renderer.target(&change(unsafe { TargetDesc::dynamic(format) })).unwrap_err()
    };
    for format in [
        vk::Format::UNDEFINED,
        vk::Format::R32_UINT,
        vk::Format::BC1_RGB_UNORM_BLOCK,
        vk::Format::from_raw(-7),
    ] {
        assert!(matches!(refusal(format, |desc| desc), Error::UnsupportedFormat { .. }), "{format:?}");
        assert!(matches!(Headless::new(1, 1, format), Err(Error::UnsupportedFormat { .. })));
    }
    assert!(matches!(refusal(UNORM, |desc| desc.with_depth_format(UNORM)), Error::UnsupportedFormat { .. }));
    assert!(matches!(
        refusal(UNORM, |desc| desc.with_samples(vk::SampleCountFlags::TYPE_64)),
        Error::UnsupportedSamples { .. }
    ));
    assert!(matches!(refusal(UNORM, |desc| desc.with_view_mask(3)), Error::UnsupportedTarget(_)));
    assert!(matches!(
        refusal(UNORM, |desc| desc.with_other_color_formats(&[UNORM])),
        Error::UnsupportedTarget(_)
    ));
    assert!(matches!(Headless::new(1 << 20, 1, UNORM), Err(Error::LimitExceeded { .. })));
    let missing =
        Headless::with_options(1, 1, UNORM, &GpuOptions::default().with_device("no such card".into()));
    assert!(matches!(missing, Err(Error::NoDevice { found, .. }) if !found.is_empty()));
}

#[test]
fn safe_code_cannot_take_a_pass_or_a_canvas_to_another_device() {
    let (one, mut other) = (own_gpu(1, 1, |_| {}), own_gpu(1, 1, |_| {}));
    let desc = one.scene_pass().opaque_target();
    assert!(matches!(other.renderer().target(&desc), Err(Error::Foreign(_))));
    assert!(matches!(
        one.renderer().target(&desc.with_depth_input_attachment(true)),
        Err(Error::UnsupportedTarget(_))
    ));
    let mut canvas = one.renderer().canvas(1, 1).unwrap();
    canvas.shapes(|batch| *batch = other.renderer().batch());
    assert!(matches!(other.render_with(|frame| frame.render_canvas(&mut canvas)), Err(Error::Foreign(_))));
}

#[test]
fn every_pipeline_builds_with_no_optional_feature() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| (host.features, host.settings, host.allocator) = Default::default());
    rig.target
        .precompile(&rig.renderer.fill_shader(include_bytes!("../pictures/probe.fill")).unwrap())
        .unwrap();
    assert_eq!(rig.render(&rig.flood(Color::RED, None))[0], Color::RED);
}

#[test]
fn only_the_first_of_several_attachments_is_written_and_the_host_may_choose_linear_light() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    let (batch, shot, layout) = (rig.flood(Color::GRAY, None), rig.begin(), Layout::COLOR_ATTACHMENT_OPTIMAL);
    unsafe {
        let target = rig
            .renderer
            .target(
                &TargetDesc::dynamic(UNORM)
                    .with_other_color_formats(&[UNORM])
                    .with_color_space(ColorSpace::Linear),
            )
            .unwrap();
        let second = gpu.image(EXTENT, UNORM, ONE, vk::ImageUsageFlags::TRANSFER_SRC).unwrap();
        gpu.transition(shot.cmd, second, Layout::UNDEFINED, layout);
        let (mut preparation, _) = rig.prepare(&shot);
        let draw = preparation.prepare_shapes(&target, &screen(), &batch).unwrap();
        preparation.finish().unwrap();
        gpu.device.cmd_begin_rendering(
            shot.cmd,
            &rendering(&[shot.image, second].map(|image| attachment(image, layout, true))),
        );
        draw.record(shot.cmd).unwrap();
        gpu.device.cmd_end_rendering(shot.cmd);
        assert_eq!(rig.finish(shot)[0], Color::rgb(55, 55, 55));
        assert_eq!(gpu.read(second).unwrap()[..4], [0; 4]);
    }
}

#[test]
fn a_hosts_image_is_a_texture_until_its_frames_complete() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    let (first, alive) = (rig.record(&rig.flood(Color::ORANGE, None)), Arc::new(()));
    let texture = unsafe {
        gpu.transition(
            first.cmd,
            first.image,
            Layout::COLOR_ATTACHMENT_OPTIMAL,
            Layout::SHADER_READ_ONLY_OPTIMAL,
        );
        gpu.submit(first.cmd).unwrap();
        rig.renderer
            .import_texture(HostTexture::new(first.image.view, UNORM, EXTENT).with_keep_alive(alive.clone()))
            .unwrap()
    };
    assert!(matches!(texture.update([0, 0], [1, 1], &[0; 4]), Err(Error::InvalidTextureUse(_))));
    let second = rig.record(&rig.flood(WHITE, Some(&texture)));
    drop(texture);
    assert_eq!(Arc::strong_count(&alive), 2);
    assert_eq!((rig.finish(second)[0], Arc::strong_count(&alive)), (Color::ORANGE, 1));
}

#[test]
fn an_embedded_canvas_is_rendered_in_prepare() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| host.settings.ring_memory = RingMemory::Staged);
    let (mut canvas, mut batch) = (rig.renderer.canvas(2, 2).unwrap(), rig.renderer.batch());
    canvas.show(&mut batch, &screen());
    let shots = [Color::RED, Color::GREEN].map(|color| {
        canvas.fill_rect(Rect::new(1.0, 0.0, 1.0, 1.0), color);
        let shot = rig.begin();
        let (mut preparation, target) = rig.prepare(&shot);
        preparation.render_canvas(&mut canvas).unwrap();
        let draw = preparation.prepare_shapes(target, &screen(), &batch).unwrap();
        preparation.finish().unwrap();
        rig.record_pass(&shot, &[draw]);
        shot
    });
    assert_eq!(
        shots.map(|shot| rig.finish(shot)).map(|row| [row[15], row[16]]),
        [[Color::BLACK, Color::RED], [Color::BLACK, Color::GREEN]]
    );
}
