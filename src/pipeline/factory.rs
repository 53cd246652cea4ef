//! Creates one pipeline: its layout, its shader stages and its fixed-function state.

use std::{ffi::CString, mem::offset_of, sync::Arc};

use ash::vk;

use super::{
    DepthTest, PipelineKey, PipelineMode, TargetDesc,
    modules::{get_embedded_module, get_fill_module},
};
use crate::{
    gpu::{
        core::Core,
        descriptors::SetLayout,
        device::{Device, Owned},
        resources::FillProgram,
    },
    shader_interface::{DrawBlock, FragmentOptions, MeshVertex},
    types::Result,
};

/// What all of a renderer's targets share.
pub(crate) struct PipelineFactory {
    /// For a sampled depth, and for an input attachment.
    layouts: [Owned<vk::PipelineLayout>; 2],
    /// If the host has none. Pipelines that differ only in fixed-function state then share compiled shaders.
    own_cache: Option<Owned<vk::PipelineCache>>,
    pub(super) is_lazy: bool,
    device: Arc<Device>,
}

impl PipelineFactory {
    pub fn new(core: &Core, is_lazy: bool) -> Result<Self> {
        let (device, sets) = (&core.device, &core.ring.layouts);
        let create_layout = |depth: &SetLayout| {
            let sets = [&sets.textures, depth, &sets.view, &sets.records].map(|set| *set.handle);
            let push = [vk::PushConstantRange::default()
                .stage_flags(vk::ShaderStageFlags::VERTEX)
                .size(size_of::<DrawBlock>() as u32)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
            // SAFETY: four sets and these constants are within Vulkan's minimum limits.
            device.own(unsafe { device.raw.create_pipeline_layout(&info, None) })
        };
        // SAFETY: the default description is that of an empty cache.
        let create_cache =
            || device.own(unsafe { device.raw.create_pipeline_cache(&Default::default(), None) });
        Ok(Self {
            layouts: [create_layout(&sets.sampled_depth)?, create_layout(&sets.input_depth)?],
            own_cache: (device.pipeline_cache == vk::PipelineCache::null()).then(create_cache).transpose()?,
            is_lazy,
            device: device.clone(),
        })
    }

    pub(super) fn get_layout(&self, desc: &TargetDesc) -> vk::PipelineLayout {
        *self.layouts[usize::from(desc.depth_input_attachment)]
    }

    /// The vertex and the fragment stage.
    fn create_modules(
        &self,
        desc: &TargetDesc,
        key: PipelineKey,
        fill: Option<&FillProgram>,
    ) -> Result<[Owned<vk::ShaderModule>; 2]> {
        let (device, variant) = (&self.device, key.variant());
        let fragment_name = variant.get_fragment_module_name(FragmentOptions {
            is_bindless: device.features.descriptor_indexing,
            has_input_attachment: desc.depth_input_attachment,
        });
        let fragment = match fill {
            Some(fill) => get_fill_module(&fill.modules, &fragment_name)?,
            None => get_embedded_module(&fragment_name),
        };
        let create_module = |words: &[u32]| {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            // SAFETY: all SPIR-V here is spirv-build's, and uses only what the device has enabled.
            device.own(unsafe { device.raw.create_shader_module(&info, None) })
        };
        Ok([
            create_module(&get_embedded_module(&variant.get_vertex_module_name()))?,
            create_module(&fragment)?,
        ])
    }

    pub(super) fn create_pipeline(
        &self,
        desc: &TargetDesc,
        key: PipelineKey,
        fill: Option<&FillProgram>,
    ) -> Result<Owned<vk::Pipeline>> {
        let (device, PipelineKey { mode, depth_test, .. }) = (&self.device, key);
        let [vertex, fragment] = self.create_modules(desc, key, fill)?;
        let stages = [(vk::ShaderStageFlags::VERTEX, *vertex), (vk::ShaderStageFlags::FRAGMENT, *fragment)]
            .map(|(stage, module)| {
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
            });

        let (binding, attributes) = get_mesh_vertex_input();
        let mut input = vk::PipelineVertexInputStateCreateInfo::default();
        if mode.is_for_meshes() {
            input = input.vertex_binding_descriptions(&binding).vertex_attribute_descriptions(&attributes);
        }
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(desc.samples);
        let compare = if depth_test == DepthTest::Greater {
            vk::CompareOp::GREATER_OR_EQUAL
        } else {
            vk::CompareOp::LESS_OR_EQUAL
        };
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(depth_test != DepthTest::Off)
            .depth_write_enable(depth_test != DepthTest::Off && mode == PipelineMode::OpaqueMeshes)
            .depth_compare_op(compare);
        let formats = [&[desc.color_format], &desc.other_color_formats[..]].concat();
        let mut attachments = vec![vk::PipelineColorBlendAttachmentState::default(); formats.len()];
        attachments[0] = get_blend_state(mode);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(desc.depth_format)
            .stencil_attachment_format(desc.stencil_format);

        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.get_layout(desc))
            .render_pass(desc.render_pass)
            .subpass(desc.subpass);
        if desc.render_pass == vk::RenderPass::null() {
            info = info.push_next(&mut rendering);
        }
        let cache = self.own_cache.as_deref().copied().unwrap_or(device.pipeline_cache);
        // SAFETY: the description was checked against the device, and its author vouches for the pass.
        let created = unsafe { device.raw.create_graphics_pipelines(cache, &[info], None) };
        let pipeline = device.own(created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))?;
        Ok(pipeline.named(&CString::new(format!("ash-shapes {}", key.variant().name)).unwrap_or_default()))
    }
}

/// Colours are premultiplied, so additive is the same blend with an alpha of zero.
fn get_blend_state(mode: PipelineMode) -> vk::PipelineColorBlendAttachmentState {
    use vk::BlendFactor as Factor;
    let (color, alpha, destination_alpha) = match mode {
        PipelineMode::MultipliedShapes => (Factor::DST_COLOR, Factor::ZERO, Factor::ONE),
        _ => (Factor::ONE, Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA),
    };
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(true)
        .src_color_blend_factor(color)
        .dst_color_blend_factor(Factor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(alpha)
        .dst_alpha_blend_factor(destination_alpha)
        .color_write_mask(vk::ColorComponentFlags::RGBA)
}

fn get_mesh_vertex_input()
-> ([vk::VertexInputBindingDescription; 1], [vk::VertexInputAttributeDescription; 4]) {
    let attribute = |location, format, offset: usize| vk::VertexInputAttributeDescription {
        location,
        binding: 0,
        format,
        offset: offset as u32,
    };
    let attributes = [
        attribute(0, vk::Format::R32G32B32_SFLOAT, offset_of!(MeshVertex, position)),
        attribute(1, vk::Format::R32G32B32_SFLOAT, offset_of!(MeshVertex, normal)),
        attribute(2, vk::Format::R32G32_SFLOAT, offset_of!(MeshVertex, uv)),
        attribute(3, vk::Format::R32_UINT, offset_of!(MeshVertex, instance)),
    ];
    ([vk::VertexInputBindingDescription::default().stride(size_of::<MeshVertex>() as u32)], attributes)
}
