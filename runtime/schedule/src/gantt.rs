//! Gantt charts as SVG, of a schedule or of any labelled bars.

use std::collections::{BTreeSet, HashMap};

use svg::Node;
use svg::node::element::{Rectangle, Title};

use crate::drawing::{Axis, CHARACTER_WIDTH, MARGIN, Page, WIDTH, colour, legible, text};
use crate::{Instance, Schedule, Step};

const LANE_HEIGHT: f64 = 18.0;
const TOP: f64 = 40.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// Lanes are drawn from the top, in order of their first bar.
    pub lane: String,
    pub start: f64,
    pub end: f64,
    /// Shown on hover, and inside the bar where it fits.
    pub label: String,
    /// Bars of one group share a colour and an entry in the legend.
    pub group: String,
}

/// A chart of `bars` over an axis that is labelled `unit`. Any text is safe to pass.
pub fn svg(title: &str, unit: &str, bars: &[Bar]) -> String {
    let (lanes, lane_of) = distinct(bars.iter().map(|bar| bar.lane.as_str()));
    let (groups, group_of) = distinct(bars.iter().map(|bar| bar.group.as_str()));
    let longest_name = lanes.iter().map(|lane| lane.chars().count()).max().unwrap_or(0);
    let left = MARGIN + (longest_name as f64 * CHARACTER_WIDTH).min(WIDTH / 3.0);
    let bottom = TOP + lanes.len() as f64 * LANE_HEIGHT;
    let time = Axis::spanning(bars.iter().flat_map(|bar| [bar.start, bar.end]), left, WIDTH - MARGIN);

    let mut page = Page::new(title);
    page.horizontal_axis(&time, unit, TOP, bottom);
    let top_of = |lane: usize| TOP + lane as f64 * LANE_HEIGHT;
    for (lane, name) in lanes.iter().enumerate() {
        page.add(text(name, left - 6.0, top_of(lane) + 13.0, "end"));
    }
    for ((bar, lane), group) in bars.iter().zip(lane_of).zip(group_of) {
        let (x, y) = (time.position(bar.start), top_of(lane));
        let width = (time.position(bar.end) - x).max(0.5);
        let mut shape = Rectangle::new()
            .set("x", x as f32)
            .set("y", y + 1.0)
            .set("width", width as f32)
            .set("height", LANE_HEIGHT - 2.0)
            .set("fill", colour(group))
            .set("stroke", "white")
            .set("stroke-width", (width / 8.0).min(0.5) as f32);
        shape.append(Title::new(legible(&format!("{}, {}: {} to {}", bar.group, bar.label, bar.start, bar.end))));
        page.add(shape);
        if bar.label.chars().count() as f64 * CHARACTER_WIDTH < width {
            page.add(text(&bar.label, x + width / 2.0, y + 13.0, "middle").set("pointer-events", "none"));
        }
    }
    page.finish(&groups, bottom)
}

/// The bars of a schedule of `instance`: a lane for each processor and port in use, and a colour for each job.
pub fn bars(instance: &Instance, schedule: &Schedule) -> Vec<Bar> {
    let mut placed = BTreeSet::new();
    let tasks: Vec<_> = schedule.tasks().filter(|(_, span)| span.end > span.start).collect();
    for (index, (task, _)) in tasks.iter().enumerate() {
        let job = &instance.jobs[task.job];
        match task.step {
            Step::Map(map) => placed.extend([(job.maps[map].processor, "", index)]),
            Step::Reduce(reduce) => placed.extend([(job.reduces[reduce].processor, "", index)]),
            Step::Transfer { map, reduce } => placed.extend([
                (job.maps[map].processor, " egress", index),
                (job.reduces[reduce].processor, " ingress", index),
            ]),
        }
    }
    let bar = |(processor, port, index): (usize, &str, usize)| {
        let (task, span) = tasks[index];
        let label = match task.step {
            Step::Map(map) => format!("map {map}"),
            Step::Transfer { map, reduce } => format!("{map}→{reduce}"),
            Step::Reduce(reduce) => format!("reduce {reduce}"),
        };
        let group = instance.jobs[task.job].name.clone();
        Bar { lane: format!("processor {processor}{port}"), start: span.start, end: span.end, label, group }
    };
    placed.into_iter().map(bar).collect()
}

/// The distinct names in order of first appearance, and each name's place among them.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> (Vec<&'a str>, Vec<usize>) {
    let (mut found, mut places) = (Vec::new(), HashMap::new());
    let place = |name| {
        *places.entry(name).or_insert_with(|| {
            found.push(name);
            found.len() - 1
        })
    };
    let places = names.map(place).collect();
    (found, places)
}
