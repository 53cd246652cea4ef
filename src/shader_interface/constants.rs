//! Numbers, enums and flags.

use super::declare::{constants, enums, flags};

constants! {
    /// Quad words and headers hold a word offset in their low bits. 2^25 words are 128 MiB, the minimum
    /// `maxStorageBufferRange`.
    OFFSET_BITS = 25;
    OFFSET_MASK = (1 << OFFSET_BITS) - 1;
    /// A quad word has its `Kind` above the offset, and its `Placement` in the top two bits.
    PLACEMENT_SHIFT = 30;
    /// 4,096 vertices per instance keep waves full and indices 16 bits wide.
    MAX_QUADS_PER_INSTANCE = 1024;
    /// Larger polygons and polylines are paths.
    MAX_POLYGON_POINTS = 8;

    /// The position of the two-bit `Wrap` in a texture word.
    TEXTURE_WRAP_SHIFT = 16;

    /// A BVH leaf's segment count. Inner nodes have four children.
    SEGMENTS_PER_LEAF = 8;
    /// An entry of a tile's list has this many bits for a segment index.
    SEGMENT_INDEX_BITS = 22;
    /// The bits of a point's X that separate two contours. Its Y is then the index of the segment on the other side
    /// of a closed contour's seam, or 0.
    CONTOUR_BREAK = 0x7fc0_0000;
    /// The lowest bit of a BVH node's last coordinate: the node contains no contour end.
    NODE_IS_CONTIGUOUS = 1;
    /// Tile boundaries are multiples of this many pixels, so no rasteriser block spans two tiles.
    TILE_ALIGNMENT = 4;
    /// The number of plot points that a tile can pass in varyings.
    MAX_PLOT_TILE_POINTS = 13;

    /// The resolution of a glyph's coverage table.
    GLYPH_TEXELS_PER_EM = 64;
    /// The largest em, in pixels, at which a pixel still spans two texels of the table.
    MAX_GLYPH_TABLE_EM = GLYPH_TEXELS_PER_EM / 2;
}

enums! {
    /// The geometry record that follows a primitive's placement.
    enum Kind {
        /// An `f32` radius.
        Disc,
        Rect,
        RectWithCorners,
        /// A host's `BufferSprite`.
        RotatedRect,
        Ring,
        /// Two `f32` radii.
        Ellipse,
        Arc,
        Sector,
        Shadow,
        /// These three have a `PolygonRecord`.
        Polygon,
        Polyline,
        ClosedPolyline,
        Sprite,
        Triangle,
        Glyphs,
        /// These three have a `PathRecord`.
        FilledTiles,
        StrokedTiles,
        FlatSegments,
        /// This kind and the later ones hold their own points, and have no placement.
        SpaceSegments,
        FlatLine,
        SpaceLine,
    }

    /// The record that positions a primitive's plane.
    enum Placement {
        /// A `Vec2` origin.
        Xy,
        Rotated,
        /// A `Vec3` origin.
        Billboard,
        Basis,
    }

    /// The public enums of the same names convert to these by `as u32`.
    enum Cap {
        Round,
        Butt,
        Square,
    }

    enum Join {
        Round,
        Miter,
        Bevel,
    }

    enum Wrap {
        Clamp,
        Repeat,
        Mirror,
    }

    enum GradientKind {
        Linear,
        Radial,
        Conic,
        PlacedLinear,
        PlacedRadial,
    }

    enum LightKind {
        Ambient,
        Directional,
        Positional,
    }
}

impl Kind {
    /// The bits of a quad word above the offset.
    #[inline(always)]
    pub const fn to_quad_tag(self, placement: Placement) -> u32 {
        (self as u32) << OFFSET_BITS | (placement as u32) << PLACEMENT_SHIFT
    }
}

flags! {
    /// The first word of a `Header`.
    struct HeaderFlags as HEADER {
        /// The offset of the `StyleRecord`; 0 if the style is in the push constants.
        STYLE_OFFSET = OFFSET_MASK;
        /// Each of these three puts one word before the header, the first of them nearest to it.
        HAS_FILL_COLOR = 1 << OFFSET_BITS;
        HAS_TEXTURE = 2 << OFFSET_BITS;
        HAS_TRANSFORM = 4 << OFFSET_BITS;
        SIZE_IN_PX = 8 << OFFSET_BITS;
        WIDTH_IN_PX = 16 << OFFSET_BITS;
        /// The primitive has one colour, and no border or texture.
        STROKE = 32 << OFFSET_BITS;
        /// The primitive has several quads, and `Parts` follows the header.
        HAS_PARTS = 64 << OFFSET_BITS;
    }

    struct BasisFlags as BASIS {
        BILLBOARD = 1;
        OFFSET_IN_PX = 1 << 1;
    }

    /// The fragment stage receives the low 16 bits.
    struct StyleFlags as STYLE {
        /// A `Cap`, a `Join`, and the number of border halves outside the edge.
        CAP = 3;
        JOIN = 3 << 2;
        BORDER_ALIGN = 3 << 4;
        ALIASED = 1 << 6;
        DITHER = 1 << 7;
        DEPTH_TEST = 1 << 8;
        HAS_GLOW = 1 << 9;
        HAS_DASH = 1 << 10;
        HAS_GRADIENT = 1 << 11;
        RADIAL_GRADIENT = 1 << 12;
        /// These five say which fields of the `StyleExtras` are valid.
        EXTENDED_GRADIENT = 1 << 13;
        DASH_PATTERN = 1 << 14;
        CLIP = 1 << 15;
        REGION = 1 << 16;
        MAPPING = 1 << 17;
        HAS_EXTRAS = 1 << 18;
        HAS_DEPTH = 1 << 19;
        HAS_MITER_LIMIT = 1 << 20;
        HAS_GLOW_COLOR = 1 << 21;
        ADDITIVE = 1 << 22;
        ADDITIVE_GLOW = 1 << 23;
        SCREEN = 1 << 24;
        /// The flag of an optional record, and one more bit for each of its further words. A population count then
        /// gives the offset of any later record.
        GLOW_WORDS = 1 << 9 | 1 << 25;
        DASH_WORDS = 1 << 10 | 3 << 26;
        DEPTH_WORDS = 1 << 19 | 1 << 28;
    }

    /// A texture word: the slot, and how to sample it. It is never 0.
    struct TextureFlags as TEXTURE {
        SLOT = 0xffff;
        WRAP = 3 << TEXTURE_WRAP_SHIFT;
        NEAREST = 1 << 18;
        LINEAR_LIGHT = 1 << 19;
        STRAIGHT_ALPHA = 1 << 20;
        MIPMAPPED = 1 << 21;
        PRESENT = 1 << 22;
    }

    struct ViewFlags as VIEW {
        LINEAR_LIGHT = 1;
        Y_IS_DOWN = 1 << 1;
        DEPTH_TEST = 1 << 2;
        SCENE_DEPTH = 1 << 3;
        MULTISAMPLED = 1 << 4;
        DITHER = 1 << 5;
        /// A triangle that faces the eye by the right-hand rule is one that Vulkan calls back-facing.
        MIRRORED = 1 << 6;
    }

    struct MeshFlags as MESH {
        /// An 8-bit alpha below which a fragment is discarded.
        ALPHA_CUTOFF = 0xff;
        /// Any other fragment has an alpha of 1.
        FORCE_OPAQUE = 1 << 8;
        /// It is drawn twice: its back faces, and then its front faces.
        TWO_PASSES = 1 << 9;
    }

    struct PathFlags as PATH {
        EVEN_ODD = 1;
        /// X never decreases along the path, so tiles are full-height columns.
        MONOTONIC = 1 << 1;
        /// It also has one contour, no curve and a plain style, so a tile can pass its points in varyings.
        PLOT = 1 << 2;
    }
}
