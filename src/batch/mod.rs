//! Recording: each call packs its shape straight into the ring.

mod analytic;
mod bulk;
mod encoder;
#[cfg(feature = "text")]
mod label_cache;
mod lines;
mod paths;
mod polygons;
mod requirements;
mod runs;
mod shape;
mod spans;
mod state_cache;
mod status;
mod style_encoding;
mod tables;
#[cfg(feature = "text")]
mod text;
mod tiling;

use std::{fmt, sync::Arc};

use glam::{Affine3A, DVec3, Vec2, Vec3};

pub use self::shape::{Geometry, Shape};
pub(crate) use self::{
    requirements::Requirements,
    spans::{Bindings, Span},
    status::Status,
    style_encoding::encode_base_style,
};
use self::{runs::Runs, spans::Spans, state_cache::EncodedState, tables::Tables, tiling::QuadBudget};
#[cfg(feature = "text")]
use crate::text::TextStyle;
use crate::{
    geometry::Contours,
    gpu::{
        core::Core,
        page::Stream,
        registry::Held,
        resources::{FillProgram, Resident, TextureResource},
        timeline::Deferred,
    },
    picking::{Hit, Picker},
    style::{DashPattern, GradientStops, Style},
    types::{Clip, Rect, Result, View},
};

/// A list of shapes, which blend in the order of the calls.
///
/// Each call captures the current style, tag, clip and transform. Calls never panic: a shape with a bad number
/// draws nothing, and a failure (no memory, a dead texture) is returned when it is
/// next [prepared](crate::Preparation::finish). A batch keeps its shapes until it is cleared, so an unchanged one
/// draws again for free.
///
/// ```
/// # use ash_shapes::{*, glam::*};
/// # let gpu = Headless::new(64, 64, ash::vk::Format::R8G8B8A8_UNORM)?;
/// let mut batch = gpu.renderer().batch();
/// batch.disc(vec2(32.0, 32.0), 20.0, Color::ORANGE);
/// batch.scoped(|batch| {
///     batch.style_mut().dash = Dash::new(6.0, 4.0);
///     batch.ring(Plane::normal(Vec3::ZERO, Vec3::Y), 2.0, px(1.5), Color::WHITE);
/// });
/// assert_eq!(batch.len(), 2);
/// # Ok::<(), Error>(())
/// ```
pub struct Batch {
    pub(crate) stream: Stream,
    encoded: EncodedState,
    pub(crate) spans: Spans,
    pub(crate) runs: Runs,
    len: usize,
    state: State,
    tables: Tables,
    quad_budget: QuadBudget,
    /// The pages that were moved to the device, which come before those of `stream`.
    pub(crate) resident: Vec<Arc<Deferred<Resident>>>,
    pub(crate) textures: Held<TextureResource>,
    pub(crate) fills: Held<FillProgram>,
    picker: Picker,
    scratch: Scratch,
    /// Boxed, so that it can be taken out while the batch is written to.
    #[cfg(feature = "text")]
    labels: Option<Box<label_cache::LabelCache>>,
    pub(crate) status: Status,
    pub(crate) core: Arc<Core>,
}

#[derive(Clone, Default)]
struct State {
    style: Style,
    stops: Option<GradientStops>,
    dashes: Option<DashPattern>,
    tag: Option<u64>,
    clip: Option<Clip>,
    transform: Option<Affine3A>,
    #[cfg(feature = "text")]
    text: TextStyle,
}

/// Reused, so that a steady frame allocates nothing.
#[derive(Default)]
struct Scratch {
    flat: Contours,
    space: Contours<Vec3>,
    distances: Vec<Vec2>,
}

impl Batch {
    pub(crate) fn new(core: &Arc<Core>) -> Self {
        Self {
            stream: Stream::new(&core.ring),
            encoded: EncodedState::default(),
            runs: Runs::default(),
            spans: Spans::default(),
            len: 0,
            state: State::default(),
            tables: Tables::default(),
            quad_budget: QuadBudget::default(),
            resident: Vec::new(),
            textures: Held::default(),
            fills: Held::default(),
            picker: Picker::default(),
            scratch: Scratch::default(),
            #[cfg(feature = "text")]
            labels: None,
            status: Status::default(),
            core: core.clone(),
        }
    }

    /// How many shapes it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes every shape. It keeps the style and the origin, and resets the tag, the clip and the transform.
    /// Frames in flight keep what they drew.
    pub fn clear(&mut self) {
        self.stream.clear();
        self.resident.clear();
        self.spans.clear();
        self.runs.clear();
        self.tables.clear();
        self.textures.clear();
        self.fills.clear();
        self.picker.clear();
        self.status.clear();
        #[cfg(feature = "text")]
        self.labels.iter_mut().for_each(|labels| labels.evict_unused());
        (self.len, self.quad_budget) = (0, QuadBudget::default());
        (self.state.tag, self.state.clip, self.state.transform) = (None, None, None);
        self.encoded.invalidate();
    }

    /// The current style.
    #[inline]
    pub fn style(&self) -> &Style {
        &self.state.style
    }

    /// The current style, to change. Repeated styles are stored once, so this is cheap on every shape.
    #[inline]
    pub fn style_mut(&mut self) -> &mut Style {
        self.encoded.invalidate();
        &mut self.state.style
    }

    /// Replaces the style.
    #[inline]
    pub fn set_style(&mut self, style: Style) {
        *self.style_mut() = style;
    }

    /// Replaces the two colours of the style's gradient.
    pub fn set_gradient_stops(&mut self, stops: Option<&GradientStops>) {
        self.encoded.invalidate();
        self.state.stops = stops.cloned();
    }

    /// Replaces the length and the gap of the style's dash, and keeps its phase.
    pub fn set_dash_pattern(&mut self, pattern: Option<&DashPattern>) {
        self.encoded.invalidate();
        self.state.dashes = pattern.cloned();
    }

    /// The current tag.
    pub fn tag(&self) -> Option<u64> {
        self.state.tag
    }

    /// Makes the shapes that follow pickable, under this tag.
    #[inline]
    pub fn set_tag(&mut self, tag: Option<u64>) {
        self.state.tag = tag;
    }

    /// The current clip.
    pub fn clip(&self) -> Option<Clip> {
        self.state.clip
    }

    /// Replaces the clip, with a [`Rect`] or a rounded [`Clip`].
    pub fn set_clip(&mut self, clip: impl Into<Clip>) {
        self.encoded.invalidate();
        self.state.clip = Some(clip.into()).filter(|clip| !clip.rect.max().is_nan());
    }

    /// Removes the clip.
    pub fn clear_clip(&mut self) {
        self.encoded.invalidate();
        self.state.clip = None;
    }

    /// The current transform.
    pub fn transform(&self) -> Affine3A {
        self.state.transform.unwrap_or_default()
    }

    /// Replaces the transform. It moves and scales world units; px stay px.
    #[inline]
    pub fn set_transform(&mut self, transform: Affine3A) {
        self.encoded.invalidate();
        self.state.transform = Some(transform).filter(|transform| *transform != Affine3A::IDENTITY);
    }

    /// Applies `transform` to shapes before the current one.
    #[inline]
    pub fn compose_transform(&mut self, transform: Affine3A) {
        self.set_transform(self.state.transform.map_or(transform, |outer| outer * transform));
    }

    /// Runs `draw`, and then puts the style, the tag, the clip and the transform back.
    #[inline]
    pub fn scoped<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let state = self.state.clone();
        let result = draw(self);
        self.state = state;
        self.encoded.invalidate();
        result
    }

    /// The world point that the batch's coordinates count from.
    pub fn origin(&self) -> DVec3 {
        self.picker.origin
    }

    /// Moves all of the batch's world shapes, in `f64`. With [`View::origin`] this keeps a scene steady
    /// however far out it lies.
    pub fn set_origin(&mut self, origin: DVec3) {
        self.picker.origin = origin;
    }

    /// Whether the scene's depth hides or fades any of its shapes.
    pub fn uses_depth(&self) -> bool {
        self.spans
            .iter()
            .any(|span| span.requirements.intersects(Requirements::DEPTH_TEST | Requirements::DEPTH_FADE))
    }

    /// Moves the shapes so far out of the ring and into device-local memory, in the next `prepare`. Worth it
    /// for a large batch that is drawn for many frames. After an error the batch is as it was.
    pub fn move_to_device(&mut self) -> Result<()> {
        let sizes = self.stream.pages().map(|page| page.len() - page.remaining_words());
        let buffers: Vec<_> =
            sizes.map(|words| self.core.resident(c"ash-shapes batch", words)).collect::<Result<_>>()?;
        let mut uploads = self.core.uploads.lock();
        for (page, buffer) in self.stream.drain().zip(buffers) {
            uploads.page_content(&buffer, page);
            self.resident.push(buffer);
        }
        self.status.epoch += 1;
        Ok(())
    }

    /// The front-most tagged shape at `pixel`, in the target's physical pixels, or within `slack` px of it.
    pub fn pick(&self, view: &View, pixel: Vec2, slack: f32) -> Option<Hit> {
        self.picker.pick(view, pixel, slack)
    }

    /// Every tagged shape there, front to back.
    pub fn pick_all(&self, view: &View, pixel: Vec2, slack: f32) -> Vec<Hit> {
        self.picker.pick_all(view, pixel, slack)
    }

    /// The first tagged world shape along a ray. The view turns billboards and sizes px.
    pub fn pick_ray(&self, view: &View, origin: Vec3, direction: Vec3, slack: f32) -> Option<Hit> {
        self.picker.pick_ray(view, origin, direction, slack)
    }

    /// Every tagged shape with ink in a rectangle of the target's physical pixels, front to back.
    pub fn pick_rect(&self, view: &View, pixels: Rect) -> Vec<Hit> {
        self.picker.pick_rect(view, pixels)
    }

    /// A copy of the tagged shapes, which still answers after the batch has moved on.
    pub fn picker(&self) -> Picker {
        self.picker.clone()
    }

    /// How text is set.
    #[cfg(feature = "text")]
    pub fn text_style(&self) -> &TextStyle {
        &self.state.text
    }

    /// How text is set, to change. It is kept and restored along with the style.
    #[cfg(feature = "text")]
    pub fn text_style_mut(&mut self) -> &mut TextStyle {
        &mut self.state.text
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Batch").field("len", &self.len).finish_non_exhaustive()
    }
}
