//! Millions of particles that a compute shader moves and counts. The CPU never touches one.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks, reason = "plain Vulkan")]

#[path = "../common/mod.rs"]
mod common;

use anyhow::Context;
use ash_shapes::{
    ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage},
    glam::*,
    *,
};
use clap::Parser;

use self::common::{Demo, Gpu, Input, Orbit};

/// Particles that a compute shader moves. Drag to turn, and scroll to zoom.
#[derive(Parser)]
struct ParticleFlags {
    /// How many particles
    #[arg(long, default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..=6_000_000))]
    count: u32,
    #[command(flatten)]
    common: common::Flags,
}

struct Particles {
    count: u32,
    camera: Orbit,
    shapes: ShapeBuffer,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    host: Host,
}

const HEADER: u32 = size_of::<BufferCount>() as u32;

impl Particles {
    unsafe fn new(gpu: Gpu, count: u32) -> anyhow::Result<Self> {
        let host = match gpu {
            Gpu::Headless(gpu) => gpu.host().clone(),
            Gpu::Window(gpu) => gpu.host().clone(),
        };
        let bytes = u64::from(HEADER) + u64::from(count) * size_of::<BufferDisc>() as u64;
        let (device, kind) = (&host.device, vk::DescriptorType::STORAGE_BUFFER);
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDIRECT_BUFFER;
        let buffer = device.create_buffer(&vk::BufferCreateInfo::default().size(bytes).usage(usage), None)?;
        let (needs, types) = (
            device.get_buffer_memory_requirements(buffer),
            host.instance.get_physical_device_memory_properties(host.physical_device),
        );
        let is_local = |index: &u32| {
            types.memory_types[*index as usize].property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
        };
        let index = (0..types.memory_type_count)
            .filter(is_local)
            .find(|index| needs.memory_type_bits >> index & 1 == 1)
            .context("no device memory")?;
        let memory = device.allocate_memory(
            &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index),
            None,
        )?;
        device.bind_buffer_memory(buffer, memory, 0)?;

        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)];
        let set_layouts = [device.create_descriptor_set_layout(
            &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
            None,
        )?];
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
        let pool = device.create_descriptor_pool(
            &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
            None,
        )?;
        let set = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts),
        )?[0];
        let ranges = [vk::DescriptorBufferInfo { buffer, offset: 0, range: bytes }];
        device.update_descriptor_sets(
            &[vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind).buffer_info(&ranges)],
            &[],
        );

        let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE).size(8)];
        let layout = device.create_pipeline_layout(
            &vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&push),
            None,
        )?;
        let words = ash::util::read_spv(&mut std::io::Cursor::new(include_bytes!("swirl.comp.spv")))?;
        let module =
            device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(c"main");
        let made = device.create_compute_pipelines(
            vk::PipelineCache::null(),
            &[vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)],
            None,
        );
        device.destroy_shader_module(module, None);
        let pipeline = made.map_err(|(_, error)| error)?[0];

        let shapes = gpu.renderer().shape_buffer(buffer, 0, bytes)?;
        let camera = Orbit { target: vec3(0.0, -0.7, 0.0), distance: 24.0, angles: vec2(0.0, 0.6) };
        Ok(Self {
            count,
            camera,
            shapes,
            buffer,
            memory,
            set_layout: set_layouts[0],
            pool,
            set,
            layout,
            pipeline,
            host,
        })
    }

    unsafe fn step(&self, cmd: vk::CommandBuffer, time: f32) {
        let (device, compute) = (&self.host.device, Stage::COMPUTE_SHADER);
        let readers = Stage::DRAW_INDIRECT | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER;
        let barrier = |from, to, access| {
            let barrier =
                vk::MemoryBarrier::default().src_access_mask(Access::SHADER_WRITE).dst_access_mask(access);
            device.cmd_pipeline_barrier(cmd, from, to, Default::default(), &[barrier], &[], &[]);
        };
        barrier(readers | compute, compute, Access::SHADER_WRITE);
        device.cmd_bind_pipeline(cmd, vk::PipelineBindPoint::COMPUTE, self.pipeline);
        device.cmd_bind_descriptor_sets(
            cmd,
            vk::PipelineBindPoint::COMPUTE,
            self.layout,
            0,
            &[self.set],
            &[],
        );
        device.cmd_push_constants(
            cmd,
            self.layout,
            vk::ShaderStageFlags::COMPUTE,
            0,
            bytemuck::bytes_of(&[time.to_bits(), self.count]),
        );
        device.cmd_dispatch(cmd, self.count.div_ceil(128), 1, 1);
        barrier(compute, readers, Access::SHADER_READ | Access::INDIRECT_COMMAND_READ);
    }
}

impl Demo for Particles {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> Result<()> {
        let draw = BufferDraw::discs(self.count)
            .with_offset(HEADER)
            .with_indirect_count(0)
            .with_in_pixels(true)
            .with_blend(Blend::Additive);
        unsafe {
            self.step(frame.commands_before(), input.time);
            frame.draw_buffer(&self.camera.view(input), &self.shapes, &draw)
        }
    }
}

impl Drop for Particles {
    fn drop(&mut self) {
        let device = &self.host.device;
        unsafe {
            let _ = device.device_wait_idle();
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
            device.destroy_buffer(self.buffer, None);
            device.free_memory(self.memory, None);
        }
    }
}

fn main() -> anyhow::Result<()> {
    let flags = ParticleFlags::parse();
    common::run("particles", &flags.common, GpuOptions::default(), |gpu| unsafe {
        Particles::new(gpu, flags.count)
    })
}
