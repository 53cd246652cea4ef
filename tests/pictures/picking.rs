//! Picks, against answers worked out by hand.

use std::f32::consts::FRAC_PI_2;

use camera::rh::{proj::vulkan::perspective, view::look_at_mat4};

use crate::support::*;

fn view_from(eye: Vec3) -> View {
    View::new(
        look_at_mat4(eye, Vec3::ZERO, Vec3::Y),
        perspective(45_f32.to_radians(), 800.0 / 600.0, 0.1, 1000.0),
        viewport(0.0, 0.0, 800.0, 600.0),
    )
}

fn front() -> View {
    view_from(vec3(0.0, 0.0, 10.0))
}

fn tagged(record: impl FnOnce(&mut Batch)) -> Batch {
    let mut batch = gpu(1, 1).renderer().batch();
    batch.set_tag(Some(7));
    record(&mut batch);
    batch
}

fn pick_at(batch: &Batch, view: &View, point: Vec3) -> Option<Hit> {
    batch.pick(view, view.project(point).unwrap(), 0.0)
}

fn hits(batch: &Batch, x: f32, y: f32) -> bool {
    pick_at(batch, &front(), vec3(x, y, 0.0)).is_some()
}

#[test]
fn a_disc_and_a_ring_on_the_ground() {
    let (view, ground) = (view_from(vec3(0.0, 8.0, 8.0)), Plane::normal(Vec3::ZERO, Vec3::Y));
    let mut disc = tagged(|batch| batch.disc(ground, 2.0, WHITE));
    let hit = pick_at(&disc, &view, vec3(1.0, 0.0, 0.5)).unwrap();
    assert!(
        hit.tag == 7
            && hit.local.abs_diff_eq(vec2(1.0, -0.5), 1e-3)
            && hit.position.abs_diff_eq(vec3(1.0, 0.0, 0.5), 1e-3)
    );
    assert_near(hit.distance, -0.882, 1e-3);
    assert_near(hit.depth, 15.5 / 2_f32.sqrt(), 1e-3);
    assert_eq!(pick_at(&disc, &view, vec3(3.0, 0.0, 0.0)), None);
    disc.clear();
    disc.disc(ground, 2.0, WHITE);
    assert_eq!(pick_at(&disc, &view, Vec3::ZERO), None);

    let ring = tagged(|batch| batch.ring(ground, 2.0, px(3.0), WHITE));
    assert!(
        pick_at(&ring, &view, vec3(2.0, 0.0, 0.0)).is_some() && pick_at(&ring, &view, Vec3::ZERO).is_none()
    );
}

#[test]
fn a_sector_in_either_direction_and_a_rounded_corner() {
    let sector = |sweep| tagged(|batch| batch.sector(Vec2::ZERO, 2.0, 0.0, 0.0, sweep, WHITE));
    assert!(hits(&sector(FRAC_PI_2), 0.5, 0.5) && !hits(&sector(FRAC_PI_2), -0.5, 0.5));
    assert!(hits(&sector(-FRAC_PI_2), 0.5, -0.5) && !hits(&sector(-FRAC_PI_2), 0.5, 0.5));
    let rect = tagged(|batch| {
        batch.style_mut().border_width = 0.0;
        batch.rect(Vec2::ZERO, vec2(4.0, 2.0), 0.5, WHITE);
    });
    assert!(hits(&rect, 1.9, 0.0) && !hits(&rect, 1.9, 0.9));
}

#[test]
fn a_screen_shape_comes_first_and_a_ray_ignores_it() {
    let batch = tagged(|batch| {
        batch.scoped(|batch| {
            batch.style_mut().screen = true;
            batch.rect(vec2(100.0, 50.0), vec2(40.0, 20.0), 0.0, WHITE);
        });
        batch.set_tag(Some(8));
        batch.disc(Vec2::ZERO, 99.0, WHITE);
    });
    let hit = batch.pick(&front(), vec2(110.0, 55.0), 0.0).unwrap();
    assert_eq!((hit.tag, hit.local, hit.position), (7, vec2(10.0, 5.0), vec3(110.0, 55.0, 0.0)));
    let ray = batch.pick_ray(&front(), vec3(50.0, 50.0, 5.0), Vec3::NEG_Z, 0.0).unwrap();
    assert!(ray.tag == 8 && ray.position.abs_diff_eq(vec3(50.0, 50.0, 0.0), 1e-3));
    assert_eq!(batch.pick_ray(&front(), vec3(50.0, 50.0, 5.0), Vec3::Z, 0.0), None);
}

#[test]
fn slack_widens_a_thin_stroke() {
    let batch =
        tagged(|batch| batch.polyline(Vec2::ZERO, &[vec2(-2.0, 0.0), vec2(2.0, 0.0)], px(2.0), WHITE));
    let pixel = front().project(vec3(0.0, 0.05, 0.0)).unwrap();
    assert!(batch.pick(&front(), pixel, 0.0).is_none() && batch.pick(&front(), pixel, 6.0).is_some());
}

#[test]
fn the_nearest_wins_and_then_the_later() {
    let mut batch = tagged(|batch| {
        for (tag, radius, z) in [(b'A', 2.0, 0.0), (b'B', 2.0, 3.0), (b'C', 1.0, 0.0), (b'D', 1.0, 0.0)] {
            batch.set_tag(Some(tag.into()));
            batch.disc(vec3(0.0, 0.0, z), radius, WHITE);
        }
    });
    let tags = |hits: Vec<Hit>| hits.iter().map(|hit| hit.tag as u8 as char).collect::<String>();
    assert_eq!(tags(batch.pick_rect(&front(), Rect::new(500.0, 290.0, 20.0, 20.0))), "BA");
    let picker = batch.picker();
    batch.clear();
    assert_eq!(tags(picker.pick_all(&front(), vec2(400.0, 300.0), 0.0)), "BDCA");
    assert_eq!(picker.pick(&front(), vec2(400.0, 300.0), 0.0).unwrap().tag, b'B'.into());
    assert_eq!(batch.pick(&front(), vec2(400.0, 300.0), 0.0), None);
}

#[test]
fn a_billboard_in_px_and_its_clip() {
    let batch = tagged(|batch| {
        batch.style_mut().border_width = 0.0;
        batch.set_clip(Rect::new(398.0, 0.0, 99.0, 600.0));
        batch.disc(Plane::billboard(vec3(0.0, 0.0, -20.0)), px(10.0), WHITE);
    });
    assert_eq!(
        [406.0, 414.0, 394.0].map(|x| batch.pick(&front(), vec2(x, 300.0), 0.0).is_some()),
        [true, false, false]
    );
}

#[test]
fn a_space_polyline_is_hit_at_its_own_depth() {
    let batch =
        tagged(|batch| batch.space_polyline(&[vec3(-2.0, 0.0, 0.0), vec3(2.0, 0.0, 2.0)], px(3.0), WHITE));
    assert_near(pick_at(&batch, &front(), vec3(0.0, 0.0, 1.0)).unwrap().position.z, 1.0, 1e-3);
    assert_eq!(pick_at(&batch, &front(), vec3(0.0, 1.0, 1.0)), None);
    assert_near(
        batch.pick_ray(&front(), vec3(0.0, 5.0, 1.0), Vec3::NEG_Y, 0.0).unwrap().position.z,
        1.0,
        1e-3,
    );
}

#[test]
fn repeated_picks_find_what_the_first_does() {
    for seed in seeds(6) {
        let (mut random, mut batch) = (random::Random::new(seed), batch(&gpu(0, 0)));
        let view = random.view(128);
        for tag in 0..300 {
            let style = random.solid_style().with_screen(random.chance(0.1));
            let shape =
                Shape::new(random.geometry(0.2), WHITE).with_plane(random.plane(4.0)).with_style(style);
            batch.shape(&shape, random.transform(1.0), Some(tag));
        }
        let mut hit_count = 0;
        for pixel in (0..40).map(|_| random.vec2(0.0, 128.0)) {
            // A copy has no index until its second query.
            let (expected, window) =
                (batch.picker().pick_all(&view, pixel, 2.0), Rect::from_corners(pixel, pixel + 9.0));
            assert_eq!(batch.pick_all(&view, pixel, 2.0), expected);
            assert_eq!(batch.pick_rect(&view, window), batch.picker().pick_rect(&view, window));
            hit_count += expected.len();
        }
        assert!(hit_count > 20);
        batch.set_tag(Some(999));
        batch.disc(Plane::anchor(Anchor::TopLeft, Vec2::ZERO), 9.0, WHITE);
        assert!((0..3).all(|_| batch.pick(&view, Vec2::ONE, 0.0).is_some_and(|hit| hit.tag == 999)));
    }
}

#[test]
fn a_pick_on_a_long_outline_has_its_true_distance_and_side() {
    let get_radius = |angle: f32| 40.0 + 15.0 * (7.0 * angle).sin();
    let angles = (0..=5000_u16).map(|index| std::f32::consts::TAU * f32::from(index % 5000) / 5000.0);
    let outline: Vec<_> = angles.map(|angle| 64.0 + get_radius(angle) * Vec2::from_angle(angle)).collect();
    let (mut batch, mut random) = (batch(&gpu(0, 0)), random::Random::new(0));
    batch.set_tag(Some(1));
    batch.polygon(Vec2::ZERO, &outline, 0.0, WHITE);
    for point in (0..200).map(|_| random.vec2(0.0, 128.0)) {
        let sign = (point.distance(Vec2::splat(64.0)) - get_radius((point - 64.0).to_angle())).signum();
        assert_near(
            batch.pick(&View::screen(128, 128), point, 99.0).unwrap().distance,
            sign * to_polyline(point, &outline),
            1e-3,
        );
    }
}
