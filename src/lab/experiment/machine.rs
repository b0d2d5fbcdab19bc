//! Describing this build and this machine.

use std::time::SystemTime;

use sysinfo::{CpuRefreshKind, System};

use crate::lab::formats::one_line;
use crate::lab::results::Machine;

pub fn this_machine() -> Machine {
    // A container's own name says nothing, so it can be replaced.
    let host = std::env::var("NEEDLEWORK_HOST").ok().or_else(System::host_name);
    let features = cpu_features().into_iter().filter(|&(_, is_present)| is_present);
    Machine {
        version: env!("CARGO_PKG_VERSION").into(),
        commit: env!("NEEDLEWORK_COMMIT").into(),
        compiler: env!("NEEDLEWORK_COMPILER").into(),
        flags: env!("NEEDLEWORK_FLAGS").into(),
        optimised: env!("NEEDLEWORK_OPTIMISED") == "true" && !cfg!(debug_assertions),
        host: one_line(&host.unwrap_or_default()),
        os: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        cpu: cpu_name(),
        cpu_features: features.map(|(name, _)| name.into()).collect(),
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    }
}

/// Virtual machines give many generations one brand, such as "AMD EPYC", so the model is added.
fn cpu_name() -> String {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let brand =
        system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    let brand = one_line(brand.unwrap_or(std::env::consts::ARCH));
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(info) = raw_cpuid::CpuId::new().get_feature_info() {
        return format!("{brand} family {} model {}", info.family_id(), info.model_id());
    }
    brand
}

/// The features that string searches use.
#[allow(unused_macros, unreachable_code, reason = "it depends on the architecture")]
fn cpu_features() -> Vec<(&'static str, bool)> {
    macro_rules! detect {
        ($test:ident: $($name:tt),*) => { vec![$(($name, std::arch::$test!($name))),*] };
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return detect!(is_x86_feature_detected: "sse2", "sse4.2", "popcnt", "avx", "avx2", "bmi2", "avx512f", "avx512bw", "avx512vbmi");
    #[cfg(target_arch = "aarch64")]
    return detect!(is_aarch64_feature_detected: "neon", "sve", "sve2");
    Vec::new()
}
