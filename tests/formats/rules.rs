//! The rules that all rows and cells share: headers, columns, missing values and matrices.

use iteralign::formats::Fault;

use crate::{assert_reads, assert_refuses, hints, read, show, try_read};

/// Sixty edges among the nodes 0 to 29, each as `row(index, u, v)`.
fn list(row: impl Fn(usize, usize, usize) -> String) -> Vec<String> {
    (0..60).map(|index| row(index, index % 30, (7 * index + 1 + index / 30) % 30) + "\n").collect()
}

/// The graph, or the hint that the error asks for. It must be the same in every order of the lines.
#[track_caller]
fn outcome(mut lines: Vec<String>, query: &str) -> Result<String, &'static str> {
    let read = |lines: &[String]| match try_read(lines.concat(), &hints(query)) {
        Ok(reading) => Ok(show(&reading.graph)),
        Err(error) if error.fault == Fault::Ambiguous => Err(error.field.unwrap()),
        Err(error) => panic!("{error}\n{}", lines.concat()),
    };
    let (first, mut random) = (read(&lines), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        random.shuffle(&mut lines);
        assert_eq!(read(&lines), first, "{}", lines.concat());
    }
    first
}

#[test]
fn three_unnamed_columns_are_judged_by_all_their_values() {
    let plain = |query| outcome(list(|_, u, v| format!("{u} {v}")), query);
    let weighted = list(|row, u, v| format!("{u} {v} {}", 1 + row % 9));
    assert_eq!(outcome(weighted.clone(), ""), outcome(weighted, "source_column=1&target_column=2"));

    let ratings = list(|row, u, v| format!("{} {} {}", u % 6, 100 + v % 3, 1 + row % 5));
    assert!(outcome(ratings, "").is_ok());

    let triples = list(|row, u, v| format!("{u}\t{}\t{v}", row % 4));
    assert_eq!(outcome(triples.clone(), ""), Err("type_column"));
    assert_eq!(outcome(triples.clone(), "type_column=2"), plain("directed=true"));
    assert_eq!(outcome(triples, "name=a.SIF.gz"), plain(""));
    assert_eq!(outcome(list(|row, u, v| format!("{u} r{} {v}", row % 4)), ""), plain("directed=true"));
    assert_eq!(outcome(list(|row, u, v| format!("{u} {v} r{}", row % 4)), ""), plain(""));

    let numbered = list(|row, u, v| format!("{},{u},{v}", 3 * row));
    assert_eq!(outcome(numbered.clone(), ""), Err("source_column"));
    assert_eq!(outcome(numbered, "source_column=2&target_column=3"), plain(""));
}

#[test]
fn a_number_or_label_before_the_ends_or_a_weight_between_them_is_a_question() {
    let plain = outcome(list(|_, u, v| format!("{u} {v}")), "");
    for lines in
        [list(|row, u, v| format!("e{row},{u},{v}")), list(|row, u, v| format!("{},{u},{v}", row % 3))]
    {
        assert_eq!(outcome(lines.clone(), ""), Err("source_column"));
        assert_eq!(outcome(lines, "source_column=2&target_column=3"), plain);
    }
    let between = list(|row, u, v| format!("{u},0.{row}5,{v}"));
    assert_eq!(outcome(between.clone(), ""), Err("weight_column"));
    assert_eq!(
        outcome(between, "weight_column=2"),
        outcome(list(|row, u, v| format!("{u},{v},0.{row}5")), "")
    );
}

#[test]
fn a_list_whose_weights_are_mostly_zero_gets_a_warning() {
    assert!(read("from,to,weight\na,b,0\na,c,0\nb,c,2\n").warnings[0].contains("(2 of 3)"));
}

#[test]
fn triples_whose_subjects_are_no_objects_do_not_pass_for_weights() {
    let mut random = fastrand::Rng::with_seed(3);
    for (subjects, objects) in
        [(0..200, 200..400), (0..200, 190..900), (5000..5200, 0..90), (0..9999, 0..9999)]
    {
        for prefix in ["", "r"] {
            let mut row = |_| {
                let (subject, object) = (random.u32(subjects.clone()), random.u32(objects.clone()));
                format!("{subject}\t{prefix}{}\t{object}\n", random.u32(..8))
            };
            let triples: Vec<_> = (0..300).map(&mut row).collect();
            assert_eq!(outcome(triples.clone(), ""), Err("type_column"), "{subjects:?} {objects:?}");
            assert!(outcome(triples, "type_column=2").is_ok_and(|graph| !graph.contains(':')));
        }
    }
}

#[test]
fn a_weighted_list_between_two_kinds_of_node_is_read_with_a_warning() {
    let amounts = list(|row, u, _| format!("{u},{},{}", 100 + (u + row / 30) % 4, 500 + 7 * row)).concat();
    let times = list(|row, u, _| format!("{u},{},{}", 100 + u % 4, 1_600_000_000 + 1024 * row)).concat();
    for file in [amounts, times] {
        let (reading, hinted) = (read(&file), try_read(&file, &hints("source_column=1&target_column=2")));
        assert!(reading.graph == hinted.unwrap().graph && reading.warnings[0].contains("type_column=2"));
    }
    let heavy = list(|row, u, v| format!("{u} {v} {}", 11 * row)).concat();
    assert!(read(heavy).warnings.is_empty());
}

#[test]
fn a_rare_kind_of_row_counts_wherever_it_stands() {
    let mut lines = [(); 4].map(|()| list(|_, u, v| format!("n{u} n{v}"))).concat();
    lines.extend(["n3 n50 2.5\n".into(), "n60 n61\n".into()]);
    assert!(outcome(lines, "").is_ok_and(|graph| graph.contains("n3-n50:2.5") && graph.contains("n60-n61")));
}

#[test]
fn a_first_row_that_is_no_edge_is_skipped_with_a_warning() {
    let (numbers, words) =
        (list(|_, u, v| format!("{u},{v}")).concat(), list(|_, u, v| format!("n{u},n{v}")).concat());
    for (first, rows) in
        [("30,60", &numbers), ("30,30,60", &numbers), ("a,b", &words), ("X,Y", &words), ("p1,p2", &words)]
    {
        let reading = read(format!("{first}\n{rows}"));
        assert!(reading.graph == read(rows).graph, "{first}");
        assert!(matches!(&reading.warnings[..], [warning] if warning.contains("header=false")), "{first}");
    }
    assert!(read(format!("source,target\n{words}")).warnings.is_empty());
}

#[test]
fn of_two_pairs_of_columns_the_likelier_wins_or_the_error_names_both() {
    for header in
        ["user1,user2,start,end", "node1,node2,left,right", "source,target,from,to", "from,to,start,end"]
    {
        let reading = read(format!("{header}\n1,2,1990,1995\n"));
        assert_eq!(show(&reading.graph), "1-2", "{header}");
        assert!(reading.warnings[0].contains("not used"), "{header}");
    }
    assert_refuses(&[
        ("boss,worker,start,end\n1,2,3,4\n", 2, r#""boss" and "worker", or "start" and "end""#),
        ("gene1,gene2,bait,prey\n1,2,3,4\n", 2, r#""bait" and "prey", or "gene1" and "gene2""#),
    ]);
}

#[test]
fn a_missing_weight_is_1_in_every_format() {
    let files = [
        "from,to,weight\na,b,\nb,c,2\n",
        "a;b;NA\nb;c;2\n",
        "a b\nb c 2\n",
        "a b {'weight': nan}\nb c {'weight': 2}\n",
        r#"{"edges": [["a", "b", NaN], ["b", "c", 2]]}"#,
        "*Vertices 3\n1 a\n2 b\n3 c\n*Edges\n1 2 nan\n2 3 2\n",
        "<graphml><graph><edge source='a' target='b'><data key='weight'>NaN</data></edge>\
         <edge source='b' target='c'><data key='weight'>2</data></edge></graph></graphml>",
    ];
    assert_reads(&files.map(|file| (file, "a-b:1 b-c:2")));
    assert!(files.iter().all(|file| read(file).warnings.iter().any(|warning| warning.contains("(1 of 2)"))));
    assert_reads(&[("NA,null\nnull,x\n", "NA-null null-x"), ("0.000000 1.00\n1 2\n", "0-1 1-2")]);
}

#[test]
fn matrices_with_gaps_truth_values_and_two_modes() {
    let banner = "%%MatrixMarket matrix coordinate real symmetric\n";
    assert_reads(&[
        ("nan 1 0\n1 inf 1\n0 1 -\n", "0-1 1-2"),
        (",a,b,c\na,False,True,NA\nb,True,False,True\nc,NA,True,False\n", "a-b b-c"),
        ("1 0.5 0\n0.5 1 -0.25\n0 -0.25 1\n", "0-1:0.5 1-2:-0.25"),
        ("[[0,1,0],[1,0,1],[0,1,0]]", "0-1 1-2"),
        (",0,1,2,3\n0,1,0,0,0\n1,0,1,1,1\n", "column:0-row:0 column:1-row:1 column:2-row:1 column:3-row:1"),
        (",x,y,z\na,1,0,0\nb,0,2,1\n", "a-x:1 b-y:2 b-z:1"),
        (",A,B,C\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "a-b b-c"),
        ("x y z\na 1 0 0\nb 0 2 1\n", "a-x:1 b-y:2 b-z:1"),
        (
            ",2,,,,,,\n2,,,,,,,1\n,,,1,,,,\n,,1,,,,,\n,,,,,1,,\n,,,,1,,,\n,,,,,,,1\n,1,,,,,1,\n",
            "0-1:2 1-7:1 2-3:1 4-5:1 6-7:1",
        ),
        ("0 0 5 6\n5 6 6 7\n", "0-5 0-6 5-6 6-7"),
        (&format!("{banner}3 3 4\n2 1 1.5D+00\n3 2 1\n3 2 2\n3 1 NaN\n"), "1-2:1.5 2-3:3"),
    ]);
    assert_eq!(read(format!("{banner}2 2 1\n2 1 1e-60\n")).graph.edge_count(), 1);
    assert!(read("0 1 1\n0 0 1\n0 0 0\n").warnings[0].contains("triangle"));
    assert_refuses(&[("1 2 3\n2 1 4\n3 4 1\n", 1, "format=adjacency")]);
}

#[test]
fn braces_and_comment_marks_can_be_text() {
    assert_reads(&[
        ("source,target,meta,weight\na,b,{'k':1},2\n", "a-b:2"),
        ("a,b,{'k': 'x, y', 'weight': 2}\n", "a-b:2"),
        ("#a,b\n#c,b\n", "#a-b #c-b"),
    ]);
}

/// The same edges among numbered nodes and among named ones.
fn numbered_and_named() -> [Vec<String>; 2] {
    ["", "n"].map(|stem| list(|_, u, v| format!("{stem}{u},{stem}{v}")))
}

#[test]
fn a_header_that_comes_again_in_joined_files_is_no_edge() {
    for lines in numbered_and_named() {
        let (first, second) = (lines[..25].concat(), lines[25..].concat());
        for (header, mark) in [("source,target", ""), ("Boss,Worker", ""), ("\"from\",\"to\"", "\u{feff}")] {
            let joined = read(format!("{mark}{header}\n{first}{mark}{header}\n{second}"));
            assert!(joined.graph == read(lines.concat()).graph, "{header}");
        }
    }
    assert_reads(&[("from,to,weight\na,b,2\nfrom,to,weight\nb,c,3\n", "a-b:2 b-c:3")]);
    assert_eq!(show(&try_read("u,v\nu,v\nv,w\n", &hints("header=true")).unwrap().graph), "u-v v-w");
}

#[test]
fn what_stands_around_a_header_is_no_edge() {
    let [numbered, named] = numbered_and_named().map(|lines| lines.concat());
    for (top, rows) in [
        ("Exported by,Ann\nDate,2024-01-05\n\nBoss,Worker\n", &numbered),
        ("Exported by,Ann\n,\nNode 1,Node 2\n", &named),
        ("Boss,Worker\n\n", &numbered),
        ("source,target\n------,------\n", &numbered),
        ("boss,worker\n====,======\n", &named),
    ] {
        assert!(read(format!("{top}{rows}")).graph == read(rows).graph, "{top}");
    }
    assert_reads(&[
        ("| Node 1 | Node 2 |\n| --- | :-: |\n| a | b |\n| b | c |\n", "a-b b-c"),
        ("ann,bob\n\nbob,cyd\n", "ann-bob bob-cyd"),
    ]);
}

#[test]
fn empty_columns_before_a_table_are_skipped() {
    assert_reads(&[
        (",,,\r\n,Boss,Worker,Years\r\n,ann,bob,2.5\r\n,,,\r\n,bob,cyd,3\r\n", "ann-bob:2.5 bob-cyd:3"),
        (";;1;2\n;;2;3\n", "1-2 2-3"),
        (",,a,b,c\n,a,0,1,0\n,b,1,0,1\n,c,0,1,0\n", "a-b b-c"),
    ]);
    assert_refuses(&[(",from,to\n\n,a,b\n,c,\n", 4, "empty")]);
}

#[test]
fn names_that_look_like_gaps_or_totals_get_a_warning() {
    let [numbered, named] = numbered_and_named().map(|lines| format!("from,to\n{}", lines.concat()));
    for (rows, last, name) in
        [(&numbered, "Total,60", "Total"), (&numbered, "3,-1", "-1"), (&named, "n3,NA", "NA")]
    {
        assert!(read(rows).warnings.is_empty());
        let warnings = read(format!("{rows}{last}\n")).warnings;
        assert!(matches!(&warnings[..], [warning] if warning.contains(&format!("nodes: \"{name}\"."))));
    }
}

#[test]
fn a_name_that_also_occurs_with_padding_gets_a_warning() {
    for file in [
        "from,to\nann,bob\nbob\u{a0},cyd\n",
        "from,to\nann,\"bob \"\nann,bob\n",
        "from,to\nann,bob\n\u{feff}bob,ann\n",
        "from,to;\nann,bob;\nbob,cyd;\n",
    ] {
        assert!(
            matches!(&read(file).warnings[..], [warning] if warning.contains("two nodes: \"bob\".")),
            "{file}"
        );
    }
    assert!(read("from,to\nLa;,Lb;\nLb;,Lc;\n").warnings.is_empty());
}

#[test]
fn a_point_that_may_mark_thousands_is_not_read_as_a_decimal() {
    assert_refuses(&[("from;to;weight\na;b;998\nb;c;1.005\n", 3, "thousands")]);
    assert_reads(&[("from;to;weight\na;b;998\nb;c;1.005\nc;d;2.5\n", "a-b:998 b-c:1.005 c-d:2.5")]);
}
