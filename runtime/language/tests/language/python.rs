//! The shapes and kinds of Python's trees.

use boa_fuse_language::Language::Python;

use crate::support::{check, check_kind, parse};

#[test]
fn chains_are_flat() {
    let cases = [
        ("a.b.c", "EXPRESSION(VARACCESS(a b variable=c))"),
        ("a.f(1, k=2, *r)", "METHODCALL(a method_args=CALLHOLDER('1' ASSIGN(k '2') r) method=f)"),
        ("f()().g", "VARACCESS(METHODCALL(method_args=CALLHOLDER method_args=CALLHOLDER method=f) variable=g)"),
        ("a[1]()", "METHODCALL(a ARRAYINDEX('1') method_args=CALLHOLDER)"),
        ("a.b[1:2, c]", "ARRAYACCESS(a b OTHER(ARRAYINDEX('1' '2') ARRAYINDEX(c)))"),
        ("print >>f, a", "METHODCALL(method_args=CALLHOLDER(f a) method=print)"),
    ];
    check(Python, "%", &cases);
}

#[test]
fn expressions_have_boas_shapes() {
    let cases = [
        ("a + b + c", "OP_ADD(OP_ADD(a b) c)"),
        ("not a < b is not c", "UNARY('!' IS_NOT(LT(a b) c))"),
        ("a @ b", "OTHER(a b literal=@)"),
        ("a = b, c = (d,)", "ASSIGN(ASSIGN(a OTHER(b c)) TUPLE(d))"),
        ("a //= [b]", "ASSIGN_INT_DIV(a NEWARRAY(b))"),
        ("a: T = b", "ASSIGN(a b new_type=OTHER(computed_name=T))"),
        ("a: T", "VARDECL(variable_decls=Variable(variable_type=OTHER(computed_name=T) computed_name=a))"),
        ("{a: b, **c}", "DICT(OTHER(a b) OTHER(c))"),
        ("(a for b, c in d if e)", "GENERATOR(NEWARRAY(ARRAY_COMPREHENSION(a FOR_LIST(OTHER(b c) d e))))"),
        ("{a: b for c in d}", "DICT(ARRAY_COMPREHENSION(OTHER(a b) FOR_LIST(OTHER(c) d)))"),
        ("lambda a=1: b", "LAMBDA(b variable_decls=Variable(initializer='1' name=a))"),
        ("yield from a", "YIELD(a has_from)"),
        ("'#' f\"{a:'>{b}} {\"(\"}\"", "LITERAL(a b '\"(\"' literal='#'f\"{a:'>{b}} {\"(\"}\")"),
    ];
    check(Python, "%", &cases);
}

#[test]
fn statements_have_boas_shapes() {
    let cases = [
        (
            "if a: pass\nelif b: break\nelse: continue",
            "IF(BLOCK(EMPTY) IF(BLOCK(BREAK) BLOCK(CONTINUE) conditions=b) conditions=a)",
        ),
        (
            "async for a in b: pass\nelse: del c",
            "FOREACH(BLOCK(EMPTY) BLOCK(DEL(OTHER(c))) conditions=b variable_declarations=Variable(computed_name=a) names=async)",
        ),
        (
            "try: pass\nexcept E as e: raise\nelse: return\nfinally: global g",
            "TRY(BLOCK(EMPTY) CATCH(BLOCK(RAISE) variable_declaration=Variable(variable_type=CLASS(computed_name=E)) e) \
             FINALLY(BLOCK(GLOBAL(g))) BLOCK(RETURN))",
        ),
        ("with a, b as c: pass", "WITH(BLOCK(EMPTY) a variable_declarations=Variable(initializer=b computed_name=c))"),
        (
            "match a:\n case P(x=-1 , y=_) | {1: b} if c: pass",
            "CASE(BLOCK(EMPTY) conditions=c BIT_OR(PATTERN(ASSIGN(x '-1') ASSIGN(y _) new_type=CLASS<P>) DICT(OTHER('1' b))))",
        ),
    ];
    check(Python, "%", &cases);
}

#[test]
fn definitions_are_regrouped_and_imports_are_gathered() {
    let source = "import a.b as c\n@d.e(1)\nclass C(B, metaclass=M):\n  x\n  @g\n  async def f(s, *, t: T) -> R:\n    \
                  from . import h as i\n    def inner(): pass\nfrom j import *\n";
    let expected = "Namespace(declarations=CLASS(modifiers=ANNOTATION(annotation_values='1' annotation_name=d.e) \
                    modifiers=OTHER(annotation_values=M other=metaclass) parents=CLASS<B> \
                    methods=Method(modifiers=ANNOTATION(annotation_name=g) modifiers=OTHER(other=async) \
                    return_type=OTHER(computed_name=R) arguments=Variable(name=s) \
                    arguments=Variable(variable_type=OTHER(computed_name=T) name=t) \
                    BLOCK(methods=Method(BLOCK(EMPTY) name=inner)) name=f) EXPRESSION(x) name=C) \
                    name=<module> imports=a.b as c imports=from . h as i imports=j.*)";
    assert_eq!(parse(Python, source), ("PY_3", expected.to_owned()));
}

#[test]
fn what_the_grammar_misreads_is_put_right() {
    let cases = [
        ("a & b ^ c & d", "BIT_XOR(BIT_AND(a b) BIT_AND(c d))"),
        ("(a := b if c else d)", "ASSIGN(a CONDITIONAL(b c d))"),
        ("with a if b else c as d: pass", "Variable(initializer=CONDITIONAL(a b c) computed_name=d)"),
        ("x: a[b] | c | d", "BIT_OR(BIT_OR(ARRAYACCESS(a ARRAYINDEX(b)) c) d)"),
        ("type(a).b = c", "ASSIGN(VARACCESS(METHODCALL(method_args=CALLHOLDER(a) method=type) variable=b) c)"),
        ("exec a.b in c, d", "METHODCALL(method_args=CALLHOLDER(VARACCESS(a variable=b) c d) method=exec)"),
        ("if a:\n    (b. # note\n  c)", "IF(BLOCK(EXPRESSION(VARACCESS(b variable=c))) conditions=a)"),
        ("a.async(await)", "METHODCALL(a method_args=CALLHOLDER(await) method=async)"),
        ("True, False = 1, 0", "ASSIGN(OTHER(True False) OTHER('1' '0'))"),
        ("a = *b, *[c]", "ASSIGN(a OTHER(b NEWARRAY(c)))"),
        ("class C[T = int]: pass", "generic_parameters=GENERIC<T = int>"),
        ("'''\ndef f[a=b]: async'''", "''''\ndef f[a=b]: async''''"),
    ];
    check(Python, "%", &cases);
}

#[test]
fn a_file_is_python_2_only_by_its_syntax() {
    let old = ["print a", "exec a", "a <> b", "`a`", "1L", "017", "ur''", "raise A, b", "def f((a, b)): pass"];
    check_kind(Python, "%", "PY_2", &old);
    check_kind(Python, "def f():\n\t%", "PY_2", &old);
    check_kind(Python, "%", "PY_2", &["try: a\nexcept E, e: b"]);
    check_kind(
        Python,
        "%",
        "PY_3",
        &["", "# a", "print(a)", "exec(a)", "00", "u''", "if a:\n\tb\n        c", "a; \\\n b"],
    );
}

#[test]
fn broken_files_are_errors() {
    let sources =
        ["def f(:", "a b", "(a", "a)", "'a\n'", " a", "a\n b", "if a:\nb", "if a:\n  b\n c", "try: a", "@a", "@a\nb"];
    check_kind(Python, "%", "PY_ERROR", &sources);
}
