//! Which visitors want which nodes. Each site of a job is a lane: one bit of a word in a [`Bank`].

use super::visitor::{ClauseCode, Phase, Site};
use crate::forest::tag;
use crate::schema::NodeType;

/// A set of lanes of one bank.
pub type Lanes = u64;

pub const LANES: usize = Lanes::BITS as usize;
const TYPES: usize = NodeType::ALL.len();

/// The dispatch tables of up to [`LANES`] sites.
pub struct Bank {
    /// By tag and phase, the lanes with a clause to run.
    pub wanted: Vec<[Lanes; 2]>,
    /// By lane, type and phase.
    pub clauses: Vec<[[Option<ClauseCode>; 2]; TYPES]>,
    /// By type, the lanes with a clause for anything that can lie under such a node.
    pub below: [Lanes; TYPES],
    /// By type, the lanes that ask for the `current` node.
    pub tracked: [Lanes; TYPES],
}

impl Bank {
    /// Each site comes with the types that its program tracks.
    pub fn new(sites: &[(&Site, &[NodeType])]) -> Bank {
        let mut bank = Bank {
            wanted: vec![[0; 2]; TYPES << 8],
            clauses: vec![[[None; 2]; TYPES]; sites.len()],
            below: [0; TYPES],
            tracked: [0; TYPES],
        };
        let mut interested: [Lanes; TYPES] = [0; TYPES];
        for (lane, (site, tracked)) in sites.iter().enumerate() {
            for clause in site.clauses {
                let phase = usize::from(clause.phase == Phase::After);
                let count = clause.ty.info().kinds().map_or(1, |kinds| kinds.info().names.len() as u32);
                for kind in (0..count).filter(|kind| clause.kinds.is_none_or(|kinds| kinds.contains(kind))) {
                    bank.wanted[usize::from(tag(clause.ty, kind))][phase] |= 1 << lane;
                }
                bank.clauses[lane][clause.ty as usize][phase] = Some(clause.code);
                interested[clause.ty as usize] |= 1 << lane;
            }
            tracked.iter().for_each(|ty| bank.tracked[*ty as usize] |= 1 << lane);
        }
        for ty in NodeType::ALL {
            bank.below[*ty as usize] = ty.descendants().iter().fold(0, |lanes, ty| lanes | interested[*ty as usize]);
        }
        bank
    }
}
