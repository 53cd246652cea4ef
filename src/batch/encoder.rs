//! The steps that encode any primitive. They are inlined, so that a call site keeps only the branches for its own
//! plane and unit.

use bytemuck::Pod;
use glam::{Vec2, Vec3, Vec4};

use super::{Batch, Requirements, spans::SpanEntry, state_cache::Validity};
use crate::{
    geometry::Padding,
    gpu::cursor::Cursor,
    picking::{PickGeometry, PickShape, PickStyle, Picker},
    shader_interface::{
        Basis, BasisFlags, BasisPlacement, Features, Header, HeaderFlags, Kind, Parts, Placement,
        RotatedPlacement, StyleFlags, word_count,
    },
    style::Cap,
    types::{Color, Facing, Length, Plane},
};

/// The most words that a primitive takes besides its geometry and its quad words.
const MAX_PREFIX_WORDS: usize = 3
    + word_count::<Header>()
    + word_count::<Parts>()
    + word_count::<BasisPlacement>()
    + word_count::<Basis>();

/// The flags that each put a word before the header.
const OPTIONAL_WORDS: HeaderFlags =
    HeaderFlags::HAS_TRANSFORM.union(HeaderFlags::HAS_TEXTURE).union(HeaderFlags::HAS_FILL_COLOR);

/// The plane of a primitive that holds its own points.
pub(super) const WORLD_PLANE: Plane = Plane::new(Vec3::ZERO, Facing::Xy);

/// Everything about one primitive but its placement and its geometry record.
#[derive(Clone, Copy)]
pub(super) struct PrimitiveDesc {
    pub kind: Kind,
    pub color: Color,
    pub flags: HeaderFlags,
    pub requirements: Requirements,
    pub quad_count: u32,
    /// How far it extends past `bounds` in its plane or, without them, past its origin.
    pub padding: Padding,
    pub bounds: Option<[Vec2; 2]>,
}

impl PrimitiveDesc {
    #[inline(always)]
    pub fn new(kind: Kind, features: Features, color: Color) -> Self {
        let requirements = Requirements::of(features);
        Self {
            kind,
            color,
            flags: HeaderFlags::empty(),
            requirements,
            quad_count: 1,
            padding: Padding::default(),
            bounds: None,
        }
    }

    /// Its bounding radius, which also gives the unit of its geometry.
    #[inline(always)]
    pub fn with_radius(self, radius: Length) -> Self {
        Self {
            flags: self.flags | HeaderFlags::SIZE_IN_PX.when(radius.is_px()),
            padding: self.padding.plus(radius),
            ..self
        }
    }

    /// A width, which may be in the other unit.
    #[inline(always)]
    pub fn with_width(self, width: Length) -> Self {
        Self {
            flags: self.flags | HeaderFlags::WIDTH_IN_PX.when(width.is_px()),
            padding: self.padding.plus(width),
            ..self
        }
    }

    #[inline(always)]
    pub fn with_requirements(self, requirements: Requirements) -> Self {
        Self { requirements: self.requirements | requirements, ..self }
    }

    /// It has one colour: the border and the fill do not apply to it.
    #[inline(always)]
    pub fn into_stroke(self) -> Self {
        Self { flags: self.flags | HeaderFlags::STROKE, ..self }
    }

    /// It lies within `padding` of these bounds in its plane. Where the plane's position depends on the view, it
    /// keeps its bounding radius.
    #[inline(always)]
    pub fn with_bounds(self, plane: &Plane, bounds: [Vec2; 2], padding: Length) -> Self {
        match !plane.in_pixels && plane.is_fixed() {
            true => Self { bounds: Some(bounds), padding: Padding::default().plus(padding), ..self },
            false => self,
        }
    }
}

/// Copies an argument of a rare call at the call. Passing the value itself would make every shape store it.
#[inline(always)]
pub(super) fn copy_for_cold_call<T: Copy>(value: &T) -> T {
    std::hint::black_box(*value)
}

/// Whether the plane is finite and not degenerate, and the sizes are finite and not negative.
#[inline(always)]
pub(super) fn is_valid<const N: usize>(plane: &Plane, sizes: [f32; N]) -> bool {
    let sum = sizes.iter().fold(plane.origin.element_sum(), |sum, size| sum + size);
    sum.is_finite() && sizes.iter().all(|size| *size >= 0.0) && plane.has_basis()
}

/// A rough area of a primitive, which serves to compare the costs of pipelines.
#[inline(always)]
pub(super) fn estimate_area(radius: f32) -> f32 {
    3.0 * radius * radius
}

impl Batch {
    /// Encodes the state, and reserves `words` for a primitive's geometry, tables and quad words.
    #[inline(always)]
    pub(super) fn reserve_words(&mut self, plane: &Plane, words: usize) -> bool {
        let validity =
            if matches!(plane.facing, Facing::Anchor(_)) { Validity::Anchored } else { Validity::Unanchored };
        let words = MAX_PREFIX_WORDS + words;
        (self.encoded.validity == validity && self.stream.page.remaining_words() >= words)
            || self.encode_state(validity, words).is_some()
    }

    /// Encodes a shape with a geometry record of fixed size, and keeps it for picking if it is tagged.
    #[inline(always)]
    pub(super) fn encode_shape<T: Pod>(
        &mut self,
        plane: &Plane,
        desc: PrimitiveDesc,
        geometry: T,
        make_pick_geometry: impl FnOnce() -> PickGeometry,
    ) {
        if self.reserve_words(plane, word_count::<T>() + desc.quad_count as usize) {
            self.write_placed(plane, desc, geometry);
            self.add_pick_shape(plane, desc, |_| make_pick_geometry());
        }
    }

    /// What a plane requires. The state is encoded.
    #[inline(always)]
    pub(super) fn get_plane_requirements(&self, plane: &Plane, is_size_in_px: bool) -> Requirements {
        match plane.facing {
            Facing::Billboard | Facing::Anchor(_) => Requirements::empty(),
            Facing::Axes(x, y) if x.z != 0.0 || y.z != 0.0 || x.dot(y).abs() > 1e-5 => {
                Requirements::of(Features::PROJECTIVE)
            }
            // The plane's tilt affects only the depth of a shape in px.
            _ => Requirements::PLANAR.when(!is_size_in_px || self.encoded.has(StyleFlags::DEPTH_TEST)),
        }
    }

    /// Writes a primitive on a plane, up to and including `geometry`. The caller has reserved its words.
    #[inline(always)]
    pub(super) fn write_placed<T: Pod>(&mut self, plane: &Plane, desc: PrimitiveDesc, geometry: T) {
        let mut desc = desc.with_requirements(
            self.get_plane_requirements(plane, desc.flags.contains(HeaderFlags::SIZE_IN_PX)),
        );
        let (x_axis, y_axis) = plane.basis();
        let has_offset = plane.shift != Vec2::ZERO;
        let is_offset_view_dependent = has_offset && (plane.in_pixels || plane.facing == Facing::Billboard);
        let mut radius = desc.padding.world + desc.padding.px;
        let mut origin = plane.origin;
        if is_offset_view_dependent {
            desc.padding = desc.padding.plus(plane.length(plane.shift.length()));
        } else if has_offset {
            origin += x_axis * plane.shift.x + y_axis * plane.shift.y;
        }
        let placement = match plane.facing {
            _ if is_offset_view_dependent => Placement::Basis,
            Facing::Xy => Placement::Xy,
            Facing::Rotated(_) => Placement::Rotated,
            Facing::Billboard => Placement::Billboard,
            Facing::Axes(..) | Facing::Anchor(_) => Placement::Basis,
        };
        let basis_offset = if placement == Placement::Basis {
            self.intern_basis(plane, is_offset_view_dependent)
        } else {
            0
        };
        let mut bounds = [origin; 2];
        if let Some([min, max]) = desc.bounds {
            let (center, half_size) = (min.midpoint(max), 0.5 * max - 0.5 * min);
            radius += 0.5 * half_size.element_sum();
            let center = origin + x_axis * center.x + y_axis * center.y;
            let half_size = x_axis.abs() * half_size.x + y_axis.abs() * half_size.y;
            bounds = [center - half_size, center + half_size];
        }
        self.write_primitive(
            desc,
            placement,
            bounds,
            estimate_area(radius),
            #[inline(always)]
            |page| {
                match placement {
                    Placement::Xy => page.push(origin.truncate()),
                    Placement::Rotated => {
                        page.push(RotatedPlacement { origin: origin.truncate(), x_axis: x_axis.truncate() })
                    }
                    Placement::Billboard => page.push(origin),
                    Placement::Basis => page.push(BasisPlacement { origin, basis_offset }),
                };
                page.push(geometry);
            },
        );
    }

    #[inline(always)]
    fn intern_basis(&mut self, plane: &Plane, includes_offset: bool) -> u32 {
        let (x_axis, y_axis) = plane.basis();
        let basis = Basis {
            x_axis,
            y_axis,
            offset: if includes_offset { plane.shift } else { Vec2::ZERO },
            anchor: if let Facing::Anchor(anchor) = plane.facing { anchor.fraction() } else { Vec2::ZERO },
            flags: BasisFlags::BILLBOARD.when(plane.facing == Facing::Billboard)
                | BasisFlags::OFFSET_IN_PX.when(plane.in_pixels),
        };
        self.tables.intern_basis(&mut self.stream.page, basis)
    }

    /// The requirements of a primitive and of the encoded state together.
    #[inline(always)]
    pub(super) fn combine_requirements(&self, desc: &PrimitiveDesc) -> Requirements {
        let mask = if desc.kind == Kind::Disc {
            self.encoded.disc_requirements_mask
        } else {
            self.encoded.requirements_mask
        };
        (self.encoded.get_prefix(desc.flags).requirements | desc.requirements) & mask
    }

    /// Writes a primitive's header, then what `write_body` appends, and its quad words. It lies within its padding of
    /// `bounds`.
    #[inline(always)]
    pub(super) fn write_primitive(
        &mut self,
        desc: PrimitiveDesc,
        placement: Placement,
        [min, max]: [Vec3; 2],
        area: f32,
        write_body: impl FnOnce(&mut Cursor),
    ) {
        let (encoded, has_parts) = (&self.encoded, desc.quad_count > 1);
        let flags =
            encoded.get_prefix(desc.flags).flags | desc.flags | HeaderFlags::HAS_PARTS.when(has_parts);
        self.stream.page.write_through_copy(
            #[inline(always)]
            |page| {
                if flags.intersects(OPTIONAL_WORDS) {
                    let optional_words = [
                        (HeaderFlags::HAS_TRANSFORM, encoded.transform_offset),
                        (HeaderFlags::HAS_TEXTURE, encoded.texture),
                        (HeaderFlags::HAS_FILL_COLOR, encoded.fill_color),
                    ];
                    for (flag, word) in optional_words {
                        if flags.contains(flag) {
                            page.push(word);
                        }
                    }
                }
                let offset = page.push(Header { flags, color: desc.color.word() });
                if has_parts {
                    page.push(Parts { first_quad: page.quad_count(), count: desc.quad_count });
                }
                write_body(page);
                page.push_quads(offset | desc.kind.to_quad_tag(placement), desc.quad_count as usize);
            },
        );
        self.len += 1;
        self.spans.add(SpanEntry {
            quad_count: desc.quad_count,
            requirements: self.combine_requirements(&desc),
            min: Vec4::from((min, -desc.padding.world)),
            max: Vec4::from((max, desc.padding.px)),
            area,
        });
    }

    /// Keeps the shape for picking if it is tagged. `desc` has its bounding radius.
    #[inline(always)]
    pub(super) fn add_pick_shape(
        &mut self,
        plane: &Plane,
        desc: PrimitiveDesc,
        make_geometry: impl FnOnce(&mut Picker) -> PickGeometry,
    ) {
        if let Some(tag) = self.state.tag {
            let geometry = make_geometry(&mut self.picker);
            self.add_tagged_shape(tag, copy_for_cold_call(plane), copy_for_cold_call(&desc), geometry);
        }
    }

    #[inline(never)]
    fn add_tagged_shape(&mut self, tag: u64, plane: Plane, desc: PrimitiveDesc, geometry: PickGeometry) {
        let has_border = !desc.flags.contains(HeaderFlags::STROKE);
        let mut style = PickStyle::new(
            &self.state.style,
            has_border,
            self.encoded.has(StyleFlags::SCREEN),
            self.state.clip,
        );
        // A capsule is round whatever the style's cap.
        if has_border && matches!(geometry, PickGeometry::Segments { .. }) {
            style.cap = Cap::Round;
        }
        let in_px = desc.flags.contains(HeaderFlags::SIZE_IN_PX);
        self.picker.push(
            PickShape { tag, geometry, plane, in_px, transform: self.transform(), style },
            desc.padding,
        );
    }

    #[inline]
    pub(super) fn is_on_screen(&self, plane: &Plane) -> bool {
        self.state.style.screen || matches!(plane.facing, Facing::Anchor(_))
    }

    #[inline]
    pub(super) fn get_transform_scale(&self) -> f32 {
        self.state.transform.map_or(1.0, |transform| transform.matrix3.x_axis.length())
    }

    /// Roughly how many pixels a length spans; `None` where that depends on a camera. A flat world is assumed to be in
    /// pixels once a shape is large enough for that to be likely.
    #[inline]
    pub(super) fn estimate_pixels(&self, plane: &Plane, length: Length) -> Option<f32> {
        if length.is_px() {
            return Some(length.value());
        }
        let units = length.value() * self.get_transform_scale();
        let is_flat = matches!(plane.facing, Facing::Xy | Facing::Rotated(_));
        (self.is_on_screen(plane) || (is_flat && units >= 4.0)).then_some(units)
    }
}
