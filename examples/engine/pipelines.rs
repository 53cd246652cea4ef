//! The engine's own two pipelines.

use anyhow::Result;
use ash_shapes::{
    View,
    ash::{self, vk},
};

use crate::{
    OUTPUT, SAMPLES,
    gpu::{Gpu, Image},
};

pub struct Pipelines {
    layout: vk::PipelineLayout,
    pillars: vk::Pipeline,
    tone_map: vk::Pipeline,
    hdr_input: vk::DescriptorSet,
}

/// With no pass, it is for dynamic rendering to the output.
unsafe fn pipeline(
    gpu: &Gpu,
    layout: vk::PipelineLayout,
    spirv: [&[u8]; 2],
    pass: Option<vk::RenderPass>,
) -> Result<vk::Pipeline> {
    let stage = |stage, bytes| -> Result<_> {
        let words = ash::util::read_spv(&mut std::io::Cursor::new(bytes))?;
        let module =
            gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
        Ok(vk::PipelineShaderStageCreateInfo::default()
            .stage(stage)
            .name(c"main")
            .module(gpu.keep(module, ash::Device::destroy_shader_module)))
    };
    let stages =
        [stage(vk::ShaderStageFlags::VERTEX, spirv[0])?, stage(vk::ShaderStageFlags::FRAGMENT, spirv[1])?];
    let input = Default::default();
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(pass.map_or(vk::SampleCountFlags::TYPE_1, |_| SAMPLES));
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(pass.is_some())
        .depth_write_enable(pass.is_some());
    let reversed_depth = depth.depth_compare_op(vk::CompareOp::GREATER);
    let attachments =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[OUTPUT]);
    let info =
        vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout).dynamic_state(&dynamic);
    let info = info
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster);
    let info =
        info.multisample_state(&samples).depth_stencil_state(&reversed_depth).color_blend_state(&blend);
    let info = pass.map_or_else(|| info.push_next(&mut rendering), |pass| info.render_pass(pass));
    let made = gpu
        .device
        .create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        .map_err(|(_, error)| error)?;
    Ok(gpu.keep(made[0], ash::Device::destroy_pipeline))
}

impl Pipelines {
    pub unsafe fn new(gpu: &Gpu, scene_pass: vk::RenderPass, hdr: Image) -> Result<Self> {
        let (device, kind) = (&gpu.device, vk::DescriptorType::SAMPLED_IMAGE);
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::FRAGMENT)];
        let set_layout = device.create_descriptor_set_layout(
            &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
            None,
        )?;
        let sets = [gpu.keep(set_layout, ash::Device::destroy_descriptor_set_layout)];
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
        let pool = device.create_descriptor_pool(
            &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
            None,
        )?;
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(gpu.keep(pool, ash::Device::destroy_descriptor_pool));
        let hdr_input = device.allocate_descriptor_sets(&info.set_layouts(&sets))?[0];
        let images = [vk::DescriptorImageInfo::default()
            .image_view(hdr.view)
            .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)];
        device.update_descriptor_sets(
            &[vk::WriteDescriptorSet::default().dst_set(hdr_input).descriptor_type(kind).image_info(&images)],
            &[],
        );

        let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(64)];
        let layout = device.create_pipeline_layout(
            &vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push),
            None,
        )?;
        Ok(Self {
            layout: gpu.keep(layout, ash::Device::destroy_pipeline_layout),
            pillars: pipeline(
                gpu,
                layout,
                [include_bytes!("pillars.vert.spv"), include_bytes!("pillars.frag.spv")],
                Some(scene_pass),
            )?,
            tone_map: pipeline(
                gpu,
                layout,
                [include_bytes!("tone_map.vert.spv"), include_bytes!("tone_map.frag.spv")],
                None,
            )?,
            hdr_input,
        })
    }

    unsafe fn bind(gpu: &Gpu, cmd: vk::CommandBuffer, pipeline: vk::Pipeline, viewport: vk::Viewport) {
        gpu.device.cmd_bind_pipeline(cmd, vk::PipelineBindPoint::GRAPHICS, pipeline);
        gpu.device.cmd_set_viewport(cmd, 0, &[viewport]);
        gpu.device.cmd_set_scissor(
            cmd,
            0,
            &[vk::Extent2D { width: viewport.width as u32, height: viewport.height as u32 }.into()],
        );
    }

    pub unsafe fn draw_pillars(&self, gpu: &Gpu, cmd: vk::CommandBuffer, view: &View) {
        Self::bind(gpu, cmd, self.pillars, view.viewport);
        let clip_from_world = view.clip_from_view * view.view_from_world;
        gpu.device.cmd_push_constants(
            cmd,
            self.layout,
            vk::ShaderStageFlags::VERTEX,
            0,
            bytemuck::bytes_of(&clip_from_world),
        );
        // Six faces each, of the floor and five pillars.
        gpu.device.cmd_draw(cmd, 4, 6 * 6, 0, 0);
    }

    pub unsafe fn tone_map(&self, gpu: &Gpu, cmd: vk::CommandBuffer, viewport: vk::Viewport) {
        Self::bind(gpu, cmd, self.tone_map, viewport);
        gpu.device.cmd_bind_descriptor_sets(
            cmd,
            vk::PipelineBindPoint::GRAPHICS,
            self.layout,
            0,
            &[self.hdr_input],
            &[],
        );
        gpu.device.cmd_draw(cmd, 3, 1, 0, 0);
    }
}
