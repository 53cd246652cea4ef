//! The top-left rule: shapes that tile the plane cover each pixel exactly once.

use crate::support::{random::Random, *};

const SIZE: u32 = 96;

#[track_caller]
fn assert_covered_once(image: &Image) {
    assert_coverage(image, 0.005, |_| Some(128.0 / 255.0));
}

/// Angles and offsets that put edges through pixel centres, and then random ones.
fn list_poses() -> impl Iterator<Item = (f32, Vec2)> {
    let angles = [0.0, 45.0, 90.0, 135.0, 180.0, 26.565_05].map(f32::to_radians);
    let exact = angles
        .into_iter()
        .flat_map(|angle| [Vec2::ZERO, Vec2::splat(0.5), vec2(0.5, 0.0)].map(|offset| (angle, offset)));
    exact.chain(
        seeds(12).map(Random::new).map(|mut random| (random.between(0.0, 6.3), random.vec2(-8.0, 8.0))),
    )
}

/// The corners of tiles of 16 px that cover the image at any angle.
fn list_tiles() -> impl Iterator<Item = Vec2> {
    (0..144_u8).map(|index| 16.0 * (vec2((index % 12).into(), (index / 12).into()) - 6.0))
}

#[test]
fn aliased_edges_through_pixel_centers_belong_to_the_shape_below_and_to_the_right() {
    let draw_aliased = |record: &dyn Fn(&mut Batch)| {
        list_covered_pixels(&draw(100, 100, |batch| {
            batch.style_mut().anti_alias = false;
            record(batch);
        }))
    };
    let line = draw_aliased(&|batch| batch.line(vec2(-9.0, 50.0), vec2(109.0, 50.0), 1.0, WHITE));
    assert_eq!(line, Vec::from_iter((0..100).map(|x| (x, 49))));
    let bar = draw_aliased(&|batch| batch.rect(vec2(50.0, 70.0), vec2(1.0, 16.0), 0.0, WHITE));
    assert_eq!(bar, Vec::from_iter((62..78).map(|y| (49, y))));
}

#[test]
fn aliased_rectangles_and_polygons_tile_the_plane() {
    let square = [Vec2::ZERO, vec2(16.0, 0.0), Vec2::splat(16.0), vec2(0.0, 16.0)];
    for ((angle, offset), kind) in list_poses().flat_map(|pose| [0, 1, 2].map(|kind| (pose, kind))) {
        println!("angle {angle}, offset {offset}, kind {kind}");
        let plane = Plane::xy(offset + 48.0, angle);
        assert_covered_once(&draw(SIZE, SIZE, |batch| {
            batch.style_mut().anti_alias = false;
            for corner in list_tiles() {
                let [a, b, c, d] = square.map(|point| corner + point);
                match kind {
                    0 => batch.rect(plane.offset(corner + 8.0), Vec2::splat(16.0), 0.0, HALF),
                    1 => batch.polygon(plane, &[a, b, c, d], 0.0, HALF),
                    _ => [[a, b, c], [a, c, d]]
                        .iter()
                        .for_each(|points| batch.polygon(plane, points, 0.0, HALF)),
                }
            }
        }));
    }
}

#[test]
fn canvas_sprites_rectangles_and_nine_slices_tile_the_plane() {
    let mut gpu = gpu(SIZE, SIZE);
    let texture = gpu.renderer().texture(TextureDesc::new(16, 16), &[255; 1024]).unwrap();
    let (mut canvas, source) = (gpu.renderer().canvas(SIZE, SIZE).unwrap(), Rect::new(0.0, 0.0, 16.0, 16.0));
    let slice = NineSlice { texture: texture.id(), source, borders: [3.0, 4.0, 5.0, 2.0], scale: 1.25 };
    for ((angle, offset), kind) in list_poses().flat_map(|pose| [0, 1, 2, 3].map(|kind| (pose, kind))) {
        println!("angle {angle}, offset {offset}, kind {kind}");
        // The last kind rotates each sprite, and the others the camera.
        let camera = Camera2d::at(offset - 48.0).with_pixel_snap(false);
        canvas.push_camera(camera.with_rotation(if kind == 3 { 0.0 } else { angle }));
        for corner in list_tiles() {
            let tile = Rect::from_corners(corner, corner + 16.0);
            match kind {
                0 => canvas.draw_texture(&texture, corner, HALF),
                1 => canvas.fill_rect(tile, HALF),
                2 => canvas.draw_nine_slice(&slice, tile, HALF),
                _ => canvas.draw(
                    &texture,
                    source,
                    corner,
                    HALF,
                    SpriteOptions::default().with_origin(-corner).with_rotation(angle),
                ),
            }
        }
        canvas.pop_camera();
        assert_covered_once(&gpu.render_with(|frame| frame.show_canvas(&mut canvas)).unwrap());
    }
}
