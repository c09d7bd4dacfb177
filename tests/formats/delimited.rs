//! Edge lists, matrices and SIF as people save them.

use std::fmt::Write;

use iteralign::formats::Fault;
use iteralign::graph::Graph;

use crate::{assert_reads, assert_refuses, hints, read, refusal, show, try_read};

#[test]
fn separators_and_quotes() {
    assert_reads(&[
        ("a b", "a-b"),
        ("007 7\n7 0\n00 123456789012345678901\n", "0-7 7-007 00-123456789012345678901"),
        ("a\tb\nb  c \n", "a-b b-c"),
        ("1 2\t0.5\n2 3\t2\n", "1-2:0.5 2-3:2"),
        ("New York,San José\nRome, New York \n", "New York-Rome New York-San José"),
        ("Doe, J;Roe, R\n", "Doe, J-Roe, R"),
        ("a;b,c\td\n", "a;b,c-d"),
        ("\"a,\"\"b\"\"\",\" c\n\"\n", " c\n-a,\"b\""),
        ("\"a b\" c\n", "a b-c"),
        ("sp|P1|A sp|P2|B\n", "sp|P1|A-sp|P2|B"),
        ("a | b\nb | c\n", "a-b b-c"),
        ("sep=;\na;b\n", "a-b"),
        ("a,b,\nb,c,\n,,\n", "a-b b-c"),
        ("a b 1,5\nb c 2,25\n", "a-b:1.5 b-c:2.25"),
        ("a;b;1,234\nb;c;2\n", "a-b:1.234 b-c:2"),
        ("<init> main\n", "<init>-main"),
        ("0,0 0,1\n0,1 1,1\n", "0,0-0,1 0,1-1,1"),
    ]);
}

#[test]
fn headers_titles_and_comments() {
    assert_reads(&[
        ("My network\n\nSource,Target\na,b\n", "a-b"),
        ("Exported,today\nBy,me\nfrom,to,note\na,b,x\n", "a-b"),
        ("My own small network\n\na b\nb c\nc d\n", "a-b b-c c-d"),
        ("id,target_id,source_id,Type\n1,a,b,Directed\n2,a,c,Undirected\n", "a>c b>a c>a"),
        ("Gene A,Gene B\nTP53,MDM2\n", "MDM2-TP53"),
        ("node1 node2\nnode3 node4\n", "node1-node2 node3-node4"),
        ("u v\nv w\n", "u-v v-w"),
        ("u v\n1 2\n", "1-2"),
        ("user_id,friend_id\nann,bob\n", "ann-bob"),
        ("who,film\na,1\nb,1\nc,2\nd,2\n", "1-a 1-b 2-c 2-d"),
        ("boss,worker,years\nann,bob,3\n", "ann-bob:3"),
        (",0,1\n0,a,b\n1,b,c\n", "a-b b-c"),
        ("\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", "a-b b-c"),
        ("# source target weight\na b 2\n# more\nb c 3 # last\n#c d 1\n", "a-b:2 b-c:3"),
        ("source,target\n#rust,ann\n", "#rust-ann"),
        ("#rust #go\nann #go\n#c ann\n", "#c-ann #go-#rust #go-ann"),
        ("from,to\nann,bob\n#12,ann\n", "#12-ann ann-bob"),
        ("1,2\n#2,3\n", "1-2"),
        (&format!("#go ann\n{}bob #go\n", "ann bob\n".repeat(200)), "#go-ann #go-bob ann-bob"),
        ("% bip unweighted\n1 1\n", "left:1-right:1"),
        ("% asym posweighted\n1 2 3 999\n", "1>2:3"),
        ("# Directed graph: x\n1 2\n2 1\n", "1-2"),
        ("a b binds\nb c inhibits\n", "a-b b-c"),
    ]);
}

#[test]
fn matrices_and_sif() {
    assert_reads(&[
        ("0 1 1\n1 0 0\n1 0 0\n", "0-1 0-2"),
        ("1 2 3\n2 3 1\n3 1 2\n", "1-2:3 1-3:2 2-3:1"),
        ("a b\na 0 2\nb 0 0\n", "a>b:2"),
        ("Wiring;;;\n;a;b;c\na;;0,5;\nb;;;1\n", "a>b:0.5 b>c:1"),
        ("a,b,c\n0,1,0\n1,0,1\n0,1,0\n", "a-b b-c"),
        ("0,1,2,3\n0,0,0,1\n0,0,0,0\n0,0,0,0\n1,0,0,0\n", "0-3 1 2"),
        ("1 jaws 5\n5 alien 3\n", "1-jaws:5 5-alien:3"),
        ("a pp b\n", "a-b"),
        ("1 binds 2\n2 binds 3\n", "1>2 2>3"),
        ("lone\nnode a\tbinds\tb\tc\nb\tbinds\tnode a\n", "b-node a c-node a lone"),
    ]);
}

#[test]
fn a_bad_row_is_refused_at_its_line() {
    assert_refuses(&[
        ("a b\nb c\nc", 3, "1 cell"),
        ("a b 1\rb c 2\rc", 3, "1 cell"),
        ("Ann Lee,Bo Li\r\nBo Li,Cy Wu\r\nCy Wu\r\n", 3, "1 cell"),
        ("source,target,weight\na,b,1\nb,c,1,5\n", 3, "4 cells"),
        ("source,target,weight\na,b,inf\n", 2, "finite"),
        ("source,target,weight\na,b,1.5\nb,c,\"1,234\"\n", 3, "thousands"),
        ("ann,bob,#DIV/0!\nbob,cyd,2\ncyd,ann,3\n", 1, "a word above numbers"),
        ("source,target\na,\n", 2, "empty"),
        (",b\nb,c\n", 1, "empty"),
        ("a,b\nb,c\n\"c,d\n", 3, "never closes"),
        ("# Nodes: 3 Edges: 2\n1 2\n", 2, "declares 2"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0", 4, "2 cells"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\nTotal,1,2,1", 5, "totals"),
    ]);
    assert_eq!(refusal(b"a,b\ncaf\xe9,caf\xe8\n").line, Some(2));
    assert!(refusal("").message.contains("empty"));
    assert!(refusal("source,target\n").message.contains("no nodes"));
}

#[test]
fn ambiguous_columns_are_listed_and_hints_settle_them() {
    let file = "edge,left side,right side,load\n1,a,b,5\n2,b,c,6\n";
    let error = refusal(file);
    assert_eq!((error.fault, error.field), (Fault::Ambiguous, Some("source_column")));
    assert!(error.message.contains("2 \"left side\", 3 \"right side\""), "{error}");
    let mut hints = hints("source_column=Right Side&target_column=2&weight_column=load&directed=true");
    assert_eq!(show(&try_read(file, &hints).unwrap().graph), "b>a:5 c>b:6");
    hints.weight_column = Some("9".into());
    assert_eq!(try_read(file, &hints).unwrap_err().field, Some("weight_column"));

    assert_eq!(refusal("source target\nsource a\n").field, Some("header"));
    let header = |header| crate::hints(&format!("header={header}"));
    assert_eq!(show(&try_read("from to\n", &header(false)).unwrap().graph), "from-to");
    assert_eq!(show(&try_read("boss worker\na b\n", &header(true)).unwrap().graph), "a-b");
}

#[test]
fn loops_and_repeats_are_counted() {
    let dropped = read("a b\nb a\na b\nc c\n").dropped;
    assert_eq!((dropped.self_loops, dropped.duplicate_edges), (1, 2));
}

/// Large enough for several threads, whose cuts then fall among, and inside, the rows.
#[test]
fn a_large_file_equals_its_pairs() {
    let mut random = fastrand::Rng::with_seed(5);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (kinds, filler) in [(2, 0), (7, 0), (7, 400_000)] {
        let mut name = || match (random.u32(..kinds), random.u32(..3000)) {
            (0, number) => number.to_string(),
            (1, number) => (number * 40_009).to_string(),
            (2, number) => format!("0{number}"),
            (3, number) => format!("é{number}"),
            (4, number) => format!("protein{number}"),
            (5, number) => format!("a long shared prefix {number}"),
            (_, number) => format!("two\nlines,{number}"),
        };
        let mut pairs: Vec<_> = (0..70_000).map(|_| (name(), name())).collect();
        pairs.splice(200..200, (0..filler / 1000).map(|_| ("1,2\n".repeat(250), "1".to_owned())));
        let cell = |name: &String| if name.contains('\n') { format!("\"{name}\"") } else { name.clone() };
        let mut text = String::new();
        pairs.iter().for_each(|(from, to)| write!(text, "{},{}\r\n", cell(from), cell(to)).unwrap());
        assert!(threads.install(|| read(&text)).graph == Graph::from_pairs(pairs));
        let line = text.matches('\n').count() as u64 + 1;
        assert_eq!(threads.install(|| refusal(text + "1,2,x")).line, Some(line));
    }
}

#[test]
fn an_unusual_header_is_never_taken_for_an_edge() {
    for (header, prefix) in [("boss,worker", "n"), ("Actor 1,Actor 2", "Ann"), ("Eater,Eaten", "sp")] {
        let body: String = (0..9).map(|node| format!("{prefix}{node},{prefix}{}\n", node + 1)).collect();
        assert!(read(format!("{header}\n{body}")).graph == read(&body).graph, "{header}");
        // Far below, the row proves to be an edge.
        let (first, _) = header.split_once(',').unwrap();
        let late = format!("{header}\n{}{first},{prefix}0\n", body.repeat(20));
        assert_eq!(read(late).graph.edge_count(), 11);
    }
    let unclear = "boss,worker\nann,bob\nbob,cyd\n";
    assert_eq!((refusal(unclear).fault, refusal(unclear).field), (Fault::Ambiguous, Some("header")));
    let edges = |query| try_read(unclear, &hints(query)).unwrap().graph.edge_count();
    assert_eq!(["header=true", "header=false"].map(edges), [2, 3]);
    assert_reads(&[("ann,bob\nbob,cyd\n", "ann-bob bob-cyd"), ("ann,bob\ncyd,dan\n", "ann-bob cyd-dan")]);
}

#[test]
fn adjacency_lists_are_read_and_other_lookalikes_are_refused() {
    let networkx = |rows| format!("#script.py\n# GMT Sat Jan  2 09:00:00 2027\n# \n{rows}");
    assert_reads(&[
        (&networkx("a b c\nb c\nc\nd\n"), "a-b a-c b-c d"),
        // As an edge list, the third column would be weights.
        (&networkx("0 1 2\n1 2 3\n2 3 0\n3 0 1\n"), "0-1 0-2 0-3 1-2 1-3 2-3"),
        (&networkx("a b,c\nc\n"), "a b-c"),
        ("graph b {'weight': 2}\nb c {}\n", "b-c:1 b-graph:2"),
    ]);
    assert_refuses(&[
        (&networkx("a b c\nb c\n"), 5, "cut short"),
        (&networkx("a 1\nb {}\nb 0\n"), 5, "multiline"),
        ("a b c\nb c\nc\n", 2, "adjlist"),
        ("digraph{\na -> b\nb -> c\n}\n", 1, "DOT"),
        ("/* made\nby hand */ // today\nstrict graph \"my net\"\n{\na -- b\n}\n// end\n", 1, "DOT"),
        ("(0, 0) (0, 1)\n(0, 1) (1, 1)\n", 1, "brackets"),
        ("(a, b)\n(b, c)\n", 1, "brackets"),
        ("1 Ann\n2 Bob\n#\n1 2\n", 1, "TGF"),
        ("# a\nb 1.5\n# b\nc 2\n", 2, "LGL"),
        ("c note\np edge 3 2\ne 1 2\ne 2 3\n", 1, "DIMACS"),
    ]);
    let hints = hints("format=adjlist");
    assert_eq!(show(&try_read("a b c\nb c\n", &hints).unwrap().graph), "a-b a-c b-c");
}
