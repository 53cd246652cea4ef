//! Random sequences of calls. The validation layer is the main judge: of hazards, dead handles and leaks.

use std::collections::VecDeque;

use crate::{
    rig::*,
    support::{random::Random, *},
};

/// What a user might hold.
#[derive(Default)]
struct Things {
    batches: Vec<Batch>,
    mesh_batches: Vec<MeshBatch>,
    textures: Vec<Texture>,
    meshes: Vec<Mesh>,
    canvases: Vec<Canvas>,
    /// Of textures and canvases, dead ones too.
    ids: Vec<TextureId>,
}

fn any<'a, T>(random: &mut Random, things: &'a mut [T]) -> Option<&'a mut T> {
    things.get_mut(random.rng.usize(..things.len().max(1)))
}

fn drop_one<T: Send>(random: &mut Random, things: &mut Vec<T>) {
    let thing = (!things.is_empty()).then(|| things.swap_remove(random.rng.usize(..things.len())));
    if random.chance(0.5) {
        std::thread::scope(|scope| _ = scope.spawn(|| drop(thing)));
    }
}

fn triangle(texture: Option<TextureId>) -> impl FnOnce(&mut MeshBuilder) {
    move |mesh| {
        mesh.vertex(Vec2::ZERO).vertex(9.0 * Vec2::X).vertex(9.0 * Vec2::Y);
        texture.into_iter().for_each(|texture| _ = mesh.texture(texture));
    }
}

impl Things {
    fn change(&mut self, random: &mut Random, renderer: &Renderer) -> Option<()> {
        let id = any(random, &mut self.ids).copied().filter(|_| random.chance(0.7));
        match random.rng.u32(..20) {
            0 => self.batches.push(renderer.batch()),
            1 => self.mesh_batches.push(renderer.mesh_batch()),
            2 => {
                let texture = renderer
                    .texture(TextureDesc::new(4, 2).with_mipmaps(random.chance(0.5)), &[99; 32])
                    .unwrap();
                self.ids.push(self.textures.push_mut(texture).id());
            }
            3 => self.meshes.extend(renderer.mesh(MeshKind::Triangles, triangle(id)).ok()),
            4 => self
                .ids
                .push(self.canvases.push_mut(renderer.canvas(random.rng.u32(1..9), 4).unwrap()).texture()),
            5 => drop_one(random, &mut self.batches),
            6 => drop_one(random, &mut self.mesh_batches),
            7 => drop_one(random, &mut self.textures),
            8 => drop_one(random, &mut self.meshes),
            9 => drop_one(random, &mut self.canvases),
            10 => any(random, &mut self.batches)?.clear(),
            11 => any(random, &mut self.mesh_batches)?.clear(),
            12 => any(random, &mut self.batches)?.move_to_device().unwrap(),
            13 => any(random, &mut self.textures)?.update([1, 1], [2, 1], &[7; 8]).unwrap(),
            14 => any(random, &mut self.canvases)?.draw_texture(id?, Vec2::ZERO, WHITE),
            15 => any(random, &mut self.mesh_batches)?.mesh(any(random, &mut self.meshes)?),
            16 => any(random, &mut self.mesh_batches)?.immediate(MeshKind::Polygon, triangle(id)),
            17 => renderer.trim(),
            _ => {
                let (batch, count) = (any(random, &mut self.batches)?, random.one_of(&[1, 9, 900]));
                batch.set_texture(id.map(TextureFill::new));
                std::thread::scope(|scope| {
                    _ = scope.spawn(|| batch.discs((0..count).map(|_| (Vec2::splat(4.0), 1.0, WHITE))))
                });
            }
        }
        Some(())
    }
}

#[track_caller]
fn allow_dead_textures(result: Result<()>) {
    assert!(matches!(result, Ok(()) | Err(Error::DeadHandle(_) | Error::InvalidTextureUse(_))), "{result:?}");
}

fn vary(random: &mut Random, features: &mut Features, settings: &mut Settings) {
    features.descriptor_indexing &= random.chance(0.5);
    (settings.ring_memory, settings.profiling) =
        (random.one_of(&[RingMemory::Auto, RingMemory::Staged]), random.chance(0.5));
}

#[test]
fn embedded_with_late_and_abandoned_frames() {
    for seed in seeds(4) {
        let (gpu, mut random) = (new_gpu(), Random::new(seed));
        let mut rig = Rig::new(&gpu, |host| vary(&mut random, &mut host.features, &mut host.settings));
        let (mut things, mut in_flight) = (Things::default(), VecDeque::new());
        for _ in 0..120 {
            let shot = rig.begin();
            (0..random.rng.u32(..9)).for_each(|_| _ = things.change(&mut random, &rig.renderer));
            let ((mut preparation, target), mut draws) = (rig.prepare(&shot), Vec::new());
            things
                .canvases
                .iter_mut()
                .for_each(|canvas| allow_dead_textures(preparation.render_canvas(canvas)));
            for batch in &things.batches {
                draws.push(preparation.prepare_shapes(target, &screen(), batch).unwrap());
            }
            for meshes in &things.mesh_batches {
                draws.extend([MeshPass::Opaque, MeshPass::Translucent].map(|pass| {
                    preparation
                        .prepare_meshes(target, &screen(), meshes, pass, &DrawOptions::default())
                        .unwrap()
                }));
            }
            allow_dead_textures(preparation.finish());
            rig.record_pass(&shot, &draws);
            // Between recording and submitting is the worst time to drop something.
            (0..random.rng.u32(..4)).for_each(|_| _ = things.change(&mut random, &rig.renderer));
            unsafe {
                if random.chance(0.05) {
                    rig.target = rig.renderer.target(&TargetDesc::dynamic(UNORM)).unwrap();
                }
                match random.chance(0.1) {
                    true => rig.renderer.abandon_frame(shot.frame),
                    false => in_flight.push_back((gpu.submit(shot.cmd).unwrap(), shot.frame)),
                }
                if let Some((value, frame)) = in_flight
                    .drain(..random.rng.usize(..=in_flight.len()) * usize::from(random.chance(0.4)))
                    .next_back()
                {
                    gpu.wait(value).unwrap();
                    rig.renderer.frame_completed(frame);
                }
            }
        }
        assert_eq!(rig.render(&rig.flood(Color::RED, None))[0], Color::RED, "seed {seed}");
    }
}

#[test]
fn standalone_with_resizes_and_any_order_of_drops() {
    for seed in seeds(4) {
        let (mut random, mut things) = (Random::new(seed), Things::default());
        let mut gpu = own_gpu(8, 8, |options| {
            vary(&mut random, &mut options.features, &mut options.settings);
            (options.frames_in_flight, options.samples) =
                (random.rng.u32(1..5), random.one_of(&[ONE, vk::SampleCountFlags::TYPE_4]));
        });
        let mut inset = gpu.render_texture(4, 4).unwrap();
        for _ in 0..100 {
            if random.chance(0.1) {
                gpu.resize(random.rng.u32(..9), random.rng.u32(..9)).unwrap();
                inset = gpu.render_texture(4, 4).unwrap();
                things.ids.push(inset.texture().id());
            }
            let mut paint = |frame: &mut Painter| {
                for _ in 0..random.rng.u32(..4) {
                    (0..3).for_each(|_| _ = things.change(&mut random, frame.renderer()));
                    any(&mut random, &mut things.canvases)
                        .into_iter()
                        .for_each(|canvas| allow_dead_textures(frame.show_canvas(canvas)));
                    any(&mut random, &mut things.batches)
                        .into_iter()
                        .for_each(|batch| allow_dead_textures(frame.draw(&screen(), batch)));
                    any(&mut random, &mut things.mesh_batches)
                        .into_iter()
                        .for_each(|meshes| allow_dead_textures(frame.draw_meshes(&screen(), meshes)));
                }
                Ok(())
            };
            gpu.submit(|frame| frame.render_to(&inset, &mut paint).and(paint(frame))).unwrap();
        }
        gpu.resize(1, 1).unwrap();
        assert_eq!(
            gpu.render(&screen(), Color::RED, &batch(&gpu)).unwrap().pixel(0, 0),
            [255, 0, 0, 255],
            "seed {seed}"
        );
        // What it made may outlive it, and still be recorded into.
        drop(gpu);
        things.batches.iter_mut().for_each(|batch| batch.discs((0..900).map(|_| (Vec2::ZERO, 1.0, WHITE))));
    }
}

#[test]
fn a_panic_in_the_painter_costs_one_frame() {
    let mut gpu = own_gpu(1, 1, |_| {});
    let (texture, mut batch) = (solid_texture(gpu.renderer(), Color::RED), batch(&gpu));
    batch.set_texture(Some(texture.fill()));
    batch.disc(Vec2::ZERO, 9.0, WHITE);
    let paint = |frame: &mut Painter| frame.draw(&screen(), &batch).map(|()| panic!("the user's own"));
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| gpu.submit(paint))).unwrap_err();
    assert_eq!(gpu.render(&screen(), Color::BLACK, &batch).unwrap().pixel(0, 0), [255, 0, 0, 255]);
}
