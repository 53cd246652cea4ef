//! From usvg's tree to batches.

use std::collections::BTreeSet;

use ash_shapes::{glam::*, kurbo::BezPath, *};
use usvg::tiny_skia_path::PathSegment;

/// Some shapes in a row, or a group that has to be drawn apart and then faded as one.
enum Item {
    Shapes(Box<Batch>),
    Faded { content: Drawing, opacity: f32, bounds: Rect },
}

#[derive(Default)]
pub struct Drawing(Vec<Item>);

pub type LeftOut = BTreeSet<&'static str>;

fn affine(usvg::Transform { sx, kx, ky, sy, tx, ty }: usvg::Transform) -> Affine2 {
    Affine2::from_cols_array(&[sx, ky, kx, sy, tx, ty])
}

fn in_space(flat: Affine2) -> Affine3A {
    Affine3A::from_mat3_translation(Mat3::from_mat2(flat.matrix2), flat.translation.extend(0.0))
}

fn curves(path: &usvg::Path) -> Path {
    let point = |point: usvg::tiny_skia_path::Point| (point.x, point.y);
    let mut curves = BezPath::new();
    for segment in path.data().segments() {
        match segment {
            PathSegment::MoveTo(to) => curves.move_to(point(to)),
            PathSegment::LineTo(to) => curves.line_to(point(to)),
            PathSegment::QuadTo(a, to) => curves.quad_to(point(a), point(to)),
            PathSegment::CubicTo(a, b, to) => curves.curve_to(point(a), point(b), point(to)),
            PathSegment::Close => curves.close_path(),
        }
    }
    curves.into()
}

/// SVG mixes straight colours, and the crate premultiplied ones. Stops in between make up the difference.
fn stops(gradient: &usvg::BaseGradient) -> GradientStops {
    let stop =
        |stop: &usvg::Stop| (stop.offset().get(), color(stop.color()).with_alpha(stop.opacity().to_u8()));
    let between = gradient.stops().windows(2).flat_map(|pair| {
        let ((from, a), (to, b)) = (stop(&pair[0]), stop(&pair[1]));
        let steps = if a.a == b.a { 1 } else { 32_u8 };
        (0..steps)
            .map(move |step| f32::from(step) / f32::from(steps))
            .map(move |t| (from + (to - from) * t, a.lerp(b, t)))
    });
    GradientStops::new(between.chain(gradient.stops().last().map(stop)))
}

fn color(usvg::Color { red, green, blue }: usvg::Color) -> Color {
    Color::rgb(red, green, blue)
}

/// Returns the call's colour, unless the paint is a pattern.
fn set_paint(
    batch: &mut Batch,
    paint: &usvg::Paint,
    opacity: usvg::Opacity,
    left_out: &mut LeftOut,
) -> Option<Color> {
    (batch.style_mut().opacity, batch.style_mut().gradient) = (opacity.get(), None);
    let (gradient, shape): (&usvg::BaseGradient, _) = match paint {
        usvg::Paint::Color(flat) => return Some(color(*flat)),
        usvg::Paint::LinearGradient(linear) => {
            let (from, along) =
                (vec2(linear.x1(), linear.y1()), vec2(linear.x2() - linear.x1(), linear.y2() - linear.y1()));
            if along == Vec2::ZERO {
                return linear
                    .stops()
                    .last()
                    .map(|last| color(last.color()).with_alpha(last.opacity().to_u8()));
            }
            (
                linear,
                GradientShape::PlacedLinear {
                    shape_from_gradient: affine(linear.transform())
                        * Affine2::from_cols(along, along.perp(), from),
                },
            )
        }
        usvg::Paint::RadialGradient(radial) => {
            let (center, radius) = (vec2(radial.cx(), radial.cy()), radial.r().get());
            let shape_from_gradient = affine(radial.transform())
                * Affine2::from_scale_angle_translation(Vec2::splat(radius), 0.0, center);
            let focus = (vec2(radial.fx(), radial.fy()) - center) / radius;
            (
                radial,
                GradientShape::PlacedRadial {
                    shape_from_gradient,
                    focus,
                    focal_radius: radial.fr().get() / radius,
                },
            )
        }
        usvg::Paint::Pattern(_) => {
            left_out.insert("patterns");
            return None;
        }
    };
    let wrap = match gradient.spread_method() {
        usvg::SpreadMethod::Pad => Wrap::Clamp,
        usvg::SpreadMethod::Repeat => Wrap::Repeat,
        usvg::SpreadMethod::Reflect => Wrap::Mirror,
    };
    batch.style_mut().gradient = Some(Gradient::new(Color::WHITE, shape).with_wrap(wrap));
    batch.set_gradient_stops(Some(&stops(gradient)));
    Some(Color::WHITE)
}

fn fill(batch: &mut Batch, path: &usvg::Path, curves: &Path, left_out: &mut LeftOut) -> Option<()> {
    let fill = path.fill()?;
    let color = set_paint(batch, fill.paint(), fill.opacity(), left_out)?;
    batch.fill_path(
        Vec2::ZERO,
        curves,
        if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero },
        color,
    );
    Some(())
}

fn stroke(batch: &mut Batch, path: &usvg::Path, curves: &Path, left_out: &mut LeftOut) -> Option<()> {
    let stroke = path.stroke()?;
    let (color, style) = (set_paint(batch, stroke.paint(), stroke.opacity(), left_out)?, batch.style_mut());
    style.miter_limit = stroke.miterlimit().get();
    style.cap = match stroke.linecap() {
        usvg::LineCap::Butt => Cap::Butt,
        usvg::LineCap::Round => Cap::Round,
        usvg::LineCap::Square => Cap::Square,
    };
    style.join = match stroke.linejoin() {
        usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Miter,
        usvg::LineJoin::Round => Join::Round,
        usvg::LineJoin::Bevel => Join::Bevel,
    };
    left_out.extend((stroke.linejoin() == usvg::LineJoin::MiterClip).then_some("the clipping of mitres"));
    batch.stroke_path(
        Vec2::ZERO,
        &curves.dashed(stroke.dasharray().unwrap_or_default(), stroke.dashoffset()),
        stroke.width().get(),
        color,
    );
    Some(())
}

impl Drawing {
    /// `outer` is the transform of the group's parent.
    pub fn add(&mut self, renderer: &Renderer, group: &usvg::Group, outer: Affine2, left_out: &mut LeftOut) {
        let effects = [
            (group.clip_path().is_some(), "clip paths"),
            (group.mask().is_some(), "masks"),
            (!group.filters().is_empty(), "filters"),
            (group.blend_mode() != usvg::BlendMode::Normal, "blend modes"),
        ];
        left_out.extend(effects.into_iter().filter(|(is_used, _)| *is_used).map(|(_, name)| name));
        let (transform, mut apart, is_faded) =
            (outer * affine(group.transform()), Self::default(), group.opacity().get() < 1.0);
        let into = if is_faded { &mut apart } else { &mut *self };
        for node in group.children() {
            match node {
                usvg::Node::Group(inner) => into.add(renderer, inner, transform, left_out),
                usvg::Node::Path(path) if path.is_visible() => {
                    into.add_path(renderer, path, transform, left_out)
                }
                _ => {}
            }
        }
        if let Some(bounds) = group.layer_bounding_box().filter(|_| is_faded) {
            let bounds =
                mapped(Rect::new(bounds.x(), bounds.y(), bounds.width(), bounds.height()), transform);
            self.0.push(Item::Faded { content: apart, opacity: group.opacity().get(), bounds });
        }
    }

    fn add_path(
        &mut self,
        renderer: &Renderer,
        path: &usvg::Path,
        transform: Affine2,
        left_out: &mut LeftOut,
    ) {
        let mut batch = match self.0.pop_if(|last| matches!(last, Item::Shapes(_))) {
            Some(Item::Shapes(batch)) => batch,
            _ => Box::new(renderer.batch()),
        };
        batch.set_style(
            Style::borderless()
                .with_dither(false)
                .with_anti_alias(path.rendering_mode().use_shape_antialiasing()),
        );
        batch.set_transform(in_space(transform));
        let curves = curves(path);
        for paint in if path.paint_order() == usvg::PaintOrder::FillAndStroke {
            [fill, stroke]
        } else {
            [stroke, fill]
        } {
            paint(&mut batch, path, &curves, left_out);
        }
        self.0.push(Item::Shapes(batch));
    }

    pub fn paint(&self, frame: &mut Painter, pixel_from_user: Affine2) -> Result<()> {
        let [width, height] = frame.size();
        let view = View::screen(width, height);
        self.0.iter().try_for_each(|item| match item {
            Item::Shapes(batch) => frame.draw_with(
                &view,
                batch,
                &DrawOptions::default().with_transform(in_space(pixel_from_user)),
            ),
            Item::Faded { content, opacity, bounds } => {
                let pixels = mapped(*bounds, pixel_from_user);
                let corner = (pixels.min().floor() - 1.0).max(Vec2::ZERO);
                let size = (pixels.max().ceil() + 1.0).min(view.size()) - corner;
                if !size.cmpge(Vec2::ONE).all() {
                    return Ok(());
                }
                let (layer, mut batch) =
                    (frame.render_texture(size.x as u32, size.y as u32)?, frame.renderer().batch());
                frame.render_to(&layer, |frame| {
                    frame.set_background(Color::TRANSPARENT);
                    content.paint(frame, Affine2::from_translation(-corner) * pixel_from_user)
                })?;
                batch.set_style(
                    Style::borderless().with_texture(layer.texture().fill()).with_opacity(*opacity),
                );
                batch.rect(corner + 0.5 * size, size, 0.0, Color::WHITE);
                frame.draw(&view, &batch)
            }
        })
    }
}

/// The bounds of a rectangle under a transform.
fn mapped(rect: Rect, transform: Affine2) -> Rect {
    let (center, half) =
        (transform.transform_point2(rect.center()), transform.matrix2.abs() * (0.5 * rect.size()));
    Rect::from_corners(center - half, center + half)
}
