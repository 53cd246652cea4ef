//! Puts a canvas in a view, and maps points back.

use glam::{Affine3A, Vec2};

use super::Canvas;
use crate::{
    batch::Batch,
    style::{Filter, Style, TextureFill},
    types::{Color, Rect, ScreenSpace, View},
};

/// How a [`Canvas`] is enlarged. It is centred, and what is behind it makes the letterbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// By the largest whole factor that fits; as `Fit` if the view is smaller than the canvas.
    #[default]
    Whole,
    /// As large as fits, in proportion.
    Fit,
    /// Over the whole view.
    Stretch,
}

impl Canvas {
    /// Where [`show`](Self::show) puts it, in the target's physical pixels.
    pub fn placement(&self, view: &View) -> Rect {
        let (screen, placement) = (ScreenSpace::new(view), self.place_on_screen(view));
        let [a, b] =
            [placement.min(), placement.max()].map(|corner| screen.to_pixel(corner.as_dvec2()).as_vec2());
        Rect::from_corners(a, b)
    }

    /// In physical pixels from the screen's top left.
    fn place_on_screen(&self, view: &View) -> Rect {
        let screen_size = ScreenSpace::new(view).size.as_vec2();
        let fit = (screen_size / self.extent).min_element();
        let size = match self.scaling {
            Scaling::Whole if fit >= 1.0 => self.extent * fit.floor(),
            Scaling::Whole | Scaling::Fit => (self.extent * fit).round(),
            Scaling::Stretch => screen_size,
        };
        let corner = (0.5 * (screen_size - size)).floor();
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    /// The canvas point under a physical pixel, as a window reports the mouse. `None` in the letterbox.
    pub fn to_canvas(&self, view: &View, pixel: Vec2) -> Option<Vec2> {
        let (placement, point) =
            (self.place_on_screen(view), ScreenSpace::new(view).to_screen(pixel.as_dvec2()).as_vec2());
        placement.contains(point).then(|| (point - placement.min()) * self.extent / placement.size())
    }

    /// Adds its image to a batch, as a screen shape that fits `view`.
    pub fn show(&self, batch: &mut Batch, view: &View) {
        let placement = self.place_on_screen(view);
        // Nearest would drop whole rows of a canvas that shrinks.
        let filter = if placement.size().cmplt(self.extent).any() { Filter::Linear } else { Filter::Nearest };
        let fill = TextureFill::new(self.texture()).with_filter(filter);
        batch.scoped(|batch| {
            batch.set_style(Style::borderless().with_screen(true).with_anti_alias(false).with_texture(fill));
            batch.set_transform(Affine3A::IDENTITY);
            batch.rect(placement.center() / view.scale, placement.size() / view.scale, 0.0, Color::WHITE);
        });
    }
}
