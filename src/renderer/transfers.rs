//! Copies to the device, with as few barriers as they allow.

use std::{ops::Range, sync::atomic::Ordering::Relaxed};

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use super::textures::READ_LAYOUT;
use crate::gpu::{
    image::{Image, color_level, whole_image},
    page::Page,
    resources::TextureResource,
    uploads::{Job, Piece, Uploads},
};

const READ_STAGES: Stage = Stage::from_raw(
    Stage::VERTEX_INPUT.as_raw() | Stage::VERTEX_SHADER.as_raw() | Stage::FRAGMENT_SHADER.as_raw(),
);

/// Every method needs a `cmd` that is recording outside a pass, for the given frame.
#[derive(Default)]
pub(super) struct Transfers {
    /// Some buffer has been written since the last barrier.
    is_dirty: bool,
    /// Counts groups of uploads to distinct textures, which share two barriers.
    group: u64,
    barriers: Vec<vk::ImageMemoryBarrier<'static>>,
}

fn bytes(words: usize) -> u64 {
    4 * words as u64
}

impl Transfers {
    /// Brings a staged page's copy on the device up to date.
    pub unsafe fn mirror(
        &mut self,
        device: &ash::Device,
        cmd: vk::CommandBuffer,
        frame: u64,
        page: &Page,
        abandons: u64,
    ) {
        let chunk = page.used_in(frame);
        let Some(mirror) = &chunk.mirror else { return };
        let (ranges, was_copied) = page.take_uncopied(abandons);
        if was_copied && ranges.iter().any(|words| !words.is_empty()) {
            let barrier = vk::MemoryBarrier::default()
                .src_access_mask(Access::TRANSFER_WRITE)
                .dst_access_mask(Access::TRANSFER_WRITE);
            // SAFETY: see the type.
            unsafe {
                device.cmd_pipeline_barrier(
                    cmd,
                    READ_STAGES | Stage::TRANSFER,
                    Stage::TRANSFER,
                    Default::default(),
                    &[barrier],
                    &[],
                    &[],
                )
            };
        }
        for words in ranges.into_iter().filter(|words| !words.is_empty()) {
            // SAFETY: see the type. The two buffers are the same size.
            unsafe {
                self.copy(device, cmd, *chunk.mapped.handle, words.clone(), *mirror.handle, words.start)
            };
        }
    }

    unsafe fn copy(
        &mut self,
        device: &ash::Device,
        cmd: vk::CommandBuffer,
        from: vk::Buffer,
        words: Range<usize>,
        to: vk::Buffer,
        at: usize,
    ) {
        let region = vk::BufferCopy {
            src_offset: bytes(words.start),
            dst_offset: bytes(at),
            size: bytes(words.len()),
        };
        // SAFETY: see the type.
        unsafe { device.cmd_copy_buffer(cmd, from, to, &[region]) };
        self.is_dirty = true;
    }

    /// Makes the copies to buffers visible to draws.
    pub unsafe fn publish(&mut self, device: &ash::Device, cmd: vk::CommandBuffer) {
        if std::mem::take(&mut self.is_dirty) {
            let reads = Access::SHADER_READ | Access::INDEX_READ | Access::VERTEX_ATTRIBUTE_READ;
            let barrier =
                vk::MemoryBarrier::default().src_access_mask(Access::TRANSFER_WRITE).dst_access_mask(reads);
            // SAFETY: see the type.
            unsafe {
                device.cmd_pipeline_barrier(
                    cmd,
                    Stage::TRANSFER,
                    READ_STAGES,
                    Default::default(),
                    &[barrier],
                    &[],
                    &[],
                )
            };
        }
    }

    /// Returns how many bytes it copied.
    pub unsafe fn upload(
        &mut self,
        device: &ash::Device,
        cmd: vk::CommandBuffer,
        frame: u64,
        uploads: &Uploads,
    ) -> u64 {
        let source = |piece: &Piece| *uploads.page(piece.page).used_in(frame).mapped.handle;
        let mut rest = &uploads.jobs[..];
        while !rest.is_empty() {
            self.group += 1;
            let repeats = |job: &Job| matches!(job, Job::Texture { texture, .. } if texture.upload_group.swap(self.group, Relaxed) == self.group);
            let group;
            (group, rest) = rest.split_at(rest.iter().position(repeats).unwrap_or(rest.len()));

            // SAFETY: see the type. Each job's pieces lie in its texture or buffer, which it keeps alive.
            unsafe {
                self.transition(device, cmd, group, |_, is_new| {
                    [if is_new { Layout::UNDEFINED } else { READ_LAYOUT }, Layout::TRANSFER_DST_OPTIMAL]
                });
                for job in group {
                    match job {
                        Job::Texture { texture, pieces, .. } => {
                            write_texture(device, cmd, texture, &uploads.pieces[pieces.clone()], source)
                        }
                        Job::Buffer { resident, pieces } => {
                            for piece in &uploads.pieces[pieces.clone()] {
                                self.copy(
                                    device,
                                    cmd,
                                    source(piece),
                                    piece.words.clone(),
                                    *resident.buffer.handle,
                                    piece.to[0] as usize,
                                );
                            }
                        }
                    }
                }
                let written = |image: &Image| {
                    if image.blits_levels {
                        Layout::TRANSFER_SRC_OPTIMAL
                    } else {
                        Layout::TRANSFER_DST_OPTIMAL
                    }
                };
                self.transition(device, cmd, group, |image, _| [written(image), READ_LAYOUT]);
            }
        }
        uploads.pieces.iter().map(|piece| bytes(piece.words.len())).sum()
    }

    unsafe fn transition(
        &mut self,
        device: &ash::Device,
        cmd: vk::CommandBuffer,
        jobs: &[Job],
        layouts: impl Fn(&Image, bool) -> [Layout; 2],
    ) {
        self.barriers.clear();
        self.barriers.extend(jobs.iter().filter_map(|job| match job {
            Job::Texture { texture, is_new, .. } => {
                texture.image().map(|image| barrier(image, layouts(image, *is_new)))
            }
            Job::Buffer { .. } => None,
        }));
        let Some(first) = self.barriers.first() else { return };
        let (before, after) = match first.new_layout {
            READ_LAYOUT => (Stage::TRANSFER, Stage::FRAGMENT_SHADER),
            _ => (Stage::FRAGMENT_SHADER, Stage::TRANSFER),
        };
        // SAFETY: see the type.
        unsafe {
            device.cmd_pipeline_barrier(cmd, before, after, Default::default(), &[], &[], &self.barriers)
        };
    }
}

fn barrier(image: &Image, [old, new]: [Layout; 2]) -> vk::ImageMemoryBarrier<'static> {
    let access = match new {
        Layout::TRANSFER_DST_OPTIMAL => Access::TRANSFER_WRITE,
        Layout::TRANSFER_SRC_OPTIMAL => Access::TRANSFER_READ,
        _ => Access::SHADER_READ,
    };
    vk::ImageMemoryBarrier::default()
        .image(*image.handle)
        .subresource_range(whole_image(vk::ImageAspectFlags::COLOR))
        .old_layout(old)
        .new_layout(new)
        .src_access_mask(if new == Layout::TRANSFER_DST_OPTIMAL {
            Access::empty()
        } else {
            Access::TRANSFER_WRITE
        })
        .dst_access_mask(access)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
}

/// Finds every level as a transfer destination. If it blits them, it leaves them all as sources.
unsafe fn write_texture(
    device: &ash::Device,
    cmd: vk::CommandBuffer,
    texture: &TextureResource,
    pieces: &[Piece],
    source: impl Fn(&Piece) -> vk::Buffer,
) {
    let Some(image) = texture.image() else { return };
    let (handle, [to, from]) = (*image.handle, [Layout::TRANSFER_DST_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL]);
    // SAFETY: as for `Transfers`.
    unsafe {
        if pieces.is_empty() {
            let first_level = whole_image(vk::ImageAspectFlags::COLOR).level_count(1);
            device.cmd_clear_color_image(cmd, handle, to, &vk::ClearColorValue::default(), &[first_level]);
        }
        for piece in pieces {
            let [x, y, width, level] = piece.to;
            let region = vk::BufferImageCopy::default()
                .buffer_offset(bytes(piece.words.start))
                .image_subresource(color_level(level))
                .image_offset(vk::Offset3D { x: x as i32, y: y as i32, z: 0 })
                .image_extent(vk::Extent3D { width, height: piece.words.len() as u32 / width, depth: 1 });
            device.cmd_copy_buffer_to_image(cmd, source(piece), handle, to, &[region]);
        }
        let bounds = |level: u32| {
            let [x, y] = texture.size.map(|side| (side >> level).max(1) as i32);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }]
        };
        for level in (0..image.levels).filter(|_| image.blits_levels) {
            if let Some(above) = level.checked_sub(1) {
                let blit = vk::ImageBlit {
                    src_subresource: color_level(above),
                    src_offsets: bounds(above),
                    dst_subresource: color_level(level),
                    dst_offsets: bounds(level),
                };
                device.cmd_blit_image(cmd, handle, from, handle, to, &[blit], vk::Filter::LINEAR);
            }
            let range = whole_image(vk::ImageAspectFlags::COLOR).base_mip_level(level).level_count(1);
            let barrier = barrier(image, [to, from]).subresource_range(range);
            device.cmd_pipeline_barrier(
                cmd,
                Stage::TRANSFER,
                Stage::TRANSFER,
                Default::default(),
                &[],
                &[],
                &[barrier],
            );
        }
    }
}
