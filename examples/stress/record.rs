//! The calls that draw the flat scenes. The comparison with other renderers makes the same ones.

use ash_shapes::{
    Batch, Color, Ends, Fill, FillRule, Path, Renderer, Style, Texture, TextureDesc,
    glam::Vec2,
    kurbo::{BezPath, PathEl},
};

use crate::content::*;

pub fn discs(batch: &mut Batch, discs: &[Circle]) {
    batch.set_style(Style::borderless());
    batch.discs(discs.iter().map(|disc| (Vec2::from(disc.center), disc.radius, disc.color.into())));
}

pub fn mixed(batch: &mut Batch, items: &[Mixed]) {
    batch.set_style(Style::borderless());
    for item in items {
        match *item {
            Mixed::Disc(disc) => {
                let style = batch.style_mut();
                (style.border_width, style.fill) = (0.0, Fill::default());
                batch.disc(Vec2::from(disc.center), disc.radius, disc.color.into());
            }
            Mixed::Rect { center, size, fill, border } => {
                let style = batch.style_mut();
                (style.border_width, style.fill) = (RECT_BORDER, Fill::color(fill.into()));
                batch.rect(Vec2::from(center), size.into(), RECT_CORNER, border.into());
            }
            Mixed::Line { from, to, color } => {
                batch.line(Vec2::from(from), to.into(), LINE_WIDTH, color.into())
            }
        }
    }
}

pub fn rings(batch: &mut Batch, rings: &[Circle]) {
    for ring in rings {
        batch.ring(Vec2::from(ring.center), ring.radius, RING_WIDTH, ring.color.into());
    }
}

pub fn polylines(batch: &mut Batch, lines: &[Outline], width: f32) {
    for line in lines {
        batch.polyline_from(
            Vec2::ZERO,
            line.points.iter().copied().map(Vec2::from),
            Ends::Open,
            width,
            line.color.into(),
        );
    }
}

pub fn sprite_texture(renderer: &Renderer, texels: &[u8]) -> ash_shapes::Result<Texture> {
    renderer.texture(TextureDesc::new(SPRITE_SIZE, SPRITE_SIZE), texels)
}

pub fn sprites(batch: &mut Batch, sprites: &[Sprite], textures: &[Texture]) {
    batch.set_style(Style::borderless());
    let size = Vec2::splat(SPRITE_SIZE as f32);
    let rect =
        |sprite: &Sprite| (Vec2::from(sprite.center), size, textures[sprite.texture].fill(), Color::WHITE);
    batch.textured_rects(sprites.iter().map(rect));
}

pub fn prepare_path(region: &Outline) -> (Path, Rgba) {
    let element = |(index, &[x, y]): (usize, &Point)| {
        if index == 0 { PathEl::MoveTo((x, y).into()) } else { PathEl::LineTo((x, y).into()) }
    };
    (Path::new(BezPath::from_iter(region.points.iter().enumerate().map(element))), region.color)
}

pub fn paths(batch: &mut Batch, paths: &[(Path, Rgba)]) {
    batch.set_style(Style::borderless());
    for (path, color) in paths {
        batch.fill_path(Vec2::ZERO, path, FillRule::NonZero, (*color).into());
    }
}

pub fn labels(batch: &mut Batch, labels: &[Label]) {
    for label in labels {
        batch.text(Vec2::from(label.at), &label.text, LABEL_SIZE, label.color.into());
    }
}
