//! Textures and fill shaders: the things that a style names by id.

use std::{
    any::Any,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use ash::vk::{self, ImageUsageFlags as Usage};
use parking_lot::Mutex;

use super::Renderer;
use crate::{
    gpu::{
        core::{Core, NewTexture},
        format::color_space_of,
        image::{Image, ImageDesc, check_size},
        mip_chain::MipChain,
        registry::Owner,
        resources::{Backing, FillProgram, TextureResource},
    },
    pipeline::decode_fill_shader,
    shader_interface::TextureFlags,
    style::{FillShaderId, Filter, ShaderFill, TextureFill, TextureId},
    types::{ColorSpace, Error, Result, builders},
};

pub(crate) const READ_LAYOUT: vk::ImageLayout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;

/// A texture to be made from pixels.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureDesc {
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// Builds smaller copies, so that it does not shimmer when it shrinks. Unless both sides are powers of two,
    /// the texture keeps its texels in system memory too.
    pub mipmaps: bool,
    /// `None` is linear on shapes and meshes, and nearest on a canvas.
    pub filter: Option<Filter>,
}

impl TextureDesc {
    /// With no mipmaps.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height, mipmaps: false, filter: None }
    }

    builders! {
        with_mipmaps => mipmaps: bool,
        with_filter => filter: Filter,
    }
}

/// One of the host's own images, for [`Renderer::import_texture`].
#[non_exhaustive]
#[derive(Clone, Debug)]
pub struct HostTexture {
    /// A single-sampled 2D view.
    pub view: vk::ImageView,
    /// Of its first level.
    pub extent: vk::Extent2D,
    /// The layout that draws find it in. Default `SHADER_READ_ONLY_OPTIMAL`.
    pub layout: vk::ImageLayout,
    /// What the sampled values mean. The default follows the format.
    pub color_space: ColorSpace,
    /// Default on, as for anything that was rendered to.
    pub premultiplied: bool,
    /// As in [`TextureDesc`].
    pub filter: Option<Filter>,
    /// Dropped once no frame can use the view any more.
    pub keep_alive: Option<Arc<dyn Any + Send + Sync>>,
}

impl HostTexture {
    /// A view of this format and size.
    pub fn new(view: vk::ImageView, format: vk::Format, extent: vk::Extent2D) -> Self {
        Self {
            view,
            extent,
            layout: READ_LAYOUT,
            color_space: color_space_of(format),
            premultiplied: true,
            filter: None,
            keep_alive: None,
        }
    }

    builders! {
        with_layout => layout: vk::ImageLayout,
        with_color_space => color_space: ColorSpace,
        with_premultiplied => premultiplied: bool,
        with_filter => filter: Filter,
        with_keep_alive => keep_alive: Arc<dyn Any + Send + Sync>,
    }
}

/// Owns a texture. Dropping it kills its id; shapes that were already recorded keep their picture.
///
/// ```
/// # use ash_shapes::{*, glam::*};
/// # let gpu = Headless::new(64, 64, ash::vk::Format::R8G8B8A8_UNORM)?;
/// # let mut batch = gpu.renderer().batch();
/// let texture = gpu.renderer().texture(TextureDesc::new(2, 1), &[255, 0, 0, 255, 0, 0, 255, 255])?;
/// batch.set_texture(Some(texture.fill().with_wrap(Wrap::Repeat).with_scale(vec2(4.0, 1.0))));
/// batch.rect(vec2(32.0, 32.0), vec2(48.0, 48.0), 8.0, Color::WHITE);
/// # Ok::<(), Error>(())
/// ```
pub struct Texture {
    pub(crate) owner: Owner<TextureResource>,
    /// The owner's, kept here so that naming the texture follows no pointer.
    id: TextureId,
    /// For mipmaps of a size that is no power of two.
    mip_chain: Option<Mutex<MipChain>>,
    core: Arc<Core>,
}

impl Texture {
    fn new(owner: Owner<TextureResource>, core: &Arc<Core>) -> Self {
        Self { id: TextureId(owner.0.id), owner, mip_chain: None, core: core.clone() }
    }

    fn queue_upload(&self, is_new: bool, region: [u32; 3], pixels: &[[u8; 4]]) -> Result<()> {
        let mut uploads = self.core.uploads.lock();
        match &self.mip_chain {
            Some(chain) => uploads.queue_levels(&self.owner.0, is_new, &mut chain.lock(), region, pixels),
            None => uploads.pixels(&self.owner.0, is_new, region, pixels),
        }
    }

    /// What styles, meshes and canvases name it by.
    #[inline]
    pub fn id(&self) -> TextureId {
        self.id
    }

    /// The whole texture, as a fill.
    #[inline]
    pub fn fill(&self) -> TextureFill {
        TextureFill::new(self.id())
    }

    /// Width and height, in texels.
    pub fn size(&self) -> [u32; 2] {
        self.owner.0.size
    }

    /// Replaces a region with straight-alpha RGBA8 pixels, from the next [`prepare`](Renderer::prepare) on.
    pub fn update(&self, [x, y]: [u32; 2], [width, height]: [u32; 2], rgba: &[u8]) -> Result<()> {
        let texture = &self.owner.0;
        if !matches!(texture.backing, Backing::Pixels(_)) {
            return Err(Error::InvalidTextureUse("only one that was made from pixels can be updated"));
        }
        let end = |start: u32, length: u32| (start as usize).saturating_add(length as usize);
        Error::check_limit("the right edge of a texture update", end(x, width), texture.size[0] as usize)?;
        Error::check_limit("the bottom edge of a texture update", end(y, height), texture.size[1] as usize)?;
        let pixels = pixels([width, height], rgba)?;
        if pixels.is_empty() {
            return Ok(());
        }
        texture.is_translucent.fetch_or(is_translucent(pixels), Relaxed);
        self.queue_upload(false, [x, y, width], pixels)
    }
}

impl From<&Texture> for TextureId {
    #[inline]
    fn from(texture: &Texture) -> Self {
        texture.id()
    }
}

/// Owns a fill shader that `spirv-build` compiled.
pub struct FillShader(Owner<FillProgram>);

impl FillShader {
    /// What styles name it by.
    pub fn id(&self) -> FillShaderId {
        FillShaderId(self.0.0.id)
    }

    /// The shader as a fill, with all parameters 0.
    pub fn fill(&self) -> ShaderFill {
        ShaderFill::new(self.id())
    }
}

opaque_debug!(Texture, FillShader);

fn pixels([width, height]: [u32; 2], rgba: &[u8]) -> Result<&[[u8; 4]]> {
    let expected = 4 * width as usize * height as usize;
    if rgba.len() == expected {
        Ok(rgba.as_chunks().0)
    } else {
        Err(Error::PixelDataLength { expected, actual: rgba.len() })
    }
}

fn is_translucent(pixels: &[[u8; 4]]) -> bool {
    // In blocks, which vectorise.
    pixels
        .chunks(256)
        .any(|block| block.iter().fold(false, |found, [.., alpha]| found | (alpha.wrapping_add(1) > 1)))
}

pub(super) fn from_pixels(core: &Arc<Core>, desc: TextureDesc, rgba: &[u8]) -> Result<Texture> {
    let size = [desc.width, desc.height];
    check_size(&core.device, size)?;
    let pixels = pixels(size, rgba)?;
    let levels = if desc.mipmaps { desc.width.max(desc.height).ilog2() + 1 } else { 1 };
    let usage = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC;
    let image = Image::new(
        &core.device,
        ImageDesc {
            levels,
            ..ImageDesc::new(c"ash-shapes texture", size, vk::Format::R8G8B8A8_UNORM, usage)
        },
    )?;
    let mip_chain = (levels > 1 && !image.blits_levels)
        .then(|| MipChain::new(size, levels).map(Mutex::new))
        .transpose()?;
    let flags = TextureFlags::MIPMAPPED.when(desc.mipmaps);
    let (view, is_translucent) = (*image.view, is_translucent(pixels));
    let new = NewTexture {
        view,
        layout: READ_LAYOUT,
        size,
        flags,
        filter: desc.filter,
        is_translucent,
        backing: Backing::Pixels(image),
    };
    // SAFETY: the texture owns the view, and its upload gives it that layout.
    let texture = Texture { mip_chain, ..Texture::new(unsafe { core.register(new) }?, core) };
    texture.queue_upload(true, [0, 0, desc.width], pixels).map(|()| texture)
}

impl Renderer {
    /// Makes a texture from rows of straight-alpha sRGB RGBA8 pixels, top row first. The next
    /// [`prepare`](Self::prepare) uploads it.
    pub fn texture(&self, desc: TextureDesc, rgba: &[u8]) -> Result<Texture> {
        from_pixels(&self.core, desc, rgba)
    }

    /// A transparent texture, for passes that find and leave it in `READ_LAYOUT`.
    pub(crate) fn rendered_texture(&self, size: [u32; 2], format: vk::Format) -> Result<Texture> {
        let core = &self.core;
        if !core.device.format_features(format).contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR)
        {
            return Err(Error::UnsupportedFormat {
                format,
                reason: "cannot be filtered on this device, so it cannot be a texture",
            });
        }
        let usage = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::COLOR_ATTACHMENT;
        let image =
            Image::new(&core.device, ImageDesc::new(c"ash-shapes rendered texture", size, format, usage))?;
        let flags = TextureFlags::LINEAR_LIGHT.when(color_space_of(format) == ColorSpace::Linear);
        let new = NewTexture {
            view: *image.view,
            layout: READ_LAYOUT,
            size,
            flags,
            filter: None,
            is_translucent: true,
            backing: Backing::Rendered(image),
        };
        // SAFETY: the texture owns the view, and its upload gives it that layout.
        let owner = unsafe { core.register(new) }?;
        core.uploads.lock().pixels(&owner.0, true, [0, 0, size[0]], &[])?;
        Ok(Texture::new(owner, core))
    }

    /// Registers one of the host's images, such as another camera's render target.
    ///
    /// # Safety
    ///
    /// The view belongs to this device and can be sampled with a linear filter. It lives until `keep_alive` is
    /// dropped. In every draw that uses it, it is in its layout and its writes are visible to the fragment stage.
    pub unsafe fn import_texture(&self, host: HostTexture) -> Result<Texture> {
        let size = [host.extent.width, host.extent.height];
        check_size(&self.core.device, size)?;
        let linear = TextureFlags::LINEAR_LIGHT.when(host.color_space == ColorSpace::Linear);
        let flags = TextureFlags::MIPMAPPED | linear | TextureFlags::STRAIGHT_ALPHA.when(!host.premultiplied);
        let backing = Backing::Host { _keep_alive: host.keep_alive };
        let new = NewTexture {
            view: host.view,
            layout: host.layout,
            size,
            flags,
            filter: host.filter,
            is_translucent: true,
            backing,
        };
        // SAFETY: the caller's promise.
        Ok(Texture::new(unsafe { self.core.register(new) }?, &self.core))
    }

    /// Loads the bytes that `spirv-build` wrote. They are code that the device will run: a checksum catches
    /// damage, but is no defence against a file made to do harm.
    pub fn fill_shader(&self, bytes: &[u8]) -> Result<FillShader> {
        let program = FillProgram { modules: decode_fill_shader(bytes)?, pipelines: Mutex::default() };
        self.core.fills.insert(|_| Ok(program)).map(FillShader)
    }
}
