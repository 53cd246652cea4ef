//! Triangulates a polygon in any plane, with holes and crossings, by the non-zero rule.

use std::ops::Range;

use glam::{DVec2, DVec3, dvec2};
use lyon_tessellation::{
    FillGeometryBuilder, FillOptions, FillTessellator, FillVertex, GeometryBuilder, GeometryBuilderError,
    VertexId, VertexSource,
    math::{Point, point},
    path::{EndpointId, IdEvent},
};

use crate::{
    shader_interface::MeshVertex,
    types::{Error, Result},
};

/// Each crossing adds a vertex, and a polygon can have as many as the square of its own.
const MAX_CROSSINGS: usize = 1 << 16;
/// The size that the polygon is scaled to, which keeps the tessellator's arithmetic in range.
const FLAT_SIZE: f64 = 1024.0;

#[derive(Default)]
pub(super) struct Triangulator {
    tessellator: FillTessellator,
    points: Vec<Point>,
}

impl Triangulator {
    /// `contour_starts` ascends from 0, and all but the first contour are holes. Crossings are appended to `vertices`.
    pub fn triangulate(
        &mut self,
        vertices: &mut Vec<MeshVertex>,
        contour_starts: &[u32],
        indices: &mut Vec<u32>,
    ) -> Result<()> {
        if !self.flatten(vertices) {
            return Ok(());
        }
        let points = &self.points[..];
        let ends = contour_starts[1..].iter().copied().chain([points.len() as u32]);
        let contours = contour_starts.iter().zip(ends).map(|(start, end)| *start..end);
        let outline_is_positive =
            contours.clone().next().is_some_and(|outline| has_positive_area(points, outline));
        let events = contours.flat_map(|contour| {
            let is_reversed =
                contour.start > 0 && has_positive_area(points, contour.clone()) == outline_is_positive;
            list_events(contour, is_reversed)
        });
        let mut output = Output { max_vertex_count: vertices.len() + MAX_CROSSINGS, vertices, indices };
        let options = FillOptions::non_zero().with_tolerance(1e-5);
        let result =
            self.tessellator.tessellate_with_ids(events, &(points, &[][..]), None, &options, &mut output);
        Error::check_limit("crossings in one polygon", output.vertices.len() - points.len(), MAX_CROSSINGS)?;
        // Any other failure is the tessellator's own, and leaves the polygon out.
        if result.is_err() {
            indices.clear();
        }
        Ok(())
    }

    /// Projects the vertices along the axis that is nearest their normal. False if they have no extent.
    fn flatten(&mut self, vertices: &[MeshVertex]) -> bool {
        let Some(first) = vertices.first().map(|vertex| vertex.position.as_dvec3()) else { return false };
        let offsets = vertices.iter().map(|vertex| vertex.position.as_dvec3() - first);
        // Areas are summed without their signs, which would cancel in a figure of eight.
        let areas: DVec3 = offsets.clone().zip(offsets.clone().skip(1)).map(|(a, b)| a.cross(b).abs()).sum();
        let axis = areas.max_position();
        let flat = offsets.map(|offset| dvec2(offset[(axis + 1) % 3], offset[(axis + 2) % 3]));
        let extent = flat.clone().fold(DVec2::ZERO, |extent, offset| extent.max(offset.abs())).max_element();
        let scale = (FLAT_SIZE / extent).log2().floor().exp2();
        self.points.clear();
        self.points.extend(flat.map(|offset| point((offset.x * scale) as f32, (offset.y * scale) as f32)));
        extent > 0.0
    }
}

fn has_positive_area(points: &[Point], contour: Range<u32>) -> bool {
    let points = &points[contour.start as usize..contour.end as usize];
    points.array_windows().map(|[a, b]| f64::from((*a - points[0]).cross(*b - points[0]))).sum::<f64>() > 0.0
}

fn list_events(contour: Range<u32>, is_reversed: bool) -> impl Iterator<Item = IdEvent> {
    let last_step = contour.end - contour.start - 1;
    let get_id =
        move |step| EndpointId(if is_reversed { contour.end - 1 - step } else { contour.start + step });
    let lines = (0..last_step).map(move |step| IdEvent::Line { from: get_id(step), to: get_id(step + 1) });
    let end = IdEvent::End { last: get_id(last_step), first: get_id(0), close: true };
    [IdEvent::Begin { at: get_id(0) }].into_iter().chain(lines).chain([end])
}

struct Output<'a> {
    vertices: &'a mut Vec<MeshVertex>,
    indices: &'a mut Vec<u32>,
    max_vertex_count: usize,
}

impl GeometryBuilder for Output<'_> {
    fn add_triangle(&mut self, a: VertexId, b: VertexId, c: VertexId) {
        self.indices.extend([a.0, b.0, c.0]);
    }
}

impl FillGeometryBuilder for Output<'_> {
    fn add_fill_vertex(&mut self, vertex: FillVertex) -> Result<VertexId, GeometryBuilderError> {
        if let Some(endpoint) = vertex.as_endpoint_id() {
            return Ok(VertexId(endpoint.0));
        }
        let Some(VertexSource::Edge { from, to, t }) = vertex.sources().next() else {
            return Err(GeometryBuilderError::InvalidVertex);
        };
        let [start, end] = [from, to].map(|id| self.vertices[id.to_usize()]);
        self.vertices.push(MeshVertex {
            position: start.position.lerp(end.position, t),
            normal: start.normal.lerp(end.normal, t),
            uv: start.uv.lerp(end.uv, t),
            ..start
        });
        match self.vertices.len() {
            count if count > self.max_vertex_count => Err(GeometryBuilderError::TooManyVertices),
            count => Ok(VertexId(count as u32 - 1)),
        }
    }
}
