//! Messages about a program, as data until they are rendered.

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

use crate::source::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub title: String,
    pub span: Span,
    label: Option<String>,
    related: Option<(Span, String)>,
    footers: Vec<(Level<'static>, String)>,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, title: impl Into<String>) -> Self {
        Diagnostic { severity, title: title.into(), span, label: None, related: None, footers: Vec::new() }
    }

    pub fn error(span: Span, title: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, span, title)
    }

    pub fn warning(span: Span, title: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Warning, span, title)
    }

    /// Words to put under the span.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// A second place that explains the first.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related = Some((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.footers.push((Level::HELP, help.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.footers.push((Level::NOTE, note.into()));
        self
    }

    /// Offers the known name that is closest to a misspelt one, if any is close.
    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let wrong = wrong.to_lowercase();
        let distance = |name: &str| {
            let name = name.to_lowercase();
            let overlaps = name.len().min(wrong.len()) >= 3 && (wrong.starts_with(&name) || name.contains(&wrong));
            let edits = (wrong.len().abs_diff(name.len()) <= 8).then(|| strsim::osa_distance(&wrong, &name));
            edits.filter(|edits| *edits <= (wrong.len() + 1) / 3).or(overlaps.then_some(wrong.len() + name.len()))
        };
        let candidates = known.into_iter().filter(|_| wrong.len() <= 64);
        match candidates.filter_map(|name| Some((distance(name)?, name))).min() {
            Some((_, name)) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn render(&self, source: &Source, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let (file, span) = source.origin(self.span);
        let mut excerpts =
            vec![excerpt(file).annotation(AnnotationKind::Primary.span(span.range()).label(self.label.as_deref()))];
        if let Some((span, label)) = &self.related {
            let (other, span) = source.origin(*span);
            let base = if std::ptr::eq(other, file) { excerpts.remove(0) } else { excerpt(other) };
            excerpts.push(base.annotation(AnnotationKind::Context.span(span.range()).label(label)));
        }
        let footers = self.footers.iter().map(|(level, text)| level.clone().message(text));
        let report = level.primary_title(&self.title).elements(excerpts).elements(footers);
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[report])
    }
}

fn excerpt(source: &Source) -> Snippet<'_, Annotation<'_>> {
    Snippet::source(&source.text).path(&source.path)
}
