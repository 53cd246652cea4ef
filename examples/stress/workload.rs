//! A scene's data, and how one frame of it is recorded and drawn.

use std::thread;

use ash_shapes::{glam::*, *};
use clap::ValueEnum;
use serde::Serialize;

use crate::{
    content::{self, SceneGenerator},
    extras, games, record,
    styles::{self, CellFilter},
};

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scene {
    /// Small borderless discs
    Discs,
    /// Discs, bordered rectangles and lines, in turn
    Mixed,
    /// Large thin rings
    Rings,
    /// Translucent random walks, counted per segment
    Tangle,
    /// Opaque time series, counted per segment
    Plot,
    /// Rectangles over 1,000 textures
    Sprites,
    /// Every kind of shape, with glows, dashes and gradients
    Styled,
    /// Each kind of shape in each style, together and then one cell at a time
    Matrix,
    /// Plain discs, with one glowing polyline per thousand
    Outliers,
    /// Gradient panels with text, bars, a glowing arc and a glowing graph, counted per panel
    Hud,
    /// Units under perspective, each with a dashed ring, a health bar and an outlined name
    Rts,
    /// Billboards, ground discs and lines, depth-tested and faded
    World,
    /// Concave fills, counted per segment
    Paths,
    /// Short labels
    Text,
    /// Moving, turning, tinted sprites on a canvas
    Canvas,
    /// Uses of one retained octahedron
    Meshes,
    /// The same, each built again
    MeshesImmediate,
}

impl Scene {
    pub fn get_default_count(self) -> usize {
        match self {
            Self::Discs | Self::World => 1_000_000,
            Self::Hud => 12,
            Self::Rings => 200,
            Self::Rts => 2000,
            Self::Text => 10_000,
            _ => 100_000,
        }
    }
}

/// As the command line spells it.
pub fn get_name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub scene: Scene,
    pub cells: CellFilter,
    pub count: usize,
    pub seed: u64,
    pub size: [u32; 2],
    pub threads: usize,
    pub retained: bool,
}

/// Records the given one of so many parts.
type Recorder<B> = Box<dyn Fn(&mut B, usize, usize) + Sync>;

fn in_parts<B, T: Sync + 'static>(
    items: Vec<T>,
    record: impl Fn(&mut B, &[T]) + Sync + 'static,
) -> Recorder<B> {
    Box::new(move |batch, part, parts| {
        record(batch, &items[items.len() * part / parts..items.len() * (part + 1) / parts])
    })
}

enum Content {
    Shapes(Vec<Batch>, Recorder<Batch>),
    Meshes(Vec<MeshBatch>, Recorder<MeshBatch>),
    Canvas(Box<Canvas>, Vec<extras::Mover>, Vec<Texture>),
}

pub struct Workload {
    plan: Plan,
    content: Content,
    ground: MeshBatch,
    is_recorded: bool,
}

impl Workload {
    pub fn new(renderer: &Renderer, plan: Plan) -> Result<Self> {
        let Plan { scene, count, size, .. } = plan;
        let mut generator = SceneGenerator::new(plan.seed, size);
        let mut textures = |count| {
            (0..count)
                .map(|_| record::sprite_texture(renderer, &generator.sprite_texels()))
                .collect::<Result<Vec<_>>>()
        };
        let shapes =
            |recorder| Content::Shapes((0..plan.threads).map(|_| renderer.batch()).collect(), recorder);
        let content = match scene {
            Scene::Discs => shapes(in_parts(generator.discs(count), record::discs)),
            Scene::Mixed => shapes(in_parts(generator.mixed(count), record::mixed)),
            Scene::Rings => shapes(in_parts(generator.rings(count), record::rings)),
            Scene::Tangle => shapes(in_parts(generator.tangle(count), |batch, lines| {
                record::polylines(batch, lines, content::TANGLE_WIDTH)
            })),
            Scene::Plot => shapes(in_parts(generator.plot(count), |batch, lines| {
                record::polylines(batch, lines, content::PLOT_WIDTH)
            })),
            Scene::Sprites => {
                let textures = textures(content::SPRITE_TEXTURES)?;
                shapes(in_parts(generator.sprites(count), move |batch, sprites| {
                    record::sprites(batch, sprites, &textures)
                }))
            }
            Scene::Styled => shapes(in_parts(
                (0..count).map(|index| styles::generate_styled(&mut generator, index)).collect(),
                styles::record_styled,
            )),
            Scene::Matrix => shapes(in_parts(
                styles::generate_matrix(&mut generator, plan.cells, count, size),
                styles::record_grouped,
            )),
            Scene::Outliers => shapes(in_parts(
                (0..count).map(|index| styles::generate_outlier(&mut generator, index)).collect(),
                styles::record_grouped,
            )),
            Scene::Hud => shapes(in_parts(
                (0..count).map(|index| games::generate_panel(&mut generator, index, size)).collect(),
                games::record_hud,
            )),
            Scene::Rts => shapes(in_parts(
                (0..count).map(|index| games::generate_unit(&mut generator, index)).collect(),
                games::record_rts,
            )),
            Scene::World => shapes(in_parts(
                (0..count).map(|_| extras::generate_marker(&mut generator)).collect(),
                extras::world,
            )),
            Scene::Paths => shapes(in_parts(
                generator.regions(count).iter().map(record::prepare_path).collect(),
                record::paths,
            )),
            Scene::Text => shapes(in_parts(generator.labels(count), record::labels)),
            Scene::Canvas => {
                let (canvas, textures) = (Box::new(renderer.canvas(size[0], size[1])?), textures(8)?);
                Content::Canvas(
                    canvas,
                    (0..count).map(|_| extras::generate_mover(&mut generator)).collect(),
                    textures,
                )
            }
            Scene::Meshes | Scene::MeshesImmediate => {
                let mesh = (scene == Scene::Meshes)
                    .then(|| renderer.mesh(MeshKind::Triangles, extras::octahedron))
                    .transpose()?;
                let gems = (0..count).map(|_| extras::generate_gem(&mut generator)).collect();
                let batches = (0..plan.threads).map(|_| renderer.mesh_batch()).collect();
                Content::Meshes(
                    batches,
                    in_parts(gems, move |meshes, gems| extras::gems(meshes, gems, mesh.as_ref())),
                )
            }
        };
        let mut ground = renderer.mesh_batch();
        if scene == Scene::World {
            extras::ground(&mut ground);
        }
        Ok(Self { plan, content, ground, is_recorded: false })
    }

    /// Draws the scene as it is at `time`, in an image of `size`.
    pub fn paint(&mut self, frame: &mut Painter, size @ [width, height]: [u32; 2], time: f32) -> Result<()> {
        let must_record = !(std::mem::replace(&mut self.is_recorded, true) && self.plan.retained);
        let world = extras::world_view(size, time);
        match &mut self.content {
            Content::Shapes(batches, recorder) => {
                if must_record {
                    fill(batches, Batch::clear, recorder);
                    batches.iter_mut().filter(|_| self.plan.retained).try_for_each(Batch::move_to_device)?;
                }
                if matches!(self.plan.scene, Scene::World | Scene::Rts) {
                    frame.draw_meshes(&world, &self.ground)?;
                    return batches.iter().try_for_each(|batch| frame.draw(&world, batch));
                }
                let options = DrawOptions::default().with_transform(sway(self.plan.size, size, time));
                batches
                    .iter()
                    .try_for_each(|batch| frame.draw_with(&View::screen(width, height), batch, &options))
            }
            Content::Meshes(batches, recorder) => {
                if must_record {
                    fill(batches, MeshBatch::clear, recorder);
                }
                batches.iter().try_for_each(|meshes| frame.draw_meshes(&world, meshes))
            }
            Content::Canvas(canvas, movers, textures) => {
                extras::movers(canvas, movers, textures, time);
                frame.show_canvas(canvas)
            }
        }
    }
}

/// Each batch on a thread of its own, the first on this one.
fn fill<B: Send>(batches: &mut [B], clear: fn(&mut B), recorder: &Recorder<B>) {
    let parts = batches.len();
    let record = |batch: &mut B, part| {
        clear(batch);
        recorder(batch, part, parts);
    };
    match batches {
        [] => {}
        [only] => record(only, 0),
        [first, others @ ..] => thread::scope(|scope| {
            others.iter_mut().zip(1..).for_each(|(batch, part)| _ = scope.spawn(move || record(batch, part)));
            record(first, 0);
        }),
    }
}

/// Keeps a flat scene centred, and rocks it.
fn sway(scene: [u32; 2], image: [u32; 2], time: f32) -> Affine3A {
    let [from, to] = [scene, image].map(|size| 0.5 * UVec2::from(size).as_vec2().extend(0.0));
    let (scale, turn) = (1.2 - 0.2 * (0.4 * time).cos(), Quat::from_rotation_z(0.15 * (0.3 * time).sin()));
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, to)
        * Affine3A::from_translation(-from)
}
