//! `terrakiln tune`, which finds this adapter's fastest shape for each kernel, and keeps those in a file.
//!
//! A *shape* is how a kernel's work is divided: its workgroup size, its strip length and its number of fused steps.

use pollster::block_on;

use super::print;
use crate::base::{Cause, Error, Files, Monitor, Result, Size, refuse};
use crate::bench::{race, rounded};
use crate::compute::Gpu;
use crate::export::check_writable;
use crate::tuning::kernels::{TUNABLE, Tunable};
use crate::tuning::{
    self,
    search::{MIN_GAIN, Search, kernel_names},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(value_name = "KERNEL", help = format!("Those to tune, of {} [default: all]", kernel_names()))]
    kernels: Vec<String>,
    /// The grid that they are timed on, if yours is always this size; the shapes then serve every size
    #[arg(long, value_name = "N|WxH", allow_hyphen_values = true)]
    size: Option<Size>,
    /// Returns every kernel to its built-in shape
    #[arg(long, conflicts_with_all = ["kernels", "size"])]
    forget: bool,
}

fn kernel_named(name: &str) -> Result<&'static Tunable> {
    let Some(kernel) = Tunable::named(name) else {
        refuse!(UnknownName: "`{name}` cannot be tuned: name one of {}", kernel_names());
    };
    Ok(kernel)
}

pub fn tune(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let named = arguments.kernels.iter().map(|name| kernel_named(name)).collect::<Result<Vec<_>>>()?;
    let gpu = &Gpu::new()?;
    let path = tuning::path(gpu)?;
    let unwritable =
        |error| Error::system(format!("cannot write {}: {error}", path.display())).because(Cause::Output);
    if arguments.forget {
        if path.exists() {
            std::fs::remove_file(&path).map_err(unwritable)?;
        }
        return print(format_args!("{} now has the built-in shapes.", gpu.name()));
    }
    // A file that cannot be written is refused now, and not after the search.
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(unwritable)?;
    }
    check_writable(&Files::default(), &path)?;

    // If only some kernels are tuned, the others keep the shapes that they have.
    let mut shapes = if named.is_empty() { Default::default() } else { tuning::saved_shapes(gpu) };
    for kernel in if named.is_empty() { TUNABLE.iter().collect() } else { named } {
        let Tunable { case, .. } = kernel;
        let size = arguments.size.unwrap_or(kernel.size(gpu));
        let mut search = Search::new(kernel, case, size, gpu);
        block_on(search.run(gpu, monitor))?;
        let best = search.best;
        let mut verdict = "no shape beats the built-in one".into();
        shapes.remove(case.name);
        if best != (kernel.shape)(&gpu.tuning) {
            let [tuned, built_in] =
                block_on(race(case, size, [&kernel.with_shape(gpu, best), gpu], monitor))?;
            let gain = built_in.seconds / tuned.seconds;
            let is_kept = gain > MIN_GAIN;
            if is_kept {
                shapes.insert(case.name.into(), best);
            }
            let fate = if is_kept { "is kept" } else { "is not kept" };
            verdict = format!("{best} has {} times the built-in shape's rate, and {fate}", rounded(gain));
        }
        print(format_args!("{}: {verdict}\n", case.name))?;
    }
    tuning::save(gpu, shapes, monitor)?;
    print(format_args!("Later runs on this adapter take their shapes from {}.", path.display()))
}
