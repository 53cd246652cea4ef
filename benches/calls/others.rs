//! Everything but the shapes of a batch.

use std::{
    hint::black_box,
    sync::Barrier,
    time::{Duration, Instant},
};

use ash_shapes::{ash::vk, glam::*, *};

use crate::{Bench, Item, SIZE};

fn timed(work: impl FnOnce()) -> Result<Duration> {
    let start = Instant::now();
    work();
    Ok(start.elapsed())
}

/// What the memory allows, and what a second thread adds.
pub fn limits(bench: &mut Bench) {
    let (from, mut to) = (vec![[1_u8; 16]; bench.items.len()], vec![[0; 16]; bench.items.len()]);
    bench.row("copying 16 bytes", |_, items| {
        timed(|| black_box(&mut to)[..items.len()].copy_from_slice(&from[..items.len()]))
    });
    for threads in [1, 2] {
        let mut batches: Vec<Batch> = (0..threads).map(|_| bench.gpu.renderer().batch()).collect();
        bench.row(&format!("disc and line in turn, on {threads} thread(s)"), |_, items| {
            // The clock starts once every thread has.
            let ready = Barrier::new(threads);
            let work = |batch: &mut Batch, items: &[Item]| {
                ready.wait();
                let start = Instant::now();
                batch.clear();
                for [a, b] in items.as_chunks().0 {
                    batch.disc(a.at, a.size, a.color);
                    batch.line(b.at, b.at + b.size, 1.5, b.color);
                }
                (start, Instant::now())
            };
            let (start, end) = std::thread::scope(|scope| {
                let workers: Vec<_> = batches
                    .iter_mut()
                    .zip(items.chunks(items.len() / threads))
                    .map(|(batch, items)| scope.spawn(|| work(batch, items)))
                    .collect();
                workers
                    .into_iter()
                    .map(|worker| worker.join().unwrap())
                    .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
                    .unwrap()
            });
            Ok(end - start)
        });
    }
}

pub fn canvas(bench: &mut Bench) -> Result<()> {
    fn each(bench: &mut Bench, name: &str, draw: impl Fn(&mut Canvas, Item)) -> Result<()> {
        let canvas = bench.gpu.renderer().canvas(SIZE[0], SIZE[1])?;
        let record = |canvas: &mut Canvas, items: &[Item]| {
            canvas.clear(Color::BLACK);
            items.iter().for_each(|item| draw(canvas, *item));
        };
        // A canvas has an image of its own, into which it would be drawn whatever the view.
        bench.frames(&format!("canvas {name}"), canvas, record, |frame, view, canvas| {
            if view.size() == Vec2::ZERO { Ok(()) } else { frame.show_canvas(canvas) }
        });
        Ok(())
    }
    let (texture, source) =
        (bench.gpu.renderer().texture(TextureDesc::new(4, 4), &[255; 64])?, Rect::new(0.0, 0.0, 4.0, 4.0));
    each(bench, "fill_rect", |canvas, Item { at, size, color }| {
        canvas.fill_rect(Rect::new(at.x, at.y, size, size), color)
    })?;
    each(bench, "fill_circle", |canvas, Item { at, size, color }| canvas.fill_circle(at, size, color))?;
    each(bench, "fill_triangle", |canvas, Item { at, size, color }| {
        canvas.fill_triangle(at, at + size, at + vec2(-size, size), color)
    })?;
    each(bench, "sprite", |canvas, Item { at, color, .. }| {
        canvas.draw(&texture, source, at, color, SpriteOptions::default())
    })?;
    each(bench, "sprite, turned", |canvas, Item { at, size, color }| {
        canvas.draw(&texture, source, at, color, SpriteOptions::default().with_rotation(size))
    })
}

pub fn meshes(bench: &mut Bench) -> Result<()> {
    fn each(bench: &mut Bench, name: &str, draw: impl Fn(&mut MeshBatch)) {
        let record = |meshes: &mut MeshBatch, items: &[Item]| {
            meshes.clear();
            for item in items {
                meshes.set_transform(Affine3A::from_translation(item.at.extend(item.size)));
                meshes.set_color(item.color.with_alpha(255));
                draw(meshes);
            }
        };
        bench.frames(
            &format!("mesh, {name}"),
            bench.gpu.renderer().mesh_batch(),
            record,
            |frame, view, meshes| frame.draw_meshes(view, meshes),
        );
    }
    let quad = |mesh: &mut MeshBuilder| {
        _ = mesh.vertex(Vec2::ZERO).vertex(Vec2::X).vertex(Vec2::ONE).vertex(Vec2::Y)
    };
    let mesh = bench.gpu.renderer().mesh(MeshKind::Quads, quad)?;
    each(bench, "retained", |meshes| meshes.mesh(&mesh));
    each(bench, "cuboid", |meshes| meshes.cuboid(Vec3::ONE));
    each(bench, "an immediate quad", |meshes| meshes.immediate(MeshKind::Quads, quad));
    Ok(())
}

pub fn picks(bench: &mut Bench) {
    let (mut batch, view, at) = (bench.gpu.renderer().batch(), View::screen(1920, 1080), vec2(900.0, 500.0));
    type Pick<'a> = &'a dyn Fn(&Batch) -> usize;
    let picks: [(&str, Pick); 3] = [
        ("pick", &|batch| batch.pick(&view, at, 2.0).iter().len()),
        ("pick_ray", &|batch| batch.pick_ray(&view, at.extend(-1.0), Vec3::Z, 2.0).iter().len()),
        ("pick_rect", &|batch| batch.pick_rect(&view, Rect::from_corners(at, at + 20.0)).len()),
    ];
    for (name, pick) in picks {
        bench.row(&format!("tagged disc, in one {name}"), |_, items| {
            if batch.len() != items.len() {
                batch.clear();
                batch.set_tag(Some(1));
                batch.discs(items.iter().map(|item| (item.at, item.size, item.color)));
            }
            timed(|| _ = black_box(pick(&batch)))
        });
    }
}

pub fn uploads(bench: &mut Bench) {
    let texels = vec![200; 4 * bench.items.len()];
    bench.row("texel of a new texture", |gpu, items| {
        let (start, side) = (Instant::now(), items.len().isqrt() as u32);
        let _texture = gpu.renderer().texture(TextureDesc::new(side, side), &texels[..4 * items.len()])?;
        let recorded_at = gpu.submit(|_| Ok(()))?;
        gpu.finish().map(|()| recorded_at - start)
    });
}

pub fn start_up() -> Result<()> {
    println!();
    for (name, lazy_pipelines) in [("lazy pipelines", true), ("every pipeline built", false)] {
        let (start, options) = (
            Instant::now(),
            GpuOptions::default().with_settings(Settings::default().with_lazy_pipelines(lazy_pipelines)),
        );
        let mut gpu = Headless::with_options(1920, 1080, vk::Format::R8G8B8A8_UNORM, &options)?;
        let mut batch = gpu.renderer().batch();
        batch.disc(Vec2::ZERO, 9.0, Color::WHITE);
        gpu.render(&View::screen(1920, 1080), Color::BLACK, &batch)?;
        println!("Start-up to a first frame, with {name}: {:.0?}", start.elapsed());
    }
    Ok(())
}
