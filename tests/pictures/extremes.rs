//! Every call and style field, fed NaNs, infinities, huge numbers, denormals and negatives.

use crate::support::{random::Random, *};

const SIDE: u32 = 48;

/// With no `clip`, some shapes get a random one.
fn add_shapes(random: &mut Random, batch: &mut Batch, texture: &Texture, count: u32, clip: Option<Rect>) {
    for _ in 0..count {
        let unit = random.one_of(&[1.0, 20.0]);
        let plane = match random.rng.u32(..5) {
            0 => random.plane(unit).in_pixels(),
            1 => Plane::anchor(Anchor::Center, random.vec2(-9.0, 9.0)),
            2 => Plane::axes(random.vec3(unit), random.vec3(1.0), random.vec3(1.0)),
            _ => random.plane(unit),
        };
        let mut shape = Shape::new(random.geometry(unit), random.color())
            .with_plane(plane)
            .with_style(random.any_style());
        shape.style.texture = random.chance(0.3).then(|| {
            texture
                .fill()
                .with_scale(random.vec2(-2.0, 2.0))
                .with_offset(random.vec2(-2.0, 2.0))
                .with_wrap(Wrap::Mirror)
        });
        shape.dash_pattern = random.chance(0.1).then(|| DashPattern::new(&random.vec3(9.0).abs().to_array()));
        shape.gradient_stops = random
            .chance(0.2)
            .then(|| GradientStops::new([(); 3].map(|()| (random.between(0.0, 1.0), random.color()))));
        match (random.rng.u32(..12), &mut shape.geometry) {
            (0, geometry) => {
                *geometry = Geometry::Shadow {
                    size: random.vec2(0.0, unit),
                    corner_radius: random.between(0.0, unit),
                    blur: random.length(0.0, 2.0, 3.0),
                }
            }
            #[cfg(feature = "text")]
            (1, geometry) => {
                *geometry = Geometry::Text {
                    text: "a\n\u{0}€g".into(),
                    size: random.length(0.0, unit, 9.0),
                    style: TextStyle::default().with_line_spacing(random.between(0.0, 2.0)),
                }
            }
            (..6, Geometry::StrokedPath { path, .. }) => {
                *path = path.dashed(&random.vec2(0.1 * unit, unit).to_array(), random.between(-9.0, 9.0))
            }
            _ => {}
        }
        batch.clear_clip();
        if let Some(clip) = clip {
            batch.set_clip(clip);
        } else if random.chance(0.2) {
            batch.set_clip(Clip { rect: random.rect(48.0), corner_radius: random.between(0.0, 9.0) });
        }
        batch.shape(&shape, random.transform(unit), Some(1));
        batch.set_style(shape.style);
        batch.lines([(
            random.vec2(-unit, unit),
            random.vec2(-unit, unit),
            random.length(0.0, 2.0, 2.0),
            WHITE,
        )]);
        batch.discs([(random.vec2(-unit, unit), random.length(0.0, 2.0, 2.0), WHITE)]);
    }
}

fn canvas(random: &mut Random, canvas: &mut Canvas, texture: &Texture) {
    for _ in 0..6 {
        let ([a, b, c], [rect, source], color) = (
            [(); 3].map(|()| random.vec2(-9.0, 50.0)),
            [48.0, 4.0].map(|reach| random.rect(reach)),
            random.color(),
        );
        let turn = random.between(-4.0, 4.0);
        canvas.smooth = random.chance(0.5);
        canvas.push_camera(
            Camera2d::at(random.vec2(-9.0, 9.0))
                .with_zoom(random.between(0.5, 2.0))
                .with_rotation(random.one_of(&[0.0, turn])),
        );
        canvas.set_clip(random.chance(0.2).then_some(rect));
        canvas.fill_gradient(rect, color, WHITE, random.one_of(&[None, Some(0), Some(u32::MAX)]));
        canvas.stroke_rect(rect, random.between(0.0, 9.0), color);
        canvas.fill_circle(a, random.between(0.0, 9.0), color);
        canvas.fill_ellipse(a, b, color);
        canvas.line(a, b, random.between(0.0, 9.0), color);
        canvas.fill_triangle(a, b, c, color);
        canvas.draw(
            texture,
            source,
            a,
            color,
            SpriteOptions::default()
                .with_rotation(random.between(-4.0, 4.0))
                .with_origin(b)
                .with_scale(random.vec2(-3.0, 3.0)),
        );
        let image = NineSlice {
            texture: texture.id(),
            source,
            borders: [(); 4].map(|()| random.between(0.0, 2.0)),
            scale: random.between(0.0, 3.0),
        };
        canvas.panel(
            rect,
            &random
                .one_of(&[PanelStyle::default().with_fill(color), PanelStyle::default().with_image(image)]),
        );
        canvas.pop_camera();
    }
}

fn meshes(random: &mut Random, meshes: &mut MeshBatch) {
    for kind in [MeshKind::Polygon, MeshKind::TriangleStrip, MeshKind::Quads] {
        let spot = Light::spot(
            WHITE,
            random.vec3(3.0),
            random.vec3(1.0),
            random.between(0.0, 1.0),
            random.between(0.0, 1.0),
        );
        meshes.set_lights(&[spot.with_intensity(random.between(0.0, 2.0)).with_falloff(
            random.between(0.0, 1.0),
            0.0,
            random.between(0.0, 1.0),
        )]);
        meshes
            .set_material(Material::default().with_specular(WHITE).with_shininess(random.between(1.0, 50.0)));
        meshes.set_transform(random.transform(1.0));
        meshes.immediate(kind, |mesh| {
            (0..8).for_each(|_| {
                _ = mesh.normal(random.vec3(1.0)).vertex_uv(random.vec3(1.0), random.vec2(0.0, 1.0))
            })
        });
        meshes.sphere(random.between(0.0, 1.0));
        meshes.cuboid(random.vec3(1.0));
    }
}

/// Each marker shares its page, and usually its draw, with the shapes before and after it.
#[test]
fn no_number_escapes_a_clip_or_disturbs_the_shapes_recorded_around_it() {
    let mut gpu = gpu(SIDE, SIDE);
    let texture = solid_texture(gpu.renderer(), Color::ORANGE);
    for seed in seeds(30) {
        let (mut random, mut batch) = (Random::new(seed), batch(&gpu));
        let view = random.view(SIDE).with_scale(1.0);
        let view = random.one_of(&[view, View::screen(SIDE, SIDE)]);
        random.hostility = 0.1;
        for column in 0..SIDE / 2 {
            batch.clear_clip();
            batch.set_style(Style::borderless().with_screen(true));
            batch.rect(center(2 * column, SIDE - 1), Vec2::ONE, 0.0, HALF);
            add_shapes(&mut random, &mut batch, &texture, 1, Some(Rect::new(0.0, 0.0, SIDE as f32, 40.0)));
        }
        let result = gpu.render(&view, Color::BLACK, &batch);
        assert!(matches!(result, Ok(_) | Err(Error::LimitExceeded { .. })), "{result:?}");
        let image = gpu.read_image().unwrap();
        println!("seed {seed}");
        let is_marker = |pixel: UVec2| pixel.y == SIDE - 1 && pixel.x.is_multiple_of(2);
        assert_coverage(&image, 0.004, |point| {
            (point.y > 40.0).then_some(if is_marker(point.as_uvec2()) { 128.0 / 255.0 } else { 0.0 })
        });
    }
}

/// A float target keeps a NaN or an infinity through every later blend.
#[test]
fn no_number_makes_a_pixel_nan_or_infinite() {
    let mut gpu = Headless::new(SIDE, SIDE, vk::Format::R32G32B32A32_SFLOAT).unwrap();
    let texture = gpu.renderer().texture(TextureDesc::new(4, 4).with_mipmaps(true), &[200; 64]).unwrap();
    let (mut batch, mut solids, mut pixels) =
        (batch(&gpu), gpu.renderer().mesh_batch(), gpu.renderer().canvas(SIDE, SIDE).unwrap());
    for seed in seeds(60) {
        let mut random = Random::new(seed);
        let view = random.view(SIDE);
        let view = random.one_of(&[view, View::screen(SIDE, SIDE)]);
        random.hostility = random.one_of(&[0.02, 0.1]);
        println!("seed {seed}");
        batch.clear();
        solids.clear();
        add_shapes(&mut random, &mut batch, &texture, 25, None);
        canvas(&mut random, &mut pixels, &texture);
        meshes(&mut random, &mut solids);
        batch.pick_all(&view, random.vec2(0.0, 48.0), random.between(0.0, 9.0));
        batch.pick_ray(&view, random.vec3(9.0), random.vec3(1.0), random.between(0.0, 9.0));
        batch.pick_rect(&view, random.rect(48.0));

        let options = DrawOptions::default()
            .with_transform(random.transform(1.0))
            .with_opacity(random.between(0.0, 1.0))
            .with_time(random.between(0.0, 9.0));
        let odd_view = random.view(SIDE).with_scale(random.between(0.5, 2.0));
        batch.clear_clip();
        batch.set_style(Style::borderless().with_screen(true));
        batch.rect(Vec2::splat(8.0) / view.scale, Vec2::splat(8.0), 0.0, Color::MAGENTA);
        let painted = gpu.render_with(|frame| {
            let results = [
                frame.show_canvas(&mut pixels),
                frame.draw_meshes(&view, &solids),
                frame.draw_with(&odd_view, &batch, &options),
            ];
            assert!(
                results.iter().all(|result| matches!(
                    result,
                    Ok(()) | Err(Error::LimitExceeded { .. } | Error::InvalidView(_))
                )),
                "{results:?}"
            );
            frame.draw(&view, &batch)
        });
        let image = painted.unwrap();
        let mut invalid_pixels =
            crate::support::pixels(&image).filter(|&(x, y)| !Vec4::from(image.pixel_f32(x, y)).is_finite());
        assert_eq!(invalid_pixels.next(), None);
        assert_eq!(image.pixel_f32(8, 8), [1.0, 0.0, 1.0, 1.0]);
    }
}
