//! Prepares the draw of a batch of shapes.

use super::{
    draw_plan::PlannedDraw,
    options::DrawOptions,
    preparation::Preparation,
    prepared_draw::{DrawCommand, PreparedDraw, VertexSource},
    target::Target,
};
use crate::{
    batch::Batch,
    shader_interface::DrawBlock,
    types::{Result, View},
};

impl Preparation<'_> {
    /// Prepares a draw of the shapes that the batch holds now. A batch may be prepared for any number of views and
    /// targets, and is uploaded once.
    pub fn prepare_shapes(&mut self, target: &Target, view: &View, batch: &Batch) -> Result<PreparedDraw> {
        self.prepare_shapes_with(target, view, batch, &DrawOptions::default())
    }

    /// [`prepare_shapes`](Self::prepare_shapes), with options.
    pub fn prepare_shapes_with(
        &mut self,
        target: &Target,
        view: &View,
        batch: &Batch,
        options: &DrawOptions,
    ) -> Result<PreparedDraw> {
        self.upload_shapes(batch)?;
        let Some(setup) =
            self.set_up_view(target, view, batch.origin(), options)?.filter(|_| !batch.is_empty())
        else {
            return Ok(PreparedDraw::default());
        };
        let (mut plan, frame_number) = (std::mem::take(&mut self.renderer.draw_plan), self.frame.number);
        plan.clear();
        for span in batch.spans.iter() {
            let needs = setup.resolve_requirements(span.requirements);
            if setup.may_be_visible(&span, batch.spans.style_padding_px) {
                plan.add_span(
                    span.bindings,
                    span.first_quad..span.end_quad,
                    needs,
                    setup.estimate_fragments(&span),
                );
            } else {
                plan.add_culled_span(needs);
            }
        }
        let prepared = self.build_draw(&setup, batch.len(), |commands| {
            for draw in plan.finish() {
                commands.push(resolve_command(draw, target, batch, frame_number)?);
            }
            Ok(())
        });
        self.renderer.draw_plan = plan;
        prepared
    }

    pub(crate) fn upload_shapes(&mut self, batch: &Batch) -> Result<()> {
        self.renderer.core.check_same(&batch.core, "batch")?;
        self.upload_streams(&batch.status, &[&batch.stream]);
        Ok(())
    }
}

fn resolve_command(
    draw: &PlannedDraw,
    target: &Target,
    batch: &Batch,
    frame_number: u64,
) -> Result<DrawCommand> {
    let PlannedDraw { bindings, first_quad, end_quad, key, .. } = *draw;
    let (record_set, word_count) = match batch.resident.get(bindings.page_index) {
        Some(resident) => (resident.records.handle, resident.words),
        None => {
            let page = batch.stream.get(bindings.page_index - batch.resident.len());
            (page.used_in(frame_number).records.handle, page.len())
        }
    };
    let block = match bindings.run_index {
        Some(index) => batch.runs.get_block(index),
        None => DrawBlock { base_offset: word_count as u32, ..DrawBlock::default() },
    };
    let fill = bindings.fill_shader_slot.and_then(|slot| batch.fills.get(slot));
    Ok(DrawCommand {
        pipeline: target.pipelines.get_or_build(key, fill.map(|fill| &**fill))?,
        pipeline_name: key.variant().name,
        record_set,
        texture_set: bindings.texture_slot.and_then(|slot| batch.textures.get(slot)?.get_set_handle()),
        block: DrawBlock { first_quad, end_quad, ..block },
        vertices: VertexSource::Quads,
    })
}
