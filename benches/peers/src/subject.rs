//! ash-shapes, through the same calls as its stress example.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use ash_shapes::{Batch, Headless, Path, Texture, View, ash::vk};

use crate::contender::{Contender, Entry, Setup};
use crate::content::Rgba;
use crate::picture::Picture;
use crate::record;
use crate::scene::{HEIGHT, Scene, WIDTH};

pub const ENTRY: Entry = Entry { name: "ash-shapes", uses_vulkan: true, set_up };

struct Subject {
    gpu: Headless,
    batch: Batch,
    scene: Arc<Scene>,
    textures: Vec<Texture>,
    paths: Vec<(Path, Rgba)>,
}

fn set_up(scene: &Arc<Scene>) -> Result<Setup> {
    let gpu = Headless::new(WIDTH, HEIGHT, vk::Format::R8G8B8A8_UNORM)?;
    let (mut textures, mut paths) = (Vec::new(), Vec::new());
    match &**scene {
        Scene::Sprites { textures: texels, .. } => {
            textures = texels
                .iter()
                .map(|texels| record::sprite_texture(gpu.renderer(), texels))
                .collect::<Result<_, _>>()?;
        }
        Scene::Paths(regions) => paths = regions.iter().map(record::prepare_path).collect(),
        _ => {}
    }
    Ok(Setup::Ready(Box::new(Subject {
        batch: gpu.renderer().batch(),
        gpu,
        scene: scene.clone(),
        textures,
        paths,
    })))
}

impl Contender for Subject {
    fn draw_frame(&mut self) -> Result<Instant> {
        let batch = &mut self.batch;
        batch.clear();
        match &*self.scene {
            Scene::Discs(discs) => record::discs(batch, discs),
            Scene::Mixed(items) => record::mixed(batch, items),
            Scene::Rings(rings) => record::rings(batch, rings),
            Scene::Polylines { lines, width } => record::polylines(batch, lines, *width),
            Scene::Sprites { sprites, .. } => record::sprites(batch, sprites, &self.textures),
            Scene::Paths(_) => record::paths(batch, &self.paths),
            Scene::Text(labels) => record::labels(batch, labels),
        }
        let recorded_at = self.gpu.submit(|frame| frame.draw(&View::screen(WIDTH, HEIGHT), batch))?;
        self.gpu.finish()?;
        Ok(recorded_at)
    }

    fn read_picture(&mut self) -> Result<Picture> {
        Picture::from_rgba(self.gpu.read_image()?.bytes())
    }
}
