//! A window with a few shapes.

use std::{error::Error, sync::Arc};

use ash_shapes::{Color, Fill, Glow, Window, glam::vec2, px};
use winit::event::{Event, WindowEvent};

#[expect(deprecated, reason = "winit's closure form is the shortest")]
fn main() -> Result<(), Box<dyn Error>> {
    let events = winit::event_loop::EventLoop::new()?;
    let attributes = winit::window::Window::default_attributes().with_title("hello");
    let native = Arc::new(events.create_window(attributes)?);
    let mut window = Window::new(native.clone(), 0, 0)?;
    let mut batch = window.renderer().batch();

    batch.disc(vec2(160.0, 200.0), 80.0, Color::ORANGE);
    batch.line(vec2(80.0, 340.0), vec2(720.0, 340.0), px(2.0), Color::WHITE);
    batch.style_mut().fill = Fill::TESTBED;
    batch.rect(vec2(400.0, 200.0), vec2(200.0, 140.0), 24.0, Color::hex(0x3b82f6));
    batch.style_mut().glow = Glow::light(24.0);
    batch.ring(vec2(640.0, 200.0), 76.0, px(8.0), Color::CYAN);

    let mut outcome = Ok(());
    events.run(|event, events| match event {
        Event::WindowEvent { event: WindowEvent::CloseRequested, .. } => events.exit(),
        Event::WindowEvent { event: WindowEvent::RedrawRequested, .. } if outcome.is_ok() => {
            let size = native.inner_size();
            window.resize(size.width, size.height);
            native.pre_present_notify();
            outcome = window.render(&window.screen_view(), Color::hex(0x101828), &batch);
            if outcome.is_err() {
                events.exit();
            } else if window.needs_redraw() {
                native.request_redraw();
            }
        }
        _ => {}
    })?;
    Ok(outcome?)
}
