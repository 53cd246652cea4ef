//! What a renderer must offer to take part.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use crate::picture::Picture;
use crate::scene::Scene;

/// A renderer set up for one scene, with whatever it may keep between frames.
pub trait Contender {
    /// Records the scene afresh, submits it and waits for the device.
    ///
    /// Returns the moment the command buffer was finished, before the submit.
    fn draw_frame(&mut self) -> Result<Instant>;

    /// Reads back the last frame.
    fn read_picture(&mut self) -> Result<Picture>;
}

/// How setting up for a scene ended.
pub enum Setup {
    Ready(Box<dyn Contender>),
    /// The renderer has no way to draw this scene, for the reason given.
    #[cfg_attr(not(any(feature = "bevy", feature = "vello")), allow(dead_code))]
    Unsupported(&'static str),
}

/// A place in the list of contenders.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub uses_vulkan: bool,
    /// Untimed. Called once a scene, so that a device lost on one scene does not spoil the next.
    pub set_up: fn(&Arc<Scene>) -> Result<Setup>,
}
