//! From prepared programs to the Rust source of one job.
//!
//! Users wait for `rustc`, so the code is thin: plain functions that call a runtime without generics. A program's
//! text reaches it only as string literals, and as identifiers that the grammar has limited to ASCII words.

mod body;
mod call;
mod defined;
mod expression;
mod join;
mod representation;
mod statement;
mod variable;

use std::sync::LazyLock;

use anyhow::{Context, Result};
use handlebars::Handlebars;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use serde_json::json;

use crate::fuse::Prepared;
use crate::ir::{Initial, Op, Program, Storage, Type, VariableId};
use crate::source::{Source, Span};

static TEMPLATES: LazyLock<Handlebars<'static>> = LazyLock::new(|| {
    let mut templates = Handlebars::new();
    templates.set_strict_mode(true);
    templates.register_escape_fn(handlebars::no_escape);
    for (name, text) in
        [("job", include_str!("templates/job.rs.hbs")), ("program", include_str!("templates/program.rs.hbs"))]
    {
        templates.register_template_string(name, text).expect("the templates are well formed");
    }
    templates
});

/// The name of the module of a job's program.
pub fn module_name(position: usize) -> String {
    format!("program_{position}")
}

/// The crate root of a job of that many programs.
pub fn job(programs: usize) -> Result<String> {
    let modules: Vec<_> = (0..programs).map(module_name).collect();
    Ok(TEMPLATES.render("job", &json!({ "modules": modules, "entry": boa_fuse_job::abi::ENTRY_SYMBOL }))?)
}

/// One program's module. It does not depend on the job around it, so an edit rebuilds one module.
pub fn program(prepared: &Prepared, source: &Source) -> Result<String> {
    let program = &prepared.program;
    let mut generator = Generator {
        program,
        source,
        body: body::Context::default(),
        thunks: Vec::new(),
        value_types: Vec::new(),
        labels: 0,
    };
    let (stages, items) = generator.items();
    let items =
        syn::parse2(items).context("boa-fuse generated Rust that does not parse, which is a bug in boa-fuse")?;

    let stored =
        |storage| (0..program.variables.len()).map(VariableId).filter(move |id| program[*id].storage == storage);
    let globals = stored(Storage::Static).chain(stored(Storage::Global)).map(|id| generator.name(id).to_string());
    let tracked = program
        .expressions()
        .filter_map(|expr| if let Op::Current(ty) = expr.op { Some(ty.info().name) } else { None });
    let seed = blake3::hash(source.text.as_bytes()).as_bytes().first_chunk().copied().map(u64::from_le_bytes);
    let fields = json!({
        "globals": globals.collect::<Vec<_>>(),
        "stages": stages.iter().map(Ident::to_string).collect::<Vec<_>>(),
        "tracked": tracked.collect::<std::collections::BTreeSet<_>>(),
        "statics": stored(Storage::Static).count(),
        "carries_over": stored(Storage::Static).any(|id| program[id].value() != Initial::Constant),
        "retains": prepared.retains_segments(),
        "shares_snapshots": program.shares_snapshots,
        "seed": seed,
        "items": prettyplease::unparse(&items).split_inclusive('\n').map(limit_indentation).collect::<String>(),
    });
    Ok(TEMPLATES.render("program", &fields)?)
}

/// `rustc` copies the text of each block, so the blanks of a deeply nested program would cost it minutes.
fn limit_indentation(line: &str) -> &str {
    &line[line.bytes().take_while(|byte| *byte == b' ').count().saturating_sub(80)..]
}

struct Generator<'a> {
    program: &'a Program,
    source: &'a Source,
    /// Of the function that is being written.
    body: body::Context<'a>,
    /// The functions that are used as values, and so need an entry point that takes values.
    thunks: Vec<crate::ir::FunctionId>,
    /// The types of the values of traversals and of `fixp`s, which the job knows by their positions here.
    value_types: Vec<&'a Type>,
    labels: usize,
}

impl Generator<'_> {
    /// The value of a `Result`. A fault returns, with the span's place.
    fn at(&self, span: Span, result: TokenStream) -> TokenStream {
        let place = self.place(span);
        quote!(at!(#place, #result))
    }

    fn place(&self, span: Span) -> TokenStream {
        let (line, column) = self.source.position(span);
        let (line, column) = (number(line as usize), number(column as usize));
        quote!(#line, #column)
    }
}

fn number(number: usize) -> Literal {
    Literal::usize_unsuffixed(number)
}

/// A name from the schema or the catalog.
fn identifier(name: &str) -> Ident {
    if name == "trait" { format_ident!("r#{name}") } else { format_ident!("{name}") }
}
