//! The shader variants: which features each is compiled with, and the SPIR-V modules that this takes.

use super::declare::flags;

flags! {
    /// What a primitive requires of a pipeline, and what a variant provides.
    struct Features as FEATURE {
        /// Discs of one colour.
        DISCS = 1;
        /// Rectangles with sharp corners.
        RECTS = 1 << 1;
        /// Rounded rectangles, lines, capsules, rings, and any other disc.
        BOXES = 1 << 2;
        /// Ellipses, arcs, sectors, shadows, and rectangles with four radii.
        CONICS = 1 << 3;
        /// Polygons and polylines of up to `MAX_POLYGON_POINTS`.
        POLYGONS = 1 << 4;
        /// The canvas's sprites and triangles.
        SPRITES = 1 << 5;
        /// Glyphs that are small enough for their coverage tables.
        GLYPHS = 1 << 6;
        /// Paths and long polylines, as tiles.
        PATH_FILLS = 1 << 7;
        PATH_STROKES = 1 << 8;
        /// Polylines with a quad for each segment.
        SEGMENTS = 1 << 9;
        /// Paths with curves.
        CURVES = 1 << 10;
        /// Plots whose tiles pass their points in varyings. With `EFFECTS` or `CURVES` they are ordinary strokes.
        PLOTS = 1 << 11;
        /// Clips and aliased edges.
        HARD_EDGES = 1 << 12;
        /// Borders, and the rounding of polygons.
        BORDERS = 1 << 13;
        /// Glows, dashes and two-colour gradients; on paths also caps, joins and point colours.
        EFFECTS = 1 << 14;
        /// Gradient stops, conic and placed gradients, dash patterns, and a polyline's other caps and joins than round.
        EXTENDED_EFFECTS = 1 << 15;
        /// Textures and fill shaders.
        TEXTURES = 1 << 16;
        /// Planes that do not map to the screen by a similarity, and the depth fade.
        PROJECTIVE = 1 << 17;
    }
}

/// The union of the named features, as a constant.
macro_rules! union {
    ($($name:ident)|+) => { Features::empty()$(.union(Features::$name))+ };
}

impl Features {
    /// The primitives that only the `path_tile`, `segment` and `general_paths` shaders draw.
    pub const PATHS: Self = union!(PATH_FILLS | PATH_STROKES | SEGMENTS);
    const BOX: Self = union!(DISCS | RECTS | BOXES | BORDERS | HARD_EDGES);
    const ANALYTIC: Self = union!(BOX | CONICS | POLYGONS);
    const GENERAL_BOX: Self = union!(BOX | GLYPHS | TEXTURES | EFFECTS | EXTENDED_EFFECTS);
    const GENERAL: Self = union!(GENERAL_BOX | ANALYTIC | SPRITES);
    const STYLED_PATHS: Self = union!(BORDERS | HARD_EDGES | EFFECTS | EXTENDED_EFFECTS);
    const TILES: Self = union!(PATH_FILLS | PATH_STROKES | PLOTS | BORDERS | HARD_EDGES);
}

/// A vertex and a fragment shader, compiled with one set of features.
#[derive(Debug)]
pub(crate) struct Variant {
    /// The stem of its two files in `glsl/`, and a suffix after a dot.
    pub name: &'static str,
    pub features: Features,
    /// The cost of a fragment of the cheapest primitive that it draws, relative to a disc in the disc pipeline.
    pub cost: f32,
    /// It is also built with the multiply blend.
    pub has_multiply: bool,
    /// It is also compiled with each fill shader.
    pub has_fill_shader: bool,
}

impl Variant {
    const fn new(name: &'static str, cost: f32, features: Features) -> Self {
        Self { name, features, cost, has_multiply: false, has_fill_shader: false }
    }

    const fn with_multiply(self) -> Self {
        Self { has_multiply: true, ..self }
    }

    const fn with_fill_shader(self) -> Self {
        Self { has_fill_shader: true, ..self }
    }

    /// The options that change its fragment module. Specialization constants cannot remove a capability.
    pub fn filter_options(&self, options: FragmentOptions) -> FragmentOptions {
        FragmentOptions {
            is_bindless: options.is_bindless && self.features.contains(Features::TEXTURES),
            has_input_attachment: options.has_input_attachment
                && self.features.contains(Features::PROJECTIVE),
        }
    }

    pub fn get_vertex_module_name(&self) -> String {
        format!("{}.vert", self.name)
    }

    pub fn get_fragment_module_name(&self, options: FragmentOptions) -> String {
        let FragmentOptions { is_bindless, has_input_attachment } = self.filter_options(options);
        let bindless = if is_bindless { ".bindless" } else { "" };
        format!("{}{bindless}{}.frag", self.name, if has_input_attachment { ".input" } else { "" })
    }
}

/// How a fragment shader accesses images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FragmentOptions {
    /// Textures are one descriptor array.
    pub is_bindless: bool,
    /// The scene's depth is an input attachment.
    pub has_input_attachment: bool,
}

/// In ascending cost: a draw takes the first that has all of its features.
pub(crate) const SHAPE_VARIANTS: &[Variant] = &[
    Variant::new("disc", 1.0, Features::DISCS),
    Variant::new("glyph", 1.1, union!(GLYPHS | HARD_EDGES)),
    Variant::new("analytic.box", 1.2, Features::BOX),
    Variant::new("sprite", 1.2, union!(RECTS | SPRITES | TEXTURES | HARD_EDGES)),
    Variant::new("analytic.box_effects", 1.4, union!(BOX | EFFECTS)),
    Variant::new("analytic.effects", 1.5, union!(ANALYTIC | EFFECTS)),
    Variant::new("general", 1.7, Features::GENERAL).with_multiply().with_fill_shader(),
    Variant::new("analytic.projective", 2.1, union!(ANALYTIC | EFFECTS | PROJECTIVE)),
    Variant::new("general.projective", 2.2, union!(GENERAL_BOX | PROJECTIVE)).with_fill_shader(),
    Variant::new("path_tile.strokes", 2.2, Features::PATH_STROKES),
    Variant::new("path_tile.plots", 2.2, union!(PATH_STROKES | PLOTS)),
    Variant::new("path_tile.fills", 2.2, Features::PATH_FILLS),
    Variant::new("segment", 2.2, union!(SEGMENTS | HARD_EDGES)),
    Variant::new("path_tile.curved_fills", 2.3, union!(PATH_FILLS | CURVES | GLYPHS | BORDERS | HARD_EDGES)),
    Variant::new("general_paths.plain", 2.5, union!(BOX | GLYPHS | TILES | SEGMENTS)),
    Variant::new("path_tile.projective", 2.6, union!(TILES | PROJECTIVE)),
    Variant::new("segment.effects", 2.8, union!(SEGMENTS | STYLED_PATHS | PROJECTIVE)),
    Variant::new("general_paths.effects", 3.0, Features::all().difference(Features::PROJECTIVE)),
    Variant::new("general_paths", 4.0, Features::all()).with_multiply().with_fill_shader(),
];

/// Without and with textures.
pub(crate) const MESH_VARIANTS: &[Variant] =
    &[Variant::new("mesh", 1.0, Features::empty()), Variant::new("mesh.textured", 1.0, Features::TEXTURES)];
