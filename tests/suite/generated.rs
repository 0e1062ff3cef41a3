//! Random well-typed programs build, and give the same bytes fused, alone, and with every rule off.

use std::fs;

use fastrand::Rng;

use crate::support::{Sandbox, fixture};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Float,
    Bool,
    Text,
    Ints,
    Names,
    Counts,
    Expression,
    Statement,
    Method,
}

use Type::*;

/// The types of which a program can make values anywhere.
const PLAIN: [Type; 7] = [Int, Float, Bool, Text, Ints, Names, Counts];

impl Type {
    /// Its letter in a pattern, its spelling, and the patterns of its expressions.
    #[rustfmt::skip]
    fn grammar(self) -> (char, &'static str, &'static [&'static str]) {
        match self {
            Int => ('I', "int", &[
                "0", "7", "-3", "nrand(5)", "(@I + @I)", "(@I * @I)", "(@I % 5)", "(@I << @I)", "(@I & @I)", "(- @I)", "len(@T)",
                "len(@A)", "len(@N)", "len(keys(@C))", "len(values(@N))", "lookup(@C, @T, @I)", "int(@F)", "hash(@T)", "@A[0]", "twice(@I)", "len($E.expressions)",
                "len($S.statements)", "len($M.arguments)", "ast_len($S)",
            ]),
            Float => ('F', "float", &["0.5", "-2.0", "(@F + @I)", "(@F / 3)", "float(@I)", "abs(@F)"]),
            Bool => ('B', "bool", &[
                "true", "def(current(Method))", "(@I < @I)", "(@T == @T)", "(@T < @T)", "(@B && @B)", "(@B || @B)", "!@B",
                "contains(@N, @T)", "haskey(@C, @T)", "def(@C[@T])", "def(@A[@I])", "(@A == @A)", "match(`^[a-m]`, @T)",
                "($E.kind == ExpressionKind.LITERAL)", "($E.kind != ExpressionKind.METHODCALL)", "def($E.new_type.name)",
                "($S.kind == StatementKind.IF)", "($S.kind == StatementKind.RETURN)", "has_modifier_public($M)", "contains(known, @T)",
                r"match(`(?i)^\w{1,3}$|e\b`, @T)", r"match(`[0-9]$`, @T)",
            ]),
            Text => ('T', "string", &[
                "\"a\"", "\"\\\"}é\"", "input.name", "brief(@T + @T)", "string(@I)", "lowercase(@T)", "string(@B)",
                "trim(strreplace(uppercase(@T), \"E\", \" \", true))", "substring(@T + \"😀a\", 1)", "format(\"%x\", @I)",
                "$E.literal", "$E.method", "string($S.kind)", "$M.name", "$M.return_type.name",
            ]),
            Ints => ('A', "array of int", &["ints(1)", "ints(@I)", "sort(@A)", "(@A + {@I})[1:3]"]),
            Names => ('N', "set of string", &["names(\"b\")", "names(@T)", "union(@N, @N)", "difference(@N, @N)", "intersect(@N, @N)", "clone(@N)"]),
            Counts => ('C', "map[string] of int", &["counts(\"a\")", "counts(@T)", "clone(@C)"]),
            Expression => ('E', "Expression", &[]),
            Statement => ('S', "Statement", &[]),
            Method => ('M', "Method", &[]),
        }
    }
}

const PRELUDE: &str = r#"
total: output sum[string] of int;
real: output mean of float;
trace: output collection[bool] of string;
best: output top(3) of string weight int;
known: set of string;
add(known, "a");
add(known, "null");
twice := function(n: int): int { return 2 * n; };
brief := function(s: string): string { if (len(s) > 40) return string(hash(s)); return s; };
ints := function(n: int): array of int { return {n, 2}; };
names := function(s: string): set of string { return {s}; };
counts := function(s: string): map[string] of int { return {s: 1}; };
groups: map[string] of set of int;
spell := function(s: string) {
    for (i := 1; i + 2 <= len(s); i++)
        if (substring(s, i - 1, i) != substring(s, i, i + 1)) total[substring(s, i, i + i % 3)] << i;
};
"#;

/// In a pattern, `@X` is an expression and `$X` a variable of the type with that letter, and `¶` is a block.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "total[@T] << @I;", "real << @F;", "trace[@B] << @T;", "best << @T weight @I % 9;", "$I = @I;", "$I += @I;", "$I++;",
    "$T = brief($T + @T);", "$B = @B;", "$A[0] = @I;", "add($N, @T);", "remove($N, @T);", "$C[@T] = @I;", "if (@B) ¶",
    "if (@B) ¶ else ¶", "switch (@I % 3) { case 0: ¶ case 1: ¶ break; default: ¶ }", "do ¶ while (false);",
    "{ c := $C; k := @T; c[k] = lookup(c, k, 0) + @I; }", "{ c := $C; k := @T; if (!haskey(c, k)) c[k] = 0; c[k] += @I; }",
    "{ k := @T; if (!haskey(groups, k)) { fresh: set of int; groups[k] = fresh; } add(groups[k], @I); }",
    "if (len($A) < 9) { a := $A; a = a + {@I}; $A = a; a = {@I} + a + {0}; trace[true] << string(a[0:3]); }",
    "{ m := {1: @T}; m[1] += @T; c := clone(m); m[1] = lookup(m, @I, @T) + @T; trace[false] << string(m) + string(c); }",
    "{ a := @A; foreach (k: int; a[k] == @I % 3) total[string(k)] << 1; }", "if (len($N) > 0) { s := @N; add(s, @T); remove(s, values(s)[0]); add(s, @T); total[values(s)[len(s) / 2]] << 1; }",
    "$N = union($N, @N);", "{ s := @N; s = union(s, @N); t := clone(s); s = union(s, @N); total[\"t\"] << len(t) * len(s); }",
    "spell(@T + @T + \", and then a text that is long enough to be given a ruler of its own, \" + @T);",
];

struct Generator {
    rng: Rng,
    scope: Vec<(String, Type)>,
    names: usize,
}

impl Generator {
    fn program(seed: u64) -> String {
        let mut generator = Generator { rng: Rng::with_seed(seed), scope: Vec::new(), names: 0 };
        let globals: String = PLAIN.iter().map(|ty| generator.declaration(*ty)).collect();
        let (before, visitor, after) = (generator.block(2), generator.visitor(2), generator.block(2));
        let last =
            generator.fill("total[\"end\"] << $I + len($N) + len($C); trace[$B] << $T + string(groups);", 0).unwrap();
        format!("{PRELUDE}{globals}{before}visit(input, {visitor});\n{after}{last}")
    }

    fn name(&mut self, ty: Type) -> String {
        self.names += 1;
        self.scope.push((format!("v{}", self.names), ty));
        format!("v{}", self.names)
    }

    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.len();
        let text = write(self);
        self.scope.truncate(outer);
        text
    }

    fn declaration(&mut self, ty: Type) -> String {
        let value = self.expression(ty, 2);
        format!("{}: {} = {value};\n", self.name(ty), ty.grammar().1)
    }

    fn visitor(&mut self, depth: u32) -> String {
        let mut clauses = String::new();
        if self.rng.bool() {
            clauses +=
                "before r: CodeRepository -> { s := getsnapshot(r); foreach (i: int; def(s[i])) visit(s[i]); stop; }\n";
        }
        for (phase, ty) in
            ["before", "after"].into_iter().flat_map(|phase| [Expression, Statement, Method].map(|ty| (phase, ty)))
        {
            if self.rng.u8(..5) < 2 {
                clauses += &self.scoped(|it| {
                    let (node, guard) = (it.name(ty), it.expression(Bool, 2));
                    let stop = if phase == "before" && it.rng.u8(..4) == 0 { "stop;" } else { "" };
                    format!("{phase} {node}: {} -> if ({guard}) {{ {} {stop} }}\n", ty.grammar().1, it.block(depth))
                });
            }
        }
        format!("visitor {{\n{clauses}}}")
    }

    fn block(&mut self, depth: u32) -> String {
        let count = self.rng.usize(1..4);
        self.scoped(|it| format!("{{\n{}}}\n", (0..count).map(|_| it.statement(depth)).collect::<String>()))
    }

    fn statement(&mut self, depth: u32) -> String {
        let (ty, method) = (self.rng.choice(PLAIN).unwrap(), self.variable(Method));
        match (self.rng.u8(..12), depth, method) {
            (0, ..) => self.declaration(ty),
            (1, 1.., _) => {
                let quantifier = self.rng.choice(["foreach", "exists", "ifall"]).unwrap();
                let (array, limit) = (self.variable(Ints).unwrap(), self.expression(Int, 1));
                format!("{quantifier} (i{depth}: int; {array}[i{depth}] < {limit}) {}", self.block(depth - 1))
            }
            (2, 1.., _) => format!("{{ f{depth} := function() {}; f{depth}(); f{depth}(); }}\n", self.block(depth - 1)),
            (3, 1.., Some(method)) => {
                format!("visit({method}, visitor {{ before Statement -> {} }});\n", self.block(0))
            }
            (4, 1.., _) => {
                let pattern = self.rng.choice(["keys($C)", "values($N)", "split($T, \"a\")"]).unwrap();
                let (range, body) = (self.fill(pattern, 0).unwrap(), self.block(depth - 1));
                let index = format!("i{depth}");
                format!(
                    "foreach ({index}: int; {index} < 3 && def({range}[{index}])) {{ total[{range}[{index}]] << 1; {body} }}\n"
                )
            }
            _ => loop {
                let pattern = self.rng.choice(STATEMENTS).unwrap();
                if let Some(statement) = self.fill(pattern, depth) {
                    break statement + "\n";
                }
            },
        }
    }

    fn variable(&mut self, ty: Type) -> Option<String> {
        let candidates: Vec<_> = self.scope.iter().filter(|(_, other)| *other == ty).collect();
        self.rng.choice(candidates).map(|(name, _)| name.clone())
    }

    fn expression(&mut self, ty: Type, depth: u32) -> String {
        loop {
            let pattern = self.rng.choice(ty.grammar().2).unwrap();
            let expression = match self.rng.u8(..5) {
                0 => self.variable(ty),
                _ if depth == 0 && pattern.contains('@') => None,
                _ => self.fill(pattern, depth.saturating_sub(1)),
            };
            if let Some(expression) = expression {
                return expression;
            }
        }
    }

    /// There is no text if the pattern needs a variable that is not in scope.
    fn fill(&mut self, pattern: &str, depth: u32) -> Option<String> {
        let (mut text, mut characters) = (String::new(), pattern.chars());
        let typed =
            |letter| PLAIN.into_iter().chain([Expression, Statement, Method]).find(|ty| ty.grammar().0 == letter);
        while let Some(character) = characters.next() {
            text += &match character {
                '@' => self.expression(typed(characters.next()?)?, depth),
                '$' => self.variable(typed(characters.next()?)?)?,
                '¶' => self.block(depth.checked_sub(1)?),
                other => other.to_string(),
            };
        }
        Some(text)
    }
}

#[test]
fn generated_programs_agree_however_they_run() {
    let (sandbox, data, seeds) = (Sandbox::new(), fixture(), 0..24);
    seeds.clone().for_each(|seed| _ = sandbox.write(&format!("programs/p{seed}.boa"), Generator::program(seed)));
    sandbox.run(["programs", "--data", &data, "--out", "fused"]).succeeds();
    sandbox.run(["programs", "--data", &data, "--out", "plain", "--no-rules", "--workers", "1"]).succeeds();
    for seed in seeds {
        let (program, fused) = (format!("programs/p{seed}.boa"), sandbox.read(&format!("fused/p{seed}.txt")));
        let alone = sandbox.run([&program, "--data", &data]).succeeds().stdout;
        let is_same = fused == alone && fused == sandbox.read(&format!("plain/p{seed}.txt"));
        assert!(is_same && !fused.is_empty(), "{}", fs::read_to_string(sandbox.path(&program)).unwrap());
    }
}
