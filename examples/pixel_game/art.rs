//! The game's one atlas, drawn in text.

use ash_shapes::{glam::vec2, *};

/// Cells of 8 x 8: two steps of a walk, two flames, two turns of a coin, a brick, and a frame.
const SHEET: [&str; 8] = [
    "..rrrr.. ..rrrr.. ....y... ...y.... ..yyyy.. ...yy... gggggggg .kkkkkk.",
    ".rrrrrrr .rrrrrrr ...yy... ...yy... .yywwyy. ...wy... dgddgdgd kwwwwwwk",
    "..ffkf.. ..ffkf.. ..oyyo.. ..oyyo.. .ywyyoy. ...wo... bbbdbbbb kwnnnnwk",
    "..ffff.. ..ffff.. ..oywo.. ..owyo.. .ywyyoy. ...wo... dddddddd kwnnnnwk",
    ".fccccf. ..cccc.. ...oo... ...oo... .yyyyoy. ...yo... bbbbbbbd kwnnnnwk",
    "..cccc.. ..cfcc.. ...dd... ...dd... .yyooyy. ...yo... bbbbbbbd kwnnnnwk",
    ".cc..cc. ...cc... ...dd... ...dd... ..yyyy.. ...yy... dddddddd kwwwwwwk",
    ".d....d. ...dd... ...dd... ...dd... ........ ........ bbbdbbbb .kkkkkk.",
];

const PALETTE: [(char, u32); 11] = [
    ('r', 0xe0455b),
    ('f', 0xffcfa3),
    ('k', 0x12101f),
    ('c', 0x4c8dff),
    ('y', 0xffd447),
    ('w', 0xfff6dd),
    ('o', 0xf08a24),
    ('d', 0x3a2a38),
    ('b', 0x6b4a4a),
    ('g', 0x4aa86a),
    ('n', 0x2b2d55),
];

#[derive(Clone, Copy)]
pub enum Cell {
    Hero = 0,
    Torch = 2,
    Coin = 4,
    Brick = 6,
    Frame = 7,
}

pub struct Art(Texture);

impl Art {
    pub fn new(renderer: &Renderer) -> Result<Self> {
        let color = |letter| {
            PALETTE
                .iter()
                .find(|(key, _)| *key == letter)
                .map_or(Color::TRANSPARENT, |(_, rgb)| Color::hex(*rgb))
        };
        let texels: Vec<Color> = SHEET.concat().chars().filter(|letter| *letter != ' ').map(color).collect();
        renderer.texture(TextureDesc::new(64, 8), bytemuck::cast_slice(&texels)).map(Self)
    }

    /// Stands on its origin. `phase` alternates between a pair of cells.
    pub fn sprite(&self, cell: Cell, phase: f32) -> Sprite {
        let source = Rect::new(8.0 * (f32::from(cell as u8) + phase.rem_euclid(2.0).floor()), 0.0, 8.0, 8.0);
        Sprite { texture: self.0.id(), source, origin: vec2(4.0, 8.0) }
    }

    pub fn frame(&self) -> NineSlice {
        NineSlice {
            texture: self.0.id(),
            source: self.sprite(Cell::Frame, 0.0).source,
            borders: [2.0; 4],
            scale: 1.0,
        }
    }
}
