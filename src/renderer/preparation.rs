//! The part of a frame that is recorded outside a pass, and what the preparation of every kind of draw shares.

use std::sync::Arc;

use ash::vk;
use glam::DVec3;

use super::{
    Renderer,
    frames::Frame,
    options::DrawOptions,
    prepared_draw::{DrawCommand, DrawState, PreparedDraw},
    target::Target,
    view_setup::ViewSetup,
};
use crate::{
    batch::Status,
    gpu::{descriptors::VIEW_BYTES, page::Stream, uploads::Uploads},
    types::{Error, Result, View, clear_for_reuse},
};

/// Records a frame's uploads, and turns batches into [`PreparedDraw`]s. Start one with [`Renderer::prepare`], and end
/// it with [`finish`](Self::finish).
///
/// All of its buffer copies share one barrier, from the transfer stage to the vertex-input, vertex and fragment
/// stages.
#[must_use = "`finish` returns the failures that batches met while recording"]
pub struct Preparation<'a> {
    pub(crate) renderer: &'a mut Renderer,
    pub(crate) frame: &'a Frame,
    /// Recording outside any pass, as the caller of `Renderer::prepare` promised.
    pub(super) cmd: vk::CommandBuffer,
    /// Of the frame's state, which cannot retire while the renderer is borrowed.
    state_index: usize,
    first_failure: Option<Error>,
}

opaque_debug!(Preparation<'_>);

impl Renderer {
    /// Records pending uploads and query resets, and starts preparing draws. A frame may call it any number of times.
    ///
    /// # Safety
    ///
    /// `cmd` belongs to `frame`. It is a primary command buffer, and is recording outside any pass until the
    /// preparation is finished or dropped. Preparations run on the device in the order in which they were made.
    pub unsafe fn prepare<'a>(
        &'a mut self,
        frame: &'a Frame,
        cmd: vk::CommandBuffer,
    ) -> Result<Preparation<'a>> {
        let state_index = self.frames.find_index(frame)?;
        // SAFETY: the caller's promise.
        let first_failure = unsafe { self.frames.get_state(state_index).log.lock().timers.reset(cmd) }.err();
        let mut preparation = Preparation { renderer: self, frame, cmd, state_index, first_failure };
        preparation.record_uploads();
        Ok(preparation)
    }

    fn take_uploads(&mut self) -> Option<Uploads> {
        self.frames.abandoned_uploads.pop_front().or_else(|| {
            let mut queued = Some(self.core.uploads.lock()).filter(|queued| !queued.jobs.is_empty())?;
            let empty = self.frames.spare_uploads.pop().unwrap_or_else(|| Uploads::new(&self.core.ring));
            Some(std::mem::replace(&mut *queued, empty))
        })
    }
}

impl Preparation<'_> {
    /// The renderer, to make textures or batches with.
    pub fn renderer(&self) -> &Renderer {
        self.renderer
    }

    /// Records the barrier, and returns the first failure that a batch met while it was recorded: no memory, a dead
    /// texture, an unbalanced stack. The prepared draws are valid either way, and draw the rest of their batches.
    pub fn finish(mut self) -> Result<()> {
        self.take_failure()
    }

    pub(crate) fn take_failure(&mut self) -> Result<()> {
        self.first_failure.take().map_or(Ok(()), Err)
    }

    /// Keeps an error that does not prevent a draw for `finish`.
    pub(super) fn defer_failure(&mut self, result: Result<()>) {
        self.first_failure = self.first_failure.take().or(result.err());
    }

    /// Records the uploads that have been queued since the last call.
    pub(crate) fn record_uploads(&mut self) {
        let renderer = &mut *self.renderer;
        while let Some(uploads) = renderer.take_uploads() {
            // SAFETY: see `cmd`.
            let byte_count = unsafe {
                renderer.transfers.upload(&renderer.core.device.raw, self.cmd, self.frame.number, &uploads)
            };
            let state = renderer.frames.get_state(self.state_index);
            state.log.lock().report.uploaded_bytes += byte_count;
            state.uploads.push(uploads);
        }
    }

    /// Makes the copies so far visible to draws.
    pub(crate) fn record_barrier(&mut self) {
        // SAFETY: see `cmd`.
        unsafe { self.renderer.transfers.publish(&self.renderer.core.device.raw, self.cmd) };
    }

    /// Makes a batch's streams, and every resource that it refers to, readable by the device.
    pub(super) fn upload_streams(&mut self, status: &Status, streams: &[&Stream]) {
        self.record_uploads();
        let Renderer { frames, transfers, core, .. } = &mut *self.renderer;
        for page in streams.iter().flat_map(|stream| stream.pages()) {
            // SAFETY: see `cmd`.
            unsafe {
                transfers.mirror(&core.device.raw, self.cmd, self.frame.number, page, frames.abandon_count)
            };
        }
        let byte_count = streams.iter().map(|stream| stream.written_bytes()).sum();
        frames.get_state(self.state_index).log.lock().report.bytes +=
            status.count_new_bytes(byte_count) as u64;
        self.defer_failure(status.failure.lock().take().map_or(Ok(()), Err));
    }

    /// `None` if nothing can show. `origin` is the batch's.
    pub(super) fn set_up_view<'t>(
        &self,
        target: &'t Target,
        view: &View,
        origin: DVec3,
        options: &'t DrawOptions,
    ) -> Result<Option<ViewSetup<'t>>> {
        self.renderer.core.check_same(&target.core, "target")?;
        if target.pipelines.desc.depth_input_attachment && target.scene_depth.is_none() {
            return Err(Error::UnsupportedTarget(
                "its subpass reads an input attachment; name that with `set_scene_depth`",
            ));
        }
        ViewSetup::new(target, view, origin, options)
    }

    /// Writes the view block, and makes a draw of the commands that `add_commands` appends.
    pub(super) fn build_draw(
        &mut self,
        setup: &ViewSetup,
        shape_count: usize,
        add_commands: impl FnOnce(&mut Vec<DrawCommand>) -> Result<()>,
    ) -> Result<PreparedDraw> {
        const VIEW_WORDS: usize = VIEW_BYTES / 4;
        let Renderer { frames, views, core, blank, blank_depth, quad_indices, .. } = &mut *self.renderer;
        views.reserve(2 * VIEW_WORDS)?;
        views.page.align(VIEW_WORDS);
        let texture_array = core.bindless.as_ref().map(|array| array.lock().handle);
        let state = DrawState {
            frame_number: self.frame.number,
            label: setup.options.label,
            shape_count: shape_count as u64,
            viewport: setup.viewport,
            scissor: setup.scissor,
            layout: setup.target.pipelines.layout(),
            quad_indices: *quad_indices.buffer.handle,
            texture_set: texture_array.or(blank.0.get_set_handle()).unwrap_or_default(),
            depth_set: setup.target.scene_depth.as_ref().map_or(blank_depth.handle, |depth| depth.set.handle),
            view_offset: 4 * views.page.push(setup.block),
            view_set: views.page.used_in(self.frame.number).view.handle,
        };
        let list = frames.get_state(self.state_index).acquire_draw_list(&core.device);
        let contents = Arc::get_mut(list).expect("an acquired list is not shared");
        contents.state = state;
        clear_for_reuse(&mut contents.commands);
        add_commands(&mut contents.commands)?;
        Ok(PreparedDraw(Some(list.clone())))
    }
}

impl Drop for Preparation<'_> {
    fn drop(&mut self) {
        self.record_barrier();
    }
}
