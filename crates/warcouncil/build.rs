//! Links the unwinder into the binary on GNU/Linux, as `-static-libgcc` would.
//!
//! Loading it as a shared library takes longer than solving a small game, and scripts run `plan` thousands of times.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
}
