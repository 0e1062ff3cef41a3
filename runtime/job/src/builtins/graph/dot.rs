//! Graphs as text for Graphviz.

use std::fmt::Write;

use super::model::{Form, Graph, Handle, Id};
use super::traverse::Traversal;
use crate::builtins::display::value_text;
use crate::builtins::pretty::prettyprint;
use crate::run::budget::reserve;
use crate::schema::GraphNodeKind;
use crate::{Program, Result, Str, Value};

/// The graph in Graphviz's language, under a title if there is one.
///
/// Boa: `dot(CFG|CDG|DDG|PDG|PDGSlicer|PDTree, string = ""): string`
pub fn dot(graph: &Value, title: &str) -> Result<Str> {
    draw(graph, title, None)
}

/// The graph in Graphviz's language, under the method's source if the second argument is true.
///
/// Boa: `dot(CFG|CDG|DDG|PDG|PDGSlicer|PDTree, bool): string`
pub fn dot_with_source(graph: &Value, shows_source: bool) -> Result<Str> {
    if shows_source { dot(graph, &prettyprint(Handle::graph(graph)?.body.method)) } else { dot(graph, "") }
}

/// The graph in Graphviz's language, with a traversal's value in each node.
///
/// Boa: `dot(CFG, traversal of T): string` (Prints)
pub fn dot_with_values(program: &Program, graph: &Value, traversal: &Value) -> Result<Str> {
    dot_with_title_and_values(program, graph, "", traversal)
}

/// The graph in Graphviz's language, under a title and with a traversal's value in each node.
///
/// Boa: `dot(CFG, string, traversal of T): string` (Prints)
pub fn dot_with_title_and_values(program: &Program, graph: &Value, title: &str, traversal: &Value) -> Result<Str> {
    let traversal = traversal.object::<Traversal>()?;
    draw(graph, title, Some(&|id| traversal.value(program, id)))
}

fn draw(graph: &Value, title: &str, value_of: Option<&dyn Fn(Id) -> Value>) -> Result<Str> {
    let Some(graph) = Handle::graph(graph).ok().filter(|graph| !graph.members.is_empty()) else {
        return Ok(Str::borrowed(""));
    };
    let (mut text, mut edges) = (String::from("digraph {\n"), String::new());
    if matches!(graph.form, Form::Flow | Form::Control | Form::Data) {
        text += "\t{ rank = source; 0; }\n";
    }
    if graph.form == Form::Flow {
        _ = writeln!(text, "\t{{ rank = sink; {}; }}", graph.id_limit() - 1);
    }
    if !title.is_empty() {
        _ = writeln!(text, "\tlabelloc=\"t\"\n\tlabel=\"{}\"", quoted(title));
    }
    // Boa lists the nodes of a slice, and the children in a tree, from the highest id down.
    for id in in_order(graph.members.iter().copied(), graph.form == Form::Slice) {
        let value = match value_of.map(|value_of| value_of(id)) {
            Some(Value::Undefined) => Some(Str::borrowed("")),
            value => value.as_ref().map(value_text).transpose()?,
        };
        reserve(0)?;
        _ = writeln!(text, "\t{id}[{}]", attributes(&graph, id, value.as_deref()));
        for edge in in_order(graph.edges_from(id).iter(), graph.form == Form::PostDominators) {
            let label = quoted(&edge.label.text());
            _ = write!(edges, "\t{id} -> {}", edge.to);
            _ = match graph.form {
                _ if label.is_empty() => writeln!(edges),
                Form::Program | Form::Slice => writeln!(edges, " [label=\"{}:{label}\"]", edge.label.dependence()),
                _ => writeln!(edges, " [label=\"{label}\"]"),
            };
        }
    }
    Str::concat(&[&text, &edges, "}"])
}

fn in_order<T>(mut items: impl DoubleEndedIterator<Item = T>, backwards: bool) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || if backwards { items.next_back() } else { items.next() })
}

/// A value goes under the code, in cells that `|` divides.
fn attributes(graph: &Graph, id: Id, value: Option<&str>) -> String {
    use GraphNodeKind::*;
    let step = graph.step(id);
    let shape = match (if graph.form == Form::Flow { step.kind } else { ENTRY }, value) {
        (CONTROL, _) => "diamond",
        (METHOD, None) => "parallelogram",
        (METHOD, Some(value)) => {
            &format!("polygon,skew=0.2,fixedsize=true,height=1.2,margin=0,width={}", value.len() / 8)
        }
        (OTHER, None) => "box",
        (OTHER, Some(_)) => "record",
        (_, None) => "ellipse",
        (_, Some(_)) => "Mrecord",
    };
    let code = match step.code().next() {
        Some(code) => prettyprint(code),
        None if step.kind != ENTRY => return format!("shape={shape}"),
        None if graph.form == Form::PostDominators => Str::borrowed(if id == 0 { "START" } else { "STOP" }),
        None => Str::borrowed(step.name),
    };
    let label = match value {
        None => format!("\"[{id}] {}\"", quoted(&code)),
        Some(value) if matches!(step.kind, CONTROL | METHOD) => format!(
            "<<TABLE CELLBORDER=\"1\" CELLPADDING=\"4\" CELLSPACING=\"0\" BORDER=\"0\">\
             <TR><TD COLSPAN=\"{}\">[{id}] {}</TD></TR><TR><TD>{}</TD></TR></TABLE>>",
            value.split('|').count(),
            html(&code),
            html(value).replace('|', "</TD><TD>"),
        ),
        Some(value) => format!("\"{{[{id}] {}|{{{}}}}}\"", record(&code, "{}<>|"), record(value, "{}<>")),
    };
    format!("shape={shape},label={label}")
}

/// Text of several lines is set flush left.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], "\\l");
    if text.contains(['\r', '\n']) && !text.ends_with(['\r', '\n']) { escaped + "\\l" } else { escaped }
}

fn record(text: &str, special: &str) -> String {
    special.chars().fold(quoted(text), |text, mark| text.replace(mark, &format!("\\{mark}")))
}

fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(['\r', '\n'], "<BR/>")
}
