//! Shapes that hold their own points: lines, capsules, and polylines through space.

use glam::{Vec3, vec3};

use super::{
    Batch, Requirements,
    encoder::{PrimitiveDesc, WORLD_PLANE, estimate_area, is_valid},
};
use crate::{
    geometry::Contours,
    shader_interface::{
        Features, FlatLineRecord, Kind, PathFlags, PathRecord, Placement, SpaceLineRecord, StyleFlags,
        word_count,
    },
    style::Ends,
    types::{Color, Length, Plane, Point, Result},
};

#[inline(always)]
pub(super) fn describe_line<P: Point>(width: Length, color: Color) -> PrimitiveDesc {
    let (kind, world_width_requirements) = if P::IN_SPACE {
        (Kind::SpaceLine, Requirements::TAPERED)
    } else {
        (Kind::FlatLine, Requirements::PLANAR)
    };
    PrimitiveDesc::new(kind, Features::BOXES, color)
        .with_requirements(world_width_requirements.when(!width.is_px()))
        .with_width(width)
}

impl Batch {
    /// A line exactly `width` wide, with the style's caps. In space it turns about its axis to face the camera.
    #[inline(always)]
    pub fn line<P: Point>(&mut self, a: P, b: P, width: impl Into<Length>, color: Color) {
        let width = width.into();
        if width.value() > 0.0 {
            self.encode_line(a, b, width, describe_line::<P>(width, color).into_stroke());
        }
    }

    /// Everything within `radius` of a segment, as a filled shape.
    #[inline]
    pub fn capsule<P: Point>(&mut self, a: P, b: P, radius: impl Into<Length>, color: Color) {
        let width = radius.into().scaled(2.0);
        self.encode_line(a, b, width, describe_line::<P>(width, color));
    }

    #[inline(always)]
    fn encode_line<P: Point>(&mut self, start: P, end: P, length: Length, desc: PrimitiveDesc) {
        let (start, end, width) = (start.to_vec3(), end.to_vec3(), length.value());
        // Scaled first, so that large numbers do not overflow the sum.
        let is_finite = ((0.0625 * start + 0.0625 * end).element_sum() + 0.0625 * width).is_finite();
        if is_finite && width >= 0.0 && self.reserve_words(&WORLD_PLANE, word_count::<SpaceLineRecord>() + 1)
        {
            let (min, max) = (start.min(end), start.max(end));
            self.write_primitive(
                desc,
                Placement::Xy,
                [min, max],
                (max - min).element_sum() * width,
                |page| {
                    match P::IN_SPACE {
                        true => page.push(SpaceLineRecord { start, end, width }),
                        false => {
                            page.push(FlatLineRecord { start: start.truncate(), end: end.truncate(), width })
                        }
                    };
                },
            );
            self.add_pick_shape(&WORLD_PLANE, desc, |picker| {
                picker.add_line(start, end, length, P::IN_SPACE)
            });
        }
    }

    /// An open polyline through space. It faces the camera, and breaks at a point that is not finite.
    pub fn space_polyline(&mut self, points: &[Vec3], width: impl Into<Length>, color: Color) {
        self.space_polyline_from(points.iter().copied(), Ends::Open, width, color);
    }

    /// A [`space_polyline`](Self::space_polyline) that returns to its first point.
    pub fn closed_space_polyline(&mut self, points: &[Vec3], width: impl Into<Length>, color: Color) {
        self.space_polyline_from(points.iter().copied(), Ends::Closed, width, color);
    }

    /// A [`space_polyline`](Self::space_polyline) from an iterator.
    pub fn space_polyline_from(
        &mut self,
        points: impl IntoIterator<Item = Vec3>,
        ends: Ends,
        width: impl Into<Length>,
        color: Color,
    ) {
        self.encode_space_polyline(width.into(), color, |contours| {
            contours.add(points.into_iter().map(|point| (point, None)), ends)
        });
    }

    /// A [`space_polyline`](Self::space_polyline) with a colour at each point.
    pub fn colored_space_polyline(
        &mut self,
        points: impl IntoIterator<Item = (Vec3, Color)>,
        ends: Ends,
        width: impl Into<Length>,
    ) {
        let points = points.into_iter().map(|(point, color)| (point, Some(color)));
        self.encode_space_polyline(width.into(), Color::WHITE, |contours| contours.add(points, ends));
    }

    /// The twelve edges of a box, centred on the plane's origin, with Z along its normal. On a plane that
    /// follows the camera or is in px, it is seen face on.
    pub fn wire_box(&mut self, at: impl Into<Plane>, size: Vec3, width: impl Into<Length>, color: Color) {
        let plane = at.into();
        if !is_valid(&plane, size.to_array()) {
            return;
        }
        let face = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| vec3(x, y, 0.5) * size);
        if plane.in_pixels || !plane.is_fixed() || size.z == 0.0 {
            return self.closed_polyline(plane, &face.map(Vec3::truncate), width, color);
        }
        let (x, y) = plane.basis();
        let axes = glam::Mat3::from_cols(x, y, x.cross(y).normalize_or_zero());
        let placed = |corner: Vec3| (plane.origin + axes * (corner + plane.shift.extend(0.0)), None);
        let behind = |corner: Vec3| corner.with_z(-corner.z);
        self.encode_space_polyline(width.into(), color, |contours| {
            for corner in face {
                contours.add([corner, behind(corner)].into_iter().map(placed), Ends::Open)?;
            }
            contours.add(face.into_iter().map(placed), Ends::Closed)?;
            contours.add(face.into_iter().map(behind).map(placed), Ends::Closed)
        });
    }

    fn encode_space_polyline(
        &mut self,
        width: Length,
        color: Color,
        build: impl FnOnce(&mut Contours<Vec3>) -> Result<bool>,
    ) {
        let mut contours = std::mem::take(&mut self.scratch.space);
        contours.clear();
        match build(&mut contours) {
            Ok(_) => {
                contours.finish();
                self.encode_space_segments(&contours, width, color);
            }
            Err(error) => self.status.fail(error),
        }
        self.scratch.space = contours;
    }

    fn encode_space_segments(&mut self, contours: &Contours<Vec3>, width: Length, color: Color) {
        let quad_count = contours.segment_count();
        let is_visible = quad_count > 0 && width.value() > 0.0 && width.value().is_finite();
        if !(is_visible
            && self
                .reserve_words(&WORLD_PLANE, contours.word_count() + word_count::<PathRecord>() + quad_count))
        {
            return;
        }
        let contours_offset =
            self.write_contours(contours, self.encoded.has(StyleFlags::HAS_DASH | StyleFlags::HAS_GRADIENT));
        let desc = PrimitiveDesc::new(
            Kind::SpaceSegments,
            Features::SEGMENTS | self.get_stroke_features(contours),
            color,
        )
        .with_width(width.scaled(self.style().get_corner_factor()))
        .into_stroke();
        let desc = PrimitiveDesc { quad_count: quad_count as u32, ..desc };
        let record =
            PathRecord { contours_offset, flags: PathFlags::empty(), width: width.value(), scale: 1.0 };
        self.write_primitive(
            desc,
            Placement::Xy,
            contours.bounds,
            quad_count as f32 * estimate_area(width.value()),
            |page| _ = page.push(record),
        );
        self.add_pick_shape(&WORLD_PLANE, desc, |picker| picker.add_space_polyline(contours, width));
    }
}
