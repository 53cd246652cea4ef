use ash::vk;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. After any error but [`DeviceLost`](Self::DeviceLost) and
/// [`SurfaceLost`](Self::SurfaceLost), the next frame works.
#[non_exhaustive]
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system has no Vulkan library.
    #[error(
        "no Vulkan loader was found ({0}); install a graphics driver, or libvulkan1 on Debian and Ubuntu"
    )]
    NoLoader(#[source] ash::LoadingError),

    /// No device can run the crate, or none matches the one asked for.
    #[error(
        "no Vulkan 1.2 device {wanted} was found among {found:?}; install or update a graphics driver \
         (mesa-vulkan-drivers has a software one), or choose another device"
    )]
    NoDevice {
        /// What the device had to do or be.
        wanted: String,
        /// The names of the devices that are there.
        found: Vec<String>,
    },

    /// The device was lost. Drop everything made from it, and start again.
    #[error("the device was lost in {call}; drop the renderer and all that it made, then make them again")]
    DeviceLost {
        /// The Vulkan call that said so.
        call: &'static str,
    },

    /// The window's surface was lost. Make the `Window` again.
    #[error("the surface was lost in {call}; make the window again")]
    SurfaceLost {
        /// The Vulkan call that said so.
        call: &'static str,
    },

    /// A Vulkan call failed.
    #[error("{call} failed: {result}")]
    Vulkan {
        /// Its name.
        call: &'static str,
        /// What it returned.
        #[source]
        result: vk::Result,
    },

    /// The allocator refused.
    #[error("could not allocate {bytes} bytes for {purpose}: {source}")]
    Allocation {
        /// What the memory was for.
        purpose: &'static str,
        /// How much was asked for.
        bytes: u64,
        /// The allocator's own error.
        source: Box<dyn std::error::Error + Send + Sync>,
    },

    /// The ring is at its budget. What was recorded before stays drawable.
    #[error(
        "the ring holds {held} bytes and needs {needed} more, past its budget of {budget}; draw less, \
         complete earlier frames, or raise the budget"
    )]
    BudgetExceeded {
        /// Bytes in use by batches and by frames in flight.
        held: u64,
        /// Bytes that were asked for.
        needed: u64,
        /// The limit.
        budget: u64,
    },

    /// A request is past one of the crate's or the device's limits.
    #[error("{what}: {requested} is past the limit of {limit}")]
    LimitExceeded {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        requested: u64,
        /// How many there may be.
        limit: u64,
    },

    /// A format cannot be used for this.
    #[error("{format:?} {reason}")]
    UnsupportedFormat {
        /// The format.
        format: vk::Format,
        /// Why not, and what to use.
        reason: &'static str,
    },

    /// The device cannot render with this many samples.
    #[error("{requested:?} samples are not supported; choose one of {supported:?}")]
    UnsupportedSamples {
        /// What was asked for.
        requested: vk::SampleCountFlags,
        /// What the device offers.
        supported: vk::SampleCountFlags,
    },

    /// The target cannot be drawn to, or not in this way.
    #[error("unsupported target: {0}")]
    UnsupportedTarget(&'static str),

    /// The view is singular, or not finite.
    #[error("the view cannot be used: {0}")]
    InvalidView(&'static str),

    /// A texture or a canvas has no pixels.
    #[error("a {width} x {height} image has no pixels; make it at least 1 x 1")]
    ZeroSize {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
    },

    /// Pixel data does not match its size.
    #[error("expected {expected} bytes of RGBA8 pixels, but got {actual}")]
    PixelDataLength {
        /// Four bytes a pixel.
        expected: usize,
        /// What was passed.
        actual: usize,
    },

    /// A texture cannot be used in this way.
    #[error("the texture cannot be used: {0}")]
    InvalidTextureUse(&'static str),

    /// An id names something that was dropped, or that another renderer made.
    #[error(
        "a {0} was dropped before it was drawn with, or belongs to another renderer; keep its handle alive"
    )]
    DeadHandle(&'static str),

    /// Something was passed to a renderer that did not make it.
    #[error("this {0} belongs to another renderer")]
    Foreign(&'static str),

    /// A frame was used after it, or a later one, was reported complete; or after it was abandoned.
    #[error("the frame has already completed; begin a new one")]
    FrameCompleted,

    /// A pop has no push, or a push no pop.
    #[error("the {0} stack is unbalanced: every push needs one pop in the same frame")]
    Unbalanced(&'static str),

    /// The bytes are not a fill shader for this version of the crate.
    #[error("not a usable fill shader: {0}; compile it with this version's spirv-build")]
    InvalidFillShader(&'static str),

    /// A shape buffer's range, offsets or stride cannot work.
    #[error("the shape buffer cannot be read: {0}")]
    InvalidBufferLayout(&'static str),

    /// A retained mesh has nothing to draw.
    #[error("the mesh has no triangle: it needs at least three finite vertices")]
    EmptyMesh,

    /// The bytes are not a font.
    #[error("not a usable TrueType or OpenType font: {0}")]
    InvalidFont(String),

    /// The window has no handle that Vulkan can use.
    #[cfg(feature = "window")]
    #[error("the window has no usable handle: {0}")]
    WindowHandle(#[from] raw_window_handle::HandleError),
}

impl Error {
    /// Refuses a count past its limit.
    pub(crate) fn check_limit(what: &'static str, requested: usize, limit: usize) -> Result<()> {
        if requested <= limit {
            return Ok(());
        }
        Err(Self::LimitExceeded { what, requested: requested as u64, limit: limit as u64 })
    }
}

/// Names the call that a Vulkan result came from.
pub(crate) trait During<T> {
    fn during(self, call: &'static str) -> Result<T>;
}

impl<T> During<T> for Result<T, vk::Result> {
    fn during(self, call: &'static str) -> Result<T> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost { call },
            vk::Result::ERROR_SURFACE_LOST_KHR => Error::SurfaceLost { call },
            _ => Error::Vulkan { call, result },
        })
    }
}
