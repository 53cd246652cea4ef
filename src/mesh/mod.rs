//! Solid objects: triangle meshes that write depth.

pub(crate) mod builder;
pub(crate) mod groups;
pub(crate) mod lights;
mod polygon;
mod solids;

use std::sync::{Arc, atomic::Ordering::Relaxed};

use glam::{Affine3A, DVec3, Quat, Vec3};
use parking_lot::{Mutex, MutexGuard};

use self::{
    builder::{MeshBuilder, MeshKind},
    groups::{Groups, TextureEntry},
    lights::{Light, LightTable, Material},
};
use crate::{
    batch::Status,
    gpu::{
        core::Core,
        page::Stream,
        registry::{Held, Resource},
        resources::{Resident, TextureResource},
        timeline::Deferred,
        uploads::as_words,
    },
    shader_interface::{MeshFlags, MeshInstance, word_count},
    style::{TextureId, Wrap},
    types::{Color, Error, Result, sanitize_or},
};

/// Their instances, with the lights, fit one storage buffer.
const MAX_MESHES: usize = 2_000_000;

/// Which of a batch's meshes to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshPass {
    /// Those that write depth. A texture's fully clear texels cut holes in them.
    Opaque,
    /// Those with a see-through colour or texture. They blend in call order, and write no depth.
    Translucent,
}

/// How a mesh's alpha is used, which is that of its colour times that of its texture. The last three are glTF's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// `Blend` if any alpha may lie between 0 and 1. Otherwise opaque, with holes where it is 0.
    #[default]
    Auto,
    /// It is ignored. Textures are premultiplied, so a texel with an alpha of 0 is black.
    Opaque,
    /// Opaque, with holes where it is below this cutoff.
    Mask(f32),
    /// The mesh blends in [`MeshPass::Translucent`].
    Blend,
}

/// Indices, and then vertices, on the device.
pub(crate) struct Geometry {
    pub resident: Arc<Deferred<Resident>>,
    pub index_count: u32,
    /// It is not flat, so its front faces may cover its back faces.
    pub is_solid: bool,
    texture: Option<TextureEntry>,
}

/// A retained mesh, from [`Renderer::mesh`](crate::Renderer::mesh). It keeps its geometry and its texture, and
/// takes the rest from the batch that draws it. Clones share it.
#[derive(Clone)]
pub struct Mesh {
    geometry: Arc<Geometry>,
    core: Arc<Core>,
}

impl Mesh {
    pub(crate) fn new(
        core: &Arc<Core>,
        kind: MeshKind,
        build: impl FnOnce(&mut MeshBuilder),
    ) -> Result<Self> {
        let mut builder = MeshBuilder::default();
        builder.run(kind, build)?;
        if builder.indices.is_empty() {
            return Err(Error::EmptyMesh);
        }
        let texture = builder.texture.map(|id| core.textures.find(id.0)).transpose()?;
        let is_solid = builder.orient_outwards();
        let resident = core.upload(c"ash-shapes mesh", &[&builder.indices, as_words(&builder.vertices)])?;
        Ok(Self {
            geometry: Arc::new(Geometry {
                resident,
                index_count: builder.indices.len() as u32,
                is_solid,
                texture,
            }),
            core: core.clone(),
        })
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> u32 {
        self.geometry.index_count / 3
    }
}

/// A list of meshes. Each call captures the current matrix, colour, material and lights.
///
/// As with a [`Batch`](crate::Batch), calls never panic, and the next `prepare` returns any failure.
///
/// ```
/// # use ash_shapes::{*, glam::*};
/// # let mut gpu = Headless::new(64, 64, ash::vk::Format::R8G8B8A8_UNORM)?;
/// let fin = gpu.renderer().mesh(MeshKind::Triangles, |mesh| {
///     mesh.vertex(vec2(0.0, 0.0)).vertex(vec2(1.0, 0.0)).vertex(vec2(0.0, 2.0));
/// })?;
/// let mut meshes = gpu.renderer().mesh_batch();
/// meshes.set_lights(&Light::default_set());
/// meshes.sphere(1.0);
/// meshes.scoped(|meshes| {
///     meshes.translate(Vec3::Y);
///     meshes.set_color(Color::ORANGE);
///     meshes.mesh(&fin);
/// });
/// let view = View::perspective(vec3(0.0, 0.0, 8.0), Vec3::ZERO, 0.8, 64, 64);
/// gpu.render_with(|frame| frame.draw_meshes(&view, &meshes))?;
/// # Ok::<(), Error>(())
/// ```
pub struct MeshBatch {
    transform: Affine3A,
    stack: Vec<Affine3A>,
    color: Color,
    alpha_mode: AlphaMode,
    texture: Option<TextureId>,
    lighting: LightTable,
    origin: DVec3,
    len: usize,
    pub(crate) groups: Groups,
    table: Mutex<Table>,
    textures: Held<TextureResource>,
    builder: MeshBuilder,
    /// The cube and the sphere, once they have been used.
    solids: [Option<Mesh>; 2],
    pub(crate) status: Status,
    pub(crate) core: Arc<Core>,
}

opaque_debug!(Mesh, MeshBatch);

/// The lights and every group's instances, in one page.
pub(crate) struct Table {
    pub stream: Stream,
    /// The offset of each group's instances.
    pub bases: Vec<u32>,
    len: usize,
}

impl MeshBatch {
    pub(crate) fn new(core: &Arc<Core>) -> Self {
        Self {
            transform: Affine3A::IDENTITY,
            stack: Vec::new(),
            color: Color::WHITE,
            alpha_mode: AlphaMode::Auto,
            texture: None,
            lighting: LightTable::default(),
            origin: DVec3::ZERO,
            len: 0,
            groups: Groups::new(&core.ring),
            table: Mutex::new(Table { stream: Stream::beyond_budget(&core.ring), bases: Vec::new(), len: 0 }),
            textures: Held::default(),
            builder: MeshBuilder::default(),
            solids: [None, None],
            status: Status::default(),
            core: core.clone(),
        }
    }

    /// How many meshes it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes every mesh, and resets the matrix stack. It keeps the colour, alpha mode, texture, material and lights.
    pub fn clear(&mut self) {
        let table = self.table.get_mut();
        table.stream.clear();
        (table.len, self.len, self.transform) = (0, 0, Affine3A::IDENTITY);
        self.stack.clear();
        self.groups.clear();
        self.lighting.clear();
        self.textures.clear();
        self.status.clear();
    }

    /// Default white.
    #[inline]
    pub fn set_color(&mut self, color: Color) {
        self.color = color;
    }

    /// Default [`AlphaMode::Auto`].
    pub fn set_alpha_mode(&mut self, mode: AlphaMode) {
        self.alpha_mode = mode;
    }

    /// Sets the texture of boxes, spheres, and immediate meshes that name none.
    pub fn set_texture(&mut self, texture: Option<TextureId>) {
        self.texture = texture;
    }

    /// Sets the material.
    pub fn set_material(&mut self, material: Material) {
        self.lighting.set_material(material);
    }

    /// Replaces the lights, of which there may be [`Light::MAX`]. With none, the default, colours are flat.
    pub fn set_lights(&mut self, lights: &[Light]) {
        match Error::check_limit("lights", lights.len(), Light::MAX) {
            Ok(()) => self.lighting.set_lights(lights),
            Err(error) => self.status.fail(error),
        }
    }

    /// The world point that the batch's coordinates count from.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// As [`Batch::set_origin`](crate::Batch::set_origin). It moves the lights too.
    pub fn set_origin(&mut self, origin: DVec3) {
        self.origin = origin;
    }

    /// The current matrix.
    pub fn transform(&self) -> Affine3A {
        self.transform
    }

    /// Replaces the matrix.
    #[inline]
    pub fn set_transform(&mut self, transform: Affine3A) {
        self.transform = transform;
    }

    /// Applies `transform` to meshes before the current matrix: the last call applies first.
    #[inline]
    pub fn compose_transform(&mut self, transform: Affine3A) {
        self.transform *= transform;
    }

    /// Composes a translation.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        self.transform.translation = self.transform.transform_point3a(offset.into());
    }

    /// Composes a rotation.
    #[inline]
    pub fn rotate(&mut self, rotation: Quat) {
        self.compose_transform(Affine3A::from_quat(rotation));
    }

    /// Composes a scale.
    #[inline]
    pub fn scale(&mut self, factors: Vec3) {
        self.compose_transform(Affine3A::from_scale(factors));
    }

    /// Saves the matrix. Each push needs a [`pop`](Self::pop) before `prepare`.
    #[inline]
    pub fn push(&mut self) {
        self.stack.push(self.transform);
    }

    /// Restores the matrix of the last push.
    #[inline]
    pub fn pop(&mut self) {
        match self.stack.pop() {
            Some(transform) => self.transform = transform,
            None => self.status.fail(Error::Unbalanced("matrix")),
        }
    }

    /// Runs `draw`, and then puts the matrix, the colour, the alpha mode and the texture back.
    #[inline]
    pub fn scoped<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let state = (self.transform, self.color, self.alpha_mode, self.texture);
        let result = draw(self);
        (self.transform, self.color, self.alpha_mode, self.texture) = state;
        result
    }

    /// Draws a retained mesh. Opaque uses of one mesh become one draw.
    #[inline]
    pub fn mesh(&mut self, mesh: &Mesh) {
        if !Arc::ptr_eq(&self.core, &mesh.core) {
            return self.status.fail(Error::Foreign("mesh"));
        }
        self.retained(&mesh.geometry, mesh.geometry.texture.as_ref());
    }

    /// Draws a box of this size round the origin.
    pub fn cuboid(&mut self, size: Vec3) {
        self.solid(0, solids::cube, size);
    }

    /// Draws a sphere round the origin.
    pub fn sphere(&mut self, radius: f32) {
        self.solid(1, solids::sphere, Vec3::splat(radius));
    }

    /// Builds and draws a mesh for this frame only. One with no triangle draws nothing.
    pub fn immediate(&mut self, kind: MeshKind, build: impl FnOnce(&mut MeshBuilder)) {
        /// Whole triangles, few enough that a large mesh goes through ordinary chunks.
        const PIECE: usize = 3 << 13;
        if let Err(error) = self.builder.run(kind, build) {
            return self.status.fail(error);
        }
        let Some(texture) = self.hold(self.builder.texture.or(self.texture)) else { return };
        let Some((pass, mut instance)) = self.instance(texture.as_ref()) else { return };
        let has_two_passes = pass == MeshPass::Translucent && self.builder.orient_outwards();
        instance.flags |= MeshFlags::TWO_PASSES.when(has_two_passes);
        let pieces = [false, true].into_iter().take(1 + usize::from(has_two_passes));
        let pieces = pieces.flat_map(|is_front_pass| {
            self.builder.indices.chunks(PIECE).map(move |piece| (piece, is_front_pass))
        });
        let add = |(piece, is_front_pass)| {
            self.status.allocate(|| {
                self.groups.add_immediate(
                    pass,
                    &self.builder.vertices,
                    piece,
                    is_front_pass,
                    texture.as_ref(),
                    instance,
                )
            })
        };
        self.len += usize::from(pieces.map_while(add).count() > 0);
    }

    fn solid(&mut self, index: usize, build: solids::Solid, size: Vec3) {
        let mesh = self.solids[index]
            .take()
            .or_else(|| self.status.allocate(|| Mesh::new(&self.core, MeshKind::Quads, build)));
        if let Some((mesh, texture)) =
            mesh.as_ref().zip(self.hold(self.texture)).filter(|_| size.cmpge(Vec3::ZERO).all())
        {
            self.scoped(|meshes| {
                meshes.scale(size);
                meshes.retained(&mesh.geometry, texture.as_ref());
            });
        }
        self.solids[index] = mesh;
    }

    #[inline]
    fn retained(&mut self, geometry: &Arc<Geometry>, texture: Option<&TextureEntry>) {
        if let Some((pass, mut instance)) = self.instance(texture) {
            instance.flags |= MeshFlags::TWO_PASSES.when(geometry.is_solid && pass == MeshPass::Translucent);
            self.groups.add_retained(pass, geometry, texture, instance);
            self.len += 1;
        }
    }

    /// The outer `None` is for a dead texture.
    fn hold(&mut self, id: Option<TextureId>) -> Option<Option<TextureEntry>> {
        let Some(TextureId(id)) = id else { return Some(None) };
        let entry = self.textures.hold(&self.core.textures, id).cloned();
        if entry.is_none() {
            self.status.fail(Error::DeadHandle(TextureResource::NAME));
        }
        entry.map(Some)
    }

    #[inline]
    fn instance(&mut self, texture: Option<&TextureEntry>) -> Option<(MeshPass, MeshInstance)> {
        if let Err(error) = Error::check_limit("meshes in one batch", self.len + 1, MAX_MESHES) {
            self.status.fail(error);
            return None;
        }
        let Affine3A { matrix3: axes, translation } = self.transform;
        let (mut color, mut flags) = (self.color, MeshFlags::from_bits_retain(1));
        let is_translucent = match self.alpha_mode {
            AlphaMode::Auto => {
                color.a < 255 || texture.is_some_and(|texture| texture.is_translucent.load(Relaxed))
            }
            AlphaMode::Blend => true,
            AlphaMode::Opaque => {
                (color.a, flags) = (255, MeshFlags::FORCE_OPAQUE);
                false
            }
            AlphaMode::Mask(cutoff) => {
                // The colour's alpha moves into the cutoff, which then applies to the texture's alone.
                let texture_cutoff = sanitize_or(cutoff, 0.0) * 255.0 * 255.0 / f32::from(color.a);
                if texture_cutoff > 255.0 {
                    return None;
                }
                (color.a, flags) = (
                    255,
                    MeshFlags::FORCE_OPAQUE | MeshFlags::from_bits_retain(texture_cutoff.ceil() as u32),
                );
                false
            }
        };
        let instance = MeshInstance {
            x: axes.x_axis.into(),
            y: axes.y_axis.into(),
            z: axes.z_axis.into(),
            translation: translation.into(),
            color: color.word(),
            flags,
            texture: texture.map_or(0, |texture| texture.word(Wrap::Repeat, None)),
            lighting: self.lighting.current(),
        };
        let pass = if is_translucent { MeshPass::Translucent } else { MeshPass::Opaque };
        (axes.x_axis + axes.y_axis + axes.z_axis + translation).is_finite().then_some((pass, instance))
    }

    /// Writes the table, unless it is up to date.
    pub(crate) fn pack(&self) -> Result<MutexGuard<'_, Table>> {
        let mut guard = self.table.lock();
        let table = &mut *guard;
        if table.len != self.len {
            let instances: usize = self.groups.iter().map(|group| group.instances.len()).sum();
            table.stream.clear();
            table.bases.clear();
            table.stream.reserve(self.lighting.words.len() + instances * word_count::<MeshInstance>())?;
            table.stream.page.extend(&self.lighting.words);
            table.bases.extend(self.groups.iter().map(|group| table.stream.page.extend(&group.instances)));
            table.len = self.len;
        }
        Ok(guard)
    }

    pub(crate) fn check_stack(&self) -> Result<()> {
        if self.stack.is_empty() { Ok(()) } else { Err(Error::Unbalanced("matrix")) }
    }

    pub(crate) fn samples(&self, TextureId(id): TextureId) -> bool {
        let is_it = |geometry: &Geometry| geometry.texture.as_ref().is_some_and(|texture| texture.id == id);
        self.textures.contains(id)
            || self
                .groups
                .iter()
                .any(|group| matches!(&group.source, groups::Source::Retained(geometry) if is_it(geometry)))
    }
}
