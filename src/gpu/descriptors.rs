//! The four descriptor sets. Each is written once, apart from the slots of the bindless array.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};

use super::device::{Device, Owned};
use crate::types::{During, Result};

pub(crate) const TEXTURE_SET: u32 = 0;
pub(crate) const DEPTH_SET: u32 = 1;
pub(crate) const VIEW_SET: u32 = 2;
pub(crate) const RECORD_SET: u32 = 3;
/// A view block takes the largest alignment that a device may ask for.
pub(crate) const VIEW_BYTES: usize = 256;

/// Of the samplers, and of the array of all textures.
const BINDLESS_FLAGS: [vk::DescriptorBindingFlags; 2] = {
    use vk::DescriptorBindingFlags as Flags;
    let array = Flags::PARTIALLY_BOUND.as_raw()
        | Flags::UPDATE_AFTER_BIND.as_raw()
        | Flags::UPDATE_UNUSED_WHILE_PENDING.as_raw();
    [Flags::empty(), Flags::from_raw(array)]
};

/// `slot_count`, lowered to what the device supports in the array of all textures.
pub(crate) fn limit_texture_slots(device: &Device, slot_count: u32) -> u32 {
    if !device.features.descriptor_indexing {
        return slot_count;
    }
    let mut indexing = vk::PhysicalDeviceDescriptorIndexingProperties::default();
    let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut indexing);
    // SAFETY: the adapter is alive, and has Vulkan 1.2.
    unsafe { device.instance.get_physical_device_properties2(device.physical, &mut all) };
    // The other sets and the colour attachments count against the same limits.
    const OTHER_DESCRIPTORS: u32 = 16;
    let limits = [
        indexing.max_per_stage_descriptor_update_after_bind_sampled_images,
        indexing.max_descriptor_set_update_after_bind_sampled_images,
        indexing.max_per_stage_update_after_bind_resources,
        indexing.max_update_after_bind_descriptors_in_all_pools,
    ];
    let mut slot_count = limits
        .into_iter()
        .fold(slot_count, |count, limit| count.min(limit.saturating_sub(OTHER_DESCRIPTORS)));
    // A layout past `maxPerSetDescriptors` may or may not be supported, and only this query says which.
    let is_supported = |slot_count| {
        let bindings =
            [(0, Type::SAMPLER, 3), (1, Type::SAMPLED_IMAGE, slot_count)].map(|(index, kind, count)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(index)
                    .descriptor_type(kind)
                    .descriptor_count(count)
                    .stage_flags(vk::ShaderStageFlags::FRAGMENT)
            });
        let mut flags =
            vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&BINDLESS_FLAGS);
        let info = vk::DescriptorSetLayoutCreateInfo::default()
            .bindings(&bindings)
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .push_next(&mut flags);
        let mut support = vk::DescriptorSetLayoutSupport::default();
        // SAFETY: the device has the features that these flags need.
        unsafe { device.raw.get_descriptor_set_layout_support(&info, &mut support) };
        support.supported == vk::TRUE
    };
    while slot_count > 1 && !is_supported(slot_count) {
        slot_count /= 2;
    }
    slot_count.max(1)
}

/// A layout whose last binding is the one that gets written.
pub(crate) struct SetLayout {
    pub handle: Owned<vk::DescriptorSetLayout>,
    binding: u32,
    sizes: Vec<vk::DescriptorPoolSize>,
    bindless: bool,
    device: Arc<Device>,
}

impl SetLayout {
    fn new(
        device: &Arc<Device>,
        bindings: &[vk::DescriptorSetLayoutBinding],
        bindless: bool,
    ) -> Result<Self> {
        let mut flags =
            vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&BINDLESS_FLAGS);
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        if bindless {
            info =
                info.flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL).push_next(&mut flags);
        }
        let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: binding.descriptor_type,
            descriptor_count: binding.descriptor_count,
        };
        Ok(Self {
            // SAFETY: the flags are used only with the features that allow them.
            handle: device.own(unsafe { device.raw.create_descriptor_set_layout(&info, None) })?,
            binding: bindings.last().map_or(0, |last| last.binding),
            sizes: bindings.iter().map(size).collect(),
            bindless,
            device: device.clone(),
        })
    }

    /// A set in a pool of its own, so that it lives and dies with what it describes, and needs no lock.
    pub fn allocate(&self) -> Result<Set> {
        let mut info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&self.sizes);
        if self.bindless {
            info = info.flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
        }
        let layouts = [*self.handle];
        // SAFETY: the pool is new, and sized for this layout.
        unsafe {
            let pool = self.device.own(self.device.raw.create_descriptor_pool(&info, None))?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(&layouts);
            let sets = self.device.raw.allocate_descriptor_sets(&info).during("vkAllocateDescriptorSets")?;
            Ok(Set { handle: sets[0], _pool: pool })
        }
    }

    fn write(&self, set: &Set) -> vk::WriteDescriptorSet<'static> {
        let kind = self.sizes[self.sizes.len() - 1].ty;
        vk::WriteDescriptorSet::default().dst_set(set.handle).dst_binding(self.binding).descriptor_type(kind)
    }

    /// # Safety
    ///
    /// The range is in a live buffer that suits this layout.
    pub unsafe fn for_buffer(&self, buffer: vk::Buffer, offset: u64, range: u64) -> Result<Set> {
        let (set, info) = (self.allocate()?, [vk::DescriptorBufferInfo { buffer, offset, range }]);
        // SAFETY: the set is new; the rest is the caller's promise.
        unsafe { self.device.raw.update_descriptor_sets(&[self.write(&set).buffer_info(&info)], &[]) };
        Ok(set)
    }

    /// # Safety
    ///
    /// The view is alive and suits this layout.
    pub unsafe fn for_image(&self, view: vk::ImageView, layout: vk::ImageLayout) -> Result<Set> {
        let mut set = self.allocate()?;
        // SAFETY: the set is new; the rest is the caller's promise.
        unsafe { self.write_image(&mut set, 0, view, layout) };
        Ok(set)
    }

    /// # Safety
    ///
    /// As `for_image`, and no frame in flight uses this slot.
    pub unsafe fn write_image(&self, set: &mut Set, slot: u32, view: vk::ImageView, layout: vk::ImageLayout) {
        let info = [vk::DescriptorImageInfo::default().image_view(view).image_layout(layout)];
        let write = self.write(set).dst_array_element(slot).image_info(&info);
        // SAFETY: the caller's promise.
        unsafe { self.device.raw.update_descriptor_sets(&[write], &[]) };
    }
}

pub(crate) struct Set {
    pub handle: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

pub(crate) struct Layouts {
    pub textures: SetLayout,
    pub sampled_depth: SetLayout,
    pub input_depth: SetLayout,
    pub view: SetLayout,
    pub records: SetLayout,
    /// In the order of `Wrap`.
    _samplers: [Owned<vk::Sampler>; 3],
}

impl Layouts {
    pub fn new(device: &Arc<Device>, texture_slots: u32) -> Result<Self> {
        let sampler = |mode| {
            let info = vk::SamplerCreateInfo::default()
                .mag_filter(vk::Filter::LINEAR)
                .min_filter(vk::Filter::LINEAR)
                .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
                .address_mode_u(mode)
                .address_mode_v(mode)
                .max_lod(vk::LOD_CLAMP_NONE);
            // SAFETY: the description is valid on any device.
            device.own(unsafe { device.raw.create_sampler(&info, None) })
        };
        use vk::SamplerAddressMode as Mode;
        let samplers =
            [sampler(Mode::CLAMP_TO_EDGE)?, sampler(Mode::REPEAT)?, sampler(Mode::MIRRORED_REPEAT)?];
        let handles = samplers.each_ref().map(|sampler| **sampler);

        let fragment = vk::ShaderStageFlags::FRAGMENT;
        let both = fragment | vk::ShaderStageFlags::VERTEX;
        let binding = |index, kind, stages| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(index);
            binding.descriptor_type(kind).descriptor_count(1).stage_flags(stages)
        };
        let single = |index, kind, stages| SetLayout::new(device, &[binding(index, kind, stages)], false);
        let bindless = device.features.descriptor_indexing;
        let textures = [
            binding(0, Type::SAMPLER, fragment).immutable_samplers(&handles),
            binding(1, Type::SAMPLED_IMAGE, fragment).descriptor_count(if bindless {
                texture_slots
            } else {
                1
            }),
        ];
        Ok(Self {
            textures: SetLayout::new(device, &textures, bindless)?,
            sampled_depth: single(0, Type::SAMPLED_IMAGE, fragment)?,
            input_depth: single(0, Type::INPUT_ATTACHMENT, fragment)?,
            view: single(1, Type::UNIFORM_BUFFER_DYNAMIC, both)?,
            records: single(0, Type::STORAGE_BUFFER, both)?,
            _samplers: samplers,
        })
    }
}
