//! Tests of holding G on a GPU, in which no frame may wait for a readback or compile a shader.

use pollster::block_on;

use super::*;
use crate::Gpu;
use crate::compute::gpu::SHADERS;
use crate::render::Renderer;
use crate::viewer::state::viewport::{Census, LastFrame};

/// A viewer with no window, whose frames run the tools and build a scene.
struct Player {
    viewer: Viewer,
    renderer: Renderer,
    gpu: Gpu,
}

impl Player {
    fn new(gpu: &Gpu, side: u32, steps: &[&str]) -> Self {
        let mut recipe: Recipe = format!("size = {side}").parse().unwrap();
        for step in steps {
            recipe.push(step.parse().unwrap()).unwrap();
        }
        let start = Start { recipe, window_size: [64, 64], ..Start::default() };
        let state = State::new(start, &Backend::Gpu(gpu.clone()), Recovery::new(None), None).unwrap();
        Self { viewer: Viewer::new(state, false), renderer: Renderer::new(gpu).unwrap(), gpu: gpu.clone() }
    }

    /// Lets any run in the background end, so that a trace counts only what a frame does. Then it runs one frame with
    /// these keys held, and returns its number of waits.
    fn frame(&mut self, held: &[Key]) -> u64 {
        let start = Instant::now();
        self.viewer.state.follow();
        while !self.viewer.state.is_current() {
            assert!(start.elapsed() < Duration::from_secs(100), "the run does not end");
            std::thread::sleep(Duration::from_millis(2));
            self.viewer.state.follow();
        }
        // This stands for the time between two frames.
        block_on(self.gpu.finish()).unwrap();
        self.gpu.start_trace();
        SHADERS.take();
        block_on(self.viewer.tick(0.02, held));
        // A frame that lacks a shader runs no generations, and is made again once another thread has compiled it.
        while self.viewer.state.compiler.is_busy() {
            assert!(start.elapsed() < Duration::from_secs(100), "the compiling does not end");
            std::thread::sleep(Duration::from_millis(2));
            block_on(self.viewer.tick(0.02, held));
        }
        assert!(SHADERS.take().is_empty(), "a shader was compiled on the frame's thread");
        let state = &mut self.viewer.state;
        let scenes = &mut self.renderer.scenes;
        block_on(scenes.build(state.world(), state.view(), [64, 64], &Default::default())).unwrap();
        let (generation, population) = scenes.population(state.world());
        let census = Census { generation, population };
        state.viewport_mut().set_last_frame(LastFrame { pixels: [64, 64], census, ..LastFrame::default() });
        self.gpu.take_trace().waits
    }

    /// Holds G for so many frames, at two to the power of `doublings` generations a frame. Neither the key nor a frame
    /// may wait, and the cells must be those that the recipe then gives on the CPU.
    fn hold_g(&mut self, doublings: u32, frames: u64) {
        while self.viewer.state.viewport().last_frame().census.population == 0 {
            self.frame(&[]);
        }
        self.gpu.start_trace();
        for key in std::iter::repeat_n("Plus", doublings as usize).chain(["g"]) {
            block_on(self.viewer.press(shortcut(key)));
        }
        assert_eq!(self.gpu.take_trace().waits, 0);
        for frame in 0..frames {
            assert_eq!(self.frame(&[Key::G]), 0, "frame {frame}");
        }
        self.frame(&[]);
        let state = &self.viewer.state;
        // A board takes a frame to get its first generations under way.
        assert!(state.world().generation() >= (frames - 1) << doublings, "{}", state.world().generation());
        let [shown, expected] = [state.world(), &World::run(state.recipe(), &Backend::Cpu).unwrap()]
            .map(|world| (world.generation(), block_on(world.state.read_tiles()).unwrap().digest()));
        assert_eq!(shown, expected);
    }

    fn is_in_tiles(&self) -> bool {
        self.viewer.state.world().state.automata().board().is_some()
    }
}

#[test]
fn no_frame_waits_while_cells_in_tiles_are_run() {
    let gpu = Gpu::new().unwrap();
    let looked_up = concat!("life steps=0 rule=Sums rules=", env!("CARGO_MANIFEST_DIR"), "/assets/check");
    for (steps, doublings) in [
        (["pattern rle=bo$3bo$2o2b3o! edges=none", "life steps=0"], 5),
        (["cells", "life steps=0 rule=/2/3"], 0),
        (["cells", "life steps=0 rule=345/2/4:K70*,70"], 2),
        (["cells", "life steps=0 rule=R2,C3,M1,S2..5,B3..4,NM"], 1),
        (["cells states=23", looked_up], 1),
    ] {
        let mut player = Player::new(&gpu, 70, &steps);
        player.hold_g(doublings, 12);
        assert!(player.is_in_tiles(), "{steps:?}");
    }
}

#[test]
fn no_frame_waits_while_a_soup_on_the_grid_is_counted_and_moves_into_tiles() {
    let mut gpu = Gpu::new().unwrap();
    // Under a card's tuning, so small a grid would never be worth tiles.
    gpu.tuning.device = wgpu::DeviceType::Cpu;
    for (density, ends_in_tiles) in [(0.4, false), (0.02, true)] {
        let mut player = Player::new(&gpu, 1600, &[&format!("cells density={density}")]);
        player.hold_g(4, 24);
        assert_eq!(player.is_in_tiles(), ends_in_tiles, "{density}");
    }
}
