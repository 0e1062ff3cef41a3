//! The table of aggregators. To add one, add a row that says what to keep of the emits, and which function finishes it.

mod basic;
mod distribution;
mod group;
mod precondition;

pub(crate) use group::{Finish, Group, Rows};

use crate::Scalar;
use crate::combine::{Keep, Rank};

/// One way to reduce what a program emits to an output.
#[derive(Debug)]
pub struct Aggregator {
    pub name: &'static str,
    /// For the reference page, in Markdown.
    pub summary: &'static str,
    pub parameters: &'static [Parameter],
    pub values: &'static [Scalar],
    pub weight: Weight,
    /// Whether an emit acts at once, instead of adding to a result.
    pub side_effect: bool,
    pub(crate) keep: Keep,
    pub(crate) finish: Finish,
    pub(crate) fields: &'static [Field],
    pub(crate) layout: Layout,
}

/// A column of the rows that an aggregator gives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    Value,
    ValueAs(Scalar),
    /// Left out if the output declares no weight.
    Weight,
    WeightAs(Scalar),
    Fixed(&'static str, Scalar),
}

/// How the rows of one index look in Boa's text format.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout {
    /// A line for each row, with this between the cells.
    Cells(&'static str),
    /// One line, with the last cell of each row in a list.
    List,
    /// One line of quoted names: the index, then each value.
    Neighbours,
    /// A line of the DOT language for each row.
    Edges,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub ty: Scalar,
    pub optional: bool,
    pub least: f64,
    pub most: f64,
}

/// Whether an emit carries a weight, and of which types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Forbidden,
    /// An emit has one if the declaration has.
    Optional(&'static [Scalar]),
    /// The values are ranked by it. Where a program leaves it out, it is 1.
    Required(&'static [Scalar]),
}

impl Aggregator {
    pub fn named(name: &str) -> Option<&'static Aggregator> {
        AGGREGATORS.iter().find(|aggregator| aggregator.name == name)
    }

    /// The name with its parameters, such as `top(n)`.
    pub fn signature(&self) -> String {
        let names: Vec<&str> = self.parameters.iter().map(|parameter| parameter.name).collect();
        if names.is_empty() { self.name.to_owned() } else { format!("{}({})", self.name, names.join(", ")) }
    }
}

const ANY: &[Scalar] = &[Scalar::Int, Scalar::Float, Scalar::Bool, Scalar::Time, Scalar::Text];
const NUMBERS: &[Scalar] = &[Scalar::Int, Scalar::Float];

const COUNT: Parameter = Parameter { name: "n", ty: Scalar::Int, optional: false, least: 1.0, most: 1e18 };
const OPTIONAL_COUNT: Parameter = Parameter { optional: true, ..COUNT };
const CAPACITY: Parameter = Parameter { name: "capacity", ..OPTIONAL_COUNT };
const CUTS: Parameter = Parameter { least: 2.0, most: 1e6, ..COUNT };
const LOW: Parameter = Parameter { name: "low", ty: Scalar::Float, least: -1e18, ..COUNT };
const HIGH: Parameter = Parameter { name: "high", ..LOW };
const BUCKETS: Parameter = Parameter { name: "buckets", most: 1e6, ..COUNT };
const SHARE: Parameter = Parameter { name: "share", ty: Scalar::Float, optional: true, least: 0.0, most: 1.0 };
const PERCENT: Parameter = Parameter { name: "percent", least: 1e-9, most: 100.0, ..SHARE };

const RANKED: &[Field] = &[Field::Value, Field::WeightAs(Scalar::Float)];

const fn figure(name: &'static str) -> Field {
    Field::Fixed(name, Scalar::Float)
}

const PLAIN: Aggregator = Aggregator {
    name: "",
    summary: "",
    parameters: &[],
    values: ANY,
    weight: Weight::Forbidden,
    side_effect: false,
    keep: Keep::All,
    finish: basic::collection,
    fields: &[Field::Value],
    layout: Layout::Cells(", "),
};

pub static AGGREGATORS: &[Aggregator] = &[
    Aggregator {
        name: "sum",
        summary: "The total of the values. An int total wraps at 64 bits; a float total is exact until it is \
                  printed.",
        values: NUMBERS,
        keep: Keep::Sum,
        finish: basic::sum,
        ..PLAIN
    },
    Aggregator {
        name: "mean",
        summary: "The arithmetic mean of the values.",
        values: NUMBERS,
        keep: Keep::Mean,
        finish: basic::mean,
        fields: &[Field::ValueAs(Scalar::Float)],
        ..PLAIN
    },
    Aggregator {
        name: "collection",
        summary: "Every value, in the order of projects and emits.",
        keep: Keep::All,
        finish: basic::collection,
        ..PLAIN
    },
    Aggregator {
        name: "set",
        summary: "Each different value once, in the order of their text. With `n`, only the first `n` of them.",
        parameters: &[OPTIONAL_COUNT],
        keep: Keep::Texts,
        finish: basic::set,
        ..PLAIN
    },
    Aggregator {
        name: "distinct",
        summary: "Each different value once, in the order of their text. It is exact, so `capacity` has no effect.",
        parameters: &[CAPACITY],
        keep: Keep::Texts,
        finish: basic::distinct,
        ..PLAIN
    },
    Aggregator {
        name: "unique",
        summary: "The number of different values. It is exact, so `capacity` has no effect.",
        parameters: &[CAPACITY],
        keep: Keep::Texts,
        finish: basic::unique,
        fields: &[Field::Fixed("count", Scalar::Int)],
        ..PLAIN
    },
    Aggregator {
        name: "top",
        summary: "The `n` values whose weights add up to the most.",
        parameters: &[COUNT],
        weight: Weight::Required(NUMBERS),
        keep: Keep::Weights(Rank::Greatest),
        finish: basic::best_totals,
        fields: RANKED,
        ..PLAIN
    },
    Aggregator {
        name: "bottom",
        summary: "The `n` values whose weights add up to the least.",
        parameters: &[COUNT],
        weight: Weight::Required(NUMBERS),
        keep: Keep::Weights(Rank::Least),
        finish: basic::best_totals,
        fields: RANKED,
        ..PLAIN
    },
    Aggregator {
        name: "maximum",
        summary: "The `n` values with the greatest weight of a single emit.",
        parameters: &[COUNT],
        weight: Weight::Required(NUMBERS),
        keep: Keep::Best(Rank::Greatest),
        finish: basic::best_emits,
        fields: RANKED,
        ..PLAIN
    },
    Aggregator {
        name: "minimum",
        summary: "The `n` values with the least weight of a single emit.",
        parameters: &[COUNT],
        weight: Weight::Required(NUMBERS),
        keep: Keep::Best(Rank::Least),
        finish: basic::best_emits,
        fields: RANKED,
        ..PLAIN
    },
    Aggregator {
        name: "median",
        summary: "The middle value, or the mean of the middle two.",
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::median,
        fields: &[Field::ValueAs(Scalar::Float)],
        ..PLAIN
    },
    Aggregator {
        name: "quantile",
        summary: "`n - 1` cuts, of which the k-th is the least value with k/(n - 1) of the values at or below it.",
        parameters: &[CUTS],
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::quantile,
        fields: &[figure("share"), Field::Value],
        layout: Layout::List,
        ..PLAIN
    },
    Aggregator {
        name: "histogram",
        summary: "How many values fall in each of `buckets` equal ranges from `low` up to, but without, `high`. \
                  Other values are not counted.",
        parameters: &[LOW, HIGH, BUCKETS],
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::histogram,
        fields: &[figure("low"), figure("high"), Field::Fixed("count", Scalar::Int)],
        layout: Layout::List,
        ..PLAIN
    },
    Aggregator {
        name: "variance",
        summary: "The sample variance, which divides by one less than the count.",
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::variance,
        fields: &[Field::ValueAs(Scalar::Float)],
        ..PLAIN
    },
    Aggregator {
        name: "stdev",
        summary: "The sample standard deviation.",
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::stdev,
        fields: &[Field::ValueAs(Scalar::Float)],
        ..PLAIN
    },
    Aggregator {
        name: "skewness",
        summary: "The mean cubed deviation over the cubed sample standard deviation.",
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::skewness,
        fields: &[Field::ValueAs(Scalar::Float)],
        ..PLAIN
    },
    Aggregator {
        name: "kurtosis",
        summary: "The mean fourth power of the deviations over the squared sample variance.",
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::kurtosis,
        fields: &[Field::ValueAs(Scalar::Float)],
        ..PLAIN
    },
    Aggregator {
        name: "confidence",
        summary: "The margin of the mean by Student's t, at a significance of `percent`: 5, the default, gives the \
                  95% margin.",
        parameters: &[PERCENT],
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::confidence,
        fields: &[Field::ValueAs(Scalar::Float)],
        ..PLAIN
    },
    Aggregator {
        name: "statistics",
        summary: "The sum, mean, median, standard deviation, variance, kurtosis, skewness and 95% margin.",
        values: NUMBERS,
        keep: Keep::Numbers,
        finish: distribution::statistics,
        fields: &[
            figure("sum"),
            figure("mean"),
            figure("median"),
            figure("stdev"),
            figure("variance"),
            figure("kurtosis"),
            figure("skewness"),
            figure("margin"),
        ],
        ..PLAIN
    },
    Aggregator {
        name: "graph",
        summary: "Each index with its different values, as a row of quoted names.",
        keep: Keep::Labels,
        finish: basic::edges,
        layout: Layout::Neighbours,
        ..PLAIN
    },
    Aggregator {
        name: "graphviz",
        summary: "An edge in the DOT language from the index to each different value, labelled with its weight.",
        weight: Weight::Optional(ANY),
        keep: Keep::Labels,
        finish: basic::edges,
        fields: &[Field::Value, Field::Weight],
        layout: Layout::Edges,
        ..PLAIN
    },
    Aggregator {
        name: "precondition",
        summary: "Ranks the conditions that guard at least a `share` (0.5 by default) of an API's callers and of \
                  their projects. A value is `arguments:project:caller:condition`.",
        parameters: &[SHARE],
        values: &[Scalar::Text],
        keep: Keep::Texts,
        finish: precondition::precondition,
        fields: &[Field::Value, figure("confidence")],
        layout: Layout::Cells(": "),
        ..PLAIN
    },
    Aggregator {
        name: "log",
        summary: "Writes each value to standard error, after its weight, which names a level such as `warn`.",
        weight: Weight::Optional(&[Scalar::Text]),
        side_effect: true,
        ..PLAIN
    },
];
