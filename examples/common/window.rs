//! The winit loop.

use std::{sync::Arc, time::Instant};

use anyhow::Result;
use ash_shapes::{
    GpuOptions, Window,
    glam::{Vec2, vec2},
};
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::PhysicalKey,
    window::WindowId,
};

use super::{Demo, Gpu, Input, KeyCode};

struct Running<D> {
    demo: D,
    window: Window,
    native: Arc<winit::window::Window>,
    started: Instant,
}

struct App<'a, D, F> {
    title: &'a str,
    options: &'a GpuOptions,
    start: Option<F>,
    running: Option<Running<D>>,
    input: Input,
    is_dragging: bool,
    outcome: Result<()>,
}

pub fn run_in_window<D: Demo>(
    events: EventLoop<()>,
    title: &str,
    size: [u32; 2],
    options: &GpuOptions,
    start: impl FnOnce(Gpu) -> Result<D>,
) -> Result<()> {
    let input = Input { size, ..Input::default() };
    let mut app =
        App { title, options, start: Some(start), running: None, input, is_dragging: false, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

impl<D: Demo, F: FnOnce(Gpu) -> Result<D>> App<'_, D, F> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(start) = self.start.take() else { return Ok(()) };
        let [width, height] = self.input.size;
        let attributes = winit::window::Window::default_attributes().with_title(self.title);
        let native =
            Arc::new(events.create_window(attributes.with_inner_size(PhysicalSize { width, height }))?);
        let window = Window::with_options(native.clone(), width, height, self.options)?;
        native.request_redraw();
        self.running =
            Some(Running { demo: start(Gpu::Window(&window))?, window, native, started: Instant::now() });
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let (Some(Running { demo, window, native, started }), input) = (&mut self.running, &mut self.input)
        else {
            return Ok(());
        };
        let time = started.elapsed().as_secs_f32();
        (input.size, input.scale) = (native.inner_size().into(), native.scale_factor() as f32);
        (input.step, input.time) = (time - input.time, time);
        window.resize(input.size[0], input.size[1]);
        native.pre_present_notify();
        window.render_with(|frame| demo.paint(frame, input))?;
        (input.drag, input.wheel) = (Vec2::ZERO, 0.0);
        if demo.is_done() {
            events.exit();
        } else if native.is_minimized() != Some(true) {
            native.request_redraw();
        }
        Ok(())
    }

    fn stop_on(&mut self, outcome: Result<()>, events: &ActiveEventLoop) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl<D: Demo, F: FnOnce(Gpu) -> Result<D>> ApplicationHandler for App<'_, D, F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = self.open(events);
        self.stop_on(outcome, events);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let input = &mut self.input;
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.redraw(events);
                self.stop_on(outcome, events);
            }
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                ..
            } => match key {
                KeyCode::Escape => events.exit(),
                _ if state.is_pressed() => _ = input.keys.insert(key),
                _ => _ = input.keys.remove(&key),
            },
            WindowEvent::CursorMoved { position, .. } => {
                let position = vec2(position.x as f32, position.y as f32);
                if let Some(before) = input.mouse.replace(position).filter(|_| self.is_dragging) {
                    input.drag += position - before;
                }
            }
            WindowEvent::CursorLeft { .. } => input.mouse = None,
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.is_dragging = state.is_pressed()
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                input.wheel += lines
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                input.wheel += pixels.y as f32 / 40.0
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A demo may own Vulkan objects, and the surface has to go before the display does.
        if let Some(mut running) = self.running.take() {
            let _ = running.window.finish();
        }
    }
}
