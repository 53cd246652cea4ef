//! The built-in solids, at unit size.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::builder::MeshBuilder;

/// Builds quads.
pub(super) type Solid = fn(&mut MeshBuilder);

const CORNERS: [Vec2; 4] = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)];

/// Each face shows the whole texture, upright on the sides in a Y-up world.
pub(super) fn cube(mesh: &mut MeshBuilder) {
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        mesh.normal(normal);
        for uv in CORNERS {
            mesh.vertex_uv(0.5 * normal + (uv.x - 0.5) * up.cross(normal) + (0.5 - uv.y) * up, uv);
        }
    }
}

/// The texture is a map, with its top at +Y.
pub(super) fn sphere(mesh: &mut MeshBuilder) {
    const SIDES: u16 = 32;
    for (row, column) in (0..SIDES * SIDES / 2).map(|cell| (cell / SIDES, cell % SIDES)) {
        for corner in CORNERS {
            let uv = (vec2(column.into(), row.into()) + corner) / vec2(SIDES.into(), (SIDES / 2).into());
            // The seam and the poles must close exactly.
            let (around, down) = (Vec2::from_angle(TAU * uv.x.fract()), Vec2::from_angle(PI * uv.y));
            let point = vec3(-around.y * down.y.max(0.0), down.x, -around.x * down.y.max(0.0));
            mesh.normal(point).vertex_uv(point, uv);
        }
    }
}
