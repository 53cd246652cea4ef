//! The records of one primitive. Offsets count words from the start of the chunk.

use glam::{Vec2, Vec3};

use super::{BasisFlags, HeaderFlags, PathFlags, declare::records};

records! {
    struct Header {
        flags: HeaderFlags,
        color: u32,
    }

    /// Lets each quad of a primitive compute its index within it.
    struct Parts {
        first_quad: u32,
        count: u32,
    }

    struct RotatedPlacement {
        origin: Vec2,
        x_axis: Vec2,
    }

    struct BasisPlacement {
        origin: Vec3,
        basis_offset: u32,
    }

    struct Basis {
        x_axis: Vec3,
        y_axis: Vec3,
        offset: Vec2,
        anchor: Vec2,
        flags: BasisFlags,
    }

    struct Transform {
        x_axis: Vec3,
        y_axis: Vec3,
        z_axis: Vec3,
        translation: Vec3,
    }

    struct RectRecord {
        half_size: Vec2,
        radius: f32,
    }

    struct RectWithCornersRecord {
        half_size: Vec2,
        /// Top left, top right, bottom right, bottom left.
        radii: [f32; 4],
    }

    struct RotatedRectRecord {
        size: Vec2,
        angle: f32,
    }

    struct RingRecord {
        radius: f32,
        width: f32,
    }

    /// An arc or a sector: the band of `width` centred on `radius`.
    struct ArcRecord {
        radius: f32,
        width: f32,
        /// The angle of its axis of symmetry; for a full turn, the start angle.
        axis_angle: f32,
        /// From -pi to pi. Either limit is a full turn.
        half_sweep: f32,
    }

    struct ShadowRecord {
        half_size: Vec2,
        radius: f32,
        sigma: f32,
    }

    /// `point_count` points follow it, and no two consecutive ones are equal.
    struct PolygonRecord {
        point_count: u32,
        /// A stroke's width, or twice a polygon's rounding.
        width: f32,
    }

    /// A hard-edged rectangle of texels.
    struct SpriteRecord {
        /// Opposite corners, before the rotation about the placement's origin.
        start: Vec2,
        end: Vec2,
        /// The texel coordinates at those corners.
        start_texel: Vec2,
        end_texel: Vec2,
        /// The range of texels that it may sample, each as two `u16`.
        min_texel: u32,
        max_texel: u32,
        angle: f32,
    }

    struct TriangleRecord {
        a: Vec2,
        b: Vec2,
        c: Vec2,
    }

    struct FlatLineRecord {
        start: Vec2,
        end: Vec2,
        width: f32,
    }

    struct SpaceLineRecord {
        start: Vec3,
        end: Vec3,
        width: f32,
    }

    /// One use of a `ContoursRecord`. With a linear gradient, an `Extent` follows it.
    struct PathRecord {
        contours_offset: u32,
        flags: PathFlags,
        /// A stroke's width, or twice a fill's rounding.
        width: f32,
        /// Plane units per unit of the points. Negative for text, whose Y points up.
        scale: f32,
    }

    /// The range of a path's points along its gradient's direction.
    struct Extent {
        min: f32,
        max: f32,
    }

    /// The points follow it, and then the BVH, leaves first.
    struct ContoursRecord {
        /// Min and max; for points in space, the centre and radius of the bounding sphere.
        bounds: [f32; 4],
        point_count: u32,
        /// The offsets of optional arrays from this record, or 0. Each has an entry per point: the control point of
        /// the curve that starts there; the distance along the contour and, if closed, its length; a colour.
        controls_offset: u32,
        distances_offset: u32,
        colors_offset: u32,
    }

    /// Lies between a glyph's summed-area table and its `ContoursRecord`.
    struct CoverageTable {
        /// In texels. A width of 0 means that the glyph has no table.
        origin: Vec2,
        size: Vec2,
        /// The covered area that a sum of 1 represents.
        texels_per_sum: f32,
    }

    /// A `GlyphRecord` for each glyph follows it.
    struct GlyphRunRecord {
        /// As in `PathRecord`.
        scale: f32,
        /// The base-2 logarithm of each glyph's quad count.
        tile_bits: u32,
    }

    struct GlyphRecord {
        origin: Vec2,
        contours_offset: u32,
    }
}
