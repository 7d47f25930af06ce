//! Checking that a GPU computes what the CPU does, before it is trusted with a user's recipe.
//!
//! Drivers have bugs, and a shader that one miscompiles gives wrong values with no error. So the first time that an op
//! is to run on an adapter, its [probe](probes) is run there and on the CPU, and the two results are compared. The
//! verdict is [remembered](verdicts) until the driver, the shaders or their shapes change.
//!
//! If a probe differs or its shaders do not compile, the *plain shapes* are tried. Those are a software driver's, and need no workgroup memory,
//! barriers or subgroup operations. If those differ too, the work is done on the CPU.

mod blocking;
pub mod probes;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod verdicts;

use crate::base::{Monitor, Result, Warning, WarningKind};
use crate::compute::{Backend, Gpu};
use crate::platform::cache;
use crate::recipe::Recipe;
use probes::Probe;
use verdicts::Verdicts;

/// A backend to use in place of a GPU that failed a probe, and the warning that says so.
pub struct Fallback {
    pub backend: Backend,
    pub warning: Warning,
}

/// Checks a backend for all that a recipe needs. It returns `None` if the backend is sound, as the CPU is taken to be.
pub async fn fallback_for(recipe: &Recipe, backend: &Backend, monitor: &Monitor) -> Result<Option<Fallback>> {
    fallback(&probes::for_recipe(recipe), backend, monitor).await
}

async fn fallback(probes: &[Probe], backend: &Backend, monitor: &Monitor) -> Result<Option<Fallback>> {
    let Some(gpu) = backend.gpu() else { return Ok(None) };
    cache::keep_compiled_shaders(gpu);
    let Some(wrong) = first_wrong(probes, gpu, monitor).await? else { return Ok(None) };
    let plain = gpu.with_plain_shapes();
    let (backend, remedy) = match first_wrong(probes, &plain, monitor).await? {
        None => (Backend::Gpu(plain), "plainer and slower shaders are used"),
        Some(_) => (Backend::Cpu, "the CPU is used"),
    };
    let message = format!(
        "{} fails the check of {wrong}, so {remedy}. The results are right. A newer driver may cure this",
        gpu.name()
    );
    Ok(Some(Fallback { backend, warning: Warning::new(WarningKind::Driver, message) }))
}

/// The subject of the first probe whose result on this GPU is not the CPU's, if there is one.
async fn first_wrong(probes: &[Probe], gpu: &Gpu, monitor: &Monitor) -> Result<Option<String>> {
    let verdicts = Verdicts::of(gpu);
    for probe in probes {
        let subject = probe.to_string();
        let agrees = match verdicts.get(&subject) {
            Some(agrees) => agrees,
            None => {
                let agrees = probe.agrees_on(gpu, monitor).await?;
                verdicts.remember(&subject, agrees);
                // Some programs, such as Python, never drop their GPU.
                gpu.store_compiled_shaders();
                agrees
            }
        };
        if !agrees {
            return Ok(Some(subject));
        }
    }
    Ok(None)
}
