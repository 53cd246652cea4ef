//! A Vulkan loader that passes calls on to the real one, but counts objects, fails on cue, and can pose as
//! another card. Its state is the calling thread's, so tests do not meet.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    ffi::{CStr, c_char},
    mem::transmute,
    sync::{LazyLock, RwLock},
};

use ash_shapes::ash::{
    self,
    vk::{self, MemoryPropertyFlags as Flags},
};

#[derive(Default)]
pub struct State {
    /// Fails the call after this many, once.
    pub fail_after: Option<u32>,
    /// Fails this call with this result, once.
    pub refuse: Option<(&'static str, vk::Result)>,
    /// The call that it failed.
    pub failed: Option<&'static str>,
    /// This call reports a lost device, after it has really been made.
    pub lose_in: Option<&'static str>,
    pub live_objects: i64,
    /// Poses as a discrete card with the least limits, and no resizable BAR.
    pub is_small_card: bool,
    pub memory_types_used: u32,
    /// Allocations from these fail.
    pub full_memory_types: u32,
    /// Poses as a device of `VK_KHR_portability_subset`, which fails to be created without it.
    pub is_portability_subset: bool,
    /// Layouts with a larger array are reported as unsupported.
    pub max_layout_array_length: Option<u32>,
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

pub fn state<T>(access: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(access)
}

const SUBSET_NAME: &CStr = ash::khr::portability_subset::NAME;
pub const DEVICE_MEMORY: u32 = 1;
pub const NOT_COHERENT: u32 = 1 << 1;
pub const BAR_WINDOW: u32 = 1 << 2;

type Function = unsafe extern "system" fn();
static LOADER: LazyLock<ash::Entry> = LazyLock::new(|| unsafe { ash::Entry::load() }.unwrap());
static REAL: RwLock<BTreeMap<&str, Function>> = RwLock::new(BTreeMap::new());

pub fn entry() -> ash::Entry {
    unsafe { ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr: instance_function }) }
}

unsafe extern "system" fn instance_function(instance: vk::Instance, name: *const c_char) -> Option<Function> {
    LOADER.get_instance_proc_addr(instance, name).map(|real| wrap(CStr::from_ptr(name), real))
}

fn outcome(name: &'static str, objects: i64, call: impl FnOnce() -> vk::Result) -> vk::Result {
    if state(|state| {
        state
            .fail_after
            .take()
            .is_some_and(|left| left.checked_sub(1).inspect(|left| state.fail_after = Some(*left)).is_none())
    }) {
        state(|state| state.failed = Some(name));
        return vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
    }
    if let Some((_, result)) = state(|state| state.refuse.take_if(|(refused, _)| *refused == name)) {
        return result;
    }
    let result = call();
    state(|state| {
        state.live_objects += objects;
        if state.lose_in == Some(name) { vk::Result::ERROR_DEVICE_LOST } else { result }
    })
}

/// Each hook is written as a function whose body may call the real one by the same name.
macro_rules! hooks {
    ($found:expr, $real:expr; $([$($name:ident)*] $hook:tt)*) => {
        $($(if $found.to_bytes() == stringify!($name).as_bytes() {
            REAL.write().unwrap().insert(stringify!($name), $real);
            return hooks!(@one $name $hook);
        })*)*
    };
    (@one $name:ident ($call:ident, $label:pat, ($($argument:ident: $type:ty),*) -> $result:ty $body:block)) => {{
        type Signature = unsafe extern "system" fn($($type),*) -> $result;
        unsafe extern "system" fn hook($($argument: $type),*) -> $result {
            let $call = transmute::<Function, Signature>(REAL.read().unwrap()[stringify!($name)]);
            let $label = stringify!($name);
            $body
        }
        transmute::<Signature, Function>(hook)
    }};
}

/// Handles, pointers and sizes are all passed as 64-bit words.
unsafe fn wrap(name: &CStr, real: Function) -> Function {
    hooks! { name, real;
        [vkGetDeviceProcAddr] (call, _, (device: u64, name: *const c_char) -> Option<Function> {
            call(device, name).map(|real| wrap(CStr::from_ptr(name), real))
        })
        [vkCreateBuffer vkCreateImage vkCreateImageView vkCreateSampler vkCreateDescriptorSetLayout
         vkCreateDescriptorPool vkCreatePipelineLayout vkCreateShaderModule vkCreateRenderPass2 vkCreateFramebuffer
         vkCreatePipelineCache vkCreateQueryPool vkCreateCommandPool vkCreateFence vkCreateSemaphore vkCreateSwapchainKHR]
        (call, name, (a: u64, b: u64, c: u64, d: u64) -> vk::Result { outcome(name, 1, || call(a, b, c, d)) })
        [vkCreateDevice] (call, name, (a: u64, info: *const vk::DeviceCreateInfo, c: u64, d: u64) -> vk::Result {
            let mut info = *info;
            if state(|state| state.is_portability_subset) {
                let last_index = info.enabled_extension_count.checked_sub(1);
                let is_subset = |index: &u32| CStr::from_ptr(*info.pp_enabled_extension_names.add(*index as usize)) == SUBSET_NAME;
                let Some(other_count) = last_index.filter(is_subset) else { return vk::Result::ERROR_EXTENSION_NOT_PRESENT };
                info.enabled_extension_count = other_count;
            }
            outcome(name, 1, || call(a, &info, c, d))
        })
        [vkEnumerateDeviceExtensionProperties] (call, _, (a: u64, b: u64, count: *mut u32, list: *mut vk::ExtensionProperties) -> vk::Result {
            let result = call(a, b, count, list);
            if !list.is_null() && state(|state| state.is_portability_subset) {
                list.write(vk::ExtensionProperties::default().extension_name(SUBSET_NAME).unwrap());
            }
            result
        })
        [vkGetDescriptorSetLayoutSupport] (call, _, (a: u64, info: *const vk::DescriptorSetLayoutCreateInfo, support: *mut vk::DescriptorSetLayoutSupport) -> () {
            call(a, info, support);
            let length = (*(*info).p_bindings.add(1)).descriptor_count;
            (*support).supported &= u32::from(state(|state| state.max_layout_array_length.is_none_or(|max| length <= max)));
        })
        [vkQueuePresentKHR] (call, name, (a: u64, b: u64) -> vk::Result {
            let result = call(a, b);
            outcome(name, 0, || result)
        })
        [vkCreateInstance] (call, name, (a: u64, b: u64, c: u64) -> vk::Result { outcome(name, 1, || call(a, b, c)) })
        [vkCreateGraphicsPipelines] (call, name, (a: u64, b: u64, count: u32, d: u64, e: u64, made: *mut u64) -> vk::Result {
            made.write(0);
            outcome(name, 1, || call(a, b, count, d, e, made))
        })
        [vkAllocateMemory] (call, name, (a: u64, info: *const vk::MemoryAllocateInfo, c: u64, d: u64) -> vk::Result {
            if state(|state| state.full_memory_types) & 1 << (*info).memory_type_index != 0 {
                return vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
            }
            let is_posing = state(|state| {
                state.memory_types_used |= 1 << (*info).memory_type_index;
                state.is_small_card
            });
            let info = if is_posing { (*info).memory_type_index(REAL_MEMORY_TYPE.get()) } else { *info };
            outcome(name, 1, || call(a, &info, c, d))
        })
        [vkDestroyBuffer vkDestroyImage vkDestroyImageView vkDestroySampler vkDestroyDescriptorSetLayout vkDestroyDescriptorPool
         vkDestroyPipelineLayout vkDestroyShaderModule vkDestroyRenderPass vkDestroyFramebuffer vkDestroyPipelineCache vkDestroyQueryPool
         vkDestroyCommandPool vkDestroyFence vkDestroyPipeline vkFreeMemory vkDestroySemaphore vkDestroySwapchainKHR]
        (call, _, (a: u64, b: u64, c: u64) -> () { state(|state| state.live_objects -= 1); call(a, b, c) })
        [vkDestroyDevice vkDestroyInstance] (call, _, (a: u64, b: u64) -> () { state(|state| state.live_objects -= 1); call(a, b) })

        [vkEndCommandBuffer] (call, name, (a: u64) -> vk::Result { outcome(name, 0, || call(a)) })
        [vkBeginCommandBuffer] (call, name, (a: u64, b: u64) -> vk::Result { outcome(name, 0, || call(a, b)) })
        [vkAllocateDescriptorSets vkAllocateCommandBuffers] (call, name, (a: u64, b: u64, c: u64) -> vk::Result { outcome(name, 0, || call(a, b, c)) })
        [vkBindBufferMemory vkBindImageMemory] (call, name, (a: u64, b: u64, c: u64, d: u64) -> vk::Result { outcome(name, 0, || call(a, b, c, d)) })
        [vkQueueSubmit] (call, name, (a: u64, count: u32, c: u64, d: u64) -> vk::Result { outcome(name, 0, || call(a, count, c, d)) })
        [vkWaitForFences] (call, name, (a: u64, count: u32, c: u64, all: u32, e: u64) -> vk::Result { outcome(name, 0, || call(a, count, c, all, e)) })
        [vkAcquireNextImageKHR] (call, name, (a: u64, b: u64, c: u64, d: u64, e: u64, f: u64) -> vk::Result { outcome(name, 0, || call(a, b, c, d, e, f)) })
        [vkMapMemory] (call, name, (a: u64, b: u64, c: u64, d: u64, flags: u32, f: u64) -> vk::Result { outcome(name, 0, || call(a, b, c, d, flags, f)) })

        [vkGetPhysicalDeviceProperties] (call, _, (a: u64, properties: *mut vk::PhysicalDeviceProperties) -> () {
            call(a, properties);
            if state(|state| state.is_small_card) { least_limits(&mut (*properties).limits) }
        })
        [vkGetPhysicalDeviceMemoryProperties] (call, _, (a: u64, memory: *mut vk::PhysicalDeviceMemoryProperties) -> () {
            call(a, memory);
            if state(|state| state.is_small_card) { discrete_memory(&mut *memory) }
        })
        [vkGetBufferMemoryRequirements vkGetImageMemoryRequirements] (call, _, (a: u64, b: u64, needs: *mut vk::MemoryRequirements) -> () {
            call(a, b, needs);
            if state(|state| state.is_small_card) { (*needs).memory_type_bits = 0b1111 }
        })
    }
    real
}

thread_local!(static REAL_MEMORY_TYPE: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });

fn least_limits(limits: &mut vk::PhysicalDeviceLimits) {
    (limits.max_image_dimension2_d, limits.max_framebuffer_width, limits.max_framebuffer_height) =
        (4096, 4096, 4096);
    (limits.max_viewport_dimensions, limits.sub_pixel_precision_bits) = ([4096; 2], 4);
    (limits.max_storage_buffer_range, limits.max_color_attachments) = (1 << 27, 4);
    (limits.min_uniform_buffer_offset_alignment, limits.min_storage_buffer_offset_alignment) = (256, 256);
    (limits.buffer_image_granularity, limits.non_coherent_atom_size) = (131_072, 256);
}

/// The types that must not be chosen come first.
fn discrete_memory(memory: &mut vk::PhysicalDeviceMemoryProperties) {
    let mapped = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
    let real = memory
        .memory_types_as_slice()
        .iter()
        .position(|kind| kind.property_flags.contains(mapped | Flags::DEVICE_LOCAL));
    REAL_MEMORY_TYPE.set(real.unwrap() as u32);
    let types = [
        (Flags::DEVICE_LOCAL, 0),
        (Flags::HOST_VISIBLE | Flags::HOST_CACHED, 1),
        (Flags::DEVICE_LOCAL | mapped, 2),
        (mapped, 1),
    ];
    (memory.memory_type_count, memory.memory_heap_count) = (4, 3);
    memory.memory_types[..4].copy_from_slice(
        &types.map(|(property_flags, heap_index)| vk::MemoryType { property_flags, heap_index }),
    );
    memory.memory_heaps[..3].copy_from_slice(
        &[4 << 30, 8 << 30, 256 << 20].map(|size| vk::MemoryHeap { size, ..Default::default() }),
    );
}
