//! A window whose swapchain misbehaves. It needs a display, so ci/windowed runs it.
#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    dead_code,
    clippy::undocumented_unsafe_blocks,
    reason = "it stands in for the loader"
)]

#[path = "faults/shim.rs"]
mod shim;

use std::sync::Arc;

use ash_shapes::{ash::vk, glam::Vec2, *};

use self::shim::state;

/// Returns how many draws the frame had.
fn frame(window: &mut Window) -> Result<u64> {
    let mut batch = window.renderer().batch();
    batch.disc(Vec2::ZERO, 9.0, Color::WHITE);
    window.render(&View::screen(64, 64), Color::BLACK, &batch)?;
    window.finish().map(|()| window.renderer().report().draw_calls)
}

#[expect(deprecated, reason = "the test needs a window, and no events")]
fn main() -> Result<()> {
    let events = winit::event_loop::EventLoop::new().expect("a display");
    let native = Arc::new(events.create_window(Default::default()).expect("a window"));
    let open =
        || Window::with_options(native.clone(), 64, 64, &GpuOptions::default().with_entry(shim::entry()));
    let refuse = |call, result| state(|state| state.refuse = Some((call, result)));

    let mut window = open()?;
    assert_eq!(frame(&mut window)?, 1);
    refuse("vkAcquireNextImageKHR", vk::Result::ERROR_OUT_OF_DATE_KHR);
    assert_eq!(frame(&mut window)?, 1, "a new swapchain is made within the frame");
    assert!(!window.needs_redraw());
    for (call, result) in [
        ("vkQueuePresentKHR", vk::Result::ERROR_OUT_OF_DATE_KHR),
        ("vkAcquireNextImageKHR", vk::Result::TIMEOUT),
    ] {
        refuse(call, result);
        frame(&mut window)?;
        assert!(window.needs_redraw(), "after {result} from {call}");
        assert_eq!((frame(&mut window)?, window.needs_redraw()), (1, false));
    }
    window.resize(0, 0);
    assert_eq!((frame(&mut window)?, window.needs_redraw()), (0, false));
    window.resize(64, 64);
    for call in ["vkCreateSwapchainKHR", "vkCreateSemaphore", "vkQueueSubmit"] {
        refuse(call, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        assert!(matches!(frame(&mut window), Err(Error::Vulkan { call: failed, .. }) if failed == call));
    }
    window.set_present_mode(vk::PresentModeKHR::IMMEDIATE);
    assert_eq!((frame(&mut window)?, frame(&mut window)?), (1, 1));

    refuse("vkAcquireNextImageKHR", vk::Result::ERROR_SURFACE_LOST_KHR);
    assert!(matches!(frame(&mut window), Err(Error::SurfaceLost { .. })));
    drop(window);
    let mut window = open()?;
    assert_eq!(frame(&mut window)?, 1);
    // It is dropped with an image still acquired.
    refuse("vkQueueSubmit", vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
    frame(&mut window).unwrap_err();
    drop(window);
    assert_eq!(state(|state| state.live_objects), 0);
    Ok(())
}
