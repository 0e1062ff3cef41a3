//! Times, which count microseconds since 1970. The host keeps the calendar; the default zone is US Pacific time.

use crate::abi::Text;
use crate::services::{self, Request, TimePart, TimeUnit};
use crate::{Program, Result, Str};

/// The time at which the run began, or the one that `--now` gives.
///
/// Boa: `now(): time`
pub fn now(program: &Program) -> i64 {
    program.settings().now
}

/// A time as text, by the codes of `strftime`: `%Y-%m-%d %H:%M:%S`.
///
/// Boa: `formattime(string, time, string = "PST8PDT"): string` (Costly)
pub fn formattime(format: &str, time: i64, zone: &str) -> Result<Str> {
    services::text(&Request::FormatTime { time, format: Text::new(format), zone: Text::new(zone) })
}

/// The year.
///
/// Boa: `yearof(time, string = "PST8PDT"): int` (Costly)
pub fn yearof(time: i64, zone: &str) -> Result<i64> {
    part(time, TimePart::Year, zone)
}

/// The month, from 0 for January.
///
/// Boa: `monthof(time, string = "PST8PDT"): int` (Costly)
pub fn monthof(time: i64, zone: &str) -> Result<i64> {
    Ok(part(time, TimePart::Month, zone)? - 1)
}

/// The day of the year, from 1.
///
/// Boa: `dayofyear(time, string = "PST8PDT"): int` (Costly)
pub fn dayofyear(time: i64, zone: &str) -> Result<i64> {
    part(time, TimePart::DayOfYear, zone)
}

/// The day of the month, from 1.
///
/// Boa: `dayofmonth(time, string = "PST8PDT"): int` (Costly)
pub fn dayofmonth(time: i64, zone: &str) -> Result<i64> {
    part(time, TimePart::DayOfMonth, zone)
}

/// The day of the week, from 1 for Sunday.
///
/// Boa: `dayofweek(time, string = "PST8PDT"): int` (Costly)
pub fn dayofweek(time: i64, zone: &str) -> Result<i64> {
    part(time, TimePart::DayOfWeek, zone)
}

/// The hour, from 0 to 23.
///
/// Boa: `hourof(time, string = "PST8PDT"): int` (Costly)
pub fn hourof(time: i64, zone: &str) -> Result<i64> {
    part(time, TimePart::Hour, zone)
}

/// The minute of the hour.
///
/// Boa: `minuteof(time, string = "PST8PDT"): int` (Costly)
pub fn minuteof(time: i64, zone: &str) -> Result<i64> {
    part(time, TimePart::Minute, zone)
}

/// The second of the minute.
///
/// Boa: `secondof(time, string = "PST8PDT"): int` (Costly)
pub fn secondof(time: i64, zone: &str) -> Result<i64> {
    part(time, TimePart::Second, zone)
}

/// The same time of day, some years later. A day that the month lacks becomes its last.
///
/// Boa: `addyear(time, int = 1, string = "PST8PDT"): time` (Costly)
pub fn addyear(time: i64, amount: i64, zone: &str) -> Result<i64> {
    add(time, amount, TimeUnit::Year, zone)
}

/// The same time of day, some months later. A day that the month lacks becomes its last.
///
/// Boa: `addmonth(time, int = 1, string = "PST8PDT"): time` (Costly)
pub fn addmonth(time: i64, amount: i64, zone: &str) -> Result<i64> {
    add(time, amount, TimeUnit::Month, zone)
}

/// The same time of day, some weeks later.
///
/// Boa: `addweek(time, int = 1, string = "PST8PDT"): time` (Costly)
pub fn addweek(time: i64, amount: i64, zone: &str) -> Result<i64> {
    add(time, amount.saturating_mul(7), TimeUnit::Day, zone)
}

/// The same time of day, some days later.
///
/// Boa: `addday(time, int = 1, string = "PST8PDT"): time` (Costly)
pub fn addday(time: i64, amount: i64, zone: &str) -> Result<i64> {
    add(time, amount, TimeUnit::Day, zone)
}

/// The start of the year.
///
/// Boa: `trunctoyear(time, string = "PST8PDT"): time` (Costly)
pub fn trunctoyear(time: i64, zone: &str) -> Result<i64> {
    truncate(time, TimeUnit::Year, zone)
}

/// The start of the month.
///
/// Boa: `trunctomonth(time, string = "PST8PDT"): time` (Costly)
pub fn trunctomonth(time: i64, zone: &str) -> Result<i64> {
    truncate(time, TimeUnit::Month, zone)
}

/// The start of the day.
///
/// Boa: `trunctoday(time, string = "PST8PDT"): time` (Costly)
pub fn trunctoday(time: i64, zone: &str) -> Result<i64> {
    truncate(time, TimeUnit::Day, zone)
}

/// The start of the hour.
///
/// Boa: `trunctohour(time, string = "PST8PDT"): time` (Costly)
pub fn trunctohour(time: i64, zone: &str) -> Result<i64> {
    truncate(time, TimeUnit::Hour, zone)
}

/// The start of the minute.
///
/// Boa: `trunctominute(time, string = "PST8PDT"): time` (Costly)
pub fn trunctominute(time: i64, zone: &str) -> Result<i64> {
    truncate(time, TimeUnit::Minute, zone)
}

/// The start of the second.
///
/// Boa: `trunctosecond(time, string = "PST8PDT"): time` (Costly)
pub fn trunctosecond(time: i64, zone: &str) -> Result<i64> {
    truncate(time, TimeUnit::Second, zone)
}

fn part(time: i64, part: TimePart, zone: &str) -> Result<i64> {
    services::number(&Request::TimePart { time, part, zone: Text::new(zone) })
}

fn add(time: i64, amount: i64, unit: TimeUnit, zone: &str) -> Result<i64> {
    services::number(&Request::AddTime { time, amount, unit, zone: Text::new(zone) })
}

fn truncate(time: i64, unit: TimeUnit, zone: &str) -> Result<i64> {
    services::number(&Request::TruncateTime { time, unit, zone: Text::new(zone) })
}
