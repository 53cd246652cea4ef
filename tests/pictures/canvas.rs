//! The canvas, pixel by pixel.

use crate::support::*;

pub fn paint(width: u32, height: u32, draw: impl FnOnce(&mut Canvas, &Renderer)) -> Image {
    let mut gpu = gpu(width, height);
    let mut canvas = gpu.renderer().canvas(width, height).unwrap();
    draw(&mut canvas, gpu.renderer());
    let show = |frame: &mut Painter| {
        frame.set_background(Color::TRANSPARENT);
        frame.show_canvas(&mut canvas)
    };
    gpu.render_with(show).unwrap()
}

fn row_texture(renderer: &Renderer, colors: &[Color], filter: Option<Filter>) -> Texture {
    let mut desc = TextureDesc::new(colors.len() as u32, 1);
    desc.filter = filter;
    renderer.texture(desc, bytemuck::cast_slice(colors)).unwrap()
}

/// A picture as text: `.` is black, and others are the first letters of their colours.
fn letters(image: &Image) -> Vec<String> {
    let names = [
        (Color::BLACK, '.'),
        (WHITE, 'w'),
        (Color::RED, 'r'),
        (Color::GREEN, 'g'),
        (Color::BLUE, 'b'),
        (Color::YELLOW, 'y'),
        (Color::GRAY, 'h'),
    ];
    let letter = |x, y| {
        names.iter().find(|(color, _)| *color == image.pixel(x, y).into()).map_or('?', |(_, letter)| *letter)
    };
    (0..image.height()).map(|y| (0..image.width()).map(|x| letter(x, y)).collect()).collect()
}

const ALL: Rect = Rect::new(0.0, 0.0, 32.0, 16.0);

#[test]
fn rectangles_follow_the_top_left_rule() {
    let covered = |x, y, width, height| {
        list_covered_pixels(&paint(32, 16, |canvas, _| {
            canvas.fill_rect(Rect::new(x, y, width, height), WHITE)
        }))
    };
    assert_eq!(covered(1.0, 1.0, 2.0, 2.0), [(1, 1), (2, 1), (1, 2), (2, 2)]);
    assert_eq!(covered(2.5, 2.5, 1.0, 1.0), [(2, 2)]);
    assert_eq!(covered(2.5001, 2.4999, 1.0, 1.0), [(3, 2)]);
    assert_eq!(covered(10.25, 6.25, 2.0, 1.0), [(10, 6), (11, 6)]);
    assert_eq!(covered(16.6, 2.1, 0.3, 0.3), []);
    assert_eq!(covered(-1e30, -1e30, 3e30, 3e30).len(), 32 * 16);
}

#[test]
fn sprites_are_filtered_as_their_texture_says() {
    let scaled = |colors: [Color; 2], filter, position, scale| {
        paint(32, 16, |canvas, renderer| {
            let options = SpriteOptions::default().with_scale(vec2(scale, 1.0));
            canvas.draw(
                &row_texture(renderer, &colors, filter),
                Rect::new(0.0, 0.0, 2.0, 1.0),
                position,
                WHITE,
                options,
            );
        })
    };
    assert_eq!(
        &letters(&scaled([Color::RED, Color::GREEN], None, vec2(20.5, 10.0), 2.0))[10][19..25],
        ".rrgg."
    );
    let ramp = scaled([Color::BLACK, WHITE], Some(Filter::Linear), Vec2::ZERO, 16.0);
    assert_coverage(&ramp, 2.0 / 255.0, |p| (p.y < 1.0).then(|| (p.x / 16.0 - 0.5).clamp(0.0, 1.0)));
}

#[test]
fn blends_follow_their_equations() {
    let blended = |background, blend, color| {
        let image = paint(2, 2, |canvas, _| {
            canvas.clear(background);
            canvas.set_blend(blend);
            canvas.fill_rect(ALL, color);
        });
        image.pixel(1, 1)
    };
    assert_color(blended(Color::GRAY, Blend::Alpha, Color::rgba(255, 0, 0, 128)), [192, 64, 64], 1);
    assert_color(blended(Color::GRAY, Blend::Additive, Color::rgba(100, 0, 0, 128)), [178, 128, 128], 1);
    assert_color(blended(Color::GRAY, Blend::Multiply, Color::rgba(255, 0, 0, 128)), [128, 64, 64], 1);
    assert_color(
        blended(Color::rgba(200, 100, 50, 128), Blend::Additive, Color::rgba(0, 255, 0, 64)),
        [100, 114, 25, 128],
        1,
    );
    let tinted = paint(2, 2, |canvas, renderer| {
        canvas.clear(Color::GRAY);
        canvas.draw_texture(&solid_texture(renderer, Color::rgb(0, 200, 100)), Vec2::ONE, HALF);
    });
    assert_color(tinted.pixel(1, 1), [64, 164, 114], 1);
}

#[test]
fn a_clear_ignores_the_clip_and_leaves_it_on() {
    let image = paint(7, 7, |canvas, _| {
        canvas.fill_rect(ALL, Color::GREEN);
        canvas.set_clip(Some(Rect::new(4.0, 4.0, 2.0, 2.0)));
        canvas.clear(Color::RED);
        canvas.fill_rect(ALL, Color::GREEN);
    });
    assert_eq!(
        letters(&image),
        ["rrrrrrr", "rrrrrrr", "rrrrrrr", "rrrrrrr", "rrrrggr", "rrrrggr", "rrrrrrr"]
    );
}

#[test]
fn a_camera_moves_shapes_and_not_the_clip() {
    let seen = |camera, clip, rect| {
        list_covered_pixels(&paint(32, 16, |canvas, _| {
            canvas.push_camera(Camera2d::at(vec2(99.0, 99.0)));
            canvas.push_camera(camera);
            canvas.set_clip(clip);
            canvas.fill_rect(rect, WHITE);
            canvas.pop_camera();
            canvas.pop_camera();
        }))
    };
    assert_eq!(
        seen(Camera2d::at(vec2(10.0, 0.0)), Some(Rect::new(2.9, 3.9, 2.9, 1.9)), ALL),
        [(2, 3), (3, 3)]
    );
    assert_eq!(seen(Camera2d::at(vec2(-5.0, -3.0)), None, Rect::new(1.0, 1.0, 2.0, 1.0)), [(6, 4), (7, 4)]);
    assert_eq!(seen(Camera2d::at(vec2(-2.5, -3.5)), None, Rect::new(0.0, 0.0, 1.0, 1.0)), [(2, 4)]);
    assert_eq!(
        seen(Camera2d::default().with_zoom(2.0), None, Rect::new(17.0, 8.0, 1.0, 0.5)),
        [(18, 8), (19, 8)]
    );
    let turned = Camera2d::default().with_rotation(std::f32::consts::FRAC_PI_2);
    assert_eq!(seen(turned, None, Rect::new(18.0, 8.0, 2.0, 1.0)), [(15, 10), (15, 11)]);
    assert!(turned.to_world(vec2(15.5, 10.5), [32, 16]).abs_diff_eq(vec2(18.5, 8.5), 1e-4));
}

#[test]
fn sprites_flip_and_turn_about_their_origin() {
    let image = paint(6, 7, |canvas, renderer| {
        let texture = row_texture(renderer, &[Color::RED, Color::GREEN, Color::BLUE], None);
        let sprite =
            Sprite { texture: texture.id(), source: Rect::new(0.0, 0.0, 3.0, 1.0), origin: vec2(1.0, 0.0) };
        canvas.draw_sprite(&sprite, vec2(3.0, 0.0), WHITE, false);
        canvas.draw_sprite(&sprite, vec2(3.0, 1.0), WHITE, true);
        canvas.draw_stretched(&texture, sprite.source, Rect::new(0.0, 2.0, 6.0, 1.0), WHITE);
        canvas.draw_pivoted(
            &sprite,
            vec2(3.0, 4.0),
            std::f32::consts::FRAC_PI_2,
            vec2(1.0, 2.0),
            WHITE,
            false,
        );
    });
    assert_eq!(letters(&image), ["..rgb.", ".bgr..", "rrggbb", ".rr...", ".gg...", ".bb...", "......"]);
}

#[test]
fn a_sprite_never_shows_its_neighbours_in_an_atlas() {
    let mut random = random::Random::new(5);
    let image = paint(200, 200, |canvas, renderer| {
        let texel = |index: u32| {
            if (2..5).contains(&(index % 7)) && (2..5).contains(&(index / 7)) {
                Color::GREEN
            } else {
                Color::RED
            }
        };
        let atlas = renderer
            .texture(TextureDesc::new(7, 7), bytemuck::cast_slice(&(0..49).map(texel).collect::<Vec<_>>()))
            .unwrap();
        for _ in 0..400 {
            let options = SpriteOptions::default()
                .with_scale(random.vec2(0.2, 4.0))
                .with_flip_x(random.chance(0.5))
                .with_flip_y(random.chance(0.5));
            let (at, turn) = ((2.0 * random.vec2(0.0, 200.0)).round() / 2.0, random.between(-9.0, 9.0));
            canvas.draw(
                &atlas,
                Rect::new(2.0, 2.0, 3.0, 3.0),
                at,
                WHITE,
                options.with_rotation(random.one_of(&[0.0, turn])),
            );
        }
    });
    assert!(sum_coverage(&image) == 0.0 && list_covered_pixels(&image).len() > 5000);
}

#[test]
fn outlines_gradients_and_triangles_cover_each_pixel_once() {
    let outline = paint(6, 5, |canvas, _| canvas.stroke_rect(Rect::new(0.5, 0.2, 5.0, 5.0), 2.0, HALF));
    assert_eq!(letters(&outline), ["hhhhh.", "hhhhh.", "hh.hh.", "hhhhh.", "hhhhh."]);
    let bands = |bands| {
        letters(&paint(1, 7, |canvas, _| {
            canvas.fill_gradient(Rect::new(0.0, 0.4, 1.0, 6.0), WHITE, Color::BLUE, bands)
        }))
        .concat()
    };
    assert_eq!(
        [bands(Some(1)), bands(Some(2)), bands(Some(3)), bands(None)],
        ["wwwwww.", "wwwbbb.", "ww??bb.", "w????b."]
    );
    let rows = paint(1, 256, |canvas, _| {
        canvas.fill_gradient(Rect::new(0.0, 0.0, 1.0, 256.0), Color::BLACK, WHITE, None)
    });
    assert!((0..256).all(|y| u32::from(rows.pixel(0, y)[0]) == y));

    let fan = paint(32, 16, |canvas, _| {
        let corners = [
            vec2(0.0, 0.0),
            vec2(13.5, 0.0),
            vec2(32.0, 0.0),
            vec2(32.0, 16.0),
            vec2(0.0, 16.0),
            vec2(0.0, 0.0),
        ];
        for (index, side) in corners.windows(2).enumerate() {
            canvas.fill_triangle(vec2(13.5, 7.5), side[index % 2], side[1 - index % 2], HALF);
        }
    });
    assert_eq!(letters(&fan).concat(), "h".repeat(32 * 16));
}

#[test]
fn circles_and_lines_are_hard_unless_asked() {
    let figures = |smooth| {
        paint(64, 64, |canvas, _| {
            canvas.smooth = smooth;
            canvas.fill_circle(vec2(16.0, 16.0), 10.0, WHITE);
            canvas.fill_ellipse(vec2(46.0, 16.0), vec2(12.0, 5.0), WHITE);
            canvas.line(vec2(4.0, 34.0), vec2(28.0, 52.0), 4.0, WHITE);
            canvas.line(vec2(4.0, 60.0), vec2(54.0, 60.0), 1.0, WHITE);
            canvas.line(vec2(60.0, 40.0), vec2(60.0, 40.0), 5.0, WHITE);
            canvas.fill_triangle(vec2(36.0, 30.0), vec2(56.0, 30.0), vec2(40.0, 50.0), WHITE);
        })
    };
    for smooth in [false, true] {
        assert_near(
            sum_coverage(&figures(smooth)),
            160.0 * std::f32::consts::PI + 120.0 + 50.0 + 200.0,
            12.0,
        );
        assert_eq!(letters(&figures(smooth)).concat().contains('?'), smooth);
    }
}

#[test]
fn nine_slices_and_panels() {
    let sliced = |width| {
        let image = paint(8, 1, |canvas, renderer| {
            let texture = row_texture(renderer, &[Color::RED, Color::GREEN, Color::BLUE], None);
            let slice = NineSlice {
                texture: texture.id(),
                source: Rect::new(0.0, 0.0, 3.0, 1.0),
                borders: [1.0, 0.0, 1.0, 0.0],
                scale: 2.0,
            };
            canvas.draw_nine_slice(&slice, Rect::new(0.0, 0.0, width, 1.0), WHITE);
        });
        letters(&image).concat()
    };
    assert_eq!([sliced(7.0), sliced(2.0)], ["rrgggbb.", "rb......"]);
    let style = PanelStyle::default().with_shadow(Color::GRAY).with_border(Color::RED).with_fill(Color::BLUE);
    let panel =
        |style| letters(&paint(9, 9, |canvas, _| canvas.panel(Rect::new(0.0, 0.0, 7.0, 7.0), &style)));
    let expected = [
        ".rrrrr...",
        "rbbbbbr..",
        "rbyyybrhh",
        "rbybybrhh",
        "rbyyybrhh",
        "rbbbbbrhh",
        ".rrrrrhhh",
        "..hhhhhhh",
        "..hhhhhhh",
    ];
    assert_eq!(panel(style.with_inner_border(Color::YELLOW)), expected);
    assert_eq!(panel(style.with_highlight(WHITE))[2..4], ["rbwwwbrhh", "rbbbbbrhh"]);
}

#[test]
fn styled_shapes_take_the_camera_clip_and_blend() {
    let image = paint(4, 1, |canvas, _| {
        canvas.clear(Color::RED);
        canvas.push_camera(Camera2d::at(vec2(100.0, 0.0)));
        canvas.set_clip(Some(Rect::new(1.0, 0.0, 2.0, 1.0)));
        canvas.set_blend(Blend::Additive);
        canvas.shapes(|batch| batch.disc(vec2(100.0, 0.0), 9.0, Color::GREEN));
        canvas.pop_camera();
    });
    assert_eq!(letters(&image), ["ryyr"]);
}

#[test]
fn it_is_shown_whole_fitted_or_stretched_and_keeps_content_on_request() {
    let mut gpu = gpu(7, 5);
    let (mut canvas, view) = (gpu.renderer().canvas(2, 2).unwrap(), View::screen(7, 5));
    (canvas.background, canvas.keep_content) = (Color::BLUE, true);
    canvas.fill_rect(Rect::new(1.0, 0.0, 1.0, 1.0), Color::RED);
    for _ in 0..2 {
        let image = gpu.render_with(|frame| frame.show_canvas(&mut canvas)).unwrap();
        assert_eq!(letters(&image), [".bbrr..", ".bbrr..", ".bbbb..", ".bbbb..", "......."]);
    }
    canvas.keep_content = false;
    assert_eq!(letters(&gpu.render_with(|frame| frame.show_canvas(&mut canvas)).unwrap())[0], ".bbbb..");
    assert_eq!(
        [vec2(4.0, 1.0), vec2(0.5, 1.0)].map(|pixel| canvas.to_canvas(&view, pixel)),
        [Some(vec2(1.5, 0.5)), None]
    );
    assert_eq!(canvas.placement(&View::screen(1, 3)), Rect::new(0.0, 1.0, 1.0, 1.0));
    for (scaling, expected) in
        [(Scaling::Fit, Rect::new(1.0, 0.0, 5.0, 5.0)), (Scaling::Stretch, Rect::new(0.0, 0.0, 7.0, 5.0))]
    {
        canvas.scaling = scaling;
        assert_eq!(canvas.placement(&view), expected);
    }
}

#[test]
fn misuse_is_a_typed_error_and_the_next_frame_works() {
    let other = own_gpu(1, 1, |_| {});
    let mut gpu = gpu(2, 2);
    assert!(matches!(gpu.renderer().canvas(0, 9), Err(Error::ZeroSize { .. })));
    let mut canvas = gpu.renderer().canvas(2, 2).unwrap();
    let (dead, foreign) = (solid_texture(gpu.renderer(), WHITE).id(), solid_texture(other.renderer(), WHITE));
    let mut error = |misuse: &dyn Fn(&mut Canvas)| {
        misuse(&mut canvas);
        let error = gpu.render_with(|frame| frame.show_canvas(&mut canvas)).unwrap_err();
        assert_eq!(sum_coverage(&gpu.read_image().unwrap()), 0.0);
        canvas.fill_rect(Rect::new(0.0, 0.0, 1.0, 1.0), WHITE);
        assert_eq!(
            list_covered_pixels(&gpu.render_with(|frame| frame.show_canvas(&mut canvas)).unwrap()),
            [(0, 0)]
        );
        gpu.render_with(|frame| frame.show_canvas(&mut canvas)).unwrap();
        error
    };
    assert!(matches!(error(&|canvas| canvas.draw_texture(dead, Vec2::ZERO, WHITE)), Error::DeadHandle(_)));
    assert!(matches!(
        error(&|canvas| canvas.draw_texture(&foreign, Vec2::ZERO, WHITE)),
        Error::DeadHandle(_)
    ));
    assert!(matches!(
        error(&|canvas| canvas.draw_texture(canvas.texture(), Vec2::ZERO, WHITE)),
        Error::InvalidTextureUse(_)
    ));
    assert!(matches!(error(&|canvas| canvas.pop_camera()), Error::Unbalanced("camera")));
    assert!(matches!(
        error(&|canvas| canvas.push_camera(Camera2d::at(Vec2::ONE))),
        Error::Unbalanced("camera")
    ));
}
