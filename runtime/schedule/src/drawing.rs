//! What Gantt charts and plots share: a page, axes, colours and a legend.

use svg::node::element::{Line, Rectangle, Text};
use svg::{Document, Node};

pub(crate) const WIDTH: f64 = 1000.0;
pub(crate) const MARGIN: f64 = 24.0;
/// A generous mean for the page's font, since SVG cannot measure text.
pub(crate) const CHARACTER_WIDTH: f64 = 6.5;

pub(crate) struct Page(Document);

impl Page {
    pub fn new(title: &str) -> Self {
        let background = Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white");
        let heading = text(title, MARGIN, MARGIN, "start").set("font-size", 14).set("font-weight", "bold");
        Self(Document::new().set("font-family", "sans-serif").set("font-size", 11).add(background).add(heading))
    }

    pub fn add(&mut self, node: impl Node) {
        self.0.append(node);
    }

    pub fn grid_line(&mut self, (x1, y1): (f64, f64), (x2, y2): (f64, f64)) {
        let line = Line::new().set("x1", x1 as f32).set("y1", y1 as f32).set("x2", x2 as f32).set("y2", y2 as f32);
        self.add(line.set("stroke", "#ddd"));
    }

    pub fn horizontal_axis(&mut self, axis: &Axis, name: &str, top: f64, bottom: f64) {
        for (x, label) in axis.ticks() {
            self.grid_line((x, top), (x, bottom));
            self.add(text(&label, x, bottom + 14.0, "middle"));
        }
        self.add(text(name, (axis.from + axis.to) / 2.0, bottom + 30.0, "middle"));
    }

    /// Adds a legend of `names`, in the order of their colours, under the axis at `bottom`.
    pub fn finish(mut self, names: &[&str], bottom: f64) -> String {
        let (mut x, mut y) = (MARGIN, bottom + 42.0);
        for (index, name) in names.iter().enumerate() {
            let width = 28.0 + name.chars().count() as f64 * CHARACTER_WIDTH;
            if x > MARGIN && x + width > WIDTH {
                (x, y) = (MARGIN, y + 16.0);
            }
            let swatch = Rectangle::new().set("x", x).set("y", y).set("width", 10).set("height", 10);
            self.add(swatch.set("fill", colour(index)));
            self.add(text(name, x + 14.0, y + 9.0, "start"));
            x += width;
        }
        let height = y + MARGIN;
        format!("{}\n", self.0.set("width", WIDTH).set("height", height).set("viewBox", (0.0, 0.0, WIDTH, height)))
    }
}

/// Maps values to positions on the page, between round ends.
pub(crate) struct Axis {
    least: f64,
    step: f64,
    steps: u32,
    from: f64,
    to: f64,
}

impl Axis {
    pub fn spanning(values: impl Iterator<Item = f64> + Clone, from: f64, to: f64) -> Self {
        let values = values.filter(|value| value.is_finite());
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let most = values.reduce(f64::max).filter(|&most| most > least).unwrap_or(least + 1.0);
        let rough = (most - least) / 10.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power);
        let least = (least / step).floor() * step;
        Self { least, step, steps: (((most - least) / step).ceil() as u32).clamp(1, 12), from, to }
    }

    pub fn position(&self, value: f64) -> f64 {
        self.from + (value - self.least) / (self.step * f64::from(self.steps)) * (self.to - self.from)
    }

    /// The position and label of each tick.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).clamp(0.0, 12.0) as usize;
        let values = (0..=self.steps).map(|tick| self.least + f64::from(tick) * self.step);
        values.map(move |value| (self.position(value), format!("{value:.decimals$}")))
    }
}

/// Steps round the hues by the golden angle, so that any run of colours is well spread.
pub(crate) fn colour(index: usize) -> String {
    format!("hsl({}, 60%, {}%)", (210 + index * 137) % 360, [62, 70, 54][index % 3])
}

pub(crate) fn text(content: &str, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(legible(content)).set("x", x as f32).set("y", y as f32).set("text-anchor", anchor)
}

/// The library escapes markup. This replaces the characters that XML cannot hold at all.
pub(crate) fn legible(content: &str) -> String {
    content
        .replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
