//! Collect the coins. The arrow keys walk, and space jumps.

mod art;
#[path = "../common/mod.rs"]
mod common;

use ash_shapes::{glam::*, *};
use clap::Parser;

use self::{
    art::{Art, Cell},
    common::{Demo, Gpu, Input, KeyCode},
};

const SIZE: Vec2 = vec2(160.0, 90.0);
const LEVEL: [&str; 11] = [
    "                                                  ",
    "                                                  ",
    "                             o o                  ",
    "               o t          #####         o       ",
    "              #####                      ###      ",
    "         o             o t          t             ",
    "        ###           ####         ###       o    ",
    "                                            ###   ",
    "  t        o      o  #       o  t      o          ",
    "##################################################",
    "##################################################",
];

/// The middle of the bottom edge of each cell with this letter.
fn places(letter: u8) -> impl Iterator<Item = Vec2> {
    let cells = LEVEL
        .iter()
        .zip(0..)
        .flat_map(|(row, y)| row.bytes().zip(0..).map(move |(cell, x)| (cell, uvec2(x, y))));
    cells.filter(move |(cell, _)| *cell == letter).map(|(_, at)| 8.0 * at.as_vec2() + vec2(4.0, 8.0))
}

fn is_blocked(feet: Vec2) -> bool {
    !(3.0..397.0).contains(&feet.x)
        || places(b'#').any(|brick| (brick - feet).abs().cmplt(vec2(7.0, 8.0)).all())
}

struct Game {
    canvas: Canvas,
    art: Art,
    feet: Vec2,
    velocity: Vec2,
    faces_left: bool,
    coins: Vec<Vec2>,
}

impl Game {
    fn new(gpu: Gpu) -> anyhow::Result<Self> {
        let (canvas, art) = (gpu.renderer().canvas(SIZE.x as u32, SIZE.y as u32)?, Art::new(gpu.renderer())?);
        Ok(Self {
            canvas,
            art,
            feet: vec2(44.0, 72.0),
            velocity: Vec2::ZERO,
            faces_left: false,
            coins: places(b'o').collect(),
        })
    }

    fn step(&mut self, input: &Input, seconds: f32) {
        let held = |key| f32::from(input.keys.contains(&key));
        self.velocity = vec2(
            55.0 * (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft)),
            self.velocity.y + 400.0 * seconds,
        );
        if held(KeyCode::Space) > 0.0 && is_blocked(self.feet + Vec2::Y) {
            self.velocity.y = -150.0;
        }
        self.faces_left = self.velocity.x < 0.0 || (self.faces_left && self.velocity.x == 0.0);
        for axis in [Vec2::X, Vec2::Y] {
            let moved = self.feet + axis * self.velocity * seconds;
            if is_blocked(moved) { self.velocity *= 1.0 - axis } else { self.feet = moved }
        }
        self.coins.retain(|coin| coin.distance(self.feet) > 7.0);
    }

    fn draw(&mut self, time: f32) {
        let (canvas, art, left) = (&mut self.canvas, &self.art, (self.feet.x - 80.0).clamp(0.0, 240.0));
        canvas.fill_gradient(
            Rect::from_corners(Vec2::ZERO, SIZE),
            Color::hex(0x120e2e),
            Color::hex(0x5b3568),
            Some(9),
        );
        canvas.fill_circle(vec2(132.0, 17.0), 8.0, Color::hex(0xe8e2ff));
        canvas.push_camera(Camera2d::at(vec2(0.3 * left, 0.0)));
        for hill in (0..8_u8).map(f32::from) {
            let peak = vec2(36.0 * hill, 42.0 + 9.0 * (2.3 * hill).sin());
            canvas.fill_triangle(
                peak,
                peak + vec2(-44.0, 48.0),
                peak + vec2(44.0, 48.0),
                Color::hex(0x221a40),
            );
        }
        canvas.pop_camera();

        canvas.push_camera(Camera2d::at(vec2(left, -2.0)));
        places(b'#')
            .for_each(|at| canvas.draw_sprite(&art.sprite(Cell::Brick, 0.0), at, Color::WHITE, false));
        places(b't')
            .for_each(|at| canvas.draw_sprite(&art.sprite(Cell::Torch, 7.0 * time), at, Color::WHITE, false));
        self.coins.iter().for_each(|at| {
            canvas.draw_sprite(&art.sprite(Cell::Coin, 4.0 * time + at.x / 8.0), *at, Color::WHITE, false)
        });
        canvas.draw_sprite(
            &art.sprite(Cell::Hero, self.feet.x / 6.0),
            self.feet.round(),
            Color::WHITE,
            self.faces_left,
        );
        canvas.set_blend(Blend::Additive);
        for (at, radius) in places(b't').flat_map(|at| [7.0, 13.0, 20.0].map(|radius| (at, radius))) {
            canvas.fill_circle(
                at - vec2(0.0, 5.0),
                radius + (9.0 * time + at.x).sin(),
                Color::rgba(255, 150, 50, 26),
            );
        }
        canvas.set_blend(Blend::Alpha);
        canvas.pop_camera();

        let total = places(b'o').count();
        let style = PanelStyle::default().with_image(art.frame()).with_shadow(Color::BLACK.with_alpha(120));
        canvas.panel(Rect::new(3.0, 3.0, 7.0 * total as f32 + 7.0, 14.0), &style);
        for coin in 0..total {
            let tint =
                if coin < total - self.coins.len() { Color::WHITE } else { Color::BLACK.with_alpha(130) };
            canvas.draw_sprite(
                &art.sprite(Cell::Coin, 0.0),
                vec2(10.0 + 7.0 * coin as f32, 14.0),
                tint,
                false,
            );
        }
    }
}

impl Demo for Game {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> Result<()> {
        (0..8).for_each(|_| self.step(input, input.step.min(0.1) / 8.0));
        self.draw(input.time);
        frame.show_canvas(&mut self.canvas)
    }
}

fn main() -> anyhow::Result<()> {
    common::run("pixel game", &common::Flags::parse(), GpuOptions::default(), Game::new)
}
