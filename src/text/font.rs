//! Font files, and their glyphs as outlines in ems with Y up.

use std::{
    fmt,
    num::NonZeroU64,
    sync::{Arc, LazyLock},
};

use foldhash::HashMap;
use kurbo::{Affine, BezPath, Shape};
use parking_lot::Mutex;
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{LocationRef, Size},
    outline::OutlinePen,
};

use super::coverage::coverage_table;
use crate::{
    geometry::Contours,
    shader_interface::{CoverageTable, word_count},
    types::{Error, Result, next_serial},
};

type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// A TrueType or OpenType font. Clones share it. The default is Ubuntu Light.
#[derive(Clone)]
pub struct Font(pub(crate) Arc<Face>);

pub(crate) struct Face {
    pub serial: NonZeroU64,
    pub shaping: harfrust::Font,
    pub units_per_em: f32,
    /// In ems; all three are positive.
    pub ascent: f32,
    pub descent: f32,
    pub line_height: f32,
    bytes: Bytes,
    index: u32,
    glyphs: Mutex<HashMap<u32, Option<Arc<GlyphOutline>>>>,
}

pub(crate) struct GlyphOutline {
    pub curves: BezPath,
    pub contours: Contours,
    table: (Vec<u32>, CoverageTable),
}

impl GlyphOutline {
    pub fn has_table(&self) -> bool {
        !self.table.0.is_empty()
    }

    /// The words that come before its `ContoursRecord`.
    pub fn table_word_count(&self) -> usize {
        self.table.0.len() + word_count::<CoverageTable>()
    }

    /// Passes its table and its contours to `append`, in order.
    pub fn write(&self, mut append: impl FnMut(&[u32])) {
        append(&self.table.0);
        append(bytemuck::cast_slice(&[self.table.1]));
        self.contours.write(&[], append);
    }
}

impl Font {
    /// Reads a font file, or the first font of a collection.
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::from_collection(bytes, 0)
    }

    /// Reads one font of a collection.
    pub fn from_collection(bytes: impl AsRef<[u8]> + Send + Sync + 'static, index: u32) -> Result<Self> {
        let bytes: Bytes = Arc::new(bytes);
        let file = FontRef::from_index((*bytes).as_ref(), index)
            .map_err(|error| Error::InvalidFont(error.to_string()))?;
        let is_there =
            |table: &skrifa::raw::TableRecord| file.table_data(table.tag()).is_some() || table.length() == 0;
        if let Some(table) = file.table_directory().table_records().iter().find(|table| !is_there(table)) {
            return Err(Error::InvalidFont(format!("the file ends before its {} table does", table.tag())));
        }
        let metrics = file.metrics(Size::unscaled(), LocationRef::default());
        let is_usable =
            metrics.units_per_em > 0 && file.outline_glyphs().format().is_some() && file.charmap().has_map();
        let shaping = harfrust::Font::new(bytes.clone(), index).filter(|_| is_usable);
        let shaping = shaping
            .ok_or_else(|| Error::InvalidFont("it lacks outlines, metrics or a character map".into()))?;

        let units_per_em = f32::from(metrics.units_per_em);
        let [ascent, descent, gap] =
            [metrics.ascent, metrics.descent, metrics.leading].map(|units| units.abs() / units_per_em);
        let (serial, line_height) = (next_serial(), ascent + descent + gap);
        Ok(Self(Arc::new(Face {
            serial,
            shaping,
            units_per_em,
            ascent,
            descent,
            line_height,
            bytes,
            index,
            glyphs: Mutex::default(),
        })))
    }
}

impl Default for Font {
    fn default() -> Self {
        static DEFAULT: LazyLock<Font> = LazyLock::new(|| {
            Font::new(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is valid")
        });
        DEFAULT.clone()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Font").field(&self.0.serial).finish()
    }
}

/// The advance of the box that stands for a missing glyph, in ems.
pub(crate) const BOX_ADVANCE: f32 = 0.6;

impl Face {
    /// `None` if it has no ink. Glyph 0, and any that cannot be read, is a box.
    pub fn outline(&self, id: u32) -> Option<Arc<GlyphOutline>> {
        let prepare = || {
            let curves = self.read_curves(id).unwrap_or_else(|| {
                let [outer, inner] = [0.0, -0.06]
                    .map(|by| kurbo::Rect::new(0.07, 0.0, 0.53, 0.7).inflate(by, by).to_path(0.0));
                outer.iter().chain(inner.reverse_subpaths()).collect()
            });
            let contours =
                Contours::from_path(&curves, true).ok().filter(|contours| contours.segment_count() > 0)?;
            Some(Arc::new(GlyphOutline {
                table: coverage_table(&curves, contours.bounds.map(glam::Vec3::truncate)),
                curves,
                contours,
            }))
        };
        self.glyphs.lock().entry(id).or_insert_with(prepare).clone()
    }

    fn read_curves(&self, id: u32) -> Option<BezPath> {
        let file = FontRef::from_index((*self.bytes).as_ref(), self.index).ok().filter(|_| id != 0)?;
        let mut pen = Pen(Vec::new());
        file.outline_glyphs().get(GlyphId::new(id))?.draw(Size::unscaled(), &mut pen).ok()?;
        Some(Affine::scale(1.0 / f64::from(self.units_per_em)) * BezPath::from_iter(pen.0))
    }
}

struct Pen(Vec<kurbo::PathEl>);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.push(kurbo::PathEl::MoveTo((x, y).into()));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.push(kurbo::PathEl::LineTo((x, y).into()));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.push(kurbo::PathEl::QuadTo((cx, cy).into(), (x, y).into()));
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.0.push(kurbo::PathEl::CurveTo((ax, ay).into(), (bx, by).into(), (x, y).into()));
    }

    fn close(&mut self) {
        self.0.push(kurbo::PathEl::ClosePath);
    }
}
