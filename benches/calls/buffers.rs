//! What is drawn without being recorded again: a retained batch, and shapes in the host's own buffer.
#![expect(unsafe_code, reason = "the host's buffer is made with Vulkan")]

use ash_shapes::{ash::vk, glam::*, *};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};

use crate::{Bench, Item};

pub fn retained(bench: &mut Bench) {
    let record_once = |batch: &mut Batch, items: &[Item]| {
        if batch.len() != items.len() {
            batch.clear();
            batch.discs(items.iter().map(|item| (item.at, item.size, item.color)));
        }
    };
    let batch = bench.gpu.renderer().batch();
    bench.frames("disc, retained", batch, record_once, |frame, view, batch| frame.draw(view, batch));
}

pub fn host_buffers(bench: &mut Bench) -> anyhow::Result<()> {
    let disc = |Item { at, size, color }| BufferDisc { center: at.extend(0.0), radius: size, color };
    row(bench, "disc", disc, BufferDraw::discs)?;
    let line = |Item { at, size, color }| BufferLine {
        a: at.extend(0.0),
        b: (at + size).extend(0.0),
        width: 1.5,
        color,
    };
    row(bench, "line", line, BufferDraw::lines)?;
    let texture = bench.gpu.renderer().texture(TextureDesc::new(4, 4), &[255; 64])?;
    let sprite = |Item { at, size, color }| BufferSprite {
        center: at.extend(0.0),
        size: Vec2::splat(size),
        angle: size,
        color,
    };
    row(bench, "sprite", sprite, |count| BufferDraw::sprites(count).with_texture(texture.id()))
}

fn row<T: bytemuck::Pod>(
    bench: &mut Bench,
    name: &str,
    shape: impl Fn(Item) -> T,
    draw: impl Fn(u32) -> BufferDraw,
) -> anyhow::Result<()> {
    let shapes: Vec<T> = bench.items.iter().copied().map(shape).collect();
    let bytes: &[u8] = bytemuck::cast_slice(&shapes);
    // SAFETY: the buffer is filled before its first frame, and every frame is waited for before it is destroyed.
    unsafe {
        let Host { instance, device, physical_device, .. } = bench.gpu.host().clone();
        let info = vk::BufferCreateInfo::default()
            .size(bytes.len() as u64)
            .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        let buffer = device.create_buffer(&info, None)?;
        let mut allocator = Allocator::new(&AllocatorCreateDesc {
            instance,
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        })?;
        let mut memory = allocator.allocate(&AllocationCreateDesc {
            name,
            requirements: device.get_buffer_memory_requirements(buffer),
            location: MemoryLocation::CpuToGpu,
            linear: true,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        })?;
        device.bind_buffer_memory(buffer, memory.memory(), memory.offset())?;
        memory.mapped_slice_mut().expect("such memory is mapped")[..bytes.len()].copy_from_slice(bytes);

        let source = bench.gpu.renderer().shape_buffer(buffer, 0, info.size)?;
        bench.frames(
            &format!("{name}, in the host's buffer"),
            0,
            |count, items| *count = items.len() as u32,
            |frame, view, count| frame.draw_buffer(view, &source, &draw(*count)),
        );
        device.destroy_buffer(buffer, None);
        Ok(allocator.free(memory)?)
    }
}
