//! Telling constructs apart that start alike. Nothing here consumes a token or makes a node, and the rule that is
//! chosen checks the syntax in full. Positions are distances from the current token.

use super::lexer::Class;
use super::tokens::Tokens;

impl Tokens<'_> {
    /// Whether a type and a name come next.
    pub(super) fn at_variable(&mut self) -> bool {
        self.after_type(0).is_some_and(|next| self.is_name(next))
    }

    /// Whether a class, interface, enum, record or annotation is declared here, after any modifiers.
    pub(super) fn at_type_declaration(&mut self) -> bool {
        match self.text() {
            "class" | "interface" | "@" => true,
            "enum" => self.is_name(1) && matches!(self.peek(2).text, "{" | "implements"),
            "record" => self.is_name(1) && matches!(self.peek(2).text, "(" | "<"),
            _ => false,
        }
    }

    pub(super) fn at_lambda(&mut self) -> bool {
        if !self.at("(") {
            return self.is_name(0) && self.is(1, "->");
        }
        let first = self.after_annotations(1);
        matches!(self.peek(first).text, ")" | "final")
            || self.after_type(first).is_some_and(|next| match self.peek(next).text {
                "," => next == 2,
                "..." | "@" => true,
                ")" => self.is(next + 1, "->"),
                _ => self.is_name(next) && matches!(self.peek(next + 1).text, "," | ")" | "[" | "@"),
            })
    }

    /// Whether the current `(` opens a cast (15.16).
    pub(super) fn at_cast(&mut self) -> bool {
        let mut end = self.after_type(1);
        while let Some(and) = end.filter(|end| self.is(*end, "&")) {
            end = self.after_type(and + 1);
        }
        let Some(end) = end.filter(|end| self.is(*end, ")")) else { return false };
        let operand = self.peek(end + 1);
        self.peek(end - 1).class == Class::Primitive
            || !matches!(operand.class, Class::Fixed | Class::End)
            || matches!(operand.text, "(" | "!" | "~" | "this" | "super" | "new" | "switch" | "true" | "false" | "null")
    }

    /// Whether a type comes next that no expression could be mistaken for, and then `.class` or `::`.
    pub(super) fn at_type_operand(&mut self) -> bool {
        self.after_type(0).is_some_and(|next| match self.peek(next).text {
            "." => self.is(next + 1, "class"),
            "::" => {
                (0..next).any(|inside| matches!(self.peek(inside).text, "<" | "[" | "@")) || {
                    self.after_type_arguments(next + 1).is_some_and(|name| self.is(name, "new"))
                }
            }
            _ => false,
        })
    }

    /// Whether a record pattern, rather than a type or a constant, comes next.
    pub(super) fn at_record_pattern(&mut self) -> bool {
        self.after_type(0).is_some_and(|next| self.is(next, "("))
    }

    /// Whether the parameter that starts here is a receiver (8.4).
    pub(super) fn at_receiver(&mut self) -> bool {
        self.after_type(0).is_some_and(|next| self.is(next, "this") || self.is_name(next) && self.is(next + 1, "."))
    }

    pub(super) fn after_type(&mut self, mut position: usize) -> Option<usize> {
        loop {
            position = self.after_annotations(position);
            position = match self.peek(position).class {
                Class::Primitive => position + 1,
                Class::Name => self.after_type_arguments(position + 1)?,
                _ => return None,
            };
            if !(self.is(position, ".") && (self.is_name(position + 1) || self.is(position + 1, "@"))) {
                break;
            }
            position += 1;
        }
        while let Some(next) = self.after_dimension(position) {
            position = next;
        }
        Some(position)
    }

    /// Passes one empty pair of square brackets.
    pub(super) fn after_dimension(&mut self, position: usize) -> Option<usize> {
        let bracket = self.after_annotations(position);
        (self.is(bracket, "[") && self.is(bracket + 1, "]")).then_some(bracket + 2)
    }

    pub(super) fn after_annotations(&mut self, mut position: usize) -> usize {
        while self.is(position, "@") && self.is_name(position + 1) {
            position += 2;
            while self.is(position, ".") && self.is_name(position + 1) {
                position += 2;
            }
            if self.is(position, "(") {
                let step = |tokens: &mut Self, at| (!tokens.peek(at).text.is_empty()).then_some(at + 1);
                position = self.after_brackets(position, ("(", ")"), step).unwrap_or(position);
            }
        }
        position
    }

    /// Passes type arguments if a `<` is there, and fails if it cannot open any.
    pub(super) fn after_type_arguments(&mut self, position: usize) -> Option<usize> {
        if !self.is(position, "<") {
            return Some(position);
        }
        self.after_brackets(position, ("<", ">"), |tokens, at| match tokens.peek(at).text {
            "@" => Some(tokens.after_annotations(at)).filter(|next| *next > at),
            "[" => tokens.after_dimension(at),
            "?" => matches!(tokens.peek(at + 1).text, "," | ">" | "extends" | "super").then_some(at + 1),
            "." | "," | "extends" | "super" => Some(at + 1),
            _ => matches!(tokens.peek(at).class, Class::Name | Class::Primitive).then_some(at + 1),
        })
    }

    /// Passes a pair of brackets, with `step` to pass what else may be inside. What it learns of the inner pairs is
    /// kept, or `a < b < c < ...` would take quadratic time.
    fn after_brackets(
        &mut self,
        start: usize,
        (opening, closing): (&str, &str),
        step: impl Fn(&mut Self, usize) -> Option<usize>,
    ) -> Option<usize> {
        let offset = self.peek(start).start;
        if let Some(length) = self.bracket_lengths.get(&offset) {
            return length.map(|length| start + length);
        }
        let (mut inner, mut position) = (Vec::new(), Some(start + 1));
        while let Some(at) = position {
            let token = self.peek(at);
            position = Some(at + 1);
            if token.text == opening {
                inner.push((at, token.start));
            } else if token.text == closing {
                let Some((opened, offset)) = inner.pop() else { return position };
                self.bracket_lengths.insert(offset, Some(at + 1 - opened));
            } else {
                position = step(self, at);
            }
        }
        self.bracket_lengths.extend(inner.into_iter().map(|(_, offset)| (offset, None)));
        None
    }
}
