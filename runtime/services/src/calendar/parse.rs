//! Times from text: Boa's form, that of the `date` command, Java's forms for the United States, and ISO 8601.

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use jiff::tz::{Offset, TimeZone};

use super::zones::{self, with_zone};

/// In a text these are offsets, in minutes, whatever the season.
#[rustfmt::skip]
const ABBREVIATIONS: [(&str, i32); 28] = [
    ("HST", -600), ("AKST", -540), ("AKDT", -480), ("PST", -480), ("PDT", -420), ("MST", -420), ("MDT", -360),
    ("CST", -360), ("CDT", -300), ("EST", -300), ("EDT", -240), ("AST", -240), ("ADT", -180), ("Z", 0), ("WEST", 60),
    ("BST", 60), ("CET", 60), ("CEST", 120), ("EET", 120), ("EEST", 180), ("MSK", 180), ("IST", 330), ("JST", 540),
    ("KST", 540), ("AEST", 600), ("AEDT", 660), ("NZST", 720), ("NZDT", 780),
];

#[rustfmt::skip]
const LONG_NAMES: [(&str, &str); 10] = [
    ("Coordinated Universal Time", "UTC"), ("Greenwich Mean Time", "GMT"),
    ("Pacific Standard Time", "PST"), ("Pacific Daylight Time", "PDT"),
    ("Mountain Standard Time", "MST"), ("Mountain Daylight Time", "MDT"),
    ("Central Standard Time", "CST"), ("Central Daylight Time", "CDT"),
    ("Eastern Standard Time", "EST"), ("Eastern Daylight Time", "EDT"),
];

pub fn parse(text: &str, default_zone: &str) -> Result<i64> {
    if let Ok(instant) = text.parse::<Timestamp>() {
        return Ok(instant.as_microsecond());
    }
    let (local, zone) = (text.parse().ok().map(|local| (local, None)).or_else(|| from_words(text)))
        .with_context(|| format!("{text:?} is not a time; write it like \"Sat Mar 7 2015 14:05:09 UTC\""))?;
    with_zone(default_zone, |default| {
        Ok(zone.as_ref().unwrap_or(default).to_ambiguous_timestamp(local).later()?.as_microsecond())
    })
}

/// The forms differ in the order of their words, and each word shows by itself what it is.
fn from_words(text: &str) -> Option<(DateTime, Option<TimeZone>)> {
    let (mut numbers, mut month, mut clock, mut zone) = (Vec::<i16>::new(), None, Time::midnight(), None);
    let abbreviated = LONG_NAMES.iter().find_map(|(long, short)| Some((text.strip_suffix(long)?, *short)));
    let (text, last_word) = abbreviated.unwrap_or((text, ""));
    for word in text.split([' ', '\t', ',']).chain([last_word]).filter(|word| !word.is_empty() && *word != "at") {
        let read = |formats: &[&str]| formats.iter().find_map(|format| strtime::parse(format, word).ok());
        if word.bytes().all(|digit| digit.is_ascii_digit()) {
            numbers.push(word.parse().ok()?);
        } else if let Some(named) = read(&["%B", "%b"]) {
            month = named.month();
        } else if let Some(date) = read(&["%m/%d/%y", "%m/%d/%Y"]) {
            month = date.month();
            numbers.extend([date.day()?.into(), date.year()?]);
        } else if let Some(time) = read(&["%H:%M:%S", "%H:%M"]) {
            clock = time.to_time().ok()?;
        } else if let Some(half) = ["AM", "PM"].iter().position(|half| word.eq_ignore_ascii_case(half)) {
            clock = clock.with().hour(clock.hour() % 12 + 12 * half as i8).build().ok()?;
        } else if read(&["%A", "%a"]).is_none() {
            // The weekday says nothing new, and Java does not check it either.
            zone = Some(written_zone(word)?);
        }
    }
    let [day, year] = numbers[..] else { return None };
    Some((Date::new(year, month?, day.try_into().ok()?).ok()?.to_datetime(clock), zone))
}

fn written_zone(word: &str) -> Option<TimeZone> {
    let abbreviation = ABBREVIATIONS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name));
    let offset = abbreviation.and_then(|(_, minutes)| Offset::from_seconds(60 * minutes).ok());
    offset.or_else(|| zones::offset(word)).map(Offset::to_time_zone).or_else(|| zones::find(word))
}
