//! Prepared draws: recording on other threads, and their lifetime.

use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{rig::*, support::*};

/// Records into a secondary command buffer from a pool of its own, as a render graph's worker does.
unsafe fn record_secondary(
    device: &ash::Device,
    pool: vk::CommandPool,
    draws: &[&PreparedDraw],
) -> vk::CommandBuffer {
    let allocation = vk::CommandBufferAllocateInfo::default()
        .command_pool(pool)
        .level(vk::CommandBufferLevel::SECONDARY)
        .command_buffer_count(1);
    let cmd = device.allocate_command_buffers(&allocation).unwrap()[0];
    let mut formats = vk::CommandBufferInheritanceRenderingInfo::default()
        .color_attachment_formats(&[UNORM])
        .rasterization_samples(ONE);
    let inheritance = vk::CommandBufferInheritanceInfo::default().push_next(&mut formats);
    let begin = vk::CommandBufferBeginInfo::default()
        .flags(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE)
        .inheritance_info(&inheritance);
    device.begin_command_buffer(cmd, &begin).unwrap();
    draws.iter().for_each(|draw| draw.record(cmd).unwrap());
    device.end_command_buffer(cmd).unwrap();
    cmd
}

#[test]
fn two_threads_record_two_passes_into_secondary_command_buffers() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| {
        host.settings = host.settings.with_profiling(true).with_ring_memory(RingMemory::Staged)
    });
    let (red, green, mut shared) =
        (rig.flood(Color::RED, None), rig.flood(Color::GREEN, None), rig.renderer.batch());
    shared.disc(Vec2::ZERO, 9.0, Color::BLUE);
    let shot = rig.begin();
    let (mut preparation, target) = rig.prepare(&shot);
    let [red, green, shared] =
        [&red, &green, &shared].map(|batch| preparation.prepare_shapes(target, &screen(), batch).unwrap());
    preparation.finish().unwrap();

    let (device, pool_info) =
        (&gpu.device, vk::CommandPoolCreateInfo::default().queue_family_index(gpu.host().queue_family));
    let pools = [(); 2].map(|()| {
        gpu.keep(
            unsafe { device.create_command_pool(&pool_info, None) }.unwrap(),
            ash::Device::destroy_command_pool,
        )
    });
    let start = std::sync::Barrier::new(2);
    let secondaries = std::thread::scope(|scope| {
        let (start, shared) = (&start, &shared);
        let workers = [(pools[0], &red), (pools[1], &green)].map(|(pool, background)| {
            scope.spawn(move || {
                start.wait();
                unsafe { record_secondary(device, pool, &[background, shared]) }
            })
        });
        workers.map(|worker| worker.join().unwrap())
    });

    let second_pixels: Vec<Color> = unsafe {
        let second_image = gpu.image(EXTENT, UNORM, ONE, Usage::TRANSFER_SRC).unwrap();
        gpu.transition(shot.cmd, second_image, Layout::UNDEFINED, Layout::COLOR_ATTACHMENT_OPTIMAL);
        for (image, secondary) in [shot.image, second_image].into_iter().zip(secondaries) {
            let colors = [attachment(image, Layout::COLOR_ATTACHMENT_OPTIMAL, true)];
            device.cmd_begin_rendering(
                shot.cmd,
                &rendering(&colors).flags(vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS),
            );
            device.cmd_execute_commands(shot.cmd, &[secondary]);
            device.cmd_end_rendering(shot.cmd);
        }
        let first_pixels = rig.finish(shot);
        assert_eq!([first_pixels[0], first_pixels[20]], [Color::BLUE, Color::RED]);
        bytemuck::pod_collect_to_vec(&gpu.read(second_image).unwrap())
    };
    assert_eq!([second_pixels[0], second_pixels[20]], [Color::BLUE, Color::GREEN]);
    let report = rig.renderer.report();
    assert_eq!((report.shapes, report.draw_calls, report.timings.len()), (4, 4, 4));
}

#[test]
fn a_prepared_draw_is_unaffected_by_later_changes_to_its_batch() {
    let changes: [fn(&mut Batch); 3] = [|_| {}, Batch::clear, |batch| batch.move_to_device().unwrap()];
    for (change, memory) in
        changes.into_iter().flat_map(|change| [(change, RingMemory::Auto), (change, RingMemory::Staged)])
    {
        let gpu = new_gpu();
        let mut rig = Rig::new(&gpu, |host| host.settings.ring_memory = memory);
        let texture = solid_texture(&rig.renderer, Color::RED);
        let (mut batch, shot) = (rig.flood(WHITE, Some(&texture)), rig.begin());
        let (draw, result) = rig.prepare_batch(&shot, &batch);
        result.unwrap();
        change(&mut batch);
        batch.disc(Vec2::ZERO, 99.0, Color::BLACK);
        drop((batch, texture));
        rig.record_pass(&shot, &[draw]);
        assert_eq!(rig.finish(shot)[0], Color::RED);
    }
}

#[test]
fn a_draw_of_a_completed_or_abandoned_frame_is_refused() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    let batch = rig.flood(WHITE, None);
    let [completed, abandoned] = [(); 2].map(|()| rig.begin());
    let stale_draws = [&completed, &abandoned].map(|shot| rig.prepare_batch(shot, &batch).0);
    unsafe { rig.renderer.abandon_frame(abandoned.frame) };
    rig.finish(completed);
    // The next frames reuse the state of those two.
    for shot in [(); 2].map(|()| rig.record(&batch)) {
        for draw in &stale_draws {
            assert!(matches!(unsafe { draw.record(shot.cmd) }, Err(Error::FrameCompleted)));
        }
        assert_eq!(rig.finish(shot)[0], WHITE);
    }
}
