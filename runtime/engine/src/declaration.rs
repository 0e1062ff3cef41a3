//! What a program says about an output, and whether its aggregator allows that.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::aggregator::{AGGREGATORS, Aggregator, Parameter, Weight};

/// `name: output aggregator(arguments)[index]... of value weight weight`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    pub aggregator: String,
    pub arguments: Vec<f64>,
    pub indices: Vec<Column>,
    pub value: Column,
    pub weight: Option<Column>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: Option<String>,
    pub ty: Scalar,
}

/// The type of one part of an emit. Enumerations, nodes and containers arrive as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scalar {
    Int,
    Float,
    Bool,
    Time,
    Text,
}

impl Output {
    /// Gives the output's aggregator, or says what is wrong with the declaration.
    pub fn check(&self) -> Result<&'static Aggregator, String> {
        let aggregator = Aggregator::named(&self.aggregator).ok_or_else(|| {
            let names = AGGREGATORS.iter().map(|aggregator| aggregator.name);
            format!("there is no aggregator `{}`; choose {}", self.aggregator, one_of(names))
        })?;
        let name = aggregator.name;
        self.check_arguments(aggregator)?;
        if !aggregator.values.contains(&self.value.ty) {
            return Err(format!("`{name}` takes values of type {}, not {}", one_of(aggregator.values), self.value.ty));
        }
        match (aggregator.weight, &self.weight) {
            (Weight::Forbidden, Some(_)) => Err(format!("`{name}` takes no weight")),
            (Weight::Optional(types) | Weight::Required(types), Some(weight)) if !types.contains(&weight.ty) => {
                Err(format!("`{name}` takes weights of type {}, not {}", one_of(types), weight.ty))
            }
            _ => Ok(aggregator),
        }
    }

    fn check_arguments(&self, aggregator: &Aggregator) -> Result<(), String> {
        let (name, parameters) = (aggregator.name, aggregator.parameters);
        let required = parameters.iter().filter(|parameter| !parameter.optional).count();
        if parameters.is_empty() && !self.arguments.is_empty() {
            return Err(format!("`{name}` takes no arguments"));
        }
        if !(required..=parameters.len()).contains(&self.arguments.len()) {
            return Err(format!("wrong number of arguments for `{name}`; write `{}`", aggregator.signature()));
        }
        for (parameter, &argument) in parameters.iter().zip(&self.arguments) {
            let Parameter { name: what, least, most, .. } = *parameter;
            let whole = parameter.ty == Scalar::Int;
            if !(least..=most).contains(&argument) || (whole && argument.fract() != 0.0) {
                let kind = if whole { "a whole number" } else { "a number" };
                return Err(format!("`{what}` of `{name}` must be {kind} from {least} to {most}, not {argument}"));
            }
        }
        match (parameters, self.arguments.as_slice()) {
            ([first, second, ..], [low, high, ..]) if low >= high => {
                Err(format!("`{}` of `{name}` must be less than `{}`", first.name, second.name))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Scalar::Int => "int",
            Scalar::Float => "float",
            Scalar::Bool => "bool",
            Scalar::Time => "time",
            Scalar::Text => "string",
        })
    }
}

fn one_of(choices: impl IntoIterator<Item: ToString>) -> String {
    let choices: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    match choices.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}
