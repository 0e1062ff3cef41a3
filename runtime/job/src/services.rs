//! What the host lends a job, which has only the standard library.

use std::sync::OnceLock;

#[repr(C)]
pub struct Services {
    pub version: u32,
}

static HOST: OnceLock<&'static Services> = OnceLock::new();

pub fn install(services: &'static Services) {
    HOST.get_or_init(|| services);
}
