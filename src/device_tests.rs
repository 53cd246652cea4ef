//! Tests of private parts that need a device. They are above every module, so that they add no import cycle.
#![allow(unsafe_code, reason = "they create a core")]

use std::{sync::Arc, time::Instant};

use ash::vk;

use crate::{
    GpuOptions, Result, TargetDesc,
    gpu::{core::Core, page::Stream},
    pipeline::{PipelineFactory, PipelineSet},
    standalone::context::create_headless_host,
};

fn create_core() -> Result<Arc<Core>> {
    // SAFETY: the host owns its device.
    unsafe { Core::new(create_headless_host(&GpuOptions::default())?) }
}

#[test]
fn the_same_load_fills_the_same_chunks_in_the_same_order() -> Result<()> {
    let mut stream = Stream::new(&create_core()?.ring);
    let mut fill_pages = || -> Result<Vec<_>> {
        stream.clear();
        // Enough for several chunks of one size.
        for _ in 0..6 {
            stream.reserve(1)?;
            let word_count = stream.page.remaining_words();
            stream.page.push_quads(0, word_count);
        }
        Ok(stream.pages().map(|page| page.used_in(0).read_buffer()).collect())
    };
    let first_buffers = fill_pages()?;
    assert_eq!(first_buffers.len(), 6);
    assert_eq!(fill_pages()?, first_buffers);
    Ok(())
}

/// `ci/radeon` runs it too, and reads what it and the driver print. It creates no image, so it needs no card.
#[test]
fn build_each_pipeline() -> Result<()> {
    const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
    let core = create_core()?;
    let attachments = [vk::AttachmentDescription2::default()
        .format(FORMAT)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::DONT_CARE)
        .final_layout(vk::ImageLayout::GENERAL)];
    let colors = [vk::AttachmentReference2::default().layout(vk::ImageLayout::GENERAL)];
    let subpasses = [vk::SubpassDescription2::default().color_attachments(&colors)];
    let info = vk::RenderPassCreateInfo2::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: every device can draw to this format.
    let pass = core.device.own(unsafe { core.device.raw.create_render_pass2(&info, None) })?;
    // SAFETY: the description matches the pass, which outlives the set.
    let desc = unsafe { TargetDesc::subpass(*pass, 0, FORMAT) };
    let set = PipelineSet::new(&Arc::new(core.defer(PipelineFactory::new(&core, true)?)), desc)?;
    for key in set.list_keys() {
        let start = Instant::now();
        assert_ne!(set.get_or_build(key, None)?, vk::Pipeline::null());
        eprintln!("Built in {} ms: {} ({:?})", start.elapsed().as_millis(), key.variant().name, key.mode);
    }
    Ok(())
}
