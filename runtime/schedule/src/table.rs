//! An experiment's results, as Markdown, CSV and a line plot.

use std::fmt;
use std::iter::once;

use svg::node::element::Polyline;

use crate::drawing::{Axis, MARGIN, Page, WIDTH, colour, text};

pub(crate) struct Table {
    pub title: &'static str,
    pub parameter: &'static str,
    pub columns: Vec<Column>,
    /// The parameter's value, and a figure for each column.
    pub rows: Vec<(f64, Vec<f64>)>,
}

pub(crate) struct Column {
    /// Plain words that need no quoting in CSV.
    name: String,
    /// Otherwise it is a share of the trials, which is not plotted.
    is_ratio: bool,
}

impl Column {
    pub fn ratio(name: impl ToString) -> Self {
        Self { name: name.to_string(), is_ratio: true }
    }

    pub fn share(name: &str) -> Self {
        Self { name: name.to_owned(), is_ratio: false }
    }
}

impl Table {
    pub fn csv(&self) -> String {
        self.cells(6).iter().map(|line| line.join(",") + "\n").collect()
    }

    pub fn plot(&self) -> String {
        let (left, top, bottom) = (2.5 * MARGIN, 2.0 * MARGIN, 480.0);
        let plotted: Vec<usize> = (0..self.columns.len()).filter(|&column| self.columns[column].is_ratio).collect();
        let across = Axis::spanning(self.rows.iter().map(|&(value, _)| value), left, WIDTH - MARGIN);
        let ratios = self.rows.iter().flat_map(|(_, figures)| plotted.iter().map(|&column| figures[column]));
        let up = Axis::spanning(ratios, bottom, top);

        let mut page = Page::new(self.title);
        page.horizontal_axis(&across, self.parameter, top, bottom);
        for (y, label) in up.ticks() {
            page.grid_line((left, y), (WIDTH - MARGIN, y));
            page.add(text(&label, left - 6.0, y + 4.0, "end"));
        }
        for (series, &column) in plotted.iter().enumerate() {
            let points =
                self.rows.iter().flat_map(|(value, figures)| [across.position(*value), up.position(figures[column])]);
            let line = Polyline::new().set("points", points.map(|position| position as f32).collect::<Vec<_>>());
            page.add(line.set("fill", "none").set("stroke", colour(series)).set("stroke-width", 2.5));
        }
        page.finish(&plotted.iter().map(|&column| self.columns[column].name.as_str()).collect::<Vec<_>>(), bottom)
    }

    /// The header, then the rows.
    fn cells(&self, decimals: usize) -> Vec<Vec<String>> {
        let header = once(self.parameter.to_owned()).chain(self.columns.iter().map(|column| column.name.clone()));
        let row = |(value, figures): &(f64, Vec<f64>)| {
            once(value.to_string()).chain(figures.iter().map(|figure| format!("{figure:.decimals$}"))).collect()
        };
        once(header.collect()).chain(self.rows.iter().map(row)).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = self.cells(3);
        let widths: Vec<usize> = lines[0].iter().map(|name| name.len().max(5)).collect();
        lines.insert(1, widths.iter().map(|&width| format!("{:->width$}", ":")).collect());
        writeln!(formatter, "{}\n", self.title)?;
        for line in lines {
            line.iter().zip(&widths).try_for_each(|(cell, &width)| write!(formatter, "| {cell:>width$} "))?;
            writeln!(formatter, "|")?;
        }
        Ok(())
    }
}
