//! A shape looks the same whichever pipeline draws it.

use crate::support::{random::Random, *};

const SIZE: u32 = 128;

fn create_orthographic_view() -> View {
    let projection = camera::rh::proj::vulkan::orthographic(-64.0, 64.0, -64.0, 64.0, -99.0, 99.0);
    View::new(Mat4::IDENTITY, projection, viewport(0.0, 0.0, SIZE as f32, SIZE as f32))
}

#[track_caller]
fn assert_pipelines_agree(view: &View, record: impl FnOnce(&mut Batch)) {
    let names = assert_same_in_each_pipeline(view, 2, record);
    assert!(names.len() > 1, "only {names:?} can draw it");
}

#[test]
fn the_cheapest_pipeline_draws_what_the_most_general_one_does() {
    let view = create_orthographic_view();
    for seed in seeds(120) {
        let mut random = Random::new(seed);
        let style = match seed % 4 {
            0 => Style::default(),
            1 => Style::borderless().with_fill(Fill::color(HALF)),
            _ => Style::borderless(),
        };
        let at = random.vec2(-9.0, 9.0);
        let plane = random.one_of(&[at.into(), Plane::xy(at, 0.7)]);
        let geometry = match seed % 10 {
            2 | 4 => Geometry::Rect { size: random.vec2(0.3, 60.0), corner_radius: 0.0.into() },
            _ => random.geometry(30.0),
        };
        let mut shape = Shape::new(geometry, WHITE).with_plane(plane).with_style(style);
        let texture = solid_texture(gpu(0, 0).renderer(), Color::ORANGE);
        shape.style.texture = random.chance(0.3).then(|| texture.fill());
        println!("seed {seed}: {shape:?}");
        assert_pipelines_agree(&view, |batch| batch.shape(&shape, Affine3A::IDENTITY, None));
    }
}

#[test]
fn a_capsule_that_points_nearly_at_the_eye_looks_the_same_in_each_pipeline() {
    assert_pipelines_agree(&create_orthographic_view(), |batch| {
        batch.set_style(Style::default());
        batch.capsule(
            vec3(-2.70449, 25.69688, 44.13944),
            vec3(-5.06437, 12.43698, -44.25404),
            px(10.21448),
            WHITE,
        );
    });
}

/// The cheapest pipeline bounds three points by a triangle, and the others by a box.
#[test]
fn a_triangle_and_a_three_point_polyline_look_the_same_in_each_pipeline() {
    for seed in seeds(24) {
        let mut random = Random::new(seed);
        let (points, plane) = (
            [(); 3].map(|()| random.vec2(-30.0, 30.0)),
            Plane::xy(Vec2::splat(64.2), random.between(0.0, 6.3)),
        );
        let style = random
            .solid_style()
            .with_cap(Cap::Round)
            .with_join(Join::Round)
            .with_glow(Glow::light(random.one_of(&[0.0, 5.0])));
        println!("seed {seed}");
        assert_pipelines_agree(&View::screen(SIZE, SIZE), |batch| {
            batch.set_style(style);
            match seed % 3 {
                0 => batch.polygon(plane, &points, random.one_of(&[0.0, 3.0]), WHITE),
                1 => batch.polyline(plane, &points, random.between(0.2, 6.0), WHITE),
                _ => batch.closed_polyline(plane, &points, px(2.0), WHITE),
            }
        });
    }
}

#[test]
fn a_disc_with_a_translucent_fill_looks_the_same_in_each_pipeline() {
    for border_width in [0.0, 3.0] {
        for fill in [Fill { color: None, alpha: 0.5 }, Fill::color(HALF), Fill::default()] {
            assert_pipelines_agree(&View::screen(40, 40), |batch| {
                batch.set_style(Style::default().with_border_width(border_width).with_fill(fill));
                batch.disc(Vec2::splat(20.2), 12.0, Color::ORANGE);
            });
        }
    }
}

#[test]
fn a_million_alternating_shapes_take_at_most_256_draws() {
    let mut gpu = gpu(8, 8);
    let mut batch = batch(&gpu);
    let zigzag: Vec<_> = (0..12_u8).map(|index| vec2(index.into(), (index % 2).into())).collect();
    for period in [1000, 4000] {
        batch.clear();
        // Screen shapes are never culled on the CPU.
        batch.style_mut().screen = true;
        for _ in 0..1_000_000 / period {
            batch.discs((1..period).map(|_| (Vec2::splat(-99.0), 9.0, WHITE)));
            batch.polyline(Vec2::splat(-99.0), &zigzag, 1.0, WHITE);
        }
        gpu.render(&View::screen(8, 8), Color::BLACK, &batch).unwrap();
        let report = gpu.renderer().report();
        assert!(report.quads >= 1_000_000 && report.draw_calls <= 256, "{report:?}");
    }
}

#[test]
fn one_glowing_polyline_leaves_a_thousand_discs_in_the_disc_pipeline() {
    let mut gpu = gpu(SIZE, SIZE);
    let mut batch = batch(&gpu);
    for index in 0..2001 {
        batch.style_mut().glow.width = if index == 1000 { 4.0 } else { 0.0 };
        match index {
            1000 => batch.polyline(Vec2::splat(9.0), &[Vec2::ZERO, 9.0 * Vec2::X, 9.0 * Vec2::Y], 2.0, WHITE),
            _ => batch.disc(center(index % SIZE, 50), 7.0, WHITE),
        }
    }
    gpu.render(&View::screen(SIZE, SIZE), Color::BLACK, &batch).unwrap();
    let report = gpu.renderer().report();
    assert_eq!(report.pipelines, ["disc", "analytic.effects"]);
    // Two pages, and the range of discs that the polyline splits.
    assert_eq!(report.draw_calls, 4);
}

#[test]
fn a_small_disc_looks_the_same_in_each_pipeline_wherever_it_lies() {
    // Either side of the size, and of the distance from the image's edge, at which a triangle takes over from a quad.
    for radius in [1.0, 2.7, 4.4, 4.5, 4.6] {
        for at in (0..12).map(|step| vec2(1.13, 1.71) * step as f32).flat_map(|at| [at, 40.0 - at]) {
            assert_pipelines_agree(&View::screen(40, 40), |batch| batch.disc(at, radius, WHITE));
        }
    }
}

#[test]
fn text_of_any_size_looks_the_same_in_each_pipeline_at_any_scale_and_zoom() {
    let sizes = [9.0, 14.0, 16.0, 21.0, 22.0, 31.9, 32.0, 33.0, 70.0]
        .into_iter()
        .flat_map(|size| [px(size), size.into()]);
    let scales = [(1.0, 1.0), (1.5, 1.0), (2.0, 0.3), (1.0, 1.9)];
    for (size, (scale, zoom)) in sizes.flat_map(|size| scales.map(|scales| (size, scales))) {
        let (screen, zoomed) = (View::screen(SIZE, SIZE), Mat4::from_scale(vec3(zoom, zoom, 1.0)));
        // Any multiple of a projection is the same projection.
        let view = View::new(zoomed * screen.view_from_world, screen.clip_from_view * 0.25, screen.viewport)
            .with_scale(scale);
        println!("{size:?} at a scale of {scale} and a zoom of {zoom}");
        assert_pipelines_agree(&view, |batch| batch.text(vec2(3.3, 60.2), "g8", size, WHITE));
    }
}

#[test]
fn the_largest_text_that_has_tables_looks_the_same_in_each_pipeline_at_any_angle() {
    for turn in 0..24 {
        let plane = Plane::xy(Vec2::splat(64.3), 0.27 * turn as f32);
        let view = View::screen(SIZE + turn, SIZE + 3 * turn);
        assert_pipelines_agree(&view, |batch| batch.text(plane, "g8", 32.0, WHITE));
    }
}

#[test]
fn a_bordered_curved_fill_looks_the_same_in_each_pipeline_at_any_angle() {
    for seed in seeds(12) {
        let (mut random, mut curves) = (Random::new(seed), kurbo::BezPath::new());
        let mut point = |turn: u8, radius: f32| {
            <(f32, f32)>::from(Vec2::from_angle(f32::from(turn) * 0.157) * radius * random.between(0.7, 1.0))
        };
        curves.move_to(point(0, 50.0));
        (1..20).for_each(|index| curves.quad_to(point(2 * index - 1, 70.0), point(2 * index, 50.0)));
        let (path, plane) = (Path::new(curves), Plane::xy(Vec2::splat(64.0), random.between(0.0, 6.3)));
        let align = random.one_of(&[BorderAlign::Inside, BorderAlign::Center, BorderAlign::Outside]);
        let style = Style::default().with_border_align(align).with_fill(Fill::color(Color::BLUE));
        let style = style.with_border_width(random.one_of(&[0.0, 1.0, 7.0]));
        println!("seed {seed}");
        assert_pipelines_agree(&View::screen(SIZE, SIZE), |batch| {
            batch.set_style(style);
            batch.fill_path(plane, &path, FillRule::NonZero, WHITE);
        });
    }
}
