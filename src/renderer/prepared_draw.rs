//! A draw whose pipelines, bindings and ranges are resolved to Vulkan handles, and its recording.

use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use super::frames::FrameLog;
use crate::{
    gpu::{
        descriptors::{DEPTH_SET, RECORD_SET, TEXTURE_SET, VIEW_SET},
        device::Device,
    },
    shader_interface::{DrawBlock, MAX_QUADS_PER_INSTANCE},
    types::{Error, Result},
};

/// One batch, view and target, ready to be recorded inside a pass. A [`Preparation`](crate::Preparation) makes it.
///
/// It borrows nothing and is `Send + Sync`. It draws the batch as it was when prepared, and is valid until its frame
/// completes. Clones are cheap.
#[must_use = "nothing is drawn until `record` is called"]
#[derive(Clone, Default)]
pub struct PreparedDraw(pub(super) Option<Arc<DrawList>>);

opaque_debug!(PreparedDraw);

/// Every handle in it belongs to an object that is destroyed only after the frame has completed.
pub(super) struct DrawList {
    pub state: DrawState,
    pub commands: Vec<DrawCommand>,
    pub log: Arc<Mutex<FrameLog>>,
    pub device: Arc<Device>,
}

/// What all commands of a draw share.
#[derive(Default)]
pub(super) struct DrawState {
    pub frame_number: u64,
    pub label: &'static str,
    pub shape_count: u64,
    pub viewport: vk::Viewport,
    pub scissor: vk::Rect2D,
    pub layout: vk::PipelineLayout,
    pub quad_indices: vk::Buffer,
    /// The array of all textures; without descriptor indexing, the blank texture.
    pub texture_set: vk::DescriptorSet,
    pub depth_set: vk::DescriptorSet,
    pub view_set: vk::DescriptorSet,
    pub view_offset: u32,
}

/// One Vulkan draw command.
pub(super) struct DrawCommand {
    pub pipeline: vk::Pipeline,
    pub pipeline_name: &'static str,
    pub record_set: vk::DescriptorSet,
    /// Only without descriptor indexing.
    pub texture_set: Option<vk::DescriptorSet>,
    pub block: DrawBlock,
    pub vertices: VertexSource,
}

#[derive(Clone, Copy)]
pub(super) enum VertexSource {
    /// The block's range of quads, which is not empty.
    Quads,
    /// A `BufferCount` at this byte offset.
    IndirectQuads {
        buffer: vk::Buffer,
        offset: u64,
    },
    /// The buffer holds the indices, and then the vertices.
    IndexedMesh {
        buffer: vk::Buffer,
        index_count: u32,
        instance_count: u32,
        /// 1, or 2 for back faces and then front faces.
        pass_count: u32,
    },
    Triangles {
        buffer: vk::Buffer,
        offset: u64,
        vertex_count: u32,
    },
}

impl PreparedDraw {
    /// Records the draw: on any thread, in a primary or a secondary command buffer, any number of times. It fails
    /// only if its frame has completed or was abandoned.
    ///
    /// It changes the graphics pipeline, descriptor sets 0 to 3, the push constants, the index buffer, the viewport
    /// and the scissor. Meshes also change vertex buffer 0.
    ///
    /// # Safety
    ///
    /// - `cmd` belongs to the draw's frame, and runs after the commands of its finished preparation.
    /// - `cmd` is recording inside a pass that matches the draw's target.
    /// - The viewport, or else the scissor option, lies within the render area.
    /// - With [`Settings::profiling`](crate::Settings::profiling), `cmd` is executed only once.
    pub unsafe fn record(&self, cmd: vk::CommandBuffer) -> Result<()> {
        let Some(list) = &self.0 else { return Ok(()) };
        let mut log = list.log.lock();
        if log.open_frame != Some(list.state.frame_number) {
            return Err(Error::FrameCompleted);
        }
        list.add_counts(&mut log);
        // SAFETY: the caller's promise, and the frame is open.
        unsafe {
            let queries = log.timers.begin(cmd, list.state.label, true);
            // Other threads record meanwhile.
            drop(log);
            list.record_commands(cmd);
            queries.end(&list.device, cmd);
        }
        Ok(())
    }
}

impl DrawList {
    fn add_counts(&self, FrameLog { report, .. }: &mut FrameLog) {
        report.shapes += self.state.shape_count;
        report.draw_calls += self.commands.len() as u64;
        for command in &self.commands {
            if let VertexSource::Quads = command.vertices {
                report.quads += u64::from(command.block.end_quad - command.block.first_quad);
            }
            if !report.pipelines.contains(&command.pipeline_name) {
                report.pipelines.push(command.pipeline_name);
            }
        }
    }

    /// # Safety
    ///
    /// That of `PreparedDraw::record`.
    unsafe fn record_commands(&self, cmd: vk::CommandBuffer) {
        // Sets are bound only with a pipeline: lavapipe 22.3 crashes on a query that finds sets and no pipeline.
        let Some(first) = self.commands.first() else { return };
        let (device, state, bind_point) = (&self.device.raw, &self.state, vk::PipelineBindPoint::GRAPHICS);
        let mut bound_sets = [vk::DescriptorSet::null(); 4];
        let mut bind_set = |index: u32, set, offsets: &[u32]| {
            if std::mem::replace(&mut bound_sets[index as usize], set) != set {
                // SAFETY: the caller's promise.
                unsafe {
                    device.cmd_bind_descriptor_sets(cmd, bind_point, state.layout, index, &[set], offsets)
                };
            }
        };
        let mut bound_pipeline = first.pipeline;
        // SAFETY: the caller's promise. The viewport is within the device's limits.
        unsafe {
            device.cmd_bind_pipeline(cmd, bind_point, bound_pipeline);
            device.cmd_set_viewport(cmd, 0, &[state.viewport]);
            device.cmd_set_scissor(cmd, 0, &[state.scissor]);
            device.cmd_bind_index_buffer(cmd, state.quad_indices, 0, vk::IndexType::UINT16);
            bind_set(TEXTURE_SET, first.texture_set.unwrap_or(state.texture_set), &[]);
            bind_set(DEPTH_SET, state.depth_set, &[]);
            bind_set(VIEW_SET, state.view_set, &[state.view_offset]);
            for command in &self.commands {
                if std::mem::replace(&mut bound_pipeline, command.pipeline) != command.pipeline {
                    device.cmd_bind_pipeline(cmd, bind_point, command.pipeline);
                }
                bind_set(RECORD_SET, command.record_set, &[]);
                if let Some(set) = command.texture_set {
                    bind_set(TEXTURE_SET, set, &[]);
                }
                command.record(device, cmd, state.layout);
            }
        }
    }
}

impl DrawCommand {
    /// # Safety
    ///
    /// Its pipeline and sets are bound. Quads need the quad indices, which no mesh has replaced.
    unsafe fn record(&self, device: &ash::Device, cmd: vk::CommandBuffer, layout: vk::PipelineLayout) {
        let push_block = |quads_per_instance| {
            let block = DrawBlock { quads_per_instance, ..self.block };
            // SAFETY: the layout has this range.
            unsafe {
                device.cmd_push_constants(
                    cmd,
                    layout,
                    vk::ShaderStageFlags::VERTEX,
                    0,
                    bytemuck::bytes_of(&block),
                )
            };
        };
        // SAFETY: the caller's promise. Each range lies in its buffer.
        unsafe {
            match self.vertices {
                VertexSource::Quads => {
                    // Instances of equal size leave the fewest surplus quads in the last.
                    let quad_count = self.block.end_quad - self.block.first_quad;
                    let instance_count = quad_count.div_ceil(MAX_QUADS_PER_INSTANCE);
                    let quads_per_instance = quad_count.div_ceil(instance_count);
                    push_block(quads_per_instance);
                    device.cmd_draw_indexed(cmd, 6 * quads_per_instance, instance_count, 0, 0, 0);
                }
                VertexSource::IndirectQuads { buffer, offset } => {
                    push_block(MAX_QUADS_PER_INSTANCE);
                    device.cmd_draw_indexed_indirect(cmd, buffer, offset, 1, 0);
                }
                VertexSource::IndexedMesh { buffer, index_count, instance_count, pass_count } => {
                    push_block(2 / pass_count);
                    device.cmd_bind_vertex_buffers(cmd, 0, &[buffer], &[4 * u64::from(index_count)]);
                    device.cmd_bind_index_buffer(cmd, buffer, 0, vk::IndexType::UINT32);
                    device.cmd_draw_indexed(cmd, index_count, instance_count * pass_count, 0, 0, 0);
                }
                VertexSource::Triangles { buffer, offset, vertex_count } => {
                    push_block(0);
                    device.cmd_bind_vertex_buffers(cmd, 0, &[buffer], &[offset]);
                    device.cmd_draw(cmd, vertex_count, 1, 0, 0);
                }
            }
        }
    }
}
