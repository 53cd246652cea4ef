//! Mip levels, source rectangles, and the discontinuities of gradients.

use crate::support::{random::Random, *};

/// The texture drawn on one pixel, which reads its last level.
fn sample_last_level(texture: &Texture) -> u8 {
    let image = draw(1, 1, |batch| {
        batch.set_texture(Some(texture.fill()));
        batch.rect(center(0, 0), Vec2::ONE, 0.0, WHITE);
    });
    image.pixel(0, 0)[0]
}

fn create_gray_texels(levels: &[u8]) -> Vec<u8> {
    levels.iter().flat_map(|level| [*level, *level, *level, 255]).collect()
}

fn create_mipmapped([width, height]: [u32; 2], levels: &[u8]) -> Texture {
    gpu(0, 0)
        .renderer()
        .texture(TextureDesc::new(width, height).with_mipmaps(true), &create_gray_texels(levels))
        .unwrap()
}

#[test]
fn the_last_mip_level_is_the_mean_at_any_size_and_after_an_update() {
    assert_eq!(sample_last_level(&create_mipmapped([3, 3], &[0, 0, 0, 0, 255, 0, 0, 0, 0])), 28);
    for size @ [width, height] in [[5, 3], [1, 7], [6, 10], [37, 21], [16, 16], [8, 2], [12, 1]] {
        let (mut random, mut levels) = (Random::new(width.into()), vec![0; (width * height) as usize]);
        let texture = create_mipmapped(size, &levels);
        for _ in 0..4 {
            let [x, y] = size.map(|side| random.rng.u32(..side));
            let (region_size, level) =
                ([random.rng.u32(1..=width - x), random.rng.u32(1..=height - y)], random.rng.u8(..));
            texture
                .update(
                    [x, y],
                    region_size,
                    &create_gray_texels(&vec![level; (region_size[0] * region_size[1]) as usize]),
                )
                .unwrap();
            (y..y + region_size[1])
                .for_each(|row| levels[(row * width + x) as usize..][..region_size[0] as usize].fill(level));
            let mean = levels.iter().map(|level| f32::from(*level)).sum::<f32>() / levels.len() as f32;
            println!("{size:?}");
            assert_near(sample_last_level(&texture).into(), mean, 2.0);
        }
    }
}

#[test]
fn a_filtered_sprite_reads_nothing_outside_its_source_rectangle() {
    let mut gpu = gpu(96, 96);
    // The left half is white. The last two sizes of sprite read mip levels.
    let texels =
        create_gray_texels(&Vec::from_iter((0..48 * 48).map(|index| if index % 48 < 21 { 255 } else { 0 })));
    for has_mipmaps in [false, true] {
        let desc = TextureDesc::new(48, 48).with_filter(Filter::Linear).with_mipmaps(has_mipmaps);
        let (texture, mut canvas) =
            (gpu.renderer().texture(desc, &texels).unwrap(), gpu.renderer().canvas(96, 96).unwrap());
        for side in [96, 30, 7, 2] {
            canvas.draw_stretched(
                &texture,
                Rect::new(0.0, 0.0, 21.0, 48.0),
                Rect::new(0.0, 0.0, side as f32, side as f32),
                WHITE,
            );
            let image = gpu.render_with(|frame| frame.show_canvas(&mut canvas)).unwrap();
            println!("mipmaps: {has_mipmaps}, side: {side}");
            assert_coverage(&image, 0.0, |point| Some(f32::from(point.max_element() < side as f32)));
        }
    }
}

#[test]
fn hard_stops_repeats_and_a_conic_seam_are_anti_aliased() {
    let draw_gradient = |gradient: Gradient, stops: Option<GradientStops>| {
        draw(97, 97, |batch| {
            batch.set_style(Style::borderless().with_gradient(gradient).with_dither(false));
            batch.set_gradient_stops(stops.as_ref());
            batch.rect(Vec2::splat(48.5), Vec2::splat(97.0), 0.0, Color::BLACK);
        })
    };
    let hard_stop = draw_gradient(
        Gradient::linear(WHITE, Vec2::X),
        Some(GradientStops::new([(0.5, Color::BLACK), (0.5, WHITE)])),
    );
    assert_coverage(&hard_stop, 0.005, |point| Some(ramp(48.5 - point.x)));
    let conic = draw_gradient(Gradient::new(WHITE, GradientShape::Conic { start: 0.0 }), None);
    assert_near(coverage(&conic, 80, 48), 0.5, 0.01);
    let shape = GradientShape::PlacedLinear { shape_from_gradient: Affine2::from_scale(Vec2::splat(20.0)) };
    assert_near(
        coverage(&draw_gradient(Gradient::new(WHITE, shape).with_wrap(Wrap::Repeat), None), 68, 9),
        0.5,
        0.01,
    );
}
