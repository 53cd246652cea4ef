//! Failures, leaks, and cards that the test machine does not have.
#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::undocumented_unsafe_blocks,
    reason = "it stands in for the loader"
)]

mod heap;
mod shim;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;

use self::{shim::state, support::*};

fn start(options: GpuOptions) -> Result<Headless> {
    keep_drivers_loaded();
    Headless::with_options(8, 8, UNORM, &options.with_entry(shim::entry()))
}

fn everything_on() -> GpuOptions {
    let mut options = GpuOptions::default();
    (options.settings.ring_memory, options.settings.profiling, options.settings.texture_capacity) =
        (RingMemory::Staged, true, 8);
    options
}

/// Makes one of everything, grows the ring, and checks the picture.
fn exercise(gpu: &mut Headless) -> Result<()> {
    let (renderer, view) = (gpu.renderer(), View::screen(8, 8));
    let texture = renderer.texture(TextureDesc::new(2, 2).with_mipmaps(true), &[255; 16])?;
    let mesh = renderer.mesh(MeshKind::Triangles, |mesh| {
        _ = mesh.vertex(Vec2::ZERO).vertex(99.0 * Vec2::X).vertex(99.0 * Vec2::Y)
    })?;
    let (mut canvas, mut meshes, mut batch) = (renderer.canvas(2, 2)?, renderer.mesh_batch(), batch(gpu));
    canvas.clear(Color::RED);
    canvas.draw_texture(&texture, Vec2::ZERO, Color::BLUE.with_alpha(128));
    meshes.set_color(Color::GREEN);
    meshes.mesh(&mesh);
    batch.discs((0..2000).map(|_| (Vec2::splat(-9.0), 1.0, WHITE)));
    batch.move_to_device()?;
    batch.set_texture(Some(TextureFill::new(canvas.texture())));
    batch.rect(Vec2::ZERO, Vec2::splat(8.0), 0.0, WHITE);
    let image = gpu.render_with(|frame| {
        frame.render_canvas(&mut canvas).and(frame.draw_meshes(&view, &meshes)).and(frame.draw(&view, &batch))
    })?;
    assert_color(image.pixel(1, 1), [127, 0, 128], 1);
    assert_color(image.pixel(6, 6), [0, 255, 0], 0);
    Ok(())
}

#[test]
fn each_call_may_fail_and_then_the_next_frame_works_and_nothing_leaks() {
    let mut failed_calls = BTreeSet::new();
    for calls in 0.. {
        state(|state| state.fail_after = Some(calls));
        let outcome = start(everything_on())
            .and_then(|mut gpu| exercise(&mut gpu).inspect_err(|_| exercise(&mut gpu).unwrap()));
        assert_eq!(state(|state| state.live_objects), 0, "after {outcome:?}");
        let Some(call) = state(|state| state.failed.take()) else { break };
        // A card with system memory besides its own retries there.
        let was_retried = call == "vkAllocateMemory"
            && outcome.is_ok()
            && state(|state| state.memory_types_used.count_ones() > 1);
        assert!(
            was_retried || matches!(outcome, Err(Error::Vulkan { .. } | Error::Allocation { .. })),
            "{call} gave {outcome:?}"
        );
        failed_calls.insert(call);
    }
    assert_eq!(failed_calls.len(), 27, "{failed_calls:?}");
}

#[test]
fn a_lost_device_is_reported_and_can_be_replaced() {
    let mut gpu = start(everything_on()).unwrap();
    exercise(&mut gpu).unwrap();
    state(|state| state.lose_in = Some("vkWaitForFences"));
    assert!(matches!(exercise(&mut gpu), Err(Error::DeviceLost { call: "vkWaitForFences" })));
    drop(gpu);
    assert_eq!(state(|state| (state.lose_in.take(), state.live_objects).1), 0);
    exercise(&mut start(everything_on()).unwrap()).unwrap();
}

#[test]
fn a_small_card_draws_the_same_and_keeps_its_mappable_window() {
    state(|state| state.is_small_card = true);
    let mut gpu = start(GpuOptions::default().with_features(Features::default())).unwrap();
    exercise(&mut gpu).unwrap();
    assert_eq!(state(|state| state.memory_types_used) & (shim::NOT_COHERENT | shim::BAR_WINDOW), 0);
    assert!(matches!(gpu.renderer().canvas(4097, 1), Err(Error::LimitExceeded { limit: 4096, .. })));

    let mut batch = batch(&gpu);
    batch.disc(vec2(5e4, 5e4), 4.0, WHITE);
    let mut huge = View::screen(100_000, 100_000);
    (huge.viewport.x, huge.viewport.y) = (4.0 - 5e4, 4.0 - 5e4);
    assert_near(
        sum_coverage(&gpu.render(&huge, Color::BLACK, &batch).unwrap()),
        16.0 * std::f32::consts::PI,
        0.5,
    );
}

#[test]
fn with_device_memory_full_everything_goes_to_system_memory() {
    state(|state| {
        (state.is_small_card, state.full_memory_types) = (true, shim::DEVICE_MEMORY | shim::BAR_WINDOW)
    });
    exercise(&mut start(GpuOptions::default()).unwrap()).unwrap();
}

#[test]
fn a_portability_subset_device_is_created_with_its_extension() {
    state(|state| state.is_portability_subset = true);
    exercise(&mut start(GpuOptions::default()).unwrap()).unwrap();
}

#[test]
fn the_texture_array_shrinks_to_a_layout_that_the_device_supports() {
    state(|state| state.max_layout_array_length = Some(40));
    let gpu = start(GpuOptions::default()).unwrap();
    let textures: Vec<_> =
        (0..99).map_while(|_| gpu.renderer().texture(TextureDesc::new(1, 1), &[0; 4]).ok()).collect();
    // The array is halved to 32, of which the renderer takes one. Without descriptor indexing there is no array.
    assert_eq!(textures.len(), if gpu.renderer().features().descriptor_indexing { 31 } else { 99 });
}

#[test]
fn an_image_that_does_not_fit_system_memory_is_an_error() {
    let mut gpu = own_gpu(1024, 1024, |_| {});
    heap::MAX_ALLOCATION_BYTES.set(1 << 20);
    let results = [gpu.read_image(), gpu.render_with(|_| Ok(()))];
    heap::MAX_ALLOCATION_BYTES.set(usize::MAX);
    assert!(
        results.iter().all(|result| matches!(result, Err(Error::Allocation { bytes: 0x40_0000, .. }))),
        "{results:?}"
    );
    assert_eq!(gpu.read_image().unwrap().pixel(9, 9), [0, 0, 0, 255]);
}

#[test]
fn varying_counts_of_meshes_draws_and_uploads_leave_the_heap_flat() {
    let mut gpu = own_gpu(8, 8, |_| {});
    let (view, mut random) = (View::screen(8, 8), random::Random::new(0));
    let create_mesh = |_| {
        gpu.renderer().mesh(MeshKind::Triangles, |mesh| {
            _ = mesh.vertex(Vec2::ZERO).vertex(Vec2::NEG_X).vertex(Vec2::NEG_Y)
        })
    };
    let library = (0..101).map(create_mesh).collect::<Result<Vec<_>>>().unwrap();
    let (mut meshes, mut small, texture) =
        (gpu.renderer().mesh_batch(), batch(&gpu), solid_texture(gpu.renderer(), WHITE));
    small.disc(Vec2::ZERO, 1.0, WHITE);
    let peaks = [20, 100].map(|frame_count| {
        let measure_frame = |_| {
            meshes.clear();
            // The large group, the long draw and the large upload each have another index in each frame.
            library[1..random.rng.usize(20..=100)].iter().for_each(|mesh| meshes.mesh(mesh));
            (0..5000).for_each(|_| meshes.mesh(&library[0]));
            let paint = |frame: &mut Painter| {
                for _ in 0..random.rng.u32(..40) {
                    texture.update([0, 0], [1, 1], &[9; 4]).and(frame.draw(&view, &small))?;
                }
                (0..200).try_for_each(|_| texture.update([0, 0], [1, 1], &[9; 4]))?;
                frame.draw_meshes(&view, &meshes)
            };
            gpu.submit(paint).unwrap();
            heap::LIVE_BYTES.get()
        };
        (0..frame_count).map(measure_frame).max().unwrap()
    });
    // The large group alone is 320,000 bytes.
    assert!(peaks[1] < peaks[0] + 600_000, "{peaks:?}");
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut gpu = own_gpu(8, 8, |options| options.settings.profiling = true);
    let (renderer, view) = (gpu.renderer(), View::screen(8, 8));
    let (mut batch, mut meshes, mut canvas) =
        (renderer.batch(), renderer.mesh_batch(), renderer.canvas(8, 8).unwrap());
    let (texture, path) =
        (solid_texture(renderer, WHITE), Path::from_shape(&kurbo::Circle::new((0.0, 0.0), 2.0)));
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let counts = [(); 12].map(|()| {
        let before = heap::ALLOCATIONS.get();
        batch.clear();
        meshes.clear();
        texture.update([0, 0], [1, 1], &[9; 4]).unwrap();
        batch.discs((0..50_000).map(|_| (Vec2::splat(-9.0), 1.0, WHITE)));
        #[cfg(feature = "text")]
        batch.text(Vec2::ZERO, "label", 9.0, WHITE);
        batch.set_tag(Some(1));
        batch.polyline(Vec2::ZERO, &corners, 1.0, HALF);
        batch.fill_path(Vec2::ZERO, &path, FillRule::NonZero, WHITE);
        meshes.sphere(1.0);
        meshes
            .immediate(MeshKind::Polygon, |mesh| corners.iter().for_each(|corner| _ = mesh.vertex(*corner)));
        canvas.draw_texture(&texture, Vec2::ZERO, WHITE);
        gpu.submit(|frame| {
            frame
                .show_canvas(&mut canvas)
                .and(frame.draw_meshes(&view, &meshes))
                .and(frame.draw(&view, &batch))
        })
        .unwrap();
        heap::ALLOCATIONS.get() - before
    });
    assert!(counts[0] > 0 && counts[8..] == [0; 4], "{counts:?}");
}

#[test]
fn a_changing_load_leaves_memory_and_objects_flat() {
    let mut gpu = start(GpuOptions::default()).unwrap();
    let (mut batch, mut random, mut marks) = (batch(&gpu), random::Random::new(0), Vec::with_capacity(2));
    for frames in [1000, seeds(2000).end] {
        for _ in 0..frames {
            let texture = solid_texture(gpu.renderer(), random.color());
            batch.clear();
            batch.set_texture(Some(texture.fill()));
            batch.discs((0..1 << random.rng.u32(..15)).map(|_| (Vec2::splat(-9.0), 1.0, WHITE)));
            gpu.submit(|frame| frame.draw(&View::screen(8, 8), &batch)).unwrap();
        }
        batch.clear();
        (0..64).for_each(|_| _ = gpu.submit(|frame| frame.draw(&View::screen(8, 8), &batch)).unwrap());
        marks.push((state(|state| state.live_objects), gpu.renderer().ring_bytes(), heap::LIVE_BYTES.get()));
    }
    assert!(
        marks[1].0 <= marks[0].0 && marks[1].1 <= marks[0].1 && marks[1].2 <= marks[0].2 + 4096,
        "{marks:?}"
    );
}

#[test]
fn devices_are_created_and_dropped_many_times_on_several_threads() {
    let create_devices =
        || (0..20).map(|_| own_gpu(1, 1, |_| {}).renderer().device_name()).collect::<BTreeSet<_>>();
    let names = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(create_devices)).map(|thread| thread.join().unwrap())
    });
    assert!(names.iter().all(|own_names| own_names.len() == 1 && *own_names == names[0]), "{names:?}");
}
