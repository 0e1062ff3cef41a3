//! Time zones by Java's names for them.

use std::cell::RefCell;

use anyhow::Result;
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};

use crate::cache::Cache;

/// Java's short names for places. `PST` follows summer time, where `EST` does not.
#[rustfmt::skip]
const SHORT_NAMES: [(&str, &str); 25] = [
    ("ACT", "Australia/Darwin"), ("AET", "Australia/Sydney"), ("AGT", "America/Buenos_Aires"), ("ART", "Africa/Cairo"),
    ("AST", "America/Anchorage"), ("BET", "America/Sao_Paulo"), ("BST", "Asia/Dhaka"), ("CAT", "Africa/Harare"),
    ("CNT", "America/St_Johns"), ("CST", "America/Chicago"), ("CTT", "Asia/Shanghai"), ("EAT", "Africa/Addis_Ababa"),
    ("ECT", "Europe/Paris"), ("IET", "America/Indianapolis"), ("IST", "Asia/Kolkata"), ("JST", "Asia/Tokyo"),
    ("MIT", "Pacific/Apia"), ("NET", "Asia/Yerevan"), ("NST", "Pacific/Auckland"), ("PLT", "Asia/Karachi"),
    ("PNT", "America/Phoenix"), ("PRT", "America/Puerto_Rico"), ("PST", "America/Los_Angeles"),
    ("SST", "Pacific/Guadalcanal"), ("VST", "Asia/Ho_Chi_Minh"),
];

thread_local! {
    static ZONES: RefCell<Cache<TimeZone>> = RefCell::default();
}

/// An unknown name means GMT, as in Java.
pub fn with_zone<T>(name: &str, work: impl FnOnce(&TimeZone) -> Result<T>) -> Result<T> {
    let make = || find(name).map_or_else(|| Ok(TimeZone::posix("GMT0")?), Ok);
    ZONES.with_borrow_mut(|zones| work(zones.get_or_make(name, make)?))
}

/// The zone comes from the bundled database, so that every machine gives the same answer.
pub fn find(name: &str) -> Option<TimeZone> {
    if let Some(offset) = name.strip_prefix("GMT").and_then(offset) {
        return Some(offset.to_time_zone());
    }
    let place = SHORT_NAMES.iter().find(|(short, _)| *short == name).map_or(name, |(_, place)| place);
    TimeZoneDatabase::bundled().get(place).ok().filter(|zone| !zone.is_unknown())
}

/// `+2`, `+0200` or `+02:00`.
pub fn offset(text: &str) -> Option<Offset> {
    let digits = text.strip_prefix(['+', '-'])?;
    let unmarked = || if digits.len() > 2 { digits.split_at_checked(digits.len() - 2) } else { Some((digits, "0")) };
    let (hours, minutes) = digits.split_once(':').or_else(unmarked)?;
    let below = |digits: &str, limit| digits.parse::<u8>().ok().filter(|number| *number < limit).map(i32::from);
    let seconds = 3600 * below(hours, 24)? + 60 * below(minutes, 60)?;
    Offset::from_seconds(if text.starts_with('-') { -seconds } else { seconds }).ok()
}
