use boa_fuse_job::builtins::literals::*;
use boa_fuse_job::builtins::parsing;
use boa_fuse_job::builtins::pretty::prettyprint;
use boa_fuse_job::builtins::{aliases, display, metrics, modifiers};
use boa_fuse_job::schema::{ASTRoot, Declaration, ExpressionKind, FileKind, Method, Namespace, Statement};
use boa_fuse_job::{Map, Node, Program, Result};

use crate::{as_program, string};

fn parse(program: &Program, source: &str) -> Result<Node> {
    parsing::parse(program, &string(source))
}

fn parseexpression(program: &Program, source: &str) -> Result<Node> {
    parsing::parseexpression(program, &string(source))
}

fn first_type(program: &Program, source: &str) -> Node {
    parse(program, source).unwrap().node(ASTRoot::namespaces).unwrap().node(Namespace::declarations).unwrap()
}

fn statement(program: &Program, source: &str) -> Node {
    let method =
        first_type(program, &format!("class C {{ void m() {{ {source} }} }}")).node(Declaration::methods).unwrap();
    method.node(Method::statements).unwrap().node(Statement::statements).unwrap()
}

#[test]
fn printed_source_parses_to_the_same_tree() {
    as_program(|program| {
        for source in [
            "@A package p; import static a.B.*; public sealed interface I<T> extends J, K permits L { default void f() { } int g() throws A, B; }",
            "class C extends B implements I, J { private transient volatile int a = 1; native void f(); C(int a) { super(a); } }",
            "enum E { @A X(1, 2) { void f() { } }, Y; int z; } enum F { ; void f() { } } @interface A { int n() default 1; }",
            "record R<T>(int a, T b) implements I { static int c; }",
            "@A open module a.b { requires static transitive c; exports d to e, f; uses g.H; provides g.H with i.J, k.L; }",
            r#"class C { void m() { int a = - -1, b[] = {1}; Object c = new int[2][3][], d = new int[] {1}, e = (A & B) x;
               f(String::valueOf, int[]::new, super::g, (final int i) -> { return; }, x.<T>h(), x.new Y() { int z; }, a[0]++);
               try (A a = b; c) { assert a : "b"; } catch (A | B e) { throw e; } finally { l: for (;;) break l; }
               synchronized (this) { for (int i : all) if (o instanceof String s) continue; else do ; while (!p); }
               int n = switch (o) { case P(int x, var y) when x > 0 -> 1; case null -> { yield 2; } default -> a ? 3 : 4; }; } }"#,
        ] {
            let root = parse(program, source)?;
            let printed = prettyprint(root);
            assert!(root.has(ASTRoot::namespaces), "{source}");
            assert!(parse(program, &printed)? == root, "{}", &*printed);
        }
        Ok(())
    });
}

#[test]
fn statements_have_boas_layout() {
    as_program(|program| {
        for (source, printed) in [
            ("if (a && b) c(); else { }", "if ((a && b))\n\tc();\nelse\n\t{\n\t}\n"),
            ("while (a) { break; }", "while (a) {\n\t{\n\t\tbreak;\n\t}\n}"),
            ("for (String s : all) { f(s); }", "for (String s : all)\n{\n\tf(s);\n}"),
            ("switch (k) { case 1: f(); default: }", "switch (k) {\n\tcase 1:\n\tf();\n\tdefault:\n}"),
        ] {
            assert_eq!(&*prettyprint(statement(program, source)), printed);
        }
        Ok(())
    });
}

#[test]
fn initializers_and_calls_of_this_have_boas_names() {
    as_program(|program| {
        let printed = prettyprint(first_type(program, "class C { static { } C() { this(1); } }"));
        assert_eq!(&*printed, "class C {\n\tstatic void <clinit>()\n\t{\n\t}\n\tC()\n\t{\n\t\t<init>(1);\n\t}\n}\n");
        Ok(())
    });
}

#[test]
fn python_prints_as_it_was_written() {
    const SOURCE: &str = "\
from a.b import c as d
import e
@wraps(f, g=1)
class C(B, metaclass=M):
    n: int
    async def f(self, a: int=1) -> None:
        async with open(a) as (b, c), d as e:
            await b.read(n)[0].c(x)(y)
        for k, v in {k: (v + 1) * 2 for k in ks if not k or v}.items():
            yield k, -v ** (a - (b - c))
        else:
            raise E() from None
try:
    a = b = [x[1:2, 3] for x in (y,)]
except (A, B) as error:
    a //= f(lambda x: x if x is not None else {1, 2}, key=(n := 1))
else:
    del a, b
finally:
    assert (x for x in y), {'a': 1, **b}
if a:
    pass
elif b:
    global c
else:
    match a, b:
        case P(x=1) | 2 if c:
            return
";
    as_program(|program| {
        parsing::setlang(program, FileKind::SOURCE_PY_3);
        assert_eq!(&*parsing::prettyprint(program, parse(program, SOURCE)?)?, SOURCE);
        assert_eq!(&*parsing::prettyprint(program, parseexpression(program, " ((a or b))and c")?)?, "(a or b) and c");
        assert_eq!(parseexpression(program, "return a")?.kind(), ExpressionKind::OTHER);
        Ok(())
    });
}

#[test]
fn invalid_source_gives_a_blank_tree() {
    as_program(|program| {
        assert_eq!(metrics::ast_len(program, parse(program, "class {")?), 0);
        assert_eq!(parseexpression(program, "a +")?.kind(), ExpressionKind::OTHER);
        Ok(())
    });
}

#[test]
fn each_literal_passes_one_test() {
    as_program(|program| {
        let tests = [isintlit, isfloatlit, ischarlit, isstringlit, istypelit, isboollit, isnulllit];
        let sources: [&[&str]; 8] = [
            &["0", "42L", "0x1F", "0xE", "017", "0b11", "1_000"],
            &["1.5", "1.", "1e-3", "2f", ".5d", "0x1.8p1"],
            &["'c'"],
            &["\"\""],
            &["String.class"],
            &["false"],
            &["null"],
            &["-1", "name", "this"],
        ];
        for (position, sources) in sources.into_iter().enumerate() {
            for source in sources {
                let expression = parseexpression(program, source)?;
                assert_eq!(
                    tests.map(|test| test(expression)),
                    std::array::from_fn(|other| other == position),
                    "{source}"
                );
            }
        }
        Ok(())
    });
}

#[test]
fn nodes_print_as_json() {
    as_program(|program| {
        let call = parseexpression(program, "f(\"😀\")")?;
        let compact =
            r#"{"kind":"METHODCALL","method":"f","method_args":[{"kind":"LITERAL","literal":"\"\ud83d\ude00\""}]}"#;
        assert_eq!(&*display::json(call, true)?, compact);
        assert_eq!(
            &*display::json(parseexpression(program, "1")?, false)?,
            "{\n   \"kind\": \"LITERAL\",\n   \"literal\": \"1\"\n}"
        );
        Ok(())
    });
}

#[test]
fn metrics_reach_nested_types() {
    as_program(|program| {
        let source = "package p; @a.A final class C extends B { Map<K, List<V>> a; @A public void f() { }
                      class D extends B { int b; void g() { } } interface I { int c = 1; public void h(); } }";
        let (root, class) = (parse(program, source)?, first_type(program, source));
        assert_eq!(
            [metrics::get_metric_noa, metrics::get_metric_noo, metrics::get_metric_npm].map(|metric| metric(class)),
            [2; 3]
        );
        let text = |map: Map| display::value_text(&map.into()).unwrap().to_string();
        assert_eq!(text(metrics::get_metric_noc(root)), "{p.B=2}");
        assert_eq!(text(metrics::collect_annotations(program, root, &Map::default())), "{A=2}");
        let generics = metrics::collect_generic_types(program, root, &Map::default());
        assert_eq!(text(generics), "{List<V>=1, List=1, Map<K, List<V>>=1, Map=1}");
        assert!(modifiers::has_modifier_final(class) && !modifiers::has_modifier_public(class));
        assert!(modifiers::has_annotation(class, "a.A") && !modifiers::get_annotation(class, "A").is_defined());
        Ok(())
    });
}

#[test]
fn shared_subtrees_count_each_time() {
    as_program(|program| {
        for fields in [3, 5000] {
            let source: String = (0..fields).map(|number| format!("int a{number} = 1 + 1;")).collect();
            let root = parse(program, &format!("class C {{ {source} }}"))?;
            assert_eq!([root, root].map(|root| metrics::ast_len(program, root)), [2 + 5 * fields; 2]);
        }
        Ok(())
    });
}

#[test]
fn old_field_names_find_the_new_fields() {
    as_program(|program| {
        assert_eq!(&*prettyprint(aliases::expression(statement(program, "return a;")).node()?), "a");
        assert_eq!(&*prettyprint(aliases::expression(statement(program, "if (b) ;")).node()?), "b");
        assert!(!aliases::condition(statement(program, "for (;;) ;")).is_defined());
        assert_eq!(&*display::array_text(&aliases::imports(parse(program, "import a.B; import c.*;")?))?, "a.B, c.*");
        Ok(())
    });
}
