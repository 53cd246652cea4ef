//! Projections, viewports and display scales.

use camera::rh::{proj, view::look_at_mat4};

use crate::support::*;

const SIZE: Vec2 = vec2(320.0, 240.0);

fn from(eye: Vec3, target: Vec3) -> View {
    View::perspective(eye, target, 0.8, 320, 240)
}

#[test]
fn strokes_that_pass_the_eye_are_cut_at_the_near_plane() {
    let view = from(Vec3::ZERO, Vec3::NEG_Z);
    let (far, middle, behind) = (vec3(-3.0, 1.0, -12.0), vec3(-0.5, -0.3, -6.0), vec3(0.4, -0.1, 5.0));
    let cut = middle.lerp(behind, 5.9 / 11.0);
    for width in [px(3.0), Length::World(0.02)] {
        let line = |end| draw_in(&view, |batch| batch.line(middle, end, width, WHITE));
        assert_same(&line(behind), &line(cut), 3);
        let polyline = |end| draw_in(&view, |batch| batch.space_polyline(&[far, middle, end], width, WHITE));
        assert_same(&polyline(behind), &polyline(cut), 3);
    }
}

#[test]
fn a_very_long_line_is_two_pixels_wherever_it_shows() {
    let view = from(vec3(0.0, 0.0, 1.0), vec3(100.0, -20.0, -10.0));
    let image = draw_in(&view, |batch| {
        batch.line(vec3(10000.0, -20.0, 0.0), vec3(-10000.0, -20.0, 0.0), px(2.0), WHITE)
    });
    let [a, b] = [10000.0, 5.0].map(|x| view.project(vec3(x, -20.0, 0.0)).unwrap());
    assert!(sum_coverage(&image) > 200.0);
    assert_coverage(&image, 0.03, |p| Some(ramp(to_segment(p, a, b) - 1.0)));
}

#[test]
fn receding_rings_keep_their_width() {
    let view = from(vec3(0.0, 4.0, 6.0), vec3(0.0, 0.0, -2.0));
    for z in [0.0, -4.0, -9.0] {
        let image = draw_in(&view, |batch| {
            batch.ring(Plane::normal(vec3(0.5, 0.0, z), Vec3::Y), 1.5, px(2.0), WHITE)
        });
        let point = |i: u16| Vec2::from_angle(f32::from(i) * std::f32::consts::TAU / 128.0) * 1.5;
        let outline: Vec<Vec2> =
            (0..=128).map(point).map(|p| view.project(vec3(0.5 + p.x, 0.0, z + p.y)).unwrap()).collect();
        assert_coverage(&image, 0.1, |p| Some(ramp(to_polyline(p, &outline) - 1.0)));
    }
}

#[test]
fn a_plot_on_the_ground_keeps_its_width_from_above_and_as_it_passes_the_eye() {
    let sample = |index: f32| vec2(index * 0.05 - 3.0, (index * 0.4).sin());
    let plot: Vec<Vec2> = (0..200_u16).map(f32::from).map(sample).collect();
    let views = [(from(vec3(1.0, 6.0, 4.0), Vec3::X), -4.0), (from(Vec3::Y, vec3(4.0, 0.0, -1.0)), 0.5)];
    for (view, first_in_view) in views {
        let image =
            draw_in(&view, |batch| batch.polyline(Plane::normal(Vec3::ZERO, Vec3::Y), &plot, px(2.0), WHITE));
        let in_view = plot.iter().filter(|point| point.x > first_in_view);
        let shown: Vec<Vec2> =
            in_view.map(|point| view.project(vec3(point.x, 0.0, -point.y)).unwrap()).collect();
        assert!(sum_coverage(&image) > 1000.0);
        assert_coverage(&image, 0.1, |p| Some(ramp(to_polyline(p, &shown) - 1.0)));
    }
}

/// A wall, and shapes that it hides and fades. Also returns a pick.
fn scene(view: &View, size: [u32; 2]) -> (Image, Hit) {
    let mut gpu = gpu(size[0], size[1]);
    let (mut batch, mut meshes) = (batch(&gpu), gpu.renderer().mesh_batch());
    meshes.set_color(Color::BLUE);
    meshes.cuboid(vec3(3.0, 3.0, 0.0));
    batch.set_style(Style::default().with_depth_test(true).with_depth_fade(1.0));
    batch.set_tag(Some(1));
    batch.disc(Plane::normal(vec3(0.5, 0.0, 0.0), vec3(0.0, 1.0, 0.3)), 2.0, WHITE);
    batch.rect(Plane::billboard(vec3(-1.5, 1.0, 0.6)), vec2(2.0, 1.0), [0.5, 0.0, 0.0, 0.0], Color::RED);
    batch.set_clip(Rect::new(0.0, 0.0, 30.0, 25.0));
    batch.disc(Plane::anchor(Anchor::TopLeft, vec2(20.0, 20.0)), 15.0, Color::GREEN);
    let image =
        gpu.render_with(|frame| frame.draw(view, &batch).and(frame.draw_meshes(view, &meshes))).unwrap();
    (image, batch.pick(view, vec2(view.viewport.x + 170.0, 130.0), 0.0).unwrap())
}

#[test]
fn every_depth_convention_and_flip_gives_the_same_picture_and_picks() {
    let (pose, aspect) = (look_at_mat4(vec3(1.0, 3.0, 7.0), Vec3::ZERO, Vec3::Y), SIZE.x / SIZE.y);
    let (upright, flipped) = (viewport(0.0, 0.0, SIZE.x, SIZE.y), viewport(0.0, SIZE.y, SIZE.x, -SIZE.y));
    let ordinary = proj::vulkan::perspective(0.8, aspect, 0.5, 100.0);
    let (expected, expected_hit) = scene(&View::new(pose, ordinary, upright), [320, 240]);
    let mirror_z = Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    for view in [
        View::new(pose, proj::vulkan::perspective(0.8, aspect, 100.0, 0.5), upright),
        View::new(pose, proj::vulkan::perspective_infinite_reverse(0.8, aspect, 0.5), upright),
        View::new(pose, proj::directx::perspective(0.8, aspect, 0.5, 100.0), flipped),
        View::new(pose, proj::directx::perspective_infinite_reverse(0.8, aspect, 0.5), flipped),
        View::new(mirror_z * pose, ordinary * mirror_z, upright),
        View::new(pose, ordinary, vk::Viewport { min_depth: 0.9, max_depth: 0.2, ..upright }),
    ] {
        let (image, hit) = scene(&view, [320, 240]);
        assert_same(&image, &expected, 2);
        assert!(
            hit.position.abs_diff_eq(expected_hit.position, 1e-3)
                && (hit.depth - expected_hit.depth).abs() < 1e-3
        );
    }
}

#[test]
fn shapes_clips_depth_and_picks_follow_the_viewport() {
    let mut view = from(vec3(1.0, 3.0, 7.0), Vec3::ZERO);
    let (expected, expected_hit) = scene(&view, [320, 240]);
    view.viewport.x = 100.0;
    let (image, hit) = scene(&view, [520, 240]);
    assert!(hit.position.abs_diff_eq(expected_hit.position, 1e-4));
    for (x, y) in pixels(&image) {
        assert_color(
            image.pixel(x, y),
            if (100..420).contains(&x) { expected.pixel(x - 100, y) } else { [0, 0, 0, 255] },
            1,
        );
    }
}

#[test]
fn the_display_scale_multiplies_px_and_leaves_world_units() {
    for scale in [1.5, 2.0] {
        let scene = |batch: &mut Batch, factor: f32| {
            batch.line(vec2(0.0, 20.0), vec2(100.0, 20.0), px(2.0 * factor), WHITE);
            batch.set_style(
                Style::default()
                    .with_border_width(2.0 * factor)
                    .with_glow(Glow::light(5.0 * factor))
                    .with_dash(Dash::new(6.0 * factor, 0.0)),
            );
            batch.disc(vec2(50.0, 65.0), 20.0, WHITE);
            batch.disc(Plane::anchor(Anchor::BottomRight, vec2(-9.0, -9.0) * factor), 4.0 * factor, WHITE);
        };
        let view = View::screen(100, 100).with_scale(scale);
        let image = draw_in(&view, |batch| {
            batch.set_tag(Some(1));
            scene(batch, 1.0);
            assert!(batch.pick(&view, vec2(50.0, 19.9 + 2.0 * scale), 1.0).is_some());
            assert!(batch.pick(&view, vec2(50.0, 20.1 + 2.0 * scale), 1.0).is_none());
        });
        assert_near((10..30).map(|y| coverage(&image, 50, y)).sum(), 2.0 * scale, 0.02);
        assert_same(&image, &draw(100, 100, |batch| scene(batch, scale)), 1);
    }
}

#[test]
fn a_shape_on_a_surface_does_not_flicker_and_screen_shapes_are_never_hidden() {
    let mut gpu = gpu(320, 240);
    let (mut batch, mut floor) = (batch(&gpu), gpu.renderer().mesh_batch());
    floor.set_color(Color::BLACK);
    floor.cuboid(vec3(90.0, 0.0, 90.0));
    batch.style_mut().depth_test = true;
    batch.disc(Plane::normal(vec3(0.3, 0.0, 0.2), Vec3::Y), 2.0, WHITE);
    batch.polyline(Plane::normal(Vec3::ZERO, Vec3::Y), &[vec2(-4.0, -3.0), vec2(3.0, 9.0)], px(3.0), WHITE);
    batch.disc(Plane::anchor(Anchor::Bottom, vec2(0.0, -20.0)), 12.0, WHITE);
    for eye in [vec3(1.0, 6.0, 5.0), vec3(3.0, 1.2, 9.0), vec3(-20.0, 9.0, 22.0)] {
        let view = from(eye, Vec3::ZERO);
        let with_floor =
            gpu.render_with(|frame| frame.draw_meshes(&view, &floor).and(frame.draw(&view, &batch))).unwrap();
        assert_same(&with_floor, &gpu.render(&view, Color::BLACK, &batch).unwrap(), 0);
    }
}

#[test]
fn a_scene_far_from_the_origin_is_the_same_as_one_at_it() {
    let scene = |batch: &mut Batch, at: Vec3| {
        batch.ring(Plane::normal(at, Vec3::Y), 2.0, px(2.0), WHITE);
        batch.disc(Plane::billboard(at + Vec3::Y), 0.5, WHITE);
        batch.line(at, at + vec3(2.0, 1.0, 0.5), px(2.0), WHITE);
    };
    let view = from(vec3(1.3, 3.1, 7.7), Vec3::ZERO);
    let expected = draw_in(&view, |batch| scene(batch, Vec3::ZERO));
    let far = dvec3(1e6, -2e6, 3e6);
    assert_same(&draw_in(&view.with_origin(far), |batch| scene(batch, far.as_vec3())), &expected, 1);
    let moved = draw_in(&view.with_origin(1e4 * far + 0.25), |batch| {
        batch.set_origin(1e4 * far);
        scene(batch, Vec3::splat(0.25));
    });
    assert_same(&moved, &expected, 1);
}

#[test]
fn a_singular_view_is_an_error_and_an_empty_one_draws_nothing() {
    let mut gpu = gpu(20, 20);
    let mut batch = batch(&gpu);
    batch.set_tag(Some(1));
    batch.disc(Vec2::ZERO, 99.0, WHITE);
    for matrix in [Mat4::ZERO, Mat4::NAN] {
        let view = View::new(matrix, Mat4::IDENTITY, viewport(0.0, 0.0, 20.0, 20.0));
        assert!(matches!(gpu.render(&view, Color::BLACK, &batch), Err(Error::InvalidView(_))));
        assert_eq!(batch.pick(&view, Vec2::ONE, 0.0), None);
    }
    assert_eq!(sum_coverage(&gpu.render(&View::screen(0, 20), Color::BLACK, &batch).unwrap()), 0.0);
    assert_eq!(sum_coverage(&gpu.render(&View::screen(20, 20), Color::BLACK, &batch).unwrap()), 400.0);
}

#[test]
fn a_projection_that_is_rotated_for_its_display_mirrors_no_text() {
    let upright_views =
        [View::screen(64, 64), View::perspective(vec3(32.0, 32.0, 80.0), vec3(32.0, 32.0, 0.0), 0.8, 64, 64)];
    for (upright, quarter_turns) in
        upright_views.into_iter().flat_map(|view| [1, 2, 3].map(|turns| (view, turns)))
    {
        let record = |batch: &mut Batch| {
            batch.text(vec2(14.0, 34.0), "Rg", 24.0, WHITE);
            batch.rect(vec2(50.0, 12.0), Vec2::splat(16.0), [8.0, 0.0, 0.0, 0.0], WHITE);
        };
        let rotation = Mat4::from_rotation_z(quarter_turns as f32 * std::f32::consts::FRAC_PI_2);
        let rotated = View::new(upright.view_from_world, rotation * upright.clip_from_view, upright.viewport);
        let expected = draw_in(&upright, record);
        assert!(!list_covered_pixels(&expected).is_empty());
        assert_coverage(&draw_in(&rotated, record), 0.02, |point| {
            let source = (0..quarter_turns).fold(point - 32.0, |offset, _| -offset.perp()) + 32.0;
            Some(coverage(&expected, source.x as u32, source.y as u32))
        });
    }
}

#[test]
fn screen_shapes_clips_picks_and_a_canvas_follow_a_rotated_projection() {
    let mut gpu = gpu(0, 0);
    let (mut batch, mut canvas) = (batch(&gpu), gpu.renderer().canvas(20, 10).unwrap());
    batch.set_tag(Some(7));
    batch.set_clip(Clip { rect: Rect::new(40.0, 0.0, 22.0, 30.0), corner_radius: 6.0 });
    batch.rect(Plane::anchor(Anchor::TopRight, vec2(-12.0, 10.0)), vec2(24.0, 16.0), 0.0, WHITE);
    let mut images = Vec::new();
    for quarter_turns in 0..4 {
        let rotate = |offset: Vec2| (0..quarter_turns).fold(offset, |offset, _| offset.perp());
        let (upright, size) = (View::screen(64, 32), rotate(vec2(64.0, 32.0)).abs());
        let projection = Mat4::from_rotation_z(quarter_turns as f32 * std::f32::consts::FRAC_PI_2)
            * upright.clip_from_view;
        let view = View::new(Mat4::IDENTITY, projection, viewport(0.0, 0.0, size.x, size.y));
        let to_pixel = |point: Vec2| rotate(point - vec2(32.0, 16.0)) + 0.5 * size;
        assert_eq!(view.size(), vec2(64.0, 32.0));
        assert_eq!(
            batch.pick(&view, to_pixel(vec2(50.0, 9.0)), 0.0).map(|hit| hit.position.round()),
            Some(vec3(50.0, 9.0, 0.0))
        );
        assert_eq!(batch.pick(&view, to_pixel(vec2(63.0, 9.0)), 0.0), None);
        assert_eq!(canvas.to_canvas(&view, to_pixel(vec2(8.0, 4.0))), Some(vec2(2.0, 1.0)));

        gpu.resize(size.x as u32, size.y as u32).unwrap();
        canvas.fill_rect(Rect::new(1.0, 1.0, 4.0, 2.0), Color::GRAY);
        let mut backdrop = gpu.renderer().batch();
        canvas.show(&mut backdrop, &view);
        let paint = |frame: &mut Painter| {
            frame.render_canvas(&mut canvas).and(frame.draw(&view, &backdrop)).and(frame.draw(&view, &batch))
        };
        let image = gpu.render_with(paint).unwrap();
        let get_coverage = |pixel: Vec2| coverage(&image, pixel.x as u32, pixel.y as u32);
        images.push(Vec::from_iter(
            (0..64 * 32).map(|index| get_coverage(to_pixel(center(index % 64, index / 64)))),
        ));
    }
    assert_eq!(
        [images[0][9 * 64 + 50], images[0][9 * 64 + 63], images[0][5 * 64 + 8]],
        [1.0, 0.0, 128.0 / 255.0]
    );
    assert!(images.iter().all(|image| image.iter().zip(&images[0]).all(|(a, b)| (a - b).abs() < 0.005)));
}

#[test]
fn a_stroke_in_px_keeps_its_width_and_its_picks_when_its_plane_is_edge_on() {
    let projection = camera::rh::proj::vulkan::orthographic(-64.0, 64.0, -64.0, 64.0, 1.0, 200.0);
    let orthographic =
        View::new(Mat4::from_translation(-100.0 * Vec3::Z), projection, viewport(0.0, 0.0, 128.0, 128.0));
    let perspective = View::perspective(640.0 * Vec3::Z, Vec3::ZERO, 2.0 * 0.1_f32.atan(), 128, 128);
    for (view, angle) in [orthographic, perspective]
        .into_iter()
        .flat_map(|view| [0.0, 0.4, std::f32::consts::FRAC_PI_2].map(|angle| (view, angle)))
    {
        let (direction, screen_direction) = (Vec2::from_angle(angle), Vec2::from_angle(-angle));
        let planes = [
            Plane::normal(Vec3::ZERO, direction.perp().extend(0.0)),
            Plane::axes(Vec3::ZERO, direction.extend(1.0), (-direction).extend(1.0)),
        ];
        for (plane, is_polyline) in [(planes[0], false), (planes[1], false), (planes[0], true)] {
            println!("angle {angle}, {plane:?}, polyline: {is_polyline}");
            let mut picker = Picker::default();
            let image = draw_in(&view, |batch| {
                batch.set_tag(Some(1));
                match is_polyline {
                    true => batch.closed_polyline(
                        plane,
                        &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|corner| 40.0 * corner),
                        px(6.0),
                        WHITE,
                    ),
                    false => batch.ring(plane, 40.0, px(6.0), WHITE),
                }
                picker = batch.picker();
            });
            let measure = |point: Vec2| {
                to_segment(point - 64.0, -40.0 * screen_direction, 40.0 * screen_direction) - 3.0
            };
            assert_coverage(&image, 0.1, |point| Some(ramp(measure(point))));
            for offset in [-3.5, -2.5, 0.0, 2.5, 3.5_f32] {
                let pixel = 64.0 + screen_direction.rotate(vec2(20.0, offset));
                assert_eq!(picker.pick(&view, pixel, 0.0).is_some(), offset.abs() < 3.0);
            }
        }
    }
}

#[test]
fn a_huge_ring_or_disc_is_straight_close_to_its_edge() {
    let view = View::perspective(vec3(0.0, 3.0, 10.0), Vec3::ZERO, 0.8, 400, 200);
    let cases = [1e4, 1e5, 1e6]
        .into_iter()
        .flat_map(|radius| [vec3(0.6, 0.0, -0.8), vec3(-0.28, 0.0, 0.96)].map(|inward| (radius, inward)));
    for (radius, inward) in cases {
        println!("radius {radius}, inward {inward}");
        let image = draw_in(&view, |batch| {
            batch.ring(Plane::normal(inward * radius, Vec3::Y), radius, px(2.0), WHITE)
        });
        let [a, b] = [-1.0, 1.0].map(|along| view.project(along * inward.cross(Vec3::Y)).unwrap());
        let direction = (b - a).normalize();
        // The far side of the ring lies on the horizon, at row 29.
        for x in (60..340).step_by(7) {
            let column = || (36..200).map(|y| (coverage(&image, x, y), direction.perp_dot(center(x, y) - a)));
            let total: f32 = column().map(|(coverage, _)| coverage).sum();
            let mean_offset = column().map(|(coverage, offset)| coverage * offset).sum::<f32>() / total;
            assert!(
                (total * direction.x.abs() - 2.0).abs() < 0.2,
                "column {x} sums to {total}: see {}",
                save(&image, "")
            );
            // The centre itself is rounded to a sixteenth of a unit at the largest radius.
            assert_near(mean_offset, 0.0, 0.3 + 2e-6 * radius);
        }
        let disc = draw_in(&view, |batch| batch.disc(Plane::normal(inward * radius, Vec3::Y), radius, WHITE));
        let inner_side = direction.perp_dot(view.project(inward).unwrap() - a).signum();
        assert_coverage(&disc, 0.0, |point| {
            let offset = direction.perp_dot(point - a) * inner_side;
            (point.y > 50.0 && offset.abs() > 1.0 + 2e-6 * radius).then_some(f32::from(offset > 0.0))
        });
    }
}
