//! Random canvas frames, against a plain loop over pixels.

use crate::{
    canvas::paint,
    support::{random::Random, *},
};

const SIDE: u32 = 24;

struct Model {
    /// Premultiplied, from 0 to 255; and how many blends each has had since it was last exact.
    pixels: Vec<(Vec4, u8)>,
    clip: Option<Rect>,
    blend: Blend,
    offset: Vec2,
}

fn premultiplied(color: Color) -> Vec4 {
    Vec4::from(color.premultiplied(ColorSpace::Encoded))
}

impl Model {
    /// `source` is given the pixel's offset in the rectangle.
    fn fill(&mut self, rect: Rect, source: impl Fn(Vec2) -> Vec4) {
        let rect = Rect::from_corners(rect.min() + self.offset, rect.max() + self.offset);
        for ((pixel, blends), index) in self.pixels.iter_mut().zip(0..) {
            let point = center(index % SIDE, index / SIDE);
            if rect.contains(point) && self.clip.is_none_or(|clip| clip.contains(point)) {
                let (s, d) = (source(point - rect.min()), *pixel / 255.0);
                let blended = match self.blend {
                    Blend::Alpha => s + d * (1.0 - s.w),
                    Blend::Additive => (s + d).with_w(d.w),
                    Blend::Multiply => (s * d + d * (1.0 - s.w)).with_w(d.w),
                };
                (*pixel, *blends) = ((blended.min(Vec4::ONE) * 255.0).round(), *blends + 1);
            }
        }
    }
}

#[test]
fn random_frames_match_the_model() {
    for seed in seeds(150) {
        let mut random = Random::new(seed);
        let mut model = Model {
            pixels: vec![(255.0 * Vec4::W, 0); (SIDE * SIDE) as usize],
            clip: None,
            blend: Blend::Alpha,
            offset: Vec2::ZERO,
        };
        let texels: Vec<Color> = (0..64).map(|_| random.color()).collect();
        let image = paint(SIDE, SIDE, |canvas, renderer| {
            let texture = renderer.texture(TextureDesc::new(8, 8), bytemuck::cast_slice(&texels)).unwrap();
            canvas.push_camera(Camera2d::default());
            for _ in 0..25 {
                // Fine steps are exact in both, and coarse ones often land on pixel centres.
                let (grain, color, loose) = (random.one_of(&[2.0, 256.0]), random.color(), random.rect(20.0));
                let [corner, size] = [loose.min(), loose.size()].map(|value| (value * grain).round() / grain);
                let rect = Rect::from_corners(corner, corner + size);
                match random.rng.u32(..16) {
                    0 => {
                        canvas.clear(color);
                        model.pixels.fill(((premultiplied(color) * 255.0).round(), 1));
                    }
                    1 | 2 => {
                        let clip = random.one_of(&[None, Some(rect)]);
                        canvas.set_clip(clip);
                        model.clip =
                            clip.map(|_| Rect::from_corners(corner.trunc(), corner.trunc() + size.trunc()));
                    }
                    3 | 4 => {
                        model.blend = random.one_of(&[Blend::Alpha, Blend::Additive, Blend::Multiply]);
                        canvas.set_blend(model.blend);
                    }
                    5 => {
                        let camera = Camera2d::at(0.5 * corner).with_pixel_snap(random.chance(0.5));
                        canvas.pop_camera();
                        canvas.push_camera(camera);
                        model.offset = if camera.pixel_snap {
                            (-camera.position).map(f32::round_ties_even)
                        } else {
                            -camera.position
                        };
                    }
                    6..11 => {
                        canvas.fill_rect(rect, color);
                        model.fill(rect, |_| premultiplied(color));
                    }
                    _ => {
                        let (first, count) = (random.vec2(0.0, 4.0).floor(), random.vec2(1.0, 5.0).floor());
                        let scale = Vec2::from([(); 2].map(|()| random.one_of(&[0.5, 1.0, 2.0, 3.0])));
                        let options = SpriteOptions::default()
                            .with_scale(scale)
                            .with_flip_x(random.chance(0.3))
                            .with_flip_y(random.chance(0.3));
                        canvas.draw(
                            &texture,
                            Rect::from_corners(first, first + count),
                            corner,
                            color,
                            options,
                        );
                        model.fill(Rect::from_corners(corner, corner + count * scale), |offset| {
                            let inside = Vec2::select(
                                BVec2::new(options.flip_x, options.flip_y),
                                count - offset / scale,
                                offset / scale,
                            );
                            let texel = first + inside.floor().min(count - 1.0);
                            (premultiplied(texels[(8.0 * texel.y + texel.x) as usize]) * 255.0).round()
                                / 255.0
                                * premultiplied(color)
                        });
                    }
                }
            }
            canvas.pop_camera();
        });
        for ((x, y), (expected, blends)) in pixels(&image).zip(model.pixels) {
            let actual = Vec4::from(image.pixel(x, y).map(f32::from));
            assert!(
                actual.abs_diff_eq(expected, blends.into()),
                "seed {seed}: ({x}, {y}) is {actual}, not {expected}"
            );
        }
    }
}
