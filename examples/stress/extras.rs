//! The `world`, `meshes` and `canvas` scenes.

use ash_shapes::{glam::*, *};

use crate::content::SceneGenerator;

/// A small shape above a ground of 200 by 200.
pub struct Marker {
    at: Vec3,
    offset: Vec3,
    color: Color,
}

pub fn generate_marker(generator: &mut SceneGenerator) -> Marker {
    let at =
        vec3(generator.between(-100.0, 100.0), generator.between(0.0, 3.0), generator.between(-100.0, 100.0));
    Marker {
        at,
        offset: Vec3::from([(); 3].map(|()| generator.between(-0.6, 0.6))),
        color: generator.color().into(),
    }
}

pub fn world_view([width, height]: [u32; 2], time: f32) -> View {
    let around = Vec2::from_angle(1.0 + 0.1 * time) * 190.0;
    View::perspective(vec3(around.x, 130.0, around.y), vec3(0.0, -20.0, 0.0), 0.8, width, height)
}

pub fn world(batch: &mut Batch, markers: &[Marker]) {
    batch.set_style(Style::borderless().with_depth_test(true).with_depth_fade(0.5));
    for (index, &Marker { at, offset, color }) in markers.iter().enumerate() {
        match index % 3 {
            0 => batch.disc(Plane::billboard(at), 0.3, color),
            1 => batch.disc(Plane::normal(at.with_y(0.4), Vec3::Y), 0.4, color),
            _ => batch.line(at, at + offset, px(1.0), color),
        }
    }
}

pub fn ground(meshes: &mut MeshBatch) {
    meshes
        .set_lights(&[Light::ambient(Color::GRAY), Light::directional(Color::GRAY, vec3(-1.0, -2.0, -0.5))]);
    meshes.set_color(Color::hex(0x303848));
    meshes.cuboid(vec3(200.0, 0.01, 200.0));
    meshes.cuboid(vec3(30.0, 40.0, 30.0));
}

pub fn octahedron(mesh: &mut MeshBuilder) {
    for face in 0..8 {
        let signs =
            Vec3::select(BVec3::new(face & 1 == 0, face & 2 == 0, face & 4 == 0), Vec3::ONE, Vec3::NEG_ONE);
        mesh.normal(signs).vertex(signs * Vec3::X).vertex(signs * Vec3::Y).vertex(signs * Vec3::Z);
    }
}

pub fn generate_gem(generator: &mut SceneGenerator) -> (Affine3A, Color) {
    let Marker { at, offset, color } = generate_marker(generator);
    (
        Affine3A::from_scale_rotation_translation(Vec3::splat(0.5), Quat::from_scaled_axis(4.0 * offset), at),
        color.with_alpha(255),
    )
}

/// With no mesh, each is built again.
pub fn gems(meshes: &mut MeshBatch, gems: &[(Affine3A, Color)], mesh: Option<&Mesh>) {
    meshes.set_lights(&Light::default_set());
    for &(transform, color) in gems {
        meshes.set_transform(transform);
        meshes.set_color(color);
        match mesh {
            Some(mesh) => meshes.mesh(mesh),
            None => meshes.immediate(MeshKind::Triangles, octahedron),
        }
    }
}

pub struct Mover {
    start: Vec2,
    velocity: Vec2,
    spin: f32,
    tint: Color,
}

pub fn generate_mover(generator: &mut SceneGenerator) -> Mover {
    let velocity = vec2(generator.between(-60.0, 60.0), generator.between(-60.0, 60.0));
    Mover {
        start: generator.point().into(),
        velocity,
        spin: generator.between(-3.0, 3.0),
        tint: generator.color().into(),
    }
}

pub fn movers(canvas: &mut Canvas, movers: &[Mover], textures: &[Texture], time: f32) {
    let (source, phase) = (Rect::new(0.0, 0.0, 16.0, 16.0), (0.5 * time).sin() + 1.0);
    for (mover, texture) in movers.iter().zip(textures.iter().cycle()) {
        let options = SpriteOptions::default().with_origin(source.center()).with_rotation(mover.spin * phase);
        canvas.draw(texture, source, mover.start + mover.velocity * (phase - 1.0), mover.tint, options);
    }
}
