//! Bytes, draws and the ring's memory.

use crate::{rig::*, support::*};

fn hidden_discs(batch: &mut Batch, count: usize) {
    batch.discs((0..count).map(|_| (Vec2::splat(-99.0), 1.0, WHITE)));
}

#[test]
fn the_last_of_very_many_shapes_shows_and_the_memory_goes_back() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    let mut batch = rig.renderer.batch();
    // Ten million are well past the least `maxStorageBufferRange`.
    for count in [65_537, 10_000_000] {
        batch.clear();
        rig.renderer.trim();
        hidden_discs(&mut batch, count - 1);
        batch.disc(Vec2::ZERO, 9.0, Color::RED);
        assert_eq!(rig.render(&batch)[0], Color::RED);
    }
    let (bytes, held) = (rig.renderer.report().bytes, rig.renderer.ring_bytes());
    assert!(bytes > 1 << 27 && bytes <= 17 * 10_000_000 && 4 * held <= 5 * bytes, "{bytes} in {held}");
    batch.clear();
    (0..62).for_each(|_| drop(rig.render(&batch)));
    assert!(rig.renderer.ring_bytes() < 1 << 20);
}

#[test]
fn records_are_small() {
    let mut gpu = gpu(8, 8);
    let points: Vec<Vec3> = (0..1000_u16).map(|index| vec3(index.into(), (index % 7).into(), 0.0)).collect();
    let flat: Vec<Vec2> = points.iter().map(|point| point.xy()).collect();
    let mut bytes = |record: &dyn Fn(&mut Batch, Color)| {
        let mut batch = batch(&gpu);
        (0..200).for_each(|index| record(&mut batch, Color::rgb(index, 0, 0)));
        gpu.render(&View::screen(8, 8), WHITE, &batch).unwrap();
        gpu.renderer().report().bytes / 200
    };
    assert_eq!(bytes(&|batch, color| batch.disc(Vec2::ZERO, 2.0, color)), 24);
    assert_eq!(bytes(&|batch, color| batch.discs([(Vec2::ZERO, 2.0, color); 1000])), 16_000);
    assert_eq!(bytes(&|batch, color| batch.line(Vec2::ZERO, Vec2::ONE, 2.0, color)), 32);
    let two_styles = |batch: &mut Batch, color: Color| {
        batch.set_style(
            Style::default().with_border_width((color.r % 2).into()).with_fill(Fill::color(color)),
        );
        batch.rect(Vec2::ZERO, Vec2::ONE, 0.0, WHITE);
    };
    assert_eq!(bytes(&two_styles), 36);
    assert!(bytes(&|batch, color| batch.polyline(Vec2::splat(99.0), &flat, 1.0, color)) <= 12_000);
    assert!(bytes(&|batch, color| batch.space_polyline(&points, 1.0, color)) <= 16_200);
}

#[test]
fn at_the_budget_what_was_recorded_is_drawn_and_the_next_frame_works() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| host.settings.ring_budget = 1 << 20);
    let mut batch = rig.flood(Color::RED, None);
    hidden_discs(&mut batch, 100_000);
    let shot = rig.begin();
    let (draw, result) = rig.prepare_batch(&shot, &batch);
    assert!(matches!(result, Err(Error::BudgetExceeded { budget: 0x10_0000, .. })));
    rig.record_pass(&shot, &[draw]);
    assert!(rig.finish(shot)[0] == Color::RED && batch.len() > 40_000);
    batch.clear();
    batch.disc(Vec2::ZERO, 9.0, Color::BLUE);
    assert_eq!(rig.render(&batch)[0], Color::BLUE);
}

#[test]
fn a_refused_texture_keeps_no_memory_and_meshes_at_the_budget_are_drawn() {
    let mut gpu = own_gpu(2, 2, |options| options.settings.ring_budget = 4 << 20);
    gpu.render_with(|_| Ok(())).unwrap();
    let refused = gpu.renderer().texture(TextureDesc::new(2048, 2048), &vec![0; 16 << 20]);
    assert!(matches!(refused, Err(Error::BudgetExceeded { .. })));
    gpu.renderer().trim();
    assert!(gpu.renderer().ring_bytes() < 1 << 16);

    let mut meshes = gpu.renderer().mesh_batch();
    let triangle =
        |mesh: &mut MeshBuilder| _ = mesh.vertex(Vec2::ZERO).vertex(9.0 * Vec2::X).vertex(9.0 * Vec2::Y);
    (0..50_000).for_each(|_| meshes.immediate(MeshKind::Triangles, triangle));
    assert!(matches!(
        gpu.render_with(|frame| frame.draw_meshes(&screen(), &meshes)),
        Err(Error::BudgetExceeded { .. })
    ));
    assert_eq!(sum_coverage(&gpu.read_image().unwrap()), 4.0);
}

#[test]
fn an_unchanged_batch_writes_nothing_and_may_grow_or_move_to_the_device() {
    for memory in [RingMemory::Auto, RingMemory::Staged] {
        let gpu = new_gpu();
        let mut rig = Rig::new(&gpu, |host| host.settings.ring_memory = memory);
        let mut batch = rig.flood(Color::RED, None);
        hidden_discs(&mut batch, 5000);
        let first = rig.record(&batch);
        batch.disc(Vec2::ZERO, 9.0, Color::BLUE);
        let second = rig.record(&batch);
        assert_eq!(rig.finish(first)[0], Color::RED);
        let expected = rig.finish(second);
        assert_eq!((expected[0], rig.renderer.report().bytes), (Color::BLUE, 24));
        assert_eq!((rig.render(&batch), rig.renderer.report().bytes), (expected.clone(), 0));

        batch.move_to_device().unwrap();
        assert!(rig.render(&batch) == expected && rig.renderer.report().uploaded_bytes > 16 * 5000);
        assert!(rig.render(&batch) == expected && rig.renderer.report().uploaded_bytes == 0);
        batch.disc(Vec2::ZERO, 9.0, Color::GREEN);
        assert_eq!(rig.render(&batch)[0], Color::GREEN);
    }
}

#[test]
fn a_retained_batch_takes_a_transform_and_an_opacity() {
    let mut gpu = gpu(64, 64);
    let (mut kept, mut direct) = (batch(&gpu), batch(&gpu));
    let zoom = Affine3A::from_scale(Vec3::splat(8.0)) * Affine3A::from_translation(vec3(-300.0, -200.0, 0.0));
    direct.set_transform(zoom);
    direct.style_mut().opacity = 0.5;
    for batch in [&mut kept, &mut direct] {
        batch.discs(
            (0..250_000)
                .map(|index| (center(index % 500, index / 500), 0.8, Color::rgb(index as u8, 200, 0))),
        );
    }
    let options = DrawOptions::default().with_transform(zoom).with_opacity(0.5);
    let image = gpu.render_with(|frame| frame.draw_with(&View::screen(64, 64), &kept, &options)).unwrap();
    let quads = gpu.renderer().report().quads;
    assert!(quads < 10_000, "{quads} quads were not skipped");
    assert_same(&image, &gpu.render(&View::screen(64, 64), Color::BLACK, &direct).unwrap(), 1);
}

#[test]
fn a_small_batch_works_while_frames_that_filled_the_ring_are_in_flight() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |host| host.settings.ring_budget = 1 << 20);
    let mut batch = rig.renderer.batch();
    let full_shots = [(); 2].map(|()| {
        let shot = rig.begin();
        hidden_discs(&mut batch, 100_000);
        let (draw, result) = rig.prepare_batch(&shot, &batch);
        assert!(matches!(result, Err(Error::BudgetExceeded { .. })));
        rig.record_pass(&shot, &[draw]);
        batch.clear();
        shot
    });
    batch.disc(Vec2::ZERO, 9.0, Color::BLUE);
    let small_shot = rig.record(&batch);
    assert!(rig.renderer.ring_bytes() <= 9 << 17);
    full_shots.into_iter().for_each(|shot| drop(rig.finish(shot)));
    assert_eq!(rig.finish(small_shot)[0], Color::BLUE);
}

#[test]
fn a_headless_has_its_whole_budget_in_the_frame_after_passing_it() {
    let mut gpu = own_gpu(8, 8, |options| options.settings.ring_budget = 1 << 20);
    let mut batch = batch(&gpu);
    let results = [100_000, 40_000].map(|count| {
        batch.clear();
        hidden_discs(&mut batch, count);
        gpu.render(&View::screen(8, 8), WHITE, &batch)
    });
    assert!(matches!(results, [Err(Error::BudgetExceeded { .. }), Ok(_)]), "{results:?}");
}
