//! What the host lends to jobs.

use boa_fuse_job::services::{Reply, Request, Services};

/// The table that the engine passes to each job.
pub static SERVICES: Services = Services { serve };

extern "C" fn serve(_: &Request<'_>, _: Reply<'_>) {}
