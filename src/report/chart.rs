//! Chooses a chart for a table, and works out its geometry. The template draws it.

use std::collections::{BTreeMap, BTreeSet};

use boa_fuse_engine::Scalar;
use serde::Serialize;

use super::Table;

const MOST_BARS: usize = 15;
/// The style sheet has this many colours.
const MOST_LINES: usize = 6;
const MOST_TICKS: usize = 7;
const YEARS: std::ops::RangeInclusive<i32> = 1960..=2100;

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Chart {
    Bars { caption: String, bars: Vec<Bar> },
    Lines { caption: String, lines: Vec<Line>, across: Vec<Tick>, up: Vec<Tick> },
}

/// Positions and lengths are percentages of the chart's width or height.
#[derive(Debug, Serialize)]
pub struct Bar {
    label: String,
    figure: String,
    start: f32,
    length: f32,
}

#[derive(Debug, Serialize)]
pub struct Line {
    name: String,
    points: Vec<Point>,
}

#[derive(Debug, Serialize)]
struct Point {
    x: f32,
    y: f32,
    label: String,
}

#[derive(Debug, Serialize)]
pub struct Tick {
    at: f32,
    label: String,
}

/// A table's last column, with the cells before it.
struct Row<'a> {
    labels: &'a [String],
    value: f64,
}

impl Chart {
    /// There is none unless the rows are labelled numbers, and the sample shows all that the chart would claim.
    pub fn of(table: &Table) -> Option<Chart> {
        let (measure, labels) = table.columns.split_last()?;
        if !matches!(measure.ty, Scalar::Int | Scalar::Float) || labels.is_empty() || table.rows.len() < 2 {
            return None;
        }
        let rows = table.rows.iter().map(|row| {
            let (value, labels) = row.split_last()?;
            Some(Row { labels, value: value.parse().ok().filter(|value: &f64| value.is_finite())? })
        });
        let mut rows = rows.collect::<Option<Vec<_>>>()?;
        let names: Vec<_> = labels.iter().map(|column| column.name.as_str()).collect();
        let is_unnamed = table.output.value.name.is_none() && measure.name == "value";
        let caption =
            format!("{} by {}", if is_unnamed { &table.output.name } else { &measure.name }, names.join(" and "));
        let bars = |rows: &[Row<'_>], joint: &str, which: &str| {
            let caption = match table.total_rows {
                all if all > MOST_BARS as u64 => format!("{caption}: the {which} {MOST_BARS} of {all}"),
                _ => caption.clone(),
            };
            let bars = rows.iter().take(MOST_BARS).map(|row| (row.labels.join(joint), row.value, figure(row.value)));
            Some(Chart::bars(caption, bars.collect()))
        };
        match (table.output.aggregator.as_str(), table.output.indices.len()) {
            ("top" | "bottom" | "maximum" | "minimum", indices) if indices < labels.len() => bars(&rows, ", ", "first"),
            ("quantile", 0) => bars(&rows, ", ", "first"),
            ("histogram", 0) => bars(&rows, " to ", "first"),
            (_, indices) if indices == labels.len() && !table.is_cut() && are_distinct(&rows) => {
                let over_time = |column: usize| lines(&rows, column, labels[column].ty, &caption);
                (0..indices).find_map(over_time).or_else(|| {
                    match labels {
                        [only] if only.ty == Scalar::Int && rows.len() <= MOST_BARS => {
                            rows.sort_by_key(|row| row.labels[0].parse::<i64>().ok());
                        }
                        _ => rows.sort_by(|left, right| right.value.total_cmp(&left.value)),
                    }
                    bars(&rows, ", ", "largest")
                })
            }
            _ => None,
        }
    }

    /// Each bar has a label, a value, and the value as it is shown.
    pub fn bars(caption: String, bars: Vec<(String, f64, String)>) -> Chart {
        let scale = Scale::over(bars.iter().map(|(_, value, _)| *value).chain([0.0]));
        let bar = |(label, value, figure): (String, f64, String)| {
            let (start, end) = (scale.position(value.min(0.0)), scale.position(value.max(0.0)));
            Bar { label, figure, start, length: end - start }
        };
        Chart::Bars { caption, bars: bars.into_iter().map(bar).collect() }
    }
}

fn are_distinct(rows: &[Row<'_>]) -> bool {
    rows.iter().map(|row| row.labels).collect::<BTreeSet<_>>().len() == rows.len()
}

/// If a column holds years or times, a line along it for each combination of the other labels.
fn lines(rows: &[Row<'_>], column: usize, ty: Scalar, caption: &str) -> Option<Chart> {
    let moment = |text: &str| match ty {
        Scalar::Time => Some(text.parse::<jiff::Timestamp>().ok()?.as_microsecond() as f64),
        _ => text.parse().ok().filter(|year| YEARS.contains(year)).map(f64::from),
    };
    let mut dated = rows.iter().map(|row| Some((moment(&row.labels[column])?, row))).collect::<Option<Vec<_>>>()?;
    dated.sort_by(|left, right| left.0.total_cmp(&right.0));
    let time = Scale::over(dated.iter().map(|(moment, _)| *moment));
    let height = Scale::over(rows.iter().map(|row| row.value).chain([0.0]));
    let (mut series, mut across) = (BTreeMap::<_, Vec<_>>::new(), Vec::<Tick>::new());
    for (moment, Row { labels, value }) in dated {
        let (x, label) = (time.position(moment), format!("{}: {}", labels.join(", "), figure(*value)));
        let name = [&labels[..column], &labels[column + 1..]].concat().join(", ");
        series.entry(name).or_default().push(Point { x, y: 100.0 - height.position(*value), label });
        let date = labels[column].split('T').next().unwrap_or_default();
        if across.last().is_none_or(|tick| x - tick.at >= 100.0 / MOST_TICKS as f32 && tick.label != date) {
            across.push(Tick { at: x, label: date.to_owned() });
        }
    }
    let mut levels = vec![height.least, height.least.midpoint(height.most), height.most];
    levels.dedup();
    let up = levels.into_iter().map(|level| Tick { at: 100.0 - height.position(level), label: figure(level) });
    (series.len() <= MOST_LINES && time.least < time.most).then(|| Chart::Lines {
        caption: caption.to_owned(),
        lines: series.into_iter().map(|(name, points)| Line { name, points }).collect(),
        across,
        up: up.collect(),
    })
}

struct Scale {
    least: f64,
    most: f64,
}

impl Scale {
    fn over(values: impl Iterator<Item = f64> + Clone) -> Scale {
        Scale { least: values.clone().fold(f64::MAX, f64::min), most: values.fold(f64::MIN, f64::max) }
    }

    fn position(&self, value: f64) -> f32 {
        // Halves keep the span of any two floats finite.
        let share = (value / 2.0 - self.least / 2.0) / (self.most / 2.0 - self.least / 2.0);
        if share.is_finite() { (share * 1e4).round() as f32 / 100.0 } else { 0.0 }
    }
}

/// A number, briefly. The table beside the chart has all of its digits.
fn figure(value: f64) -> String {
    match value.abs() {
        size if size >= 1e15 || (size > 0.0 && size < 1e-3) => format!("{value:.2e}"),
        size if size >= 100.0 => format!("{value:.0}"),
        _ => ((value * 1e3).round() / 1e3).to_string(),
    }
}
