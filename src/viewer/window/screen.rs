//! The window's surface and its device, and the input and painting of egui on them.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Acquired;
use winit::event::WindowEvent;
use winit::window::Window;

use super::painter::Painter;
use crate::base::{Error, Result};
use crate::compute::Gpu;
use crate::render::resources::{new_texture, texture_size, whole_view};
use crate::viewer::state::page::{Page, Request};

/// A window that can be drawn on.
pub struct Screen {
    pub gpu: Gpu,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The latest picture of the scene, with no interface. It is shown again while a new one cannot be drawn.
    picture: Option<wgpu::TextureView>,
    /// Whether the surface must be configured before the next frame.
    needs_configuring: bool,
    /// Turns winit's events into egui's input, and holds egui's context.
    input: egui_winit::State,
    /// Whether a text box had the focus when the page was last told.
    was_typing: bool,
    painter: Painter,
}

/// The error for any failure to get a window or its surface.
pub fn no_window(error: impl std::fmt::Display) -> Error {
    Error::system(format!("cannot open a window: {error}"))
}

impl Screen {
    /// Opens a device that can draw to the window, whose size starts as this many pixels.
    pub async fn open(window: Arc<Window>, [width, height]: [u32; 2]) -> Result<Self> {
        let instance = crate::compute::gpu::device::instance();
        // With no driver at all there is no surface either, and the adapter's message has the remedy.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::open(&instance, surface.as_ref().ok(), |_| {}).await?;
        #[cfg(not(target_family = "wasm"))]
        let gpu = crate::tuning::with_saved_state(gpu);
        let surface = surface.map_err(no_window)?;
        let config = surface.get_default_config(&gpu.adapter, width, height);
        let mut config = config.ok_or_else(|| no_window("the adapter cannot draw to this display"))?;
        // The shaders write colours that are already in sRGB, so a format that does not convert them is preferred.
        let unconverted = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let wgpu::SurfaceCapabilities { formats, usages, .. } = surface.get_capabilities(&gpu.adapter);
        if let Some(format) = formats.into_iter().find(|format| unconverted.contains(format)) {
            config.format = format;
        }
        // A browser needs no picture to be kept, since it compiles shaders in a process of its own.
        if cfg!(not(target_family = "wasm")) {
            config.usage |= usages & wgpu::TextureUsages::COPY_DST;
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        let scale = window.scale_factor() as f32;
        let max_texture_side = gpu.limits.max_texture_dimension_2d as usize;
        let root = egui::ViewportId::ROOT;
        let input = egui_winit::State::new(context, root, &window, Some(scale), None, Some(max_texture_side));
        let painter = gpu.guarded(|| Painter::new(&gpu, config.format))?;
        Ok(Self {
            gpu,
            window,
            instance,
            surface,
            config,
            picture: None,
            needs_configuring: true,
            input,
            was_typing: false,
            painter,
        })
    }

    /// The format of the surface's textures.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// Whether a frame can go without a scene, and show the latest picture of one.
    pub fn keeps_picture(&self) -> bool {
        self.config.usage.contains(wgpu::TextureUsages::COPY_DST)
    }

    pub fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    /// Gives an event of the window to egui.
    pub fn forward(&mut self, event: &WindowEvent) {
        let _ = self.input.on_window_event(&self.window, event);
    }

    /// Adds an event to egui's input for the next frame.
    pub fn push(&mut self, event: egui::Event) {
        self.input.egui_input_mut().events.push(event);
    }

    /// Tells egui that a key was pressed and released.
    pub fn press(&mut self, key: egui::Key) {
        for pressed in [true, false] {
            self.push(egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Default::default(),
            });
        }
    }

    /// Lays out the interface with the input since the last frame, and returns its triangles. In a browser, text that
    /// was copied goes to the `page`.
    pub fn lay_out(
        &mut self,
        page: Option<&Page>,
        content: impl FnMut(&mut egui::Ui),
    ) -> Vec<egui::ClippedPrimitive> {
        let input = self.input.take_egui_input(&self.window);
        let mut output = self.context().run_ui(input, content);
        if let Some(page) = page {
            let is_typing = self.context().text_edit_focused();
            if std::mem::replace(&mut self.was_typing, is_typing) != is_typing {
                page.ask(Request::Typing(is_typing));
            }
            for command in std::mem::take(&mut output.platform_output.commands) {
                match command {
                    egui::OutputCommand::CopyText(text) => page.ask(Request::Copy(&text)),
                    other => output.platform_output.commands.push(other),
                }
            }
        }
        self.input.handle_platform_output(&self.window, output.platform_output);
        self.painter.update_textures(&mut output.textures_delta);
        self.context().tessellate(output.shapes, output.pixels_per_point)
    }

    /// The window's width and height in pixels, but no more than the largest texture's.
    pub fn size(&self) -> [u32; 2] {
        <[u32; 2]>::from(self.window.inner_size())
            .map(|side| side.min(self.gpu.limits.max_texture_dimension_2d))
    }

    /// The texture to draw on, unless this frame should be skipped.
    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        if std::mem::take(&mut self.needs_configuring) || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.gpu.without_submissions(|| self.surface.configure(&self.gpu.device, &self.config));
        }
        let acquired = self.gpu.guarded(|| self.surface.get_current_texture())?;
        self.needs_configuring =
            matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated | Acquired::Lost);
        match acquired {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Ok(Some(texture)),
            Acquired::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(no_window)?
            }
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated | Acquired::Validation => {}
        }
        self.gpu.check()?;
        Ok(None)
    }

    /// Shows a frame of `size` pixels: what `scene` records, with the interface over it. Returns whether the surface
    /// took it. `scene` may record nothing only if the screen [keeps a picture](Screen::keeps_picture).
    pub fn present(
        &mut self,
        size: [u32; 2],
        interface: &[egui::ClippedPrimitive],
        scene: impl FnOnce(&wgpu::TextureView) -> Result<Option<wgpu::CommandEncoder>>,
    ) -> Result<bool> {
        let Some(frame) = self.acquire(size)? else { return Ok(false) };
        let target = whole_view(&frame.texture, "window");
        if self.keeps_picture() && self.picture.as_ref().is_none_or(|picture| texture_size(picture) != size) {
            self.picture = Some(new_texture(&self.gpu, "picture", size, self.format(), 1, 1));
        }
        let recorded = scene(self.picture.as_ref().unwrap_or(&target))?;
        let mut encoder = recorded.unwrap_or_else(|| self.gpu.encoder("interface"));
        if let Some(picture) = &self.picture {
            let [from, to] = [picture.texture(), &frame.texture].map(wgpu::Texture::as_image_copy);
            encoder.copy_texture_to_texture(from, to, frame.texture.size());
        }
        let scale = self.context().pixels_per_point();
        self.gpu.guarded(|| self.painter.draw(&mut encoder, &target, interface, scale))?;
        self.gpu.submit(encoder)?;
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        Ok(true)
    }
}
