//! The window's surface, and egui painted over the scene.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Acquired;
use winit::event::WindowEvent;
use winit::window::Window;

use super::painter::Painter;
use crate::base::{Error, Result};
use crate::compute::Gpu;
use crate::viewer::state::page::Request;

pub struct Screen {
    pub gpu: Gpu,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    pub config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before the next frame.
    stale: bool,
    input: egui_winit::State,
    overlay: Painter,
}

pub fn no_window(error: impl std::fmt::Display) -> Error {
    Error::system(format!("cannot open a window: {error}"))
}

impl Screen {
    pub async fn open(window: Arc<Window>, [width, height]: [u32; 2]) -> Result<Self> {
        let instance = crate::compute::gpu::device::instance();
        // With no driver at all there is no surface either, and the adapter's message has the remedy.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::open(&instance, surface.as_ref().ok(), |_| {}).await?;
        #[cfg(not(target_family = "wasm"))]
        let gpu = crate::tuning::tuned(gpu);
        let surface = surface.map_err(no_window)?;
        let config = surface.get_default_config(&gpu.adapter, width, height);
        let mut config = config.ok_or_else(|| no_window("the adapter cannot draw to this display"))?;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        let scale = window.scale_factor() as f32;
        let largest = gpu.limits.max_texture_dimension_2d as usize;
        let root = egui::ViewportId::ROOT;
        let input = egui_winit::State::new(context, root, &window, Some(scale), None, Some(largest));
        let overlay = gpu.guarded(|| Painter::new(&gpu, config.format))?;
        Ok(Self { gpu, window, instance, surface, config, stale: true, input, overlay })
    }

    pub fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    pub fn forward(&mut self, event: &WindowEvent) {
        let _ = self.input.on_window_event(&self.window, event);
    }

    pub fn push(&mut self, event: egui::Event) {
        self.input.egui_input_mut().events.push(event);
    }

    pub fn press_enter(&mut self) {
        let key = |pressed| egui::Event::Key {
            key: egui::Key::Enter,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        };
        [true, false].into_iter().for_each(|pressed| self.push(key(pressed)));
    }

    /// Lays out the interface, with the input since the last frame. A page has the clipboard, if there is one.
    pub fn lay_out(
        &mut self,
        page: Option<&dyn Fn(Request)>,
        content: impl FnMut(&mut egui::Ui),
    ) -> Vec<egui::ClippedPrimitive> {
        let input = self.input.take_egui_input(&self.window);
        let mut output = self.context().run_ui(input, content);
        output.platform_output.commands.retain(|command| match (command, page) {
            (egui::OutputCommand::CopyText(text), Some(ask)) => {
                ask(Request::Copy(text));
                false
            }
            _ => true,
        });
        self.input.handle_platform_output(&self.window, output.platform_output);
        self.overlay.update(&mut output.textures_delta);
        self.context().tessellate(output.shapes, output.pixels_per_point)
    }

    /// In pixels.
    pub fn size(&self) -> [u32; 2] {
        <[u32; 2]>::from(self.window.inner_size())
            .map(|side| side.min(self.gpu.limits.max_texture_dimension_2d))
    }

    /// The texture to draw on, unless this frame should be skipped.
    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        if std::mem::take(&mut self.stale) || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.gpu.alone(|| self.surface.configure(&self.gpu.device, &self.config));
        }
        let acquired = self.gpu.guarded(|| self.surface.get_current_texture())?;
        self.stale = matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated | Acquired::Lost);
        match acquired {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Ok(Some(texture)),
            Acquired::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(no_window)?
            }
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated | Acquired::Validation => {}
        }
        self.gpu.check().map(|()| None)
    }

    /// Shows what `scene` records, with the interface over it. Says whether the surface took it.
    pub fn present(
        &mut self,
        size: [u32; 2],
        interface: &[egui::ClippedPrimitive],
        scene: impl FnOnce(&wgpu::TextureView) -> Result<wgpu::CommandEncoder>,
    ) -> Result<bool> {
        let Some(frame) = self.acquire(size)? else { return Ok(false) };
        let target = crate::render::resources::view_of(&frame.texture, "window");
        let mut encoder = scene(&target)?;
        let scale = self.context().pixels_per_point();
        self.gpu.guarded(|| self.overlay.draw(&mut encoder, &target, interface, scale))?;
        self.gpu.submit(encoder)?;
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        Ok(true)
    }
}
