//! The calls that take many shapes draw what the single calls draw.

use crate::support::{random::Random, *};

const SIZE: u32 = 96;

/// Enough to fill several pages and spans. A few have a bad number, or a plane that a run cannot take.
fn items(seed: u64) -> Vec<(Plane, Vec2, Color)> {
    let mut random = Random::new(seed);
    let item = |index: u32| {
        let (at, size) = (random.vec2(0.0, SIZE as f32), random.vec2(0.5, 5.0));
        let (plane, size) = match index % 50 {
            7 => (Plane::xy(at, 0.6), size),
            19 => (at.with_x(f32::NAN).into(), size),
            31 => (at.into(), -size),
            _ => (at.into(), size),
        };
        (plane, size, random.color())
    };
    (0..3000).map(item).collect()
}

#[track_caller]
fn assert_alike(gpu: &mut Headless, bulk: impl Fn(&mut Batch), single: impl Fn(&mut Batch)) {
    for style in [Style::borderless(), Style::default(), Style::default().with_fill(Fill::color(HALF))] {
        let mut picture = |record: &dyn Fn(&mut Batch)| {
            let mut batch = gpu.renderer().batch();
            batch.set_style(style);
            record(&mut batch);
            assert_eq!(*batch.style(), style);
            (gpu.render(&View::screen(SIZE, SIZE), Color::BLACK, &batch).unwrap(), batch.len())
        };
        let (many, each) = (picture(&bulk), picture(&single));
        assert_same(&many.0, &each.0, 1);
        assert_eq!(many.1, each.1);
    }
}

#[test]
fn discs_rects_and_lines() {
    let (mut gpu, items) = (gpu(SIZE, SIZE), items(1));
    let items = || items.iter().copied();
    assert_alike(
        &mut gpu,
        |batch| batch.discs(items().map(|(at, size, color)| (at, size.x, color))),
        |batch| items().for_each(|(at, size, color)| batch.disc(at, size.x, color)),
    );
    assert_alike(
        &mut gpu,
        |batch| batch.rects(items().map(|(at, size, color)| (at, size, 1.0, color))),
        |batch| items().for_each(|(at, size, color)| batch.rect(at, size, 1.0, color)),
    );
    let lines = || items().map(|(_, size, color)| (20.0 * size, 19.0 * size + 3.0, size.y - 1.0, color));
    assert_alike(
        &mut gpu,
        |batch| batch.lines(lines()),
        |batch| lines().for_each(|(a, b, width, color)| batch.line(a, b, width, color)),
    );
}

#[test]
fn textured_rects_with_and_without_descriptor_indexing() {
    for indexing in [true, false] {
        let mut gpu = own_gpu(SIZE, SIZE, |options| options.features.descriptor_indexing = indexing);
        let textures = [Color::RED, Color::GREEN, Color::BLUE].map(|color| {
            gpu.renderer().texture(TextureDesc::new(2, 1), bytemuck::cast_slice(&[color, WHITE])).unwrap()
        });
        let fill = |index: usize| match textures[index / 9 % 3].fill() {
            fill if index.is_multiple_of(13) => fill.with_scale(vec2(3.0, 1.0)).with_wrap(Wrap::Repeat),
            fill if index.is_multiple_of(5) => fill.with_filter(Filter::Nearest),
            fill => fill,
        };
        let items = items(2);
        let rects =
            || items.iter().enumerate().map(|(index, &(at, size, color))| (at, size, fill(index), color));
        assert_alike(
            &mut gpu,
            |batch| batch.textured_rects(rects()),
            |batch| {
                for (at, size, fill, color) in rects() {
                    batch.set_texture(Some(fill));
                    batch.rect(at, size, 0.0, color);
                }
                batch.set_texture(None);
            },
        );
    }
}

#[test]
fn a_texture_that_dies_between_two_textured_rects_is_an_error() {
    let mut gpu = gpu(8, 8);
    let (mut batch, mut texture) = (batch(&gpu), Some(solid_texture(gpu.renderer(), WHITE)));
    let fill = texture.as_ref().unwrap().fill();
    batch.textured_rects((0..6).map(|index| {
        texture.take_if(|_| index == 4);
        (Vec2::ONE, Vec2::ONE, fill, WHITE)
    }));
    assert_eq!(batch.len(), 4);
    assert!(matches!(gpu.render(&View::screen(8, 8), WHITE, &batch), Err(Error::DeadHandle(_))));
}
