//! Prepares the draw of a batch of meshes.

use super::{
    options::DrawOptions,
    preparation::Preparation,
    prepared_draw::{DrawCommand, PreparedDraw, VertexSource},
    target::Target,
};
use crate::{
    mesh::{
        MeshBatch, MeshPass,
        groups::{Group, Source},
    },
    pipeline::{DepthTest, PipelineKey, PipelineMode},
    shader_interface::{DrawBlock, Features},
    types::{Error, Result, View},
};

impl Preparation<'_> {
    /// Prepares a draw of the opaque or the translucent meshes of a batch. Record the opaque ones first, where depth
    /// can be written.
    pub fn prepare_meshes(
        &mut self,
        target: &Target,
        view: &View,
        meshes: &MeshBatch,
        pass: MeshPass,
        options: &DrawOptions,
    ) -> Result<PreparedDraw> {
        self.upload_meshes(meshes)?;
        let list_groups = || meshes.groups.iter().enumerate().filter(|(_, group)| group.pass == pass);
        let setup = self.set_up_view(target, view, meshes.origin(), options)?;
        let Some(setup) = setup.filter(|_| list_groups().next().is_some()) else {
            return Ok(PreparedDraw::default());
        };
        let mode = match pass {
            MeshPass::Opaque
                if setup.depth_test != DepthTest::Off && !target.pipelines.desc.can_write_depth() =>
            {
                return Err(Error::UnsupportedTarget(
                    "its depth is read-only; draw opaque meshes in the subpass before",
                ));
            }
            MeshPass::Opaque => PipelineMode::OpaqueMeshes,
            MeshPass::Translucent => PipelineMode::TranslucentMeshes,
        };

        let (table, frame_number) = (meshes.pack()?, self.frame.number);
        let instance_count = list_groups().map(|(_, group)| group.instances.len()).sum();
        self.build_draw(&setup, instance_count, |commands| {
            for (index, group) in list_groups() {
                let key = PipelineKey::select(
                    mode,
                    Features::TEXTURES.when(group.is_textured),
                    setup.depth_test,
                    false,
                );
                commands.push(DrawCommand {
                    pipeline: target.pipelines.get_or_build(key, None)?,
                    pipeline_name: key.variant().name,
                    record_set: table.stream.page.used_in(frame_number).records.handle,
                    texture_set: group.texture.as_ref().and_then(|texture| texture.get_set_handle()),
                    block: DrawBlock { base_offset: table.bases[index], ..DrawBlock::default() },
                    vertices: resolve_vertices(meshes, group, frame_number),
                });
            }
            Ok(())
        })
    }

    pub(crate) fn upload_meshes(&mut self, meshes: &MeshBatch) -> Result<()> {
        self.renderer.core.check_same(&meshes.core, "mesh batch")?;
        let (table, [opaque, translucent]) = (meshes.pack()?, &meshes.groups.vertices);
        self.upload_streams(&meshes.status, &[&table.stream, opaque, translucent]);
        self.defer_failure(meshes.check_stack());
        Ok(())
    }
}

fn resolve_vertices(meshes: &MeshBatch, group: &Group, frame_number: u64) -> VertexSource {
    match &group.source {
        Source::Retained(geometry) => VertexSource::IndexedMesh {
            buffer: *geometry.resident.buffer.handle,
            index_count: geometry.index_count,
            instance_count: group.instances.len() as u32,
            pass_count: if geometry.is_solid && group.pass == MeshPass::Translucent { 2 } else { 1 },
        },
        &Source::Immediate { page, offset, vertex_count } => VertexSource::Triangles {
            buffer: meshes.groups.vertices[group.pass as usize].get(page).used_in(frame_number).read_buffer(),
            offset: 4 * u64::from(offset),
            vertex_count,
        },
    }
}
