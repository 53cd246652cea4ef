//! Textures and fill shaders.

use crate::support::*;

const QUARTERS: [Color; 4] = [Color::RED, Color::GREEN, Color::BLUE, WHITE];

fn filled(gpu: &mut Headless, view: &View, fill: TextureFill, at: Vec2, size: f32) -> Image {
    let mut batch = batch(gpu);
    batch.set_texture(Some(fill));
    batch.rect(at, Vec2::splat(size), 0.0, WHITE);
    gpu.render(view, Color::BLACK, &batch).unwrap()
}

#[test]
fn a_chequer_drawn_one_to_one_has_exact_texels() {
    let texel = |x: u32, y: u32| [[255, 255, 255, 255], [40, 90, 200, 255]][(x + y) as usize % 2];
    for format in [UNORM, vk::Format::R8G8B8A8_SRGB] {
        let mut gpu = Headless::new(16, 16, format).unwrap();
        let texels: Vec<u8> = (0..64).flat_map(|index| texel(index % 8, index / 8)).collect();
        let texture = gpu.renderer().texture(TextureDesc::new(8, 8), &texels).unwrap();
        let image = filled(&mut gpu, &View::screen(16, 16), texture.fill(), vec2(8.0, 8.0), 8.0);
        for (x, y) in pixels(&image) {
            assert_eq!(
                image.pixel(x, y),
                if (4..12).contains(&x) && (4..12).contains(&y) { texel(x, y) } else { [0, 0, 0, 255] }
            );
        }
    }
}

#[test]
fn the_top_is_up_and_coordinates_scale_shift_and_wrap() {
    let mut gpu = gpu(16, 16);
    let texture = gpu
        .renderer()
        .texture(TextureDesc::new(2, 2).with_filter(Filter::Nearest), bytemuck::cast_slice(&QUARTERS))
        .unwrap();
    let corners =
        |image: Image| [(5, 5), (10, 5), (5, 10), (10, 10)].map(|(x, y)| Color::from(image.pixel(x, y)));
    assert_eq!(
        corners(filled(&mut gpu, &View::screen(16, 16), texture.fill(), vec2(8.0, 8.0), 16.0)),
        QUARTERS
    );
    assert_eq!(
        corners(filled(
            &mut gpu,
            &View::perspective(Vec3::Z, Vec3::ZERO, 1.0, 16, 16),
            texture.fill(),
            Vec2::ZERO,
            1.0
        )),
        QUARTERS
    );
    for (wrap, expected) in
        [(Wrap::Clamp, [1, 1, 1, 1]), (Wrap::Repeat, [1, 0, 1, 0]), (Wrap::Mirror, [1, 1, 0, 0])]
    {
        for filter in [Filter::Nearest, Filter::Linear] {
            let fill = texture
                .fill()
                .with_scale(vec2(2.0, 0.0))
                .with_offset(vec2(0.4375, 0.25))
                .with_wrap(wrap)
                .with_filter(filter);
            let image = filled(&mut gpu, &View::screen(16, 16), fill, vec2(8.0, 8.0), 16.0);
            assert_eq!(
                [2, 6, 10, 14].map(|x| Color::from(image.pixel(x, 0))),
                expected.map(|index| QUARTERS[index]),
                "{wrap:?} {filter:?}"
            );
        }
    }
}

#[test]
fn mipmaps_average_and_follow_an_update() {
    let mut gpu = gpu(8, 8);
    let stripes: Vec<u8> =
        (0..64 * 64).flat_map(|index| if index % 8 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let texture = gpu.renderer().texture(TextureDesc::new(64, 64).with_mipmaps(true), &stripes).unwrap();
    texture.update([0, 32], [64, 32], &[255; 64 * 32 * 4]).unwrap();
    let image = filled(&mut gpu, &View::screen(8, 8), texture.fill(), vec2(4.0, 4.0), 8.0);
    assert_coverage(&image, 0.01, |p| Some(if p.y < 4.0 { 0.125 } else { 1.0 }));
}

#[test]
fn a_texture_larger_than_a_chunk_arrives_whole() {
    let mut gpu = gpu(1100, 700);
    let texels: Vec<u8> = (0..1100 * 700_u32).flat_map(|index| (index | 255 << 24).to_le_bytes()).collect();
    let texture =
        gpu.renderer().texture(TextureDesc::new(1100, 700).with_filter(Filter::Nearest), &texels).unwrap();
    let mut batch = batch(&gpu);
    batch.set_texture(Some(texture.fill()));
    batch.rect(vec2(550.0, 350.0), vec2(1100.0, 700.0), 0.0, WHITE);
    assert!(gpu.render(&View::screen(1100, 700), Color::BLACK, &batch).unwrap().bytes() == texels);
}

#[test]
fn each_of_100_000_shapes_has_its_own_of_1_000_textures_with_or_without_indexing() {
    for indexing in [true, false] {
        let mut gpu = own_gpu(400, 250, |options| options.features.descriptor_indexing = indexing);
        let color = |index: u32| Color::rgb(index as u8, (index / 4) as u8, 99);
        let textures: Vec<Texture> =
            (0..1000).map(|index| solid_texture(gpu.renderer(), color(index))).collect();
        // Without indexing each change is a draw, and validating those is slow.
        let run = if gpu.renderer().features().descriptor_indexing { 1 } else { 20 };
        let (mut batch, which) = (batch(&gpu), |index: u32| index / run * 7 % 1000);
        for index in 0..100_000 {
            batch.set_texture(Some(textures[which(index) as usize].fill()));
            batch.rect(center(index % 400, index / 400), Vec2::ONE, 0.0, WHITE);
        }
        let image = gpu.render(&View::screen(400, 250), Color::BLACK, &batch).unwrap();
        pixels(&image)
            .for_each(|(x, y)| assert_eq!(Color::from(image.pixel(x, y)), color(which(400 * y + x))));
        assert!(gpu.renderer().report().draw_calls <= if run == 1 { 32 } else { 5032 });
    }
}

#[test]
fn misuse_is_a_typed_error_and_the_next_frame_works() {
    let mut gpu = own_gpu(4, 4, |options| options.settings.texture_capacity = 2);
    let (renderer, view) = (gpu.renderer(), View::screen(4, 4));
    assert!(matches!(
        renderer.texture(TextureDesc::new(2, 2), &[0; 15]),
        Err(Error::PixelDataLength { expected: 16, actual: 15 })
    ));
    assert!(matches!(renderer.texture(TextureDesc::new(0, 2), &[]), Err(Error::ZeroSize { .. })));
    assert!(matches!(
        renderer.texture(TextureDesc::new(u32::MAX, u32::MAX), &[]),
        Err(Error::LimitExceeded { .. })
    ));
    let (live, dead) = (solid_texture(renderer, Color::RED), solid_texture(renderer, WHITE).fill());
    assert!(matches!(renderer.texture(TextureDesc::new(1, 1), &[0; 4]), Err(Error::LimitExceeded { .. })));
    assert!(matches!(live.update([1, 0], [1, 1], &[0; 4]), Err(Error::LimitExceeded { .. })));
    assert!(matches!(live.update([0, 0], [1, 1], &[]), Err(Error::PixelDataLength { .. })));

    let foreign = solid_texture(crate::support::gpu(1, 1).renderer(), WHITE);
    for fill in [dead, foreign.fill()] {
        let mut batch = batch(&gpu);
        for fill in [live.fill(), fill] {
            batch.set_texture(Some(fill));
            batch.disc(Vec2::ZERO, 9.0, WHITE);
        }
        assert!(matches!(gpu.render(&view, Color::BLACK, &batch), Err(Error::DeadHandle("texture"))));
        assert_eq!(gpu.render(&view, Color::BLACK, &batch).unwrap().pixel(1, 1), [255, 0, 0, 255]);
    }
    assert_eq!(solid_texture(gpu.renderer(), WHITE).size(), [1, 1], "the dead texture's slot is free again");
}

#[test]
fn a_second_camera_renders_to_a_texture() {
    let mut gpu = gpu(16, 16);
    let (inset, mut inner, mut outer) = (gpu.render_texture(8, 8).unwrap(), batch(&gpu), batch(&gpu));
    inner.rect(vec2(2.0, 2.0), vec2(4.0, 4.0), 0.0, Color::RED);
    outer.set_texture(Some(inset.texture().fill()));
    outer.rect(vec2(12.0, 12.0), vec2(8.0, 8.0), 0.0, WHITE);
    let image = gpu.render_with(|frame| {
        frame.draw(&View::screen(16, 16), &outer)?;
        frame.render_to(&inset, |frame| frame.draw(&View::screen(8, 8), &inner))
    });
    assert_coverage(&image.unwrap(), 0.0, |p| Some(f32::from(Rect::new(8.0, 8.0, 4.0, 4.0).contains(p))));
    let feedback =
        gpu.render_with(|frame| frame.render_to(&inset, |frame| frame.draw(&View::screen(8, 8), &outer)));
    assert!(matches!(feedback, Err(Error::InvalidTextureUse(_))));
}

/// Returns `(uv, time, 1) * params`.
const PROBE: &[u8] = include_bytes!("probe.fill");

#[test]
fn a_fill_shader_gets_coordinates_time_and_parameters_for_each_shape() {
    let mut gpu = gpu(40, 20);
    let (shader, mut batch) = (gpu.renderer().fill_shader(PROBE).unwrap(), batch(&gpu));
    for (x, params, border) in [(10.0, Vec4::ONE, 0.0), (30.0, vec4(0.0, 0.0, 2.0, 1.0), 2.0)] {
        batch.set_style(
            Style::default().with_border_width(border).with_shader(shader.fill().with_params(params)),
        );
        batch.rect(vec2(x, 10.0), vec2(20.0, 20.0), 0.0, WHITE);
    }
    let image = gpu
        .render_with(|frame| {
            frame.draw_with(&View::screen(40, 20), &batch, &DrawOptions::default().with_time(0.2))
        })
        .unwrap();
    assert_color(image.pixel(4, 14), [57, 185, 51], 1);
    assert_color(image.pixel(30, 10), [0, 0, 102], 1);
    assert_color(image.pixel(30, 0), [255, 255, 255], 0);
    assert_eq!(gpu.renderer().report().draw_calls, 1);

    drop(shader);
    batch.style_mut().opacity = 0.5;
    batch.disc(Vec2::ZERO, 1.0, WHITE);
    assert!(matches!(
        gpu.render(&View::screen(40, 20), WHITE, &batch),
        Err(Error::DeadHandle("fill shader"))
    ));
}

#[test]
fn bytes_that_are_not_a_fill_shader_are_refused() {
    let gpu = gpu(1, 1);
    let mut damaged = PROBE.to_vec();
    damaged[999] ^= 1;
    for bytes in [b"", &b"void main() {}"[..], &PROBE[..PROBE.len() - 4], &damaged] {
        assert!(matches!(gpu.renderer().fill_shader(bytes), Err(Error::InvalidFillShader(_))));
    }
}
