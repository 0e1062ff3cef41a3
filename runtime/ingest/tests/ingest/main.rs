//! Ingest, on small repositories that the user's git makes.

mod history;
mod namesakes;
mod options;
mod real_repositories;
mod sources;
mod support;
mod updates;
