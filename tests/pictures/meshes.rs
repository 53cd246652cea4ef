//! Meshes: their light, texture, order and cost.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

const CLAY: Color = Color::rgb(200, 100, 50);

/// Shows -1 to 1 each way, Y up, from a side.
fn view_from(eye: Vec3) -> View {
    use camera::rh::{proj::vulkan::orthographic, view::look_at_mat4};
    View::new(
        look_at_mat4(10.0 * eye, Vec3::ZERO, Vec3::Y),
        orthographic(-1.0, 1.0, -1.0, 1.0, 1.0, 20.0),
        viewport(0.0, 0.0, 100.0, 100.0),
    )
}

fn render_from(eye: Vec3, record: impl FnOnce(&mut MeshBatch, &Renderer)) -> Image {
    let mut gpu = gpu(100, 100);
    let mut meshes = gpu.renderer().mesh_batch();
    record(&mut meshes, gpu.renderer());
    gpu.render_with(|frame| frame.draw_meshes(&view_from(eye), &meshes)).unwrap()
}

fn square(mesh: &mut MeshBuilder) {
    for uv in [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)] {
        mesh.vertex_uv((2.0 * uv - 1.0) * vec2(1.0, -1.0), uv);
    }
}

fn lit(lights: &[Light], record: impl FnOnce(&mut MeshBatch)) -> Image {
    render_from(Vec3::Z, |meshes, _| {
        meshes.set_lights(lights);
        record(meshes);
    })
}

#[test]
fn the_default_lights_give_the_stated_values_on_both_faces() {
    let seen = |eye, turn, lights: &[Light]| {
        let image = render_from(eye, |meshes, _| {
            meshes.set_color(CLAY);
            meshes.set_lights(lights);
            meshes.rotate(Quat::from_rotation_y(turn));
            meshes.immediate(MeshKind::Quads, square);
        });
        image.pixel(50, 50)
    };
    assert_color(seen(Vec3::Z, 0.0, &[]), [200, 100, 50], 0);
    assert_color(seen(Vec3::Z, 0.0, &Light::default_set()), [201, 100, 50], 1);
    assert_color(seen(Vec3::Z, 2.0 * FRAC_PI_2, &Light::default_set()), [201, 100, 50], 1);
    assert_color(seen(Vec3::X, FRAC_PI_2, &Light::default_set()), [100, 50, 25], 1);
}

#[test]
fn normals_are_flat_or_smooth_and_survive_an_uneven_scale() {
    let sun = [Light::directional(WHITE, Vec3::NEG_Z)];
    let at = |p: Vec2| (p - 50.0) / 50.0;
    assert_coverage(&lit(&sun, |meshes| meshes.sphere(1.0)), 0.02, |p| {
        (at(p).length() < 0.9).then(|| (1.0 - at(p).length_squared()).sqrt())
    });
    let slope = lit(&sun, |meshes| {
        meshes.scale(vec3(2.0, 1.0, 1.0));
        meshes.rotate(Quat::from_rotation_y(0.5 * FRAC_PI_2));
        meshes.immediate(MeshKind::Quads, square);
    });
    assert_coverage(&slope, 0.005, |_| Some(vec2(0.5, 1.0).normalize().y));
}

#[test]
fn points_and_spots_fall_off_and_materials_shine() {
    let plain = |meshes: &mut MeshBatch| meshes.immediate(MeshKind::Quads, square);
    let away = |p: Vec2| ((p - 50.0) / 50.0).extend(1.0).length();
    assert_coverage(&lit(&[Light::point(WHITE, Vec3::Z).with_falloff(0.0, 0.0, 2.0)], plain), 0.005, |p| {
        Some(0.5 / away(p).powi(3))
    });
    let spot = lit(&[Light::spot(WHITE, Vec3::Z, Vec3::NEG_Z, 0.3, 0.5)], plain);
    assert_coverage(&spot, 0.005, |p| {
        Some(1.0 / away(p))
            .map(|cos| (cos, cos.acos()))
            .and_then(|(cos, angle)| (!(0.3..0.5).contains(&angle)).then_some(cos * f32::from(angle < 0.3)))
    });
    let shiny = lit(&[Light::directional(WHITE, vec3(0.0, -0.6, -0.8))], |meshes| {
        meshes.set_color(Color::BLACK);
        meshes.set_material(
            Material::default()
                .with_specular(Color::RED)
                .with_shininess(10.0)
                .with_emissive(Color::rgb(0, 40, 0)),
        );
        plain(meshes);
    });
    assert_color(shiny.pixel(50, 50), [(255.0 * 0.9_f32.powi(5)) as u8, 40, 0], 1);
    let eight = lit(&[Light::ambient(Color::rgb(10, 10, 10)); 8], plain);
    assert_color(eight.pixel(50, 50), [80, 80, 80], 0);
}

#[test]
fn a_texture_multiplies_the_colour_and_a_retained_mesh_keeps_it() {
    let quarters = [Color::RED, Color::GREEN, Color::BLUE, WHITE];
    for way in 0..3 {
        let image = render_from(Vec3::Z, |meshes, renderer| {
            let texture = renderer
                .texture(TextureDesc::new(2, 2).with_filter(Filter::Nearest), bytemuck::cast_slice(&quarters))
                .unwrap();
            meshes.set_color(Color::YELLOW);
            meshes.set_texture(Some(texture.id()));
            match way {
                0 => meshes.immediate(MeshKind::Quads, square),
                1 => meshes.cuboid(Vec3::splat(2.0)),
                _ => {
                    let mesh = renderer.mesh(MeshKind::Quads, |mesh| square(mesh.texture(&texture))).unwrap();
                    drop(texture);
                    meshes.mesh(&mesh);
                }
            }
        });
        let seen = [(25, 25), (75, 25), (25, 75), (75, 75)].map(|(x, y)| Color::from(image.pixel(x, y)));
        assert_eq!(seen, [Color::RED, Color::GREEN, Color::BLACK, Color::YELLOW]);
    }
}

#[test]
fn a_concave_polygon_in_any_plane_has_its_own_area() {
    let notched = [
        (-0.8, -0.8),
        (0.8, -0.8),
        (0.8, 0.8),
        (0.4, 0.8),
        (0.4, -0.4),
        (-0.4, -0.4),
        (-0.4, 0.8),
        (-0.8, 0.8),
    ];
    let image = render_from(Vec3::X, |meshes, _| {
        meshes.set_color(HALF);
        meshes.immediate(MeshKind::Polygon, |mesh| {
            notched.iter().for_each(|&(z, y)| _ = mesh.vertex(vec3(0.3 * y, y, z)))
        });
    });
    assert_near(sum_coverage(&image), 128.0 / 255.0 * 2500.0 * (2.56 - 0.96), 0.5);
}

#[test]
fn the_last_matrix_call_applies_first() {
    let image = render_from(Vec3::Z, |meshes, _| {
        meshes.push();
        meshes.rotate(Quat::from_rotation_z(FRAC_PI_2));
        meshes.translate(vec3(0.5, 0.0, 0.0));
        meshes.scale(vec3(0.04, 0.02, 1.0));
        meshes.immediate(MeshKind::Quads, square);
        meshes.pop();
        assert_eq!(meshes.transform(), Affine3A::IDENTITY);
    });
    assert_coverage(&image, 0.0, |p| Some(f32::from(Rect::new(49.0, 23.0, 2.0, 4.0).contains(p))));
}

#[test]
fn translucent_meshes_blend_after_the_opaque_in_call_order() {
    let image = render_from(Vec3::Z, |meshes, renderer| {
        let mesh = renderer.mesh(MeshKind::Quads, square).unwrap();
        let layers = [
            (3.0, Color::RED.with_alpha(128)),
            (2.0, Color::GREEN.with_alpha(128)),
            (1.0, Color::RED.with_alpha(128)),
            (-1.0, HALF),
            (0.0, Color::BLUE),
            (-2.0, WHITE),
        ];
        for (z, color) in layers {
            meshes.set_transform(Affine3A::from_translation(z * Vec3::Z));
            meshes.set_color(color);
            if z == 2.0 { meshes.immediate(MeshKind::Quads, square) } else { meshes.mesh(&mesh) }
        }
    });
    assert_color(image.pixel(50, 50), [160, 64, 32], 1);
}

#[test]
fn a_retained_mesh_uploads_once_and_its_uses_share_a_draw() {
    let mut gpu = gpu(100, 100);
    gpu.render_with(|_| Ok(())).unwrap();
    let [one, other] = [(); 2].map(|()| gpu.renderer().mesh(MeshKind::Quads, square).unwrap());
    let mut meshes = gpu.renderer().mesh_batch();
    for uploaded in [2 * (6 * 4 + 4 * 36), 0, 0] {
        meshes.clear();
        for index in 0..10_000 {
            let at = center(index % 100, index / 100) / 50.0 - 1.0;
            meshes.set_transform(Affine3A::from_scale_rotation_translation(
                Vec3::splat(0.01),
                Quat::IDENTITY,
                at.extend(0.0),
            ));
            meshes.set_color(Color::rgb((index % 100) as u8, 0, 0));
            if index % 3 == 2 {
                meshes.immediate(MeshKind::Quads, square)
            } else {
                meshes.mesh([&one, &other][index as usize % 3])
            }
        }
        let image = gpu.render_with(|frame| frame.draw_meshes(&view_from(Vec3::Z), &meshes)).unwrap();
        assert!(pixels(&image).all(|(x, y)| u32::from(image.pixel(x, y)[0]) == x));
        let report = gpu.renderer().report();
        assert_eq!((report.uploaded_bytes, report.shapes), (uploaded, 10_000));
        assert!(report.draw_calls <= 5);
    }
}

#[test]
fn misuse_is_skipped_or_a_typed_error() {
    let foreign = own_gpu(1, 1, |_| {}).renderer().mesh(MeshKind::Quads, square).unwrap();
    let mut gpu = gpu(100, 100);
    let spoilt = |mesh: &mut MeshBuilder| {
        square(mesh.vertex(Vec3::NAN).vertex(Vec3::X).vertex(Vec3::Y).vertex(Vec3::INFINITY))
    };
    assert_eq!(gpu.renderer().mesh(MeshKind::Quads, spoilt).unwrap().triangle_count(), 2);
    assert!(matches!(gpu.renderer().mesh(MeshKind::Polygon, spoilt), Err(Error::EmptyMesh)));
    assert!(matches!(
        gpu.renderer().mesh(MeshKind::Triangles, |mesh| _ = mesh.vertex(Vec3::X)),
        Err(Error::EmptyMesh)
    ));
    let dead = solid_texture(gpu.renderer(), WHITE).id();
    let mut meshes = gpu.renderer().mesh_batch();
    let mut error = |misuse: &dyn Fn(&mut MeshBatch)| {
        meshes.clear();
        misuse(&mut meshes);
        meshes.immediate(MeshKind::Quads, spoilt);
        let error = gpu.render_with(|frame| frame.draw_meshes(&view_from(Vec3::Z), &meshes)).unwrap_err();
        assert_eq!(sum_coverage(&gpu.read_image().unwrap()), 10_000.0);
        error
    };
    assert!(matches!(error(&|meshes| meshes.pop()), Error::Unbalanced("matrix")));
    assert!(matches!(error(&|meshes| meshes.push()), Error::Unbalanced("matrix")));
    assert!(matches!(error(&|meshes| meshes.mesh(&foreign)), Error::Foreign("mesh")));
    assert!(matches!(
        error(&|meshes| meshes.set_lights(&[Light::ambient(WHITE); 65])),
        Error::LimitExceeded { .. }
    ));
    assert!(matches!(
        error(&|meshes| meshes.immediate(MeshKind::Quads, |mesh| square(mesh.texture(dead)))),
        Error::DeadHandle(_)
    ));
}

fn draw_polygon(points: &[Vec2]) -> Result<Image> {
    let mut gpu = gpu(96, 96);
    let mut meshes = gpu.renderer().mesh_batch();
    meshes.immediate(MeshKind::Polygon, |mesh| points.iter().for_each(|point| _ = mesh.vertex(*point)));
    gpu.render_with(|frame| frame.draw_meshes(&View::screen(96, 96), &meshes))
}

#[test]
fn a_polygon_that_crosses_itself_is_filled_by_the_non_zero_rule() {
    let bow_tie = vec![vec2(16.0, 16.0), vec2(80.0, 80.0), vec2(80.0, 16.0), vec2(16.0, 80.0)];
    let scribbles =
        seeds(12).map(random::Random::new).map(|mut random| (0..9).map(|_| random.vec2(0.0, 96.0)).collect());
    for points in [bow_tie].into_iter().chain(scribbles) {
        let outline = [&points[..], &points[..1]].concat();
        let count_winding = |point: Vec2| -> f32 {
            outline.array_windows().map(|[a, b]| (a - point).angle_to(b - point)).sum()
        };
        assert_coverage(&draw_polygon(&points).unwrap(), 0.0, |point| {
            (to_polyline(point, &outline) > 0.1).then(|| f32::from(count_winding(point).abs() > 3.0))
        });
    }
}

#[test]
fn a_polygon_with_too_many_crossings_is_refused() {
    let mut random = random::Random::new(0);
    let points: Vec<_> = (0..1000).map(|_| random.vec2(0.0, 96.0)).collect();
    assert!(matches!(
        draw_polygon(&points),
        Err(Error::LimitExceeded { what: "crossings in one polygon", .. })
    ));
}

/// Its apex is at +Z, and only its three sides face a light that travels along -Z.
fn add_tetrahedron(mesh: &mut MeshBuilder, is_reversed: bool) {
    let [a, b, c, apex] = [vec3(-0.9, -0.7, 0.0), vec3(0.9, -0.7, 0.0), vec3(0.0, 0.9, 0.0), 0.2 * Vec3::Z];
    for (mut corners, v) in
        [([a, b, apex], 0.25), ([b, c, apex], 0.25), ([c, a, apex], 0.25), ([a, c, b], 0.75)]
    {
        corners.swap(1, if is_reversed { 2 } else { 1 });
        corners.into_iter().for_each(|corner| _ = mesh.vertex_uv(corner, vec2(0.5, v)));
    }
}

#[test]
fn the_front_faces_of_a_translucent_solid_cover_its_back_faces() {
    let desc = TextureDesc::new(1, 2).with_filter(Filter::Nearest);
    let texture = gpu(0, 0).renderer().texture(desc, &[255, 0, 0, 128, 0, 0, 255, 128]).unwrap();
    for case in 0..32 {
        let [is_retained, is_reversed, is_mirrored, is_behind, is_flipped] =
            [1, 2, 4, 8, 16].map(|bit| case & bit != 0);
        let mut gpu = gpu(100, 100);
        let build = |mesh: &mut MeshBuilder| add_tetrahedron(mesh.texture(&texture), is_reversed);
        let mut meshes = gpu.renderer().mesh_batch();
        meshes.scale(vec3(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        match is_retained {
            true => meshes.mesh(&gpu.renderer().mesh(MeshKind::Triangles, build).unwrap()),
            false => meshes.immediate(MeshKind::Triangles, build),
        }
        let eye = if is_behind { Vec3::NEG_Z } else { Vec3::Z };
        for mut view in [view_from(eye), View::perspective(4.0 * eye, Vec3::ZERO, 0.8, 100, 100)] {
            view.viewport = if is_flipped { viewport(0.0, 100.0, 100.0, -100.0) } else { view.viewport };
            let image = gpu.render_with(|frame| frame.draw_meshes(&view, &meshes)).unwrap();
            println!("case {case}");
            assert_color(image.pixel(53, 52), if is_behind { [64, 0, 128] } else { [128, 0, 64] }, 1);
        }
    }
}

#[test]
fn a_canvas_with_an_opaque_background_is_an_opaque_texture() {
    let mut gpu = gpu(100, 100);
    let mut canvas = gpu.renderer().canvas(4, 4).unwrap();
    for (background, expected) in [(Color::RED, [255, 0, 0]), (Color::RED.with_alpha(128), [64, 128, 0])] {
        canvas.background = background;
        let image = gpu.render_with(|frame| {
            frame.render_canvas(&mut canvas)?;
            // The green square is behind, and comes later, so it covers only a mesh that wrote no depth.
            let mut meshes = frame.renderer().mesh_batch();
            meshes.immediate(MeshKind::Quads, |mesh| square(mesh.texture(canvas.texture())));
            meshes.translate(Vec3::NEG_Z);
            meshes.set_color(Color::GREEN.with_alpha(128));
            meshes.immediate(MeshKind::Quads, square);
            frame.draw_meshes(&view_from(Vec3::Z), &meshes)
        });
        assert_color(image.unwrap().pixel(50, 50), expected, 1);
    }
}

#[test]
fn an_alpha_mode_overrides_the_choice_of_pass() {
    let desc = TextureDesc::new(2, 1).with_filter(Filter::Nearest);
    let texture = gpu(0, 0).renderer().texture(desc, &[255, 255, 255, 64, 255, 255, 255, 192]).unwrap();
    let cases = [
        (AlphaMode::Auto, 255, [64, 192]),
        (AlphaMode::Blend, 128, [32, 96]),
        (AlphaMode::Opaque, 9, [255, 255]),
        (AlphaMode::Mask(0.5), 255, [0, 255]),
        (AlphaMode::Mask(0.1), 128, [255, 255]),
        (AlphaMode::Mask(0.5), 128, [0, 0]),
        (AlphaMode::Mask(0.5), 0, [0, 0]),
    ];
    for (mode, alpha, expected) in cases {
        let image = render_from(Vec3::Z, |meshes, _| {
            meshes.set_alpha_mode(mode);
            meshes.set_color(WHITE.with_alpha(alpha));
            meshes.immediate(MeshKind::Quads, |mesh| square(mesh.texture(&texture)));
        });
        assert_eq!([20, 80].map(|x| image.pixel(x, 50)[0]), expected, "{mode:?} with an alpha of {alpha}");
    }
}
