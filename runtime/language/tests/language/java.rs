//! The shapes of Java's trees.

use boa_fuse_language::Language::Java;
use boa_fuse_language::Parser;

use crate::support::{check, outline};

#[track_caller]
fn check_expressions(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let mut parser = Parser::default();
        let tree = parser.parse_java_expression(source).map(|node| outline(parser.forest().node(node)));
        assert_eq!(tree.as_deref(), Some(*expected), "{source}");
    }
}

#[test]
fn operators_bind_by_precedence_and_runs_are_flat() {
    check_expressions(&[
        ("a - b - c", "OP_SUB(a b c)"),
        ("a + b - c * d", "OP_SUB(OP_ADD(a b) OP_MULT(c d))"),
        ("a || b && c | d ^ e & f", "LOGICAL_OR(a LOGICAL_AND(b BIT_OR(c BIT_XOR(d BIT_AND(e f)))))"),
        ("a >> b >>> c > d", "GT(BIT_UNSIGNEDRSHIFT(BIT_RSHIFT(a b) c) d)"),
        ("a = b >>>= c", "ASSIGN(a ASSIGN_UNSIGNEDRSHIFT(b c))"),
        ("a ? b : c ? d : e", "CONDITIONAL(a b CONDITIONAL(c d e))"),
        ("-a++ + ~--b", "OP_ADD(OP_SUB(OP_INC(a is_postfix)) BIT_NOT(OP_DEC(b)))"),
        ("-2147483648 - -1", "OP_SUB('-2147483648' OP_SUB('1'))"),
        ("a instanceof B[] == c", "EQ(TYPECOMPARE(a new_type=OTHER<B[]>) c)"),
    ]);
}

#[test]
fn brackets_that_look_alike_are_told_apart() {
    check_expressions(&[
        ("(a)", "PAREN(a)"),
        ("(a) - b", "OP_SUB(PAREN(a) b)"),
        ("(int) - b", "CAST(OP_SUB(b) new_type=OTHER<int>)"),
        ("(A<B<C>>&D) e", "CAST(e new_type=OTHER<A<B<C>> & D>)"),
        ("(a < b ? c > d : e)", "PAREN(CONDITIONAL(LT(a b) GT(c d) e))"),
        ("f(a < b, c > d)", "METHODCALL(method_args=LT(a b) method_args=GT(c d) method=f)"),
        ("A<B, C>::f", "METHOD_REFERENCE(new_type=OTHER<A<B, C>> method=f)"),
        ("(a) -> b", "LAMBDA(b variable_decls=Variable(variable_type=OTHER<> name=a))"),
        ("(A... a) -> {}", "LAMBDA(variable_decls=Variable(variable_type=OTHER<A...> name=a) BLOCK)"),
        ("a -> b", "LAMBDA(b variable_decls=Variable(variable_type=OTHER<> name=a) no_parens)"),
    ]);
}

#[test]
fn names_calls_and_creations_have_boas_shapes() {
    check_expressions(&[
        ("a.b.c", "VARACCESS(variable=a.b.c is_member_access)"),
        ("A.this.b", "VARACCESS('A.this' variable=b is_member_access)"),
        ("super.a", "VARACCESS('super' variable=a is_member_access)"),
        ("A.super.f()", "METHODCALL(method=A.super.f)"),
        ("a.<T>f()[0]", "ARRAYACCESS(METHODCALL(a generic_parameters=GENERIC<T> method=f) '0')"),
        ("int[].class", "'int[].class'"),
        ("a::f", "METHOD_REFERENCE(a method=f)"),
        ("A::new", "METHOD_REFERENCE(new_type=OTHER<A> method=new)"),
        ("super::f", "METHOD_REFERENCE(literal=super method=f)"),
        ("a.new B(1) {}", "NEW(a new_type=CLASS<B> method_args='1' anon_declaration=ANONYMOUS(name=))"),
        ("new int[1][]", "NEWARRAY('1' new_type=ARRAY<int[][]>)"),
        ("new A[][] {{1,}, {}}", "NEWARRAY(ARRAYINIT(ARRAYINIT('1') ARRAYINIT) new_type=ARRAY<A[][]>)"),
    ]);
}

#[test]
fn escapes_are_decoded_everywhere_but_in_literals() {
    check_expressions(&[
        (r"\u0061b \uuu002b '\u0063'", r"OP_ADD(ab ''\u0063'')"),
        (r#""\\u" + "\u005c"\ud800""#, r#"OP_ADD('"\\u"' '"\u005c"\ud800"')"#),
        (r"\ud835\udc00 // \u000a + b", "OP_ADD(\u{1d400} b)"),
    ]);
}

#[test]
fn an_expression_must_be_the_whole_text() {
    for source in ["", "a +", "a b", "a;"] {
        assert_eq!(Parser::default().parse_java_expression(source), None, "{source}");
    }
}

#[test]
fn statements_have_boas_shapes() {
    let cases = [
        ("if (a) ; else {}", "IF(EMPTY BLOCK conditions=a)"),
        ("do ; while (a);", "DO(EMPTY conditions=a)"),
        ("l: while (a) break l;", "LABEL(WHILE(BREAK('l') conditions=a) 'l')"),
        (
            "for (a++; b; c--) ;",
            "FOR(EMPTY initializations=OP_INC(a is_postfix) conditions=b updates=OP_DEC(c is_postfix))",
        ),
        ("for (A a[] : b) ;", "FOREACH(EMPTY variable_declaration=Variable(variable_type=OTHER<A[]> name=a) b)"),
        ("assert a : b;", "ASSERT(conditions=a b)"),
        ("synchronized (a) { return; }", "SYNCHRONIZED(RETURN a)"),
        ("switch (a) { case 1: default: throw b; }", "SWITCH(CASE('1') DEFAULT THROW(b) a)"),
        ("this(a);", "EXPRESSION(METHODCALL(method_args=a method=<init>))"),
        ("a.super();", "EXPRESSION(METHODCALL(a method=super))"),
        ("class L {}", "TYPEDECL(type_declaration=CLASS(name=L fully_qualified_name=))"),
        (
            "final int a, b[] = {};",
            "VARDECL(variable_decls=Variable(variable_type=OTHER<int> modifiers=FINAL name=a) \
             variable_decls=Variable(variable_type=OTHER<int[]> modifiers=FINAL initializer=ARRAYINIT name=b))",
        ),
        (
            "try (r;) {} catch (A|B e) { ; } finally { ; }",
            "TRY(BLOCK CATCH(EMPTY variable_declaration=Variable(variable_type=CLASS<A | B> name=e)) FINALLY(EMPTY) \
             initializations=r)",
        ),
    ];
    check(Java, "class C { C() { % } }", &cases);
}

#[test]
fn declarations_have_boas_shapes() {
    let cases = [
        ("package p; import static a.B.*;", "Namespace(name=p imports=static a.B.*)"),
        ("package p; class A { interface B {} }", "INTERFACE(name=B fully_qualified_name=p.A.B)"),
        (
            "class A<T extends B&C> extends D<?super T> implements E {}",
            "generic_parameters=GENERIC<T extends B & C> parents=CLASS<D<? super T>> parents=INTERFACE<E>",
        ),
        ("class A { static {} }", "Method(modifiers=STATIC return_type=PRIMITIVE<void> BLOCK name=<clinit>)"),
        ("class A { int f()[] throws E; }", "Method(return_type=OTHER<int[]> exception_types=CLASS<E> name=f)"),
        ("@A({@B}) class C {}", "annotation_values=ARRAYINIT(ANNOTATION(annotation=ANNOTATION(annotation_name=B)))"),
        ("@A(1) class C {}", "ANNOTATION(annotation_values='1' annotation_name=A annotation_members=value)"),
    ];
    check(Java, "%", &cases);
}

#[test]
fn what_boa_loses_is_kept() {
    let cases = [
        ("public enum E {}", "ENUM(modifiers=VISIBILITY(PUBLIC) name=E"),
        (
            "enum E { A(1) {} }",
            "Variable(initializer=NEW(new_type=CLASS<E> anon_declaration=ANONYMOUS(name=)) '1' name=A)",
        ),
        ("@interface A { B b() default @B; }", "EXPRESSION(ANNOTATION(annotation=ANNOTATION(annotation_name=B)))"),
        ("class A { A(O O.this) {} }", "arguments=Variable(variable_type=OTHER<O> name=this)"),
        ("class A { E enum = enum.f(); }", "initializer=METHODCALL(enum method=f) name=enum"),
    ];
    check(Java, "%", &cases);
}

#[test]
fn later_java_has_the_names_of_boas_branch() {
    let cases = [
        ("var a = 1;", "variable_type=INFERRED<var>"),
        (
            "record R(int a) { R {} }",
            "IMMUTABLE(methods=Method(BLOCK name=<init>) fields=Variable(variable_type=OTHER<int> name=a)",
        ),
        ("sealed class A permits B {}", "CLASS(modifiers=SEALED permits=OTHER<B> name=A"),
        ("non-sealed class B {}", "CLASS(modifiers=NON_SEALED name=B"),
        (
            "a = switch (b) { case 1, 2 -> c; default -> { yield (d); } };",
            "STATEMENT(SWITCH(CASE('1' '2') YIELD_IMPLICIT(c) DEFAULT BLOCK(YIELD(PAREN(d))) b is_arrow))",
        ),
        ("switch (a) { case (int) B -> {} }", "CASE(CAST(B new_type=OTHER<int>)) BLOCK"),
        ("switch (a) { case P() when b ? f(c -> d) : e -> {} }", "no_parens) method=f) e) PATTERN"),
        ("yield(a);", "METHODCALL(method_args=a method=yield)"),
        (
            "a = b instanceof C c;",
            "TYPECOMPARE(b TYPE_PATTERN(variable_decls=Variable(variable_type=OTHER<C> name=c)) new_type=OTHER<C>)",
        ),
        (
            "switch (a) { case P(Q()) when b -> {} case null, default -> {} }",
            "CASE(GUARDED_PATTERN(b PATTERN(PATTERN(new_type=OTHER<Q>) new_type=OTHER<P>))) BLOCK CASE(NULL_PATTERN) DEFAULT",
        ),
    ];
    check(Java, "class C { void f() { % } }", &cases);
    let directives = [
        ("", "Namespace(modifiers=OTHER(other=open) modifiers=MODULE name=m.n)"),
        ("requires transitive a;", "REQUIRES(MODULE_NAME(variable=a) annotation=TRANSITIVE)"),
        ("requires transitive;", "REQUIRES(MODULE_NAME(variable=transitive))"),
        ("exports p to a;", "EXPORTS(PACKAGE_NAME(variable=p) MODULE_NAME(variable=a))"),
        (
            "provides S with I;",
            "PROVIDES(NAMESPACENAME(literal=S variable=service) NAMESPACENAME(literal=I variable=implementations))",
        ),
    ];
    check(Java, "open module m.n { % }", &directives);
}
