//! Times on the calendar of a zone. Like Java's, it works in whole milliseconds.

mod parse;
mod zones;

use anyhow::{Result, anyhow, bail};
use boa_fuse_job::services::{TimePart, TimeUnit};
use jiff::civil::DateTime;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

pub use self::parse::parse;
use self::zones::with_zone;

pub fn part(time: i64, part: TimePart, zone: &str) -> Result<i64> {
    on_calendar(time, zone, |instant, zone| {
        let local = zone.to_datetime(instant);
        Ok(match part {
            TimePart::Year => local.year().into(),
            TimePart::Month => local.month().into(),
            TimePart::DayOfYear => local.day_of_year().into(),
            TimePart::DayOfMonth => local.day().into(),
            TimePart::DayOfWeek => local.weekday().to_sunday_one_offset().into(),
            TimePart::Hour => local.hour().into(),
            TimePart::Minute => local.minute().into(),
            TimePart::Second => local.second().into(),
        })
    })
}

/// Where the clocks change on the day that is reached, this picks the same time as Java does.
pub fn add(time: i64, amount: i64, unit: TimeUnit, zone: &str) -> Result<i64> {
    on_calendar(time, zone, |instant, zone| {
        let span = match unit {
            TimeUnit::Year => Span::new().try_years(amount),
            TimeUnit::Month => Span::new().try_months(amount),
            TimeUnit::Day => Span::new().try_days(amount),
            TimeUnit::Hour => Span::new().try_hours(amount),
            TimeUnit::Minute => Span::new().try_minutes(amount),
            TimeUnit::Second => Span::new().try_seconds(amount),
        }?;
        let local = zone.to_datetime(instant).checked_add(span)?;
        if matches!(unit, TimeUnit::Year | TimeUnit::Month) && amount != 0 {
            return Ok(zone.to_ambiguous_timestamp(local).later()?.as_microsecond());
        }
        let unadjusted = zone.to_offset(instant).to_timestamp(local)?;
        let adjusted = zone.to_offset(unadjusted).to_timestamp(local)?;
        Ok(if zone.to_datetime(adjusted).date() == local.date() { adjusted } else { unadjusted }.as_microsecond())
    })
}

pub fn truncate(time: i64, unit: TimeUnit, zone: &str) -> Result<i64> {
    on_calendar(time, zone, |instant, zone| {
        let local = zone.to_datetime(instant);
        let midnight = |day: DateTime| zone.to_timestamp(day.start_of_day());
        // Going back by a duration keeps an hour that the clocks repeat apart from its twin.
        let back = |seconds: i64| instant.checked_sub(SignedDuration::new(seconds, local.subsec_nanosecond()));
        let start = match unit {
            TimeUnit::Year => midnight(local.first_of_year()),
            TimeUnit::Month => midnight(local.first_of_month()),
            TimeUnit::Day => midnight(local),
            TimeUnit::Hour => back(60 * i64::from(local.minute()) + i64::from(local.second())),
            TimeUnit::Minute => back(local.second().into()),
            TimeUnit::Second => back(0),
        };
        Ok(start?.as_microsecond())
    })
}

pub fn format(time: i64, format: &str, zone: &str) -> Result<String> {
    let zoned = on_calendar(time, zone, |instant, zone| Ok(instant.to_zoned_datetime(zone.clone())))?;
    // Boa's `%c` does not pad the day, and a zone without letters is named by its offset.
    let is_lettered =
        zoned.time_zone().to_offset_info(zoned.timestamp()).abbreviation().starts_with(char::is_alphabetic);
    let respell = |part: &str| {
        part.replace("%c", "%a %b %-d %H:%M:%S %Y").replace("%Z", if is_lettered { "%Z" } else { "GMT%:z" })
    };
    let parts: Vec<_> = format.split("%%").map(respell).collect();
    match BrokenDownTime::from(&zoned)
        .to_string_with_config(&Config::new().custom(PosixCustom::new()), parts.join("%%"))
    {
        Ok(text) => Ok(text),
        Err(error) => bail!("{format:?} is not a format for times: {error}"),
    }
}

fn on_calendar<T>(
    time: i64,
    zone: &str,
    work: impl FnOnce(Timestamp, &TimeZone) -> Result<T, jiff::Error>,
) -> Result<T> {
    with_zone(zone, |zone| {
        let result = Timestamp::from_millisecond(time / 1000).and_then(|instant| work(instant, zone));
        result.map_err(|_| anyhow!("a time is outside the years -9999 to 9999"))
    })
}
