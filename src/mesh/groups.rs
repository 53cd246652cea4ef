//! Sorts meshes into draws as they are recorded.
//!
//! Opaque uses of one retained mesh join one group wherever they come. Translucent meshes keep their order, so
//! they join only the group before them. Immediate meshes join while their vertices follow on in one page.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Geometry, MeshPass};
use crate::{
    gpu::{page::Stream, registry::Entry, resources::TextureResource, ring::Ring},
    shader_interface::{MeshInstance, MeshVertex, word_count},
    types::{Result, clear_for_reuse},
};

pub(super) type TextureEntry = Arc<Entry<TextureResource>>;

pub(crate) enum Source {
    Retained(Arc<Geometry>),
    Immediate { page: usize, offset: u32, vertex_count: u32 },
}

/// One draw.
pub(crate) struct Group {
    pub pass: MeshPass,
    pub source: Source,
    /// Only without descriptor indexing.
    pub texture: Option<TextureEntry>,
    pub is_textured: bool,
    pub instances: Vec<MeshInstance>,
}

impl Group {
    #[inline]
    fn takes(&self, texture: Option<&TextureEntry>) -> bool {
        self.texture.as_ref().map(Arc::as_ptr) == texture.map(Arc::as_ptr)
    }

    #[inline]
    fn add(&mut self, instance: MeshInstance) {
        self.is_textured |= instance.texture != 0;
        self.instances.push(instance);
    }
}

pub(crate) struct Groups {
    /// Those of immediate meshes, by pass.
    pub vertices: [Stream; 2],
    list: Vec<Group>,
    /// By geometry and texture.
    opaque: HashMap<[usize; 2], usize>,
    /// By pass, the groups that a retained and an immediate mesh try first. Translucent ones have just one.
    latest: [usize; 3],
    spare: Vec<Vec<MeshInstance>>,
}

fn latest_index(pass: MeshPass, is_immediate: bool) -> usize {
    if pass == MeshPass::Translucent { 2 } else { usize::from(is_immediate) }
}

impl Groups {
    pub(super) fn new(ring: &Arc<Ring>) -> Self {
        Self {
            vertices: [Stream::new(ring), Stream::new(ring)],
            list: Vec::new(),
            opaque: HashMap::default(),
            latest: [usize::MAX; 3],
            spare: Vec::new(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Group> {
        self.list.iter()
    }

    pub(super) fn clear(&mut self) {
        // Backwards, so that a steady frame's groups each get their own list again.
        self.spare.truncate(self.list.len());
        self.spare.iter_mut().for_each(clear_for_reuse);
        self.spare.extend(self.list.drain(..).rev().map(|mut group| {
            clear_for_reuse(&mut group.instances);
            group.instances
        }));
        self.vertices.iter_mut().for_each(Stream::clear);
        self.opaque.clear();
        self.latest = [usize::MAX; 3];
    }

    fn start(&mut self, pass: MeshPass, source: Source, texture: Option<&TextureEntry>) -> usize {
        let instances = self.spare.pop().unwrap_or_default();
        self.list.push(Group { pass, source, texture: texture.cloned(), is_textured: false, instances });
        self.list.len() - 1
    }

    #[inline]
    pub(super) fn add_retained(
        &mut self,
        pass: MeshPass,
        geometry: &Arc<Geometry>,
        texture: Option<&TextureEntry>,
        instance: MeshInstance,
    ) {
        let texture = texture.filter(|texture| texture.set.is_some());
        let fits = |group: &Group| {
            matches!(&group.source, Source::Retained(own) if Arc::ptr_eq(own, geometry))
                && group.takes(texture)
        };
        let slot = latest_index(pass, false);
        if !self.list.get(self.latest[slot]).is_some_and(fits) {
            self.latest[slot] = self.find_retained(pass, geometry, texture);
        }
        self.list[self.latest[slot]].add(instance);
    }

    #[inline(never)]
    fn find_retained(
        &mut self,
        pass: MeshPass,
        geometry: &Arc<Geometry>,
        texture: Option<&TextureEntry>,
    ) -> usize {
        let (key, next) = (
            [Arc::as_ptr(geometry).addr(), texture.map_or(0, |texture| Arc::as_ptr(texture).addr())],
            self.list.len(),
        );
        match if pass == MeshPass::Opaque { *self.opaque.entry(key).or_insert(next) } else { next } {
            known if known < next => known,
            _ => self.start(pass, Source::Retained(geometry.clone()), texture),
        }
    }

    /// Writes whole triangles straight into the ring.
    pub(super) fn add_immediate(
        &mut self,
        pass: MeshPass,
        vertices: &[MeshVertex],
        indices: &[u32],
        is_front_pass: bool,
        texture: Option<&TextureEntry>,
        instance: MeshInstance,
    ) -> Result<()> {
        let (texture, slot) = (texture.filter(|texture| texture.set.is_some()), latest_index(pass, true));
        let stream = &mut self.vertices[pass as usize];
        stream.reserve(indices.len() * word_count::<MeshVertex>())?;
        let (page, offset) = (stream.open_index(), stream.page.offset());
        let fits = |group: &Group| {
            matches!(group.source, Source::Immediate { page: own, .. } if own == page) && group.takes(texture)
        };
        if !self.list.get(self.latest[slot]).is_some_and(fits) {
            self.latest[slot] =
                self.start(pass, Source::Immediate { page, offset, vertex_count: 0 }, texture);
        }
        let (group, page) = (&mut self.list[self.latest[slot]], &mut self.vertices[pass as usize].page);
        let own_instance = 2 * group.instances.len() as u32 + u32::from(is_front_pass);
        for &index in indices {
            page.push(MeshVertex { instance: own_instance, ..vertices[index as usize] });
        }
        if let Source::Immediate { vertex_count, .. } = &mut group.source {
            *vertex_count += indices.len() as u32;
        }
        group.add(instance);
        Ok(())
    }
}
