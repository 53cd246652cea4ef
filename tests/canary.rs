//! Makes a synchronisation mistake, to show that the validation layer is there and that its messages are fatal.
#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    dead_code,
    clippy::undocumented_unsafe_blocks,
    reason = "plain Vulkan"
)]

#[path = "../examples/engine/gpu.rs"]
mod gpu;

use ash_shapes::ash::vk;

#[test]
fn two_writes_with_no_barrier_stop_the_program() {
    unsafe {
        let gpu = gpu::Gpu::new().unwrap();
        let ((buffer, _), cmd) = (
            gpu.mapped_buffer(4, vk::BufferUsageFlags::TRANSFER_DST).unwrap(),
            gpu.command_buffer().unwrap(),
        );
        gpu.device.begin_command_buffer(cmd, &Default::default()).unwrap();
        (0..2).for_each(|value| gpu.device.cmd_fill_buffer(cmd, buffer, 0, 4, value));
    }
}
