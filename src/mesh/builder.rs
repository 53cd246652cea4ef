//! From a list of vertices to triangles.

use glam::{Vec2, Vec3};

use super::polygon::Triangulator;
use crate::{
    shader_interface::MeshVertex,
    style::TextureId,
    types::{Error, Point, Result},
};

/// The largest index that every device can draw.
const MAX_VERTICES: usize = (1 << 24) - 1;

/// How vertices make triangles. Those left over are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshKind {
    /// 012, 345, ...
    Triangles,
    /// 012, 213, 234, ...
    TriangleStrip,
    /// 012, 023, 034, ...
    TriangleFan,
    /// 012, 023, then 456, 467, ...
    Quads,
    /// 013, 032, then 235, 254, ...
    QuadStrip,
    /// One outline in any plane. It may be concave or cross itself, and is filled by the non-zero rule.
    Polygon,
}

/// Takes the vertices of one mesh. A triangle with a number that is not finite is left out.
#[derive(Default)]
pub struct MeshBuilder {
    pub(super) vertices: Vec<MeshVertex>,
    pub(super) indices: Vec<u32>,
    pub(super) texture: Option<TextureId>,
    normal: Vec3,
    contour_starts: Vec<u32>,
    triangulator: Triangulator,
}

opaque_debug!(MeshBuilder);

impl MeshBuilder {
    /// Sets the normal of the vertices that follow. It starts as +Z.
    #[inline]
    pub fn normal(&mut self, normal: Vec3) -> &mut Self {
        self.normal = normal;
        self
    }

    /// Adds a `Vec3`, or a `Vec2` at z = 0, with texture coordinates (0, 0).
    #[inline]
    pub fn vertex(&mut self, position: impl Point) -> &mut Self {
        self.vertex_uv(position, Vec2::ZERO)
    }

    /// Adds a vertex with texture coordinates, where (0, 0) is the top left and (1, 1) the bottom right.
    #[inline]
    pub fn vertex_uv(&mut self, position: impl Point, uv: Vec2) -> &mut Self {
        if self.vertices.len() <= MAX_VERTICES {
            self.vertices.push(MeshVertex {
                position: position.to_vec3(),
                normal: self.normal,
                uv,
                instance: 0,
            });
        }
        self
    }

    /// Sets the texture of the whole mesh, before or after any vertex. It repeats, and multiplies the colour.
    pub fn texture(&mut self, texture: impl Into<TextureId>) -> &mut Self {
        self.texture = Some(texture.into());
        self
    }

    /// In a polygon, makes the vertices that follow the outline of a hole.
    pub fn hole(&mut self) -> &mut Self {
        self.contour_starts.push(self.vertices.len() as u32);
        self
    }

    pub(super) fn run(&mut self, kind: MeshKind, build: impl FnOnce(&mut Self)) -> Result<()> {
        self.vertices.clear();
        self.contour_starts.clear();
        self.contour_starts.push(0);
        (self.normal, self.texture) = (Vec3::Z, None);
        build(self);
        self.indices.clear();
        Error::check_limit("vertices in one mesh", self.vertices.len(), MAX_VERTICES)?;
        self.triangulate(kind)
    }

    fn triangulate(&mut self, kind: MeshKind) -> Result<()> {
        let is_finite = |vertex: &MeshVertex| {
            (vertex.position * 0.0 + vertex.normal * 0.0 + (vertex.uv * 0.0).extend(0.0)).element_sum() == 0.0
        };
        let (count, are_all_finite) = (
            self.vertices.len() as u32,
            self.vertices.iter().fold(true, |all, vertex| all & is_finite(vertex)),
        );
        let indices = &mut self.indices;
        let groups = |size: u32, step| (0..(count + 1).saturating_sub(size)).step_by(step);
        match kind {
            MeshKind::Triangles => indices.extend(0..count - count % 3),
            MeshKind::TriangleStrip => {
                indices.extend(groups(3, 1).flat_map(|i| [i + i % 2, i + 1 - i % 2, i + 2]))
            }
            MeshKind::TriangleFan => indices.extend(groups(3, 1).flat_map(|i| [0, i + 1, i + 2])),
            MeshKind::Quads => {
                indices.extend(groups(4, 4).flat_map(|i| [0, 1, 2, 0, 2, 3].map(|corner| i + corner)))
            }
            MeshKind::QuadStrip => {
                indices.extend(groups(4, 2).flat_map(|i| [0, 1, 3, 0, 3, 2].map(|corner| i + corner)))
            }
            MeshKind::Polygon if are_all_finite => self.triangulate_polygon()?,
            MeshKind::Polygon => {}
        }
        if !are_all_finite {
            let triangles = self.indices.as_chunks::<3>().0.iter();
            self.indices = triangles
                .filter(|corners| corners.iter().all(|index| is_finite(&self.vertices[*index as usize])))
                .flatten()
                .copied()
                .collect();
        }
        Ok(())
    }

    fn triangulate_polygon(&mut self) -> Result<()> {
        let count = self.vertices.len() as u32;
        self.contour_starts.dedup();
        self.contour_starts.retain(|start| *start < count);
        self.triangulator.triangulate(&mut self.vertices, &self.contour_starts, &mut self.indices)?;
        Error::check_limit("vertices in one mesh", self.vertices.len(), MAX_VERTICES)
    }

    /// Winds the triangles so that a solid's face outwards. False if the mesh is flat, and so cannot overlap itself.
    pub(super) fn orient_outwards(&mut self) -> bool {
        let Some(&first) = self.indices.first() else { return false };
        let get_offset = |index: u32| {
            (self.vertices[index as usize].position - self.vertices[first as usize].position).as_dvec3()
        };
        let (mut volume, mut unsigned_volume, mut scale) = (0.0, 0.0, 0.0);
        for [a, b, c] in self.indices.as_chunks().0.iter().map(|corners| corners.map(get_offset)) {
            let determinant = a.dot(b.cross(c));
            volume += determinant;
            unsigned_volume += determinant.abs();
            scale += a.abs().dot(b.cross(c).abs());
        }
        if volume < 0.0 {
            self.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        unsigned_volume > 1e-4 * scale
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn triangles(kind: MeshKind, count: usize) -> Vec<u32> {
        let mut builder = MeshBuilder::default();
        builder
            .run(kind, |mesh| (0..count).for_each(|index| _ = mesh.vertex(vec2(index as f32, 0.0))))
            .unwrap();
        builder.indices
    }

    #[test]
    fn each_kind_makes_its_triangles_and_ignores_what_is_left_over() {
        assert_eq!(triangles(MeshKind::Triangles, 8), [0, 1, 2, 3, 4, 5]);
        assert_eq!(triangles(MeshKind::TriangleStrip, 6), [0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5]);
        assert_eq!(triangles(MeshKind::TriangleFan, 6), [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5]);
        assert_eq!(triangles(MeshKind::Quads, 7), [0, 1, 2, 0, 2, 3]);
        assert_eq!(triangles(MeshKind::QuadStrip, 7), [0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4]);
        use MeshKind::*;
        for kind in [Triangles, TriangleStrip, TriangleFan, Quads, QuadStrip, Polygon] {
            assert!((0..3).all(|count| triangles(kind, count).is_empty()), "{kind:?}");
        }
    }
}
