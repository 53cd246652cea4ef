//! Frames in flight, abandoned frames, and timers.

use std::collections::VecDeque;

use crate::{rig::*, support::*};

#[test]
fn a_first_frame_may_be_empty() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| host.settings.profiling = true);
    assert!(rig.render(&rig.renderer.batch()).iter().all(|pixel| *pixel == Color::TRANSPARENT));
    assert_eq!(rig.renderer.report().draw_calls, 0);
}

#[test]
fn sizes_may_pass_through_zero() {
    let mut gpu = own_gpu(800, 600, |_| {});
    let mut batch = batch(&gpu);
    batch.disc(vec2(700.0, 500.0), 50.0, WHITE);
    let images = [(800, 600), (0, 0), (800, 0), (800, 600)].map(|(width, height)| {
        gpu.resize(width, height).unwrap();
        gpu.render(&View::screen(width, height), Color::BLACK, &batch).unwrap()
    });
    assert!(images[1].bytes().is_empty() && images[2].bytes().is_empty());
    assert_same(&images[0], &images[3], 0);
}

#[test]
fn three_frames_of_ten_a_million_and_ten_shapes_need_no_wait() {
    for memory in [RingMemory::Auto, RingMemory::Staged] {
        let gpu = new_gpu();
        let mut rig = Rig::new(&gpu, |host| host.settings.ring_memory = memory);
        let mut batch = rig.renderer.batch();
        // None is submitted until all are recorded, so a wait would never end.
        let shots = [(10, Color::RED), (1_000_000, Color::GREEN), (10, Color::BLUE)].map(|(count, color)| {
            batch.clear();
            batch.discs((1..count).map(|_| (Vec2::splat(-99.0), 1.0, WHITE)));
            batch.disc(Vec2::ZERO, 9.0, color);
            (rig.record(&batch), color)
        });
        drop(batch);
        shots.into_iter().for_each(|(shot, color)| assert_eq!(rig.finish(shot)[0], color));
    }
}

#[test]
fn a_dropped_or_updated_texture_keeps_its_picture_in_earlier_frames() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    let red = solid_texture(&rig.renderer, Color::RED);
    let first = rig.record(&rig.flood(WHITE, Some(&red)));
    drop(red);
    let green = solid_texture(&rig.renderer, Color::GREEN);
    let batch = rig.flood(WHITE, Some(&green));
    let second = rig.record(&batch);
    green.update([0, 0], [1, 1], &[0, 0, 255, 255]).unwrap();
    let third = rig.record(&batch);
    assert_eq!(
        [first, second, third].map(|shot| rig.finish(shot)[0]),
        [Color::RED, Color::GREEN, Color::BLUE]
    );
}

#[test]
fn textures_come_and_go_for_a_thousand_frames_in_flat_memory() {
    let gpu = new_gpu();
    // Six frames' worth: a slot that was not given back would soon show.
    let mut rig = Rig::new(&gpu, |host| host.settings.texture_capacity = 7);
    let (kept, mut in_flight, mut held) = (solid_texture(&rig.renderer, WHITE), VecDeque::new(), Vec::new());
    for number in 0..1003_u32 {
        let colors = [Color::rgb(number as u8, 1, 2), Color::rgb(3, (number / 4) as u8, 4)];
        if in_flight.len() == 3 || number >= 1000 {
            let (shot, expected) = in_flight.pop_front().unwrap();
            let picture = rig.finish(shot);
            assert_eq!([picture[0], picture[20]], expected);
        }
        if number < 1000 {
            kept.update([0, 0], [1, 1], &<[u8; 4]>::from(colors[1])).unwrap();
            let (fresh, mut batch) = (solid_texture(&rig.renderer, colors[0]), rig.flood(WHITE, Some(&kept)));
            batch.set_texture(Some(fresh.fill()));
            batch.disc(Vec2::ZERO, 9.0, WHITE);
            in_flight.push_back((rig.record(&batch), colors));
            held.push(rig.renderer.ring_bytes());
        }
    }
    assert_eq!(held[100], held[999]);
}

#[test]
fn an_abandoned_frame_queues_its_uploads_again() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| host.settings.ring_memory = RingMemory::Staged);
    let texture = solid_texture(&rig.renderer, Color::RED);
    let mut batch = rig.flood(WHITE, Some(&texture));
    batch.move_to_device().unwrap();
    batch.disc(Vec2::ZERO, 9.0, Color::BLACK);
    let (first, second) = (rig.record(&batch), rig.record(&batch));
    unsafe { rig.renderer.abandon_frame(first.frame) };
    assert!(matches!(unsafe { rig.renderer.prepare(&second.frame, second.cmd) }, Err(Error::FrameCompleted)));

    let picture = rig.render(&batch);
    assert_eq!([picture[0], picture[20]], [Color::BLACK, Color::RED]);
}

#[test]
fn another_renderers_objects_are_refused() {
    let gpu = new_gpu();
    let (mut rig, mut other) = (Rig::new(&gpu, |_| {}), Rig::new(&gpu, |_| {}));
    let (batch, other_batch, shot) = (rig.flood(WHITE, None), other.flood(WHITE, None), rig.begin());
    assert!(matches!(unsafe { other.renderer.prepare(&shot.frame, shot.cmd) }, Err(Error::Foreign("frame"))));
    let (mut preparation, target) = rig.prepare(&shot);
    assert!(matches!(
        preparation.prepare_shapes(target, &screen(), &other_batch),
        Err(Error::Foreign("batch"))
    ));
    assert!(matches!(
        preparation.prepare_shapes(&other.target, &screen(), &batch),
        Err(Error::Foreign("target"))
    ));
    let draw = preparation.prepare_shapes(target, &screen(), &batch).unwrap();
    preparation.finish().unwrap();
    rig.record_pass(&shot, &[draw]);
    assert_eq!(rig.finish(shot)[0], WHITE);
}

#[test]
fn timers_nest_and_an_overflow_enlarges_the_next_frame() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| host.settings.profiling = true);
    let batch = rig.flood(WHITE, None);
    let reports = [(); 2].map(|()| unsafe {
        let shot = rig.begin();
        let (draw, result) = rig.prepare_batch(&shot, &batch);
        result.unwrap();
        assert!(matches!(rig.renderer.end_scope(&shot.frame, shot.cmd), Err(Error::Unbalanced("scope"))));
        rig.renderer.begin_scope(&shot.frame, shot.cmd, "all").unwrap();
        rig.record_pass(&shot, &vec![draw; 99]);
        rig.renderer.end_scope(&shot.frame, shot.cmd).unwrap();
        rig.finish(shot);
        rig.renderer.report().clone()
    });
    assert_eq!(
        reports.each_ref().map(|report| (report.timings.len(), report.untimed, report.shapes)),
        [(32, 68, 99), (100, 0, 99)]
    );
    let [all, first, ..] = reports[1].timings[..] else { unreachable!() };
    assert_eq!([(all.name, all.depth), (first.name, first.depth)], [("all", 0), ("ash-shapes", 1)]);
    assert!(reports[1].gpu_ms.is_some_and(|draws| draws > 0.0 && draws <= all.gpu_ms));

    let mut plain = Rig::new(&gpu, |_| {});
    plain.render(&plain.flood(WHITE, None));
    assert_eq!((plain.renderer.report().gpu_ms, plain.renderer.report().fragments), (None, None));
}

#[test]
fn handles_cross_threads_and_batches_draw_in_the_order_given() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(
        Renderer,
        Batch,
        MeshBatch,
        Canvas,
        Texture,
        Mesh,
        Target,
        PreparedDraw,
        Picker,
        Shape,
        BatchSource,
        Error,
    )>();
    let mut gpu = gpu(4, 1);
    let source = gpu.renderer().batch_source();
    let workers = [(0, Color::RED), (1, Color::GREEN), (2, Color::BLUE)].map(|(first, color)| {
        let mut batch = source.clone().batch();
        std::thread::spawn(move || {
            batch.set_style(Style::borderless());
            batch.rects((0..20_000).map(|index| (center(first + index % 2, 0), Vec2::ONE, 0.0, color)));
            batch
        })
    });
    let [red, green, blue] = workers.map(|worker| worker.join().unwrap());
    let image = gpu
        .render_with(|frame| {
            [red, blue, green].iter().try_for_each(|batch| frame.draw(&View::screen(4, 1), batch))
        })
        .unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|x| Color::from(image.pixel(x, 0))),
        [Color::RED, Color::GREEN, Color::GREEN, Color::BLUE]
    );
}

#[test]
fn profiling_works_inside_the_hosts_statistics_query_and_multiview_pass() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| host.settings.profiling = true);
    let (batch, shot, device) = (rig.flood(WHITE, None), rig.begin(), &gpu.device);
    let (draw, result) = rig.prepare_batch(&shot, &batch);
    result.unwrap();
    unsafe {
        let pool = rig.renderer.features().pipeline_statistics.then(|| {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::PIPELINE_STATISTICS)
                .query_count(1);
            let info = info.pipeline_statistics(vk::QueryPipelineStatisticFlags::VERTEX_SHADER_INVOCATIONS);
            let pool =
                gpu.keep(device.create_query_pool(&info, None).unwrap(), ash::Device::destroy_query_pool);
            device.cmd_reset_query_pool(shot.cmd, pool, 0, 1);
            device.cmd_begin_query(shot.cmd, pool, 0, vk::QueryControlFlags::empty());
            pool
        });
        rig.record_pass(&shot, &[draw]);
        pool.into_iter().for_each(|pool| device.cmd_end_query(shot.cmd, pool, 0));

        let multiview_pass = vk::RenderingInfo::default().render_area(EXTENT.into()).view_mask(0b111);
        device.cmd_begin_rendering(shot.cmd, &multiview_pass);
        rig.renderer.begin_scope(&shot.frame, shot.cmd, "three views").unwrap();
        rig.renderer.end_scope(&shot.frame, shot.cmd).unwrap();
        device.cmd_end_rendering(shot.cmd);
    }
    rig.finish(shot);
    let report = rig.renderer.report();
    assert_eq!(
        Vec::from_iter(report.timings.iter().map(|timing| timing.name)),
        ["ash-shapes", "three views"]
    );
    assert_eq!(report.fragments, None);
}
