use boa_fuse_job::builtins::casts::string_from_time;
use boa_fuse_job::builtins::time::*;
use boa_fuse_services::parse_time;

use crate::{lend_services, message};

const PACIFIC: &str = "PST8PDT";

fn at(text: &str) -> i64 {
    lend_services();
    parse_time(text, "UTC").unwrap()
}

#[test]
fn every_written_form_names_the_same_instant() {
    for text in [
        "Mon Nov 19 1990 00:00:00 UTC",
        "Mon Nov 19 00:00:00 UTC 1990",
        "Fri Nov 19 1990 00:00:00 GMT",
        "Sun Nov 18 1990 16:00:00 PST",
        "Mon Nov 19 1990 05:30:00 +0530",
        "Nov 19, 1990, 12:00:00 AM",
        "11/19/90, 12:00 AM",
        "Sunday, November 18, 1990 at 7:00:00 PM Eastern Standard Time",
        "1990-11-19",
        "1990-11-19T01:00:00+01:00",
    ] {
        assert_eq!(at(text), 658_972_800_000_000, "{text}");
    }
    assert_eq!(parse_time("Nov 19, 1990, 9:00 AM", "Asia/Tokyo"), Ok(658_972_800_000_000));
    for text in ["", "soon", "Feb 30 1990", "Nov 19 1990 00:00:00 Mars"] {
        assert!(parse_time(text, "UTC").unwrap_err().contains("is not a time"), "{text}");
    }
}

#[test]
fn parts_follow_the_zone() {
    let time = at("Sun Jan 1 2017 03:04:05 UTC");
    let parts = [yearof, monthof, dayofyear, dayofmonth, dayofweek, hourof, minuteof, secondof];
    assert_eq!(parts.map(|part| part(time, PACIFIC).unwrap()), [2016, 11, 366, 31, 7, 19, 4, 5]);
    let zones = ["Asia/Tokyo", "GMT+02:00", "GMT-3", "EST", "CST", "Nowhere/Land"];
    assert_eq!(zones.map(|zone| hourof(time, zone).unwrap()), [12, 5, 0, 22, 21, 3]);
}

#[test]
fn adding_keeps_the_wall_clock() {
    assert_eq!(addday(at("Mar 7 2015 12:00 PST"), 1, PACIFIC).unwrap(), at("Mar 8 2015 12:00 PDT"));
    assert_eq!(addweek(at("Mar 8 2015 12:00 PDT"), -1, PACIFIC).unwrap(), at("Mar 1 2015 12:00 PST"));
    assert_eq!(addmonth(at("Jan 31 2016"), 1, "UTC").unwrap(), at("Feb 29 2016"));
    assert_eq!(addyear(at("Feb 29 2016"), 1, "UTC").unwrap(), at("Feb 28 2017"));
    assert!(message(addweek(0, i64::MAX, "UTC")).contains("outside the years"));
}

#[test]
fn truncation_goes_back_to_the_start_of_the_unit() {
    let time = at("Jun 20 2016 18:30:45 UTC") + 5000;
    let units = [trunctoyear, trunctomonth, trunctoday, trunctohour, trunctominute, trunctosecond];
    let starts = [
        "Jan 1 2016 PST",
        "Jun 1 2016 PDT",
        "Jun 20 2016 PDT",
        "Jun 20 2016 18:00",
        "Jun 20 2016 18:30",
        "Jun 20 2016 18:30:45",
    ];
    assert_eq!(units.map(|unit| unit(time, PACIFIC).unwrap()), starts.map(at));
    for twin in ["PDT", "PST"] {
        assert_eq!(
            trunctohour(at(&format!("Nov 1 2015 01:30 {twin}")), PACIFIC).unwrap(),
            at(&format!("Nov 1 2015 01:00 {twin}"))
        );
    }
}

#[test]
fn formats_use_the_codes_of_strftime() {
    let time = at("Tue Mar 3 2015 04:05:06 UTC");
    assert_eq!(&*string_from_time(time).unwrap(), "Tue Mar 3 2015 04:05:06 UTC");
    assert_eq!(
        &*formattime("%c|%x %X|%I %p %Z", time, PACIFIC).unwrap(),
        "Mon Mar 2 20:05:06 2015|03/02/15 20:05:06|08 PM PST"
    );
    assert_eq!(&*formattime("%j %w %U %W %%c %Z", time, "GMT+2").unwrap(), "062 2 09 09 %c GMT+02:00");
    assert!(message(formattime("%!", time, "UTC")).contains("is not a format for times"));
}
