use boa_fuse_job::builtins::graph::dependence::{getcdg, getddg, getpdg, getpdtree};
use boa_fuse_job::builtins::graph::flow::getcfg;
use boa_fuse_job::builtins::graph::{dot, fields, slice, variables};
use boa_fuse_job::schema::{EnumType, NodeType};
use boa_fuse_job::{Node, Result, Value};

use crate::{failure, method, run};

fn nodes(graph: &Value) -> Result<Vec<Value>> {
    Ok(fields::nodes(graph)?.0.keys().items().iter().cloned().collect())
}

/// Each edge as `from>to`, with the first letter of its label unless that is `DEFAULT`.
fn edges(graph: &Value) -> Result<String> {
    let mut edges = Vec::new();
    for from in nodes(graph)? {
        for to in fields::successors(&from)?.items().iter() {
            assert!(fields::predecessors(to)?.items().contains(&from));
            let label = EnumType::EdgeLabel.info().names[fields::label(&fields::getinedge(to, &from)?)? as usize];
            edges.push(format!("{}>{}{}", fields::id(&from)?, fields::id(to)?, label[..1].replace('D', "")));
        }
    }
    Ok(edges.join(" "))
}

#[test]
fn statements_make_their_edges() {
    run(|program| {
        for (body, expected) in [
            ("", "0>1"),
            ("if (a > b) f(); g();", "0>1 1>2T 1>3 2>3 3>4"),
            ("if (a > b) {} else f();", "0>1 1>2F 1>3T 2>3"),
            ("if (a > b) return a; else throw e;", "0>1 1>2T 1>3F 2>4 3>4"),
            ("while (a > 0) if (b > 0) f();", "0>1 1>2T 1>4 2>1B 2>3T 3>1B"),
            ("for (a = 0; a < b; a++) { if (c) continue; break; }", "0>1 1>2 2>3T 2>7 3>4T 3>5 4>6 5>7 6>2B"),
            ("do { f(); } while (a > 0); g();", "0>1 1>2 2>1T 2>3 3>4"),
            ("for (int x : all) f(x);", "0>1 1>2T 1>3 2>1B"),
            ("x: while (p) while (q) continue x;", "0>1 1>2T 1>4 2>1B 2>3T 3>1B"),
            ("x: while (p) while (q) break x;", "0>1 1>2T 1>4 2>1B 2>3T 3>4"),
            ("switch (a) { case 1: f(); case 2: break; }", "0>1 1>2N 1>4N 1>6 2>3 3>4 4>5 5>6"),
            ("switch (a) { case 1 -> f(); default -> g(); }", "0>1 1>2N 1>4 2>3 3>6 4>5 5>6"),
            ("try { return a; } catch (E e) {} finally { f(); }", "0>1 1>2T 1>3F 2>4 3>4 4>5 5>6"),
        ] {
            assert_eq!(edges(&getcfg(program, method(program, body))?)?, expected, "{body}");
        }
        Ok(())
    });
}

#[test]
fn a_method_without_a_body_has_no_nodes_and_a_stray_jump_no_graph() {
    run(|program| {
        let blank = Node::blank(NodeType::Method);
        for graph in [getcfg(program, blank)?, getpdtree(program, blank)?, getddg(program, &blank.into())?] {
            assert_eq!((nodes(&graph)?.len(), &*dot::dot(&graph, "")?), (0, ""));
        }
        assert_eq!(fields::gettotalnodes(&slice::getpdgslice(program, &blank.into(), 0, true)?)?, 0);
        assert!(!getpdg(program, method(program, "break nowhere;"), false)?.is_defined());
        Ok(())
    });
}

#[test]
fn nodes_define_and_use_variables() {
    run(|program| {
        let graph = getcfg(program, method(program, "int c = a + p.q; c += o.f(b); for (T t : all) c = this.d;"))?;
        let mut found = Vec::new();
        for node in &nodes(&graph)?[1..5] {
            let used: Vec<_> = variables::used_variables(node)?.0.keys().items().iter().cloned().collect();
            let used = used.iter().map(Value::text).collect::<Result<Vec<_>>>()?.join(" ");
            found.push(format!("{}: {used}", &*variables::defined_variables(node)?));
        }
        assert_eq!(found, ["c: a p", "c: c b", "t: all", "c: this"]);
        assert_eq!(variables::get_variable_killed(&graph, &nodes(&graph)?[1])?.0.count(), 2);
        Ok(())
    });
}

const LOOP: &str = "int c = a; int d = 0; while (c > 0) { d += c; c--; } return d;";

#[test]
fn dependences_of_a_loop() {
    run(|program| {
        let method = method(program, LOOP);
        assert_eq!(edges(&getpdtree(program, method)?)?, "1>0 2>1 3>2 3>5 5>4 6>3 7>6");
        assert_eq!(edges(&getcdg(program, &method.into())?)?, "0>1T 0>2T 0>3T 0>6T 3>3T 3>4T 3>5T");
        let data = getddg(program, &getcfg(program, method)?)?;
        assert_eq!(edges(&data)?, "0>1 0>2 1>3N 1>4N 1>5N 2>4N 2>6N 4>4N 4>6N 5>3N 5>4N 5>5N");
        assert_eq!(fields::readers(&data)?.count(), 4);
        assert_eq!(fields::gettotaledges(&getpdg(program, method, false)?)?, 17);
        assert_eq!(fields::gettotaledges(&getpdg(program, method, true)?)?, 20);
        Ok(())
    });
}

#[test]
fn a_slice_holds_what_depends_on_its_node() {
    run(|program| {
        let method = method(program, LOOP);
        assert_eq!(edges(&slice::getpdgslice(program, &method.into(), 2, false)?)?, "2>4V 2>6V 4>4V 4>6V");
        assert_eq!(slice::entry_nodes(&slice::getpdgslice(program, &method.into(), -1, false)?)?.count(), 0);
        let reached = slice::flow_slice(&slice::getcfgslice(program, method, 4)?)?;
        assert_eq!(reached.items().iter().map(fields::id).collect::<Result<Vec<_>>>()?, [4, 6, 8]);
        Ok(())
    });
}

#[test]
fn clones_are_equal_once_renamed() {
    run(|program| {
        let left = getpdg(program, method(program, "int c = a; return c;"), false)?;
        let right = getpdg(program, method(program, "int x = b; return x;"), false)?;
        let whole = slice::getpdgslice(program, &left, 0, true)?;
        assert!(left != right);
        assert!(slice::normalize(program, &left)? == slice::normalize(program, &right)?);
        let digest = slice::getcrypthash(program, &right, "MD5")?;
        assert_eq!(&*digest, "CONTROLTCONTROLTreturn var$1;var$1int var$1 = var$2DATAvar$1");
        assert_eq!(digest, slice::getcrypthash(program, &whole, "MD5")?);
        Ok(())
    });
}

#[test]
fn dot_escapes_code_and_titles() {
    run(|program| {
        let text = dot::dot(&getcdg(program, &method(program, r#"f("\n");"#).into())?, "two\n\"lines\"")?;
        let expected = r#"digraph {
	{ rank = source; 0; }
	labelloc="t"
	label="two\l\"lines\"\l"
	0[shape=ellipse,label="[0] ENTRY"]
	1[shape=ellipse,label="[1] f(\"\\n\")"]
	0 -> 1 [label="T"]
}"#;
        assert_eq!(&*text, expected);
        Ok(())
    });
}

#[test]
fn a_node_of_another_graph_is_refused() {
    let message = failure(|program| fields::name(&nodes(&getpdg(program, method(program, ""), false)?)?[0]).map(drop));
    assert_eq!(message.unwrap(), "a traversal of CFGNode was run on a graph whose nodes are PDGNode");
}

#[test]
fn a_long_method_takes_few_steps() {
    run(|program| {
        let graph = getpdg(program, method(program, &"b = a; if (b > 0) a = b; else a = 1;".repeat(3_000)), false)?;
        assert_eq!(fields::gettotalnodes(&graph)?, 12_001);
        Ok(())
    });
}
