mod files;
mod java;
mod java_levels;
mod python;
mod support;
mod versions;
