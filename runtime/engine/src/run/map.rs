//! A map task: runs programs over splits.

use std::sync::Arc;
use std::time::Instant;

use boa_fuse_dataset::Segment;
use boa_fuse_job::abi::Portion;

use super::partial::Partial;
use super::router::Router;
use super::segments::Segments;
use super::{Context, Member};
use crate::{Failure, Split};

/// Gives a partial result for each member, and the seconds that were not spent on loading.
pub fn map(
    context: Context<'_>,
    members: &[&Member<'_>],
    (segments, splits): (&Segments<'_>, &[Split]),
    spare: &mut Option<Segment>,
) -> (Vec<Partial>, f64) {
    let (started, mut loading, settings) = (Instant::now(), 0.0, &context.options.settings);
    let ids: Vec<u32> = members.iter().map(|member| member.program.id).collect();
    let retains = members.iter().any(|member| member.program.retains);
    let portion = splits.first().filter(|split| split.portion != Portion::WHOLE);
    let cut = portion.and_then(|split| split.ranks(segments.dataset).next()).map(|rank| rank / Split::RANKS);
    let mut router = Router::new(context, members, cut);
    let mut retained = Vec::new();
    let mut mapper = context.library.entry.start(&ids, settings, &boa_fuse_services::SERVICES);
    for split in splits {
        if router.have_all_failed() {
            segments.pass(split.segment);
            continue;
        }
        let (before, mut ranks) = (Instant::now(), split.ranks(segments.dataset));
        let loaded = segments.take(split.segment, spare, retains);
        loading += before.elapsed().as_secs_f64();
        let loaded = match loaded {
            Ok(loaded) => loaded,
            Err(error) => {
                let failure = Failure { message: format!("{error:#}"), ..Failure::default() };
                router.stop_all(ranks.next().unwrap_or(0), &failure);
                continue;
            }
        };
        let projects: Vec<u32> = split.projects.iter().map(|&it| loaded.segment.projects[it as usize]).collect();
        router.begin(&loaded, projects.iter().copied().zip(ranks));
        mapper.portion = split.portion;
        mapper.revisions = match split.portion {
            Portion::WHOLE => 0..u32::MAX,
            portion => segments.revisions(&loaded, projects[0], portion),
        };
        mapper.quiet = settings.skip_quiet_subtrees.then(|| loaded.quiet(&ids, &mapper));
        // SAFETY: If a program retains nodes, the segment goes to `retained`, which is dropped after the mapper.
        loaded.segment.with_forest(|forest| unsafe { mapper.map(forest, &projects, &mut router) });
        if retains {
            retained.push(loaded);
        } else if let Some(loaded) = Arc::into_inner(loaded) {
            *spare = Some(loaded.segment);
        }
    }
    drop(mapper);
    (router.finish(), started.elapsed().as_secs_f64() - loading)
}
