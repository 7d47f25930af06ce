//! The `terrakiln` command.

use std::env;

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's device chooser prints errors about Wayland that mean nothing.
    let chooser_variables = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if chooser_variables.iter().all(|name| env::var_os(name).is_none()) {
        // SAFETY: no other thread exists yet.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    terrakiln::cli::main(env::args_os())
}
