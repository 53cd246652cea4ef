//! Each shape, plane, unit and style feature.

use ash_shapes::{glam::*, *};

use crate::{Bench, Item};

const CORNERS: [Vec2; 4] = [vec2(-4.0, -4.0), vec2(4.0, -3.0), vec2(3.0, 4.0), vec2(-5.0, 2.0)];

/// A noisy line across the image.
fn along_a_line(items: &[Item]) -> impl Iterator<Item = Vec2> {
    let step = 1920.0 / items.len() as f32;
    items.iter().zip(0..).map(move |(item, index)| vec2(step * index as f32, 500.0 + item.size))
}

pub fn kinds(bench: &mut Bench) {
    bench.batch("discs, in bulk", |batch, items| {
        batch.discs(items.iter().map(|item| (item.at, item.size, item.color)))
    });
    bench.batch("rects, in bulk", |batch, items| {
        batch.rects(items.iter().map(|item| (item.at, Vec2::splat(item.size), 1.0, item.color)))
    });
    bench.batch("lines, in bulk", |batch, items| {
        batch.lines(items.iter().map(|item| (item.at, item.at + item.size, 1.5, item.color)))
    });
    bench.each("disc", |batch, Item { at, size, color }| batch.disc(at, size, color));
    bench.each("rect", |batch, Item { at, size, color }| batch.rect(at, Vec2::splat(size), 1.0, color));
    bench.each("line", |batch, Item { at, size, color }| batch.line(at, at + size, 1.5, color));
    bench.each("line in space", |batch, Item { at, size, color }| {
        batch.line(at.extend(0.0), at.extend(size), px(1.5), color)
    });
    bench.each("capsule", |batch, Item { at, size, color }| batch.capsule(at, at + size, 1.5, color));
    bench.each("ring", |batch, Item { at, size, color }| batch.ring(at, size, 1.0, color));
    bench.each("ellipse", |batch, Item { at, size, color }| batch.ellipse(at, vec2(size, 2.0), color));
    bench.each("sector, annulus", |batch, Item { at, size, color }| {
        batch.sector(at, size, 1.0, size, 2.0, color)
    });
    bench.each("arc, arc_band", |batch, Item { at, size, color }| batch.arc(at, size, size, 2.0, 1.0, color));
    bench.each("shadow", |batch, Item { at, size, color }| {
        batch.shadow(at, Vec2::splat(size), 1.0, 2.0, color)
    });
    bench
        .each("polygon of 4 points", |batch, Item { at, color, .. }| batch.polygon(at, &CORNERS, 0.0, color));
    bench.each("polyline of 4 points", |batch, Item { at, color, .. }| {
        batch.polyline(at, &CORNERS, 1.0, color)
    });
    bench.each("wire_box", |batch, Item { at, size, color }| {
        batch.wire_box(at, Vec3::splat(size), px(1.0), color)
    });
    bench.batch("point of one polyline", |batch, items| {
        batch.polyline_from(Vec2::ZERO, along_a_line(items), Ends::Open, 1.0, Color::WHITE)
    });
    bench.batch("point of one space polyline", |batch, items| {
        batch.space_polyline_from(along_a_line(items).map(|at| at.extend(0.0)), Ends::Open, 1.0, Color::WHITE)
    });
    let path = Path::from_shape(&kurbo::Circle::new((0.0, 0.0), 4.0));
    bench.each("fill_path, prepared", |batch, Item { at, color, .. }| {
        batch.fill_path(at, &path, FillRule::NonZero, color)
    });
    bench.each("stroke_path, prepared", |batch, Item { at, color, .. }| {
        batch.stroke_path(at, &path, 1.0, color)
    });
    bench.each("text, a repeated label of 8 glyphs", |batch, Item { at, color, .. }| {
        batch.text(at, "Relay#17", 14.0, color)
    });
    let shape = Shape::new(Geometry::Disc { radius: 3.0.into() }, Color::WHITE);
    bench.each("shape, with its own transform", |batch, item| {
        batch.shape(&shape, Affine3A::from_translation(item.at.extend(0.0)), None)
    });
}

pub fn planes(bench: &mut Bench) {
    bench.each("disc in px", |batch, Item { at, size, color }| batch.disc(at, px(size), color));
    bench.each("disc, Plane::xy", |batch, Item { at, size, color }| {
        batch.disc(Plane::xy(at, size), size, color)
    });
    bench.each("disc, billboard", |batch, Item { at, size, color }| {
        batch.disc(Plane::billboard(at.extend(size)), size, color)
    });
    bench.each("disc, one normal", |batch, Item { at, size, color }| {
        batch.disc(Plane::normal(at.extend(size), vec3(0.0, 1.0, 1.0)), size, color)
    });
    bench.each("disc, its own normal", |batch, Item { at, size, color }| {
        batch.disc(Plane::normal(at.extend(size), at.extend(size)), size, color)
    });
    bench.each("disc, anchor", |batch, Item { at, size, color }| {
        batch.disc(Plane::anchor(Anchor::Center, at), size, color)
    });
}

pub fn styles(bench: &mut Bench) -> Result<()> {
    fn changing(bench: &mut Bench, what: &str, change: impl Fn(&mut Batch, Item)) {
        bench.each(&format!("disc, its own {what}"), |batch, item| {
            change(batch, item);
            batch.disc(item.at, item.size, item.color);
        });
    }
    let textures = [(); 64]
        .map(|()| bench.gpu.renderer().texture(TextureDesc::new(1, 1), &[255; 4]))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    bench.batch("textured_rects, in bulk", |batch, items| {
        let fill = |item: &Item| textures[usize::from(item.color.r % 64)].fill();
        batch.textured_rects(
            items.iter().map(|item| (item.at, Vec2::splat(item.size), fill(item), item.color)),
        )
    });
    changing(bench, "tag", |batch, item| batch.set_tag(Some(item.color.r.into())));
    changing(bench, "texture", |batch, item| {
        batch.set_texture(Some(textures[usize::from(item.color.r % 64)].fill()))
    });
    changing(bench, "fill colour", |batch, item| batch.style_mut().fill = Fill::color(item.color));
    changing(bench, "border width", |batch, item| batch.style_mut().border_width = item.size);
    changing(bench, "glow", |batch, item| batch.style_mut().glow = Glow::light(item.size));
    changing(bench, "dash", |batch, item| batch.style_mut().dash = Dash::new(item.size, 2.0));
    changing(bench, "gradient", |batch, item| {
        batch.style_mut().gradient = Some(Gradient::radial(item.color))
    });
    changing(bench, "clip", |batch, item| batch.set_clip(Rect::from_corners(item.at, Vec2::ZERO)));
    let plasma = bench.gpu.renderer().fill_shader(include_bytes!("../../examples/gallery/plasma.fill"))?;
    changing(bench, "fill shader parameters", |batch, item| {
        batch.style_mut().shader = Some(plasma.fill().with_params(Vec4::splat(item.size)))
    });
    changing(bench, "depth fade", |batch, item| batch.style_mut().depth_fade = item.size);
    changing(bench, "transform", |batch, item| {
        batch.set_transform(Affine3A::from_translation(item.at.extend(0.0)))
    });
    Ok(())
}
